package regimes

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// label numbers the rows of the regimes, and then gives every other row a regime.
// With components, a row climbs until it reaches one: it steps to the densest of
// its neighbours or, from a peak, to the nearest denser row.
// With loops alone, it takes the loop that has the nearest row.
func label(pool *work.Pool, c cloud.Cloud, ranking []int, v *Verdict) (core, labels []int) {
	core = slices.Repeat([]int{-1}, c.N)
	features := v.Components
	if len(features) == 0 {
		features = v.Loops
	}
	var inside []int
	for k, f := range features {
		for _, row := range slices.Concat(append(slices.Clone(f.Parts), f.Members)...) {
			if core[row] < 0 {
				core[row], inside = k, append(inside, row)
			}
		}
	}
	if len(inside) == 0 {
		return core, slices.Clone(core)
	}
	nearestCore := func(of cloud.Cloud) []int {
		return order.Gather(core, order.Gather(inside, nearest(pool, cloud.Take(c, inside), of)))
	}
	if len(v.Components) == 0 {
		return core, nearestCore(c)
	}
	account := pool.Account()
	defer account.Close()
	ranked := cloud.Take(c, ranking) // so the densest row is the one with the least number
	g := newGraph(pool, account, ranked)
	locator := g.Locator()
	labels = slices.Clone(core)
	if labels[ranking[0]] < 0 { // the densest row has nowhere to step
		labels[ranking[0]] = nearestCore(ranked.Head(1))[0]
	}
	for place, row := range ranking {
		if labels[row] >= 0 {
			continue
		}
		step := g.Rows[g.PointOf[place]]
		if int(step) == place { // and not a copy of an earlier row
			for _, w := range g.neighbours[g.PointOf[place]] {
				step = min(step, g.Rows[w])
			}
		}
		if int(step) == place {
			pool.Check()
			step = int32(locator.Nearest(ranked.Row(place), place))
		}
		labels[row] = labels[ranking[step]]
	}
	return core, labels
}

// Nearest returns, for each row of queries, the nearest row of known. New data
// takes the label of that row.
func Nearest(ctx context.Context, known, queries *mat.Dense) ([]int, error) {
	return work.Run(ctx, func(pool *work.Pool) []int {
		c, of := points(pool, known), points(pool, queries)
		if c.Dim != of.Dim {
			pool.Fail(cloud.Invalid("the new data has %d columns, but the fitted data has %d", of.Dim, c.Dim))
		}
		return nearest(pool, c, of)
	})
}

func nearest(pool *work.Pool, c, queries cloud.Cloud) []int {
	account := pool.Account()
	defer account.Close()
	locator, rows := kdtree.New(pool, account, c).Locator(), make([]int, queries.N)
	pool.Chunks(queries.N, max(1, 1024/c.Dim), func(_, from, to int) {
		for i := from; i < to; i++ {
			rows[i] = locator.Nearest(queries.Row(i), c.N)
		}
	})
	return rows
}
