package regimes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/grain"
	"toporegimes/internal/relief"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// InView is the Slice of a feature that was found in a view, and so belongs to no slice.
const InView = -1

// A Sighting is one significant bar.
type Sighting struct {
	ph.Bar
	Slice  int // its place among the thresholds, or InView
	PValue float64
	Dip    float64 // in standard errors
	score  float64
}

// A Feature is a regime, described as it is where it shows best.
type Feature struct {
	Sighting
	// View is nil for the full space. Otherwise its one or two rows are axes over the
	// bifiltration's Points, and the bar and the thresholds are those of that view.
	View       *mat.Dense
	Threshold  float64    // the percentage of densest rows among which the bar was measured
	Thresholds [2]float64 // the range of percentages over which it shows
	Depth      float64    // its dip, as a part of the density from which that falls
	Members    []int      // a component's core; those of different features are disjoint
	Parts      [][]int    // a loop's cycles, the first in the direction of its phase
	IsShortest bool
	Support    []int // the rows among which a loop was found
}

func (f Feature) inView() bool { return f.View != nil }

// A Note records rounding, a point mass or wild values, which the test did not take for regimes.
// Its column is one of the data or, where there is one, of the Origin's table.
type Note = grain.Note

// The kinds of Note.
const (
	Rounded   = grain.Rounded
	PointMass = grain.Mass
	Wild      = grain.Wild
)

// A Verdict says which regimes the data has.
type Verdict struct {
	Components []Feature     // none, or at least two, by falling share of the labels
	Loops      []Feature     // longest-lived first
	Phases     []LoopPhase   // one for each loop
	Candidates []Candidate   // the regimes, and then the near misses, the best first
	Sightings  [2][]Sighting // every significant bar of the full space, by degree
	Notes      []Note
	// Core and Labels number the components or, if there are none, the loops. Core
	// is -1 outside them; Labels only if there are no regimes at all.
	Core, Labels []int
	// LabelAxes, over the Points, span the space in which the labels were drawn, and in
	// which new rows should be compared with the old. Nil is the full space.
	LabelAxes *mat.Dense

	Levels Lifespans // what a significant lifespan must exceed; nil if no noise was needed
	Bar    float64   // what the score of a dip in a view must exceed; NaN without views
	// GaussianP is the chance that Gaussian noise would be as lopsided, as hollow, or as
	// heavy or light in the tails. It is NaN for Paper.
	GaussianP float64
	// Sensitivity is the shallowest dip, as a part of the peak density, that the record
	// would show. It is NaN without views.
	Sensitivity float64
}

// regimes returns the features that the labels number.
func (v *Verdict) regimes() []Feature {
	if len(v.Components) > 0 {
		return v.Components
	}
	return v.Loops
}

// Find runs the method on data, and says which of its features are regimes.
func Find(ctx context.Context, data *mat.Dense, m Method, t Test, surrogates int) (*Bifiltration, *Verdict, error) {
	if err := m.checkRanksSurrogates(); err != nil {
		return nil, nil, err
	}
	e, err := Examine(ctx, data, m, t, surrogates)
	if err != nil {
		return nil, nil, err
	}
	var noise []Lifespans
	if e.NeedsNoise {
		if noise, err = Noise(ctx, e.Points, m, t, 0, surrogates); err != nil {
			return nil, nil, err
		}
	}
	v, err := e.Judge(ctx, noise)
	return e.Bifiltration, v, err
}

// Judge ends a test. It takes the Noise of all the surrogates, unless none is needed.
func (e Examination) Judge(ctx context.Context, noise []Lifespans) (*Verdict, error) {
	return work.Run(ctx, func(pool *work.Pool) *Verdict {
		own := *e.record
		e.record = &own
		e.attach(pool)
		v := &Verdict{Notes: e.Notes, GaussianP: e.gaussianP, Bar: math.NaN(), Sensitivity: math.NaN()}
		full := cmp.Or(e.vouched, new(fullSpace))
		if e.NeedsNoise {
			if len(noise) != e.surrogates {
				pool.Fail(cloud.Invalid("the test needs the noise of %d surrogates, not %d", e.surrogates, len(noise)))
			}
			scale, err := e.lifespanScale(e.Longest(e.Bifiltration), noise)
			pool.Fail(err)
			full = e.judgeFullSpace(work.Quiet(ctx, pool), scale)
			v.Levels = scale.levels()
		}
		v.Sightings = full.sightings
		if !e.NoViews {
			v.Bar, v.Sensitivity = e.viewBar(), e.sensitivity(e.surveys, e.viewBar())
		}
		e.decide(v, full)
		e.followLoops(work.Quiet(ctx, pool), v)
		return v
	})
}

