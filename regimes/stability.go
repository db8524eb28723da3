package regimes

import (
	"context"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"toporegimes/density"
	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/relief"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A Bootstrap redraws the rows in blocks, with replacement.
type Bootstrap struct {
	Block int // the rows in a block; zero is 90, or fewer for a short record
	Seed  uint64
}

// Recurrences redraws a bifiltration's Points count times, numbered from first, and counts
// for each regime the draws in which it recurs above the verdict's noise. It needs the
// verdict's Labels, its components or else its loops, and the Levels or the Bar that they passed.
//
// A component of the full space recurs if, at any threshold, some merge has it alone on one
// side and another regime on the other. One of a view recurs if the density dips between it
// and every other. A loop recurs if, at its own threshold or in its own view, its cycle goes
// round a hole.
func Recurrences(ctx context.Context, projected *mat.Dense, m Method, v *Verdict, boot Bootstrap, first, count int) ([]int, error) {
	m.EOFs, m.Unscaled = 0, true
	return work.Run(ctx, func(pool *work.Pool) []int {
		c, account := points(pool, projected), pool.Account()
		defer account.Close()
		pool.Fail(v.check(c, len(m.thresholds())))
		pool.Fail(cloud.CheckRange("the number of draws", count, 1, MaxSurrogates))
		if boot.Block == 0 {
			boot.Block = max(1, min(90, c.N/25))
		}
		pool.Fail(cloud.CheckRange("the block length", boot.Block, 1, c.N))
		regimes := v.regimes()
		var whole *record
		if slices.ContainsFunc(regimes, Feature.inView) {
			whole = Test{Seed: boot.Seed}.newRecord(pool, account, c, Origin{})
		}
		counts := make([]atomic.Int64, len(regimes))
		repeat(ctx, pool, c, count, func(ctx context.Context, i int) {
			rows, m := boot.draw(first+i, c.N, m)
			found := make([]bool, len(regimes))
			if whole != nil {
				v.recurInViews(found, whole.redrawn(rows, boot.Block), rows)
			}
			if slices.ContainsFunc(regimes, func(f Feature) bool { return !f.inView() }) {
				if b := m.bifiltrate(ctx, pool, cloud.Take(c, rows), ph.Options{}); len(v.Components) > 0 {
					v.recurAsSplits(ctx, pool, found, b, rows)
				} else {
					v.recurAsLoops(ctx, pool, found, c, b)
				}
			}
			for k, recurs := range found {
				if recurs {
					counts[k].Add(1)
				}
			}
		})
		out := make([]int, len(counts))
		for k := range out {
			out[k] = int(counts[k].Load())
		}
		return out
	})
}

func (v *Verdict) check(c cloud.Cloud, thresholds int) error {
	for _, f := range v.regimes() {
		all := slices.Concat(append(slices.Clone(f.Parts), f.Members)...)
		fits := len(all) > 0 && slices.Min(all) >= 0 && slices.Max(all) < c.N && len(v.Labels) == c.N
		if !fits || f.inView() && (f.View.RawMatrix().Cols != c.Dim || f.Parts != nil && f.View.RawMatrix().Rows != 2) {
			return cloud.Invalid("the verdict was reached for other data")
		}
		if !f.inView() && (len(v.Levels) != thresholds || f.Slice < 0 || f.Slice >= thresholds) {
			return cloud.Invalid("the verdict was reached for other thresholds")
		}
	}
	return nil
}

// redrawn returns the record of some rows, in blocks of one length. It keeps the Centres of
// the whole, so that the verdict's rows can be placed in its surveys.
func (r *record) redrawn(rows []int, block int) *record {
	out := *r
	out.attach(r.pool.Alone())
	out.Spread, out.white, out.blocks = cloud.Take(r.Spread, rows), cloud.Take(r.white, rows), relief.Blocks{}
	for from := 0; from < len(rows); from += block {
		to := min(from+block, len(rows))
		out.blocks.Ends, out.blocks.Shares = append(out.blocks.Ends, to), append(out.blocks.Shares, float64(to-from)/float64(len(rows)))
	}
	return &out
}

func (v *Verdict) recurInViews(found []bool, r *record, rows []int) {
	if len(v.Components) == 0 {
		for k, f := range v.Loops {
			found[k] = f.inView() && slices.ContainsFunc(allDips(r.surveyAll([]*mat.Dense{f.View}, nil), relief.Hole), func(hole dip) bool {
				return hole.score > v.Bar && r.encloses(f.Parts[0], hole)
			})
		}
		return
	}
	places := make([][]int, len(found)) // each regime's, in the draw
	for k := range places {
		for place, row := range rows {
			if v.Labels[row] == k {
				places[k] = append(places[k], place)
			}
		}
		found[k] = places[k] != nil
		for j := range k {
			if (found[j] || found[k]) && places[j] != nil && places[k] != nil && r.dipBetween(places[j], places[k]) <= v.Bar {
				found[j], found[k] = false, false
			}
		}
	}
}

// draw returns the rows of draw i, and the method that suits them. A ranking that
// belongs to the rows themselves, or to their order, goes with them.
func (b Bootstrap) draw(i, n int, m Method) ([]int, Method) {
	rng, rows := stream(b.Seed, forBootstrap, i), make([]int, n)
	var gaps []int
	for k := range rows {
		if k%b.Block == 0 {
			rows[k], gaps = rng.IntN(n), append(gaps, k)
		} else {
			rows[k] = (rows[k-1] + 1) % n
		}
	}
	switch estimator := m.Density.(type) {
	case density.Given:
		if len(estimator) == n {
			m.Density = density.Given(order.Gather(estimator, rows))
		}
	case density.Speed:
		starts := make([]bool, n+1)
		for _, row := range append([]int{0}, estimator.Gaps...) {
			starts[min(max(row, 0), n)] = true
		}
		for k, row := range rows {
			if starts[row] {
				gaps = append(gaps, k)
			}
		}
		m.Density = density.Speed{Gaps: gaps}
	}
	return rows, m
}

func (v *Verdict) recurAsSplits(ctx context.Context, pool *work.Pool, found []bool, b *Bifiltration, rows []int) {
	core := slices.Repeat([]int{-1}, len(rows))
	for k, f := range v.Components {
		for _, row := range f.Members {
			core[row] = k
		}
	}
	for i, longest := range (Test{}).Longest(b) {
		if longest[0] <= v.Levels[i][0] || !slices.Contains(found, false) {
			continue
		}
		opts := ph.Options{Splits: 4 + 2*len(found), LeastSide: LeastSize}
		s, err := ph.Persistence(ctx, cloud.Take(points(pool, b.Points), b.Ranking[:b.Sizes[i]]).Dense(), opts)
		pool.Fail(err)
		present := make([][]int, len(found)) // each regime's places in this slice of the draw
		for place, row := range b.Ranking[:b.Sizes[i]] {
			if k := core[rows[row]]; k >= 0 {
				present[k] = append(present[k], place)
			}
		}
		for _, c := range s.Splits {
			if c.Lifespan() <= v.Levels[i][0] {
				continue
			}
			sides := [2][]int{holdings(present, len(rows), c.Members), holdings(present, len(rows), c.Partners)}
			for side, held := range sides {
				if len(held) == 1 && len(sides[1-side]) > 0 {
					found[held[0]] = true
				}
			}
		}
	}
}

func (v *Verdict) recurAsLoops(ctx context.Context, pool *work.Pool, found []bool, original cloud.Cloud, b *Bifiltration) {
	for i, s := range b.Slices {
		top := 0
		for top < min(len(s.H1), ph.MaxTop) && s.H1[top].Lifespan() > v.Levels[i][1] {
			top++
		}
		slice := cloud.Take(points(pool, b.Points), b.Ranking[:b.Sizes[i]])
		var cycles [][][]int
		var owners []int
		for k, f := range v.Loops {
			if f.Slice == i && top > 0 {
				var cycle [][]int // moved to the nearest rows of the draw
				for _, part := range f.Parts {
					cycle = append(cycle, nearest(pool, slice, cloud.Take(original, part)))
				}
				cycles, owners = append(cycles, cycle), append(owners, k)
			}
		}
		if len(cycles) == 0 {
			continue
		}
		traced, err := ph.Persistence(ctx, slice.Dense(), ph.Options{Top: top, Trace: cycles})
		pool.Fail(err)
		for at, k := range owners {
			found[k] = slices.ContainsFunc(traced.Loops, func(l ph.Loop) bool { return l.Traced[at] })
		}
	}
}
