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

// cores numbers the rows of some features, and their copies, and gives the others -1. It
// also lists the rows that it numbered.
func cores(c cloud.Cloud, features []Feature) (core, inside []int) {
	firsts, set := c.Distinct()
	bySet := slices.Repeat([]int{-1}, len(firsts))
	for k, f := range slices.Backward(features) {
		for _, row := range slices.Concat(append(slices.Clone(f.Parts), f.Members)...) {
			bySet[set[row]] = k
		}
	}
	core = order.Gather(bySet, set)
	for row, k := range core {
		if k >= 0 {
			inside = append(inside, row)
		}
	}
	return core, inside
}

// nearestFeature labels each row by the feature that has the nearest row.
func nearestFeature(pool *work.Pool, c cloud.Cloud, features []Feature) []int {
	core, inside := cores(c, features)
	return order.Gather(core, order.Gather(inside, nearest(pool, cloud.Take(c, inside), c)))
}

// climb labels every row by components of the full space. A row steps to the densest of
// its neighbours or, from a peak, to the nearest denser row, until it reaches one.
// In one column, or where the ranking is no density, it takes the nearest component.
func (e *Examination) climb(components []Feature) []int {
	c := points(e.pool, e.Points)
	if c.Dim == 1 || !e.byDensity {
		return nearestFeature(e.pool, c, components)
	}
	account := e.pool.Account()
	defer account.Close()
	ranked := cloud.Take(c, e.Ranking) // so the densest row is the one with the least number
	g := newGraph(e.pool, account, ranked)
	locator := g.Locator()
	labels, inside := cores(c, components)
	if top := e.Ranking[0]; labels[top] < 0 { // the densest row has nowhere to step
		labels[top] = labels[inside[nearest(e.pool, cloud.Take(c, inside), ranked.Head(1))[0]]]
	}
	for place, row := range e.Ranking {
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
			e.pool.Check()
			step = int32(locator.Nearest(ranked.Row(place), place))
		}
		labels[row] = labels[e.Ranking[step]]
	}
	return labels
}

// number puts the components in order of their labels' share, and fills in the cores.
func (v *Verdict) number(c cloud.Cloud) {
	if v.Components != nil {
		shares := make([]float64, len(v.Components))
		for _, k := range v.Labels {
			shares[k]--
		}
		byShare, numbers := order.Ascending(shares, nil), make([]int, len(shares))
		for number, k := range byShare {
			numbers[k] = number
		}
		v.Components, v.Labels = order.Gather(v.Components, byShare), order.Gather(numbers, v.Labels)
		v.Core, _ = cores(c, v.Components)
	} else if v.Core, _ = cores(c, v.Loops); len(v.Loops) == 0 {
		v.Labels = slices.Clone(v.Core)
	}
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
