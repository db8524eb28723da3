package regimes

import (
	"cmp"
	"context"
	"slices"

	"toporegimes/density"
	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// A landscape is the kernel density of a cloud, by Scott's rule, on a graph of
// near neighbours. It is empty if the cloud has no such density.
type landscape struct {
	white cloud.Cloud // in kernel deviations
	graph
	height  []float64 // by row
	descent []int     // the rows, highest first
}

func newLandscape(ctx context.Context, pool *work.Pool, account *work.Account, c cloud.Cloud) *landscape {
	white, _, err := density.KDE{}.Whiten(c.Dense())
	if err != nil {
		return &landscape{}
	}
	estimate, err := density.KDE{}.Estimate(ctx, c.Dense())
	pool.Fail(err)
	l := &landscape{white: points(pool, white), height: estimate.Ties, descent: estimate.Ranking(false)}
	l.graph = newGraph(pool, account, l.white)
	return l
}

// saddleDip measures the dip from the peaks of two sets of rows to the highest
// pass between them. It is zero if one is only a shoulder of the other, or if the
// graph has no pass.
func (l *landscape) saddleDip(members, partners []int) float64 {
	if l.Tree == nil {
		return 0
	}
	peak := func(rows []int) int {
		return slices.MaxFunc(rows, func(a, b int) int { return cmp.Compare(l.height[a], l.height[b]) })
	}
	a, b := peak(members), peak(partners)
	parent := slices.Repeat([]int32{-1}, l.N) // -1 until the descent reaches it
	find := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for _, row := range l.descent {
		v := l.PointOf[row]
		if parent[v] < 0 {
			parent[v] = v
		}
		for _, w := range l.neighbours[v] {
			if parent[w] >= 0 {
				parent[find(v)] = find(w)
			}
		}
		if u, w := l.PointOf[a], l.PointOf[b]; min(parent[u], parent[w]) >= 0 && find(u) == find(w) {
			at := func(row int) []float64 { return kernel(l.white, 1, l.white.Row(row)) }
			return dip(at(row), at(a), at(b))
		}
	}
	return 0
}