// decide reports each regime once. A loop of the full space stands for every hole that it
// goes round in a view. Where a space has a loop, peaks must be significant in that same
// space; where none has, the space that shows the most components gives them.
func (e *Examination) decide(v *Verdict, full *fullSpace) {
	v.Loops = slices.DeleteFunc(slices.Clone(full.loops.features), e.isBetterInView)
	basins, views, misses := e.basins, e.basinViews, full.misses
	inFull := len(v.Loops)
	var ringed *survey
	for _, l := range e.holes {
		reason := e.objectionInView(l)
		if slices.ContainsFunc(v.Loops[:inFull], func(f Feature) bool { return e.encloses(f.Parts[0], l.dip) }) {
			continue
		} else if reason == Significant {
			v.Loops, ringed = append(v.Loops, l.Feature), l.survey
		} else if reason == BetweenRegimes {
			misses = append(misses, l.candidate(reason, e.Spread.N))
		}
	}
	if holes := allDips(e.reported(), relief.Hole); len(v.Loops) == 0 && len(holes) > 0 && e.circuits(holes[0].eye()) < LeastTurns-0.5 {
		ringed = holes[0].survey
	}
	if inFull > 0 && full == e.vouched && basins != nil {
		basins, views = e.partition(slices.DeleteFunc(e.outOfShadow(e.holes[0].survey), func(s *survey) bool { return s == e.holes[0].survey }))
	} else if inFull > 0 || e.NoViews {
		basins = nil
	} else if ringed != nil && basins != nil {
		basins, views = e.partition(e.outOfShadow(ringed))
	}
	slices.SortStableFunc(v.Loops, func(a, b Feature) int { return cmp.Compare(b.Lifespan(), a.Lifespan()) })

	if v.Components = full.components.list(points(e.pool, e.Points)); len(v.Components) > len(basins) {
		v.Labels = e.climb(v.Components)
	} else if basins != nil {
		v.Components, v.Labels, v.LabelAxes = nil, basinLabels(basins, e.Spread.N), stack(views)
		for _, b := range basins {
			v.Components = append(v.Components, e.component(b))
		}
	} else if len(v.Loops) > 0 {
		if inFull == 0 {
			v.LabelAxes = v.Loops[0].View
		}
		v.Labels = nearestFeature(e.pool, e.inView(v.LabelAxes), v.Loops)
	}
	v.number(points(e.pool, e.Points))
	v.Candidates = e.candidates(v, misses)
}

// isBetterInView reports whether a loop of the full space should give way to the one hole that
// it goes round: if other columns blur it, or if the view sees only ground between regimes.
func (e *Examination) isBetterInView(f Feature) bool {
	round := slices.DeleteFunc(slices.Clone(e.holes), func(l viewLoop) bool { return !e.encloses(f.Parts[0], l.dip) })
	if len(round) != 1 {
		return false
	}
	if e.objectionInView(round[0]) == BetweenRegimes {
		return e.basinsAreReal || e.Spread.Dim == 2
	}
	return f.Birth > closedBy*f.Death && round[0].Birth < closedBy*round[0].Death
}

// stack returns the axes of some views, each view once.
func stack(views []*mat.Dense) *mat.Dense {
	var axes []float64
	for k, view := range views {
		if slices.Index(views, view) == k {
			axes = append(axes, view.RawMatrix().Data...)
		}
	}
	_, columns := views[0].Dims()
	return mat.NewDense(len(axes)/columns, columns, axes)
}
