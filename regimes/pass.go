package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/density"
)

// These affect the answer.
const (
	passNeighbours = 50 // by which the density is judged when the pass is sought
	// The peaks and the pass were picked for their contrast, which is worth about this score.
	passSelection = 1
)

// passWidths are kernel deviations, in distances from the pass to the nearer peak.
var passWidths = [...]float64{0.5, 0.25}

// A terrain is the density of all the rows, on a graph of near neighbours. Where the full
// space has a loop, any plane may show its shadows as peaks, so the density must fall
// between two peaks in the full space itself.
type terrain struct {
	*record
	graph
	descent []int // the rows, densest first
}

func (r *record) newTerrain(ctx context.Context) *terrain {
	account := r.pool.Account()
	defer account.Close()
	estimate, err := density.DTM{K: min(passNeighbours, r.Spread.N)}.Estimate(ctx, r.Spread.Dense())
	r.pool.Fail(err)
	return &terrain{r, newGraph(r.pool, account, r.Spread), estimate.Ranking(false)}
}

// pass returns the middle of the sparsest step on the densest way between two rows, or nil
// if there is no way.
func (t *terrain) pass(a, b int) []float64 {
	const unreached = -1
	parent := slices.Repeat([]int32{unreached}, t.N)
	find := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	from, to := t.PointOf[a], t.PointOf[b]
	for _, row := range t.descent {
		v := t.PointOf[row]
		if parent[v] == unreached {
			parent[v] = v
		}
		for _, w := range t.neighbours[v] {
			if parent[w] == unreached {
				continue
			}
			if parent[find(v)] = find(w); min(parent[from], parent[to]) != unreached && find(from) == find(to) {
				middle := floats.AddTo(make([]float64, t.Spread.Dim), t.Spread.Row(row), t.Spread.Row(int(t.Rows[w])))
				return floats.ScaleTo(middle, 0.5, middle)
			}
		}
	}
	return nil
}

// fall scores the fall in density from the lower of two rows to the pass between them.
func (t *terrain) fall(a, b int) float64 {
	t.pool.Check()
	pass := t.pass(a, b)
	if pass == nil {
		return math.Inf(1)
	}
	best, distance := 0.0, min(floats.Distance(pass, t.Spread.Row(a), 2), floats.Distance(pass, t.Spread.Row(b), 2))
	for _, width := range passWidths {
		least := math.Inf(1)
		for _, peak := range []int{a, b} {
			excess := make([]float64, t.Spread.N)
			t.addKernel(excess, 1, width*distance, t.Spread.Row(peak), peak)
			t.addKernel(excess, -1, width*distance, pass)
			least = min(least, t.standardErrors(excess))
		}
		best = max(best, least)
	}
	return best - passSelection
}

// parts reports whether some basins of the views are peaks of the full space too, and not
// shadows such as a torus casts: whether the density falls from the first to most others.
func (t *terrain) parts(basins []basin) bool {
	densest := func(b basin) int {
		return t.descent[slices.IndexFunc(t.descent, func(row int) bool { return holds(b.core, row) })]
	}
	apart := 0
	for _, b := range basins[1:] {
		if t.fall(densest(basins[0]), densest(b)) > apartScore {
			apart++
		}
	}
	return 2*apart >= len(basins)
}
