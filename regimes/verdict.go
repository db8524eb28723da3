package regimes

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A Sighting is one significant bar of one slice.
type Sighting struct {
	ph.Bar
	Slice  int // its place among the thresholds
	PValue float64
	Dip    float64 // in standard errors
	score  float64
}

// A Feature is a regime that may have been sighted at several thresholds. It is
// described as it was at its strongest.
type Feature struct {
	Sighting
	First, Last int     // the first and last slices in which it is significant
	Members     []int   // a component's rows; those of different features are disjoint
	Parts       [][]int // a loop's cycles
	IsShortest  bool
}

// A Verdict says which regimes the data has.
type Verdict struct {
	Components []Feature     // none, or at least two, the main one first
	Loops      []Feature     // longest-lived first
	Sightings  [2][]Sighting // every significant bar, by degree
	Levels     Lifespans     // what a significant lifespan must exceed
	// Core and Labels number the components or, if there are none, the loops. Core
	// is -1 outside them; Labels only if there are no regimes at all.
	Core, Labels []int
}

// Find runs the method on data and on its surrogates, and judges the result.
func Find(ctx context.Context, data *mat.Dense, m Method, t Test, surrogates int) (*Bifiltration, *Verdict, error) {
	if err := t.CheckCount(surrogates); err != nil {
		return nil, nil, err
	}
	b, err := Bifiltrate(ctx, data, m)
	if err != nil {
		return nil, nil, err
	}
	noise, err := Noise(ctx, b.Points, m, t, 0, surrogates)
	if err != nil {
		return nil, nil, err
	}
	v, err := Judge(ctx, b, m, t, noise)
	return b, v, err
}

// Judge sets a bifiltration against the noise that the same method and test gave.
func Judge(ctx context.Context, b *Bifiltration, m Method, t Test, noise []Lifespans) (*Verdict, error) {
	return work.Run(ctx, func(pool *work.Pool) *Verdict {
		pool.Fail(t.CheckCount(len(noise)))
		if slices.ContainsFunc(noise, func(run Lifespans) bool { return len(run) != len(b.Slices) }) {
			pool.Fail(cloud.Invalid("the noise was computed for other thresholds"))
		}
		c := points(pool, b.Points)
		j := judge{Test: t, pool: pool, points: c, ranking: b.Ranking, scale: t.newScale(append(slices.Clone(noise), t.Longest(b)))}
		// Sparse and slow rows are not ranked by density, so need show no dip in it.
		j.needsDip = t.Null != Paper && m.ranksByDensity()
		j.account = pool.Account()
		defer j.account.Close()
		j.Levels = j.scale.levels()
		for i := range b.Slices {
			j.examine(ctx, i, b.Slices[i], b.Sizes[i])
		}
		j.Components, j.Loops = j.components.list(c.N), j.loops.list()
		j.Core, j.Labels = label(pool, c, b.Ranking, &j.Verdict)
		return &j.Verdict
	})
}

type judge struct {
	Test
	Verdict
	pool       *work.Pool
	points     cloud.Cloud
	ranking    []int
	scale      scale
	account    *work.Account
	landscape  *landscape
	needsDip   bool
	components componentRegister
	loops      loopRegister
}

// examine tests the bars of slice i, and registers those that pass.
func (j *judge) examine(ctx context.Context, i int, s *ph.Slice, size int) {
	outlives := func(degree int, bar ph.Bar) bool { return j.scale.score(i, degree, bar.Lifespan()) > j.scale.critical }
	var top [2]int
	for k := 1; k < len(s.H0) && outlives(0, s.H0[k]); k++ {
		if s.Sizes[k] >= j.leastSize(size) {
			top[0]++
		}
	}
	for top[1] < min(len(s.H1), ph.MaxTop) && outlives(1, s.H1[top[1]]) {
		top[1]++
	}
	// Members and cycles are worked out only now that it is known which are wanted.
	detail := func(opts ph.Options) *ph.Slice {
		detailed, err := ph.Persistence(ctx, cloud.Take(j.points, j.ranking[:size]).Dense(), opts)
		j.pool.Fail(err)
		return detailed
	}
	sight := func(degree int, bar ph.Bar, dip, least float64) (Sighting, bool) {
		j.pool.Check()
		score := j.scale.score(i, degree, bar.Lifespan())
		seen := Sighting{bar, i, j.scale.pValue(score), dip, score}
		if j.needsDip && dip < least {
			return seen, false
		}
		j.Sightings[degree] = append(j.Sightings[degree], seen)
		return seen, true
	}
	if top[0] > 0 {
		if j.landscape == nil {
			j.landscape = newLandscape(ctx, j.pool, j.account, j.points)
		}
		opts := ph.Options{Top: min(top[0]+1, ph.MaxTop), MinSize: j.leastSize(size), Partners: true}
		for _, c := range slices.Backward(detail(opts).Components[1:]) {
			if !outlives(0, c.Bar) { // tied edges may fall in another order here
				continue
			}
			members, partners := j.rows(c.Members), j.rows(c.Partners)
			dip, bar := j.landscape.saddleDip(members, partners), float64(saddleBar)
			if dip < bar {
				dip, bar = gapDip(j.points, members, partners), gapBar
			}
			if seen, ok := sight(0, c.Bar, dip, bar); ok {
				j.components.add(seen, j.points.N, members, partners)
			}
		}
	}
	if top[1] > 0 {
		var passed []sightedLoop
		for _, loop := range detail(ph.Options{Top: top[1], Trace: j.loops.cycles}).Loops {
			if seen, ok := sight(1, loop.Bar, holeDip(j.points, j.rows(loop.Parts[0]), [3]int(j.rows(loop.Filling[:]))), holeBar); ok {
				f := Feature{Sighting: seen, First: i, Last: i, IsShortest: loop.IsShortest}
				for _, part := range loop.Parts {
					f.Parts = append(f.Parts, j.rows(part))
				}
				passed = append(passed, sightedLoop{f, loop})
			}
		}
		j.loops.add(passed)
	}
}

// rows turns places in the ranking into rows.
func (j *judge) rows(places []int) []int { return order.Gather(j.ranking, places) }
