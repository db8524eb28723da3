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
// With components, a row steps to its nearest denser row until it reaches one.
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
		return order.Gather(core, order.Gather(inside, nearest(pool, cloud.Take(c, inside), of, nil)))
	}
	if len(v.Components) == 0 {
		return core, nearestCore(c)
	}
	ranked := cloud.Take(c, ranking)
	labels = slices.Clone(core)
	if labels[ranking[0]] < 0 { // the densest row has nowhere to step
		labels[ranking[0]] = nearestCore(ranked.Head(1))[0]
	}
	for place, denser := range nearest(pool, ranked, ranked, func(place int) int { return max(place, 1) }) {
		if labels[ranking[place]] < 0 {
			labels[ranking[place]] = labels[ranking[denser]]
		}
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
		return nearest(pool, c, of, nil)
	})
}

// nearest searches for query i among the first among(i) rows of c, or all of them.
func nearest(pool *work.Pool, c, queries cloud.Cloud, among func(i int) int) []int {
	account := pool.Account()
	defer account.Close()
	locator, rows := kdtree.New(pool, account, c).Locator(), make([]int, queries.N)
	pool.Chunks(queries.N, max(1, 1024/c.Dim), func(_, from, to int) {
		for i := from; i < to; i++ {
			limit := c.N
			if among != nil {
				limit = among(i)
			}
			rows[i] = locator.Nearest(queries.Row(i), limit)
		}
	})
	return rows
}
