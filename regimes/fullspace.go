package regimes

import (
	"context"
	"math"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/relief"
	"toporegimes/ph"
)

// closesLate reports whether a loop is born in the second half of its range. That affects the answer.
func closesLate(loop ph.Bar) bool { return 2*loop.Birth > loop.Death }

// against returns what stands against a loop of the full space, given its hollow.
func (e *Examination) against(h hollow, cycle []int, bar ph.Bar) Reason {
	if h.pValue > e.Alpha || h.errors == 0 {
		return NoDip
	}
	// Two regimes side by side make a loop as soon as two edges have crossed the gap.
	touched := e.basinsOn(cycle)
	return e.objection(h.eye, h.depth, bar, touched >= 3 && e.basinsAreReal || touched >= 2 && closesLate(bar))
}

// A fullSpace gathers the bars that outlive the surrogates' and have a real dip.
type fullSpace struct {
	*Examination
	scale      lifespanScale
	witnesses  []*survey // the views in which a split may show its dip
	terrain    *terrain  // nil unless the cloud has a hole
	sightings  [2][]Sighting
	components componentRegister
	loops      loopRegister
	misses     []Candidate
}

func (e *Examination) judgeFullSpace(ctx context.Context, scale lifespanScale) *fullSpace {
	j := &fullSpace{Examination: e, scale: scale, witnesses: e.surveys}
	if e.Null != Paper && len(e.flat) < max(e.surrogates, leastPlateauDraws) { // it was cut short for the views
		e.flat = e.plateaus(e.surveys, math.Inf(1), e.surrogates)
	}
	holes := allDips(e.surveys, relief.Hole)
	if ringed := len(holes) > 0 && holes[0].score > e.flatBar(); e.Null != Paper && (ringed || e.hasLoop(scale)) {
		j.witnesses, j.terrain = nil, e.newTerrain(ctx)
	}
	for i := range e.Slices {
		j.examine(ctx, i)
	}
	// Beside a loop that closes early, one that closes late is a ring of the threshold's islands.
	isLate := func(f Feature) bool { return closesLate(f.Bar) }
	if tight := slices.DeleteFunc(slices.Clone(j.loops.features), isLate); len(tight) > 0 && e.Null != Paper {
		j.loops.features = tight
	}
	return j
}

// hasLoop reports whether a screened loop outlives the noise round a real hollow.
func (e *Examination) hasLoop(scale lifespanScale) bool {
	return slices.ContainsFunc(e.live, func(l liveLoop) bool { return scale.score(l.slice, 1, l.Bar) > scale.bar })
}

func (j *fullSpace) outlives(slice, degree int, bar ph.Bar) bool {
	return j.scale.score(slice, degree, bar) > j.scale.bar
}

// examine tests the bars of slice i, and registers those that pass.
func (j *fullSpace) examine(ctx context.Context, i int) {
	s, rows := j.Slices[i], j.Ranking[:j.Sizes[i]]
	opts := ph.Options{LeastSide: j.leastSize, Trace: j.loops.cycles}
	for k := 1; k < len(s.H0) && opts.Splits < ph.MaxTop && j.outlives(i, 0, s.H0[k]); k++ {
		if s.Sizes[k] >= j.leastSize(len(rows)) {
			opts.Splits++
		}
	}
	for opts.Top < min(len(s.H1), ph.MaxTop) && j.outlives(i, 1, s.H1[opts.Top]) {
		opts.Top++
	}
	if opts.Splits+opts.Top == 0 {
		return
	}
	// Sides and cycles are worked out only now that it is known which are wanted.
	detail, err := ph.Persistence(ctx, cloud.Take(points(j.pool, j.Points), rows).Dense(), opts)
	j.pool.Fail(err)
	for _, split := range slices.Backward(detail.Splits) {
		// Tied edges may fall in another order here. A gap of one step is rounding.
		if !j.outlives(i, 0, split.Bar) || j.Null != Paper && split.Death <= j.step {
			continue
		}
		f, partners := Feature{Members: order.Gather(rows, split.Members)}, order.Gather(rows, split.Partners)
		flat, reason := j.weighSplit(&f, partners)
		if j.sight(&f, i, split.Bar, flat, reason) {
			j.components.add(f, j.Spread.N, partners)
		}
	}
	var passed []sightedLoop
	for _, loop := range detail.Loops {
		f := newLoop(loop, rows)
		h := j.hollowIn(f.Parts[0], order.Gather(rows, loop.Filling[:]), loop.Bar, len(rows))
		if f.Dip, f.Depth = h.errors, h.depth; j.sight(&f, i, loop.Bar, h.pValue, j.against(h, f.Parts[0], loop.Bar)) {
			passed = append(passed, sightedLoop{f, loop})
		} else if miss := &j.misses[len(j.misses)-1]; miss.Reason == FewTurns {
			miss.Turns = j.circuits(h.eye)
		}
	}
	j.loops.add(passed)
}

// weighSplit gives a side of a split its dip, and returns that dip's p-value and any reason against it.
func (j *fullSpace) weighSplit(f *Feature, partners []int) (flat float64, reason Reason) {
	a, b := j.facing(f.Members, partners)
	flat, reason = 1, NoDip
	if d := j.splitDip(0, j.paths, a, b, j.witnesses); d.survey != nil {
		if f.Dip, f.Depth, flat = d.Errors, d.depth(), j.flatP(d); flat <= j.Alpha {
			reason = Significant
		}
	}
	if j.terrain == nil {
		return flat, reason
	}
	// Other parts of a ring may overlap a section, so a plain enough fall stands by itself.
	errors, depth := j.terrain.fall(a, b)
	score := errors - passSelection
	if alone := score - sectionHandicap - math.Log(float64(j.Spread.N)/float64(len(f.Members)))/tailRate; reason != Significant && alone > max(j.flatBar(), usualBar) {
		f.Dip, f.Depth = errors, depth
		return j.flat.pValue(alone), Significant
	} else if reason == Significant && score <= usualBar {
		return flat, Shadow
	}
	return flat, reason
}

// sight records a bar that outlives the noise, with the p-value of its dip and any reason
// against it, which the paper's test does not ask for. It reports whether the bar is a regime.
func (j *fullSpace) sight(f *Feature, slice int, bar ph.Bar, flat float64, reason Reason) bool {
	degree := min(len(f.Parts), 1)
	score, threshold := j.scale.score(slice, degree, bar), j.thresholds[slice]
	f.Sighting = Sighting{bar, slice, j.scale.pValue(score), f.Dip, score}
	f.Threshold, f.Thresholds = threshold, [2]float64{threshold, threshold}
	if j.Null != Paper {
		if f.PValue = max(f.PValue, flat); reason != Significant {
			j.misses = append(j.misses, f.candidate(reason, j.Spread.N))
			return false
		}
	}
	j.sightings[degree] = append(j.sightings[degree], f.Sighting)
	return true
}

// flatP is the chance that a plateau would have so deep a dip, in its section or in any view.
func (e *Examination) flatP(d dip) float64 {
	if e.Null == Paper {
		return 0
	} else if d.view != nil || d.score <= e.flatBar() {
		return e.flat.pValue(d.score)
	}
	deepest := e.plateaus([]*survey{d.survey}, d.score, e.surrogates)
	for draw := range min(len(deepest), len(e.flat)) { // the draws have the same signs
		deepest[draw] = max(deepest[draw], e.flat[draw])
	}
	return deepest.pValue(d.score)
}
