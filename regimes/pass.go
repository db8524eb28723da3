package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/density"
	"toporegimes/internal/cloud"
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

// pass returns the middle of the sparsest step on the densest way between two rows, or of the
// two themselves if there is no way.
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
	middle := func(a, b int) []float64 { return cloud.Take(t.Spread, []int{a, b}).Mean() }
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
				return middle(row, int(t.Rows[w]))
			}
		}
	}
	return middle(a, b)
}

// fall returns the fall in density from the lower of two rows to the pass between them, in
// standard errors and as a part of the density there.
func (t *terrain) fall(a, b int) (errors, depth float64) {
	t.pool.Check()
	pass := t.pass(a, b)
	distance := min(floats.Distance(pass, t.Spread.Row(a), 2), floats.Distance(pass, t.Spread.Row(b), 2))
	for _, width := range passWidths {
		least, part := math.Inf(1), 0.0
		for _, peak := range []int{a, b} {
			excess := make([]float64, t.Spread.N)
			t.addKernel(excess, 1, width*distance, t.Spread.Row(peak), peak)
			height := floats.Sum(excess)
			if t.addKernel(excess, -1, width*distance, pass); t.standardErrors(excess) < least {
				least, part = t.standardErrors(excess), floats.Sum(excess)/height
			}
		}
		if least > errors {
			errors, depth = least, part
		}
	}
	return errors, depth
}

// parts reports whether some basins of the views are peaks of the full space too, and not
// shadows such as a torus casts: whether the density falls from the first to most others.
func (t *terrain) parts(basins []basin) bool {
	densest := func(b basin) int {
		return t.descent[slices.IndexFunc(t.descent, func(row int) bool { return holds(b.core, row) })]
	}
	apart := 0
	for _, b := range basins[1:] {
		if errors, _ := t.fall(densest(basins[0]), densest(b)); errors-passSelection > apartScore {
			apart++
		}
	}
	return 2*apart >= len(basins)
}
