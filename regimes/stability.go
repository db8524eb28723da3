package regimes

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/density"
	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A Bootstrap redraws the rows in blocks, with replacement.
type Bootstrap struct {
	Block int // the rows in a block; zero is 90, or fewer for a short record
	Seed  uint64
}

// Recurrences reruns the method on count draws of a bifiltration's Points,
// numbered from first, and counts for each regime the draws in which it recurs
// above the verdict's noise level. It needs the verdict's Levels, and its
// components' Members or else its loops' Parts and Slice.
//
// A component recurs if, at any threshold, some merge has it alone on one side and
// another regime on the other. A loop recurs if, at its own threshold, its cycle
// goes round a hole.
func Recurrences(ctx context.Context, projected *mat.Dense, m Method, v *Verdict, boot Bootstrap, first, count int) ([]int, error) {
	m.EOFs, m.Unscaled = 0, true
	return work.Run(ctx, func(pool *work.Pool) []int {
		c := points(pool, projected)
		pool.Fail(v.check(c.N, len(m.thresholds())))
		pool.Fail(cloud.CheckRange("the number of draws", count, 1, MaxSurrogates))
		if boot.Block == 0 {
			boot.Block = blockLength(c.N)
		}
		pool.Fail(cloud.CheckRange("the block length", boot.Block, 1, c.N))
		found := make([][]bool, count)
		repeat(ctx, pool, c, count, func(ctx context.Context, i int) {
			rows, m := boot.draw(first+i, c.N, m)
			if len(v.Components) > 0 {
				b := m.bifiltrate(ctx, pool, cloud.Take(c, rows), ph.Options{})
				found[i] = v.recurringComponents(ctx, pool, b, rows)
			} else {
				found[i] = v.recurringLoops(ctx, pool, c, m.bifiltrate(ctx, pool, cloud.Take(c, rows), ph.Options{}))
			}
		})
		counts := make([]int, len(found[0]))
		for _, draw := range found {
			for k, ok := range draw {
				if ok {
					counts[k]++
				}
			}
		}
		return counts
	})
}

func (v *Verdict) check(rows, thresholds int) error {
	if len(v.Levels) != thresholds {
		return cloud.Invalid("the verdict was reached for other thresholds")
	}
	for _, f := range slices.Concat(v.Components, v.Loops) {
		all := slices.Concat(append(slices.Clone(f.Parts), f.Members)...)
		if len(all) == 0 || slices.Min(all) < 0 || slices.Max(all) >= rows || f.Slice < 0 || f.Slice >= thresholds {
			return cloud.Invalid("the verdict was reached for other data")
		}
	}
	return nil
}

// draw returns the rows of draw i, and the method that suits them. A ranking that
// belongs to the rows themselves, or to their order, goes with them.
func (b Bootstrap) draw(i, n int, m Method) ([]int, Method) {
	rng, rows := stream(^b.Seed, i), make([]int, n)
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

func (v *Verdict) recurringComponents(ctx context.Context, pool *work.Pool, b *Bifiltration, rows []int) []bool {
	core, found := slices.Repeat([]int{-1}, len(rows)), make([]bool, len(v.Components))
	for k, f := range v.Components {
		for _, row := range f.Members {
			core[row] = k
		}
	}
	for i, longest := range (Test{}).Longest(b) {
		if longest[0] <= v.Levels[i][0] || !slices.Contains(found, false) {
			continue
		}
		opts := ph.Options{Top: min(ph.MaxTop, 5+2*len(found)), MinSize: Test{}.leastSize(b.Sizes[i]), Partners: true}
		s, err := ph.Persistence(ctx, cloud.Take(points(pool, b.Points), b.Ranking[:b.Sizes[i]]).Dense(), opts)
		pool.Fail(err)
		present := make([][]int, len(found)) // each regime's places in this slice of the draw
		for place, row := range b.Ranking[:b.Sizes[i]] {
			if k := core[rows[row]]; k >= 0 {
				present[k] = append(present[k], place)
			}
		}
		for _, c := range s.Components[1:] {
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
	return found
}

func (v *Verdict) recurringLoops(ctx context.Context, pool *work.Pool, original cloud.Cloud, b *Bifiltration) []bool {
	found := make([]bool, len(v.Loops))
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
	return found
}
