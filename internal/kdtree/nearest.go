package kdtree

import (
	"cmp"
	"math"

	"toporegimes/internal/vec"
)

// A Locator finds the nearest of a cloud's first rows to any place.
type Locator struct {
	*Tree
	first []int32 // by node: its first row
}

// Locator prepares the tree for such searches. Goroutines may share the result.
func (t *Tree) Locator() Locator {
	l := Locator{t, make([]int32, len(t.Nodes))}
	copy(l.first, t.Rows)
	Least(t, l.first)
	return l
}

// Least sets the value of each node above the points to the least of theirs.
func Least[T cmp.Ordered](t *Tree, values []T) {
	var fill func(id int32) T
	fill = func(id int32) T {
		if int(id) >= t.N {
			values[id] = min(fill(t.Nodes[id].Left), fill(t.Nodes[id].Right))
		}
		return values[id]
	}
	fill(t.Root)
}

// Nearest returns the row nearest to p among the given number of first rows,
// which must be positive. Ties go to the earlier row.
func (l Locator) Nearest(p []float64, rows int) int {
	scaled := make([]float64, len(p))
	for k, x := range p {
		scaled[k] = max(-0x1p498, min(math.Ldexp(x, l.Shift), 0x1p498)) // further out, squares would overflow
	}
	best := Neighbour{Distance: math.Inf(1)}
	l.descend(l.Root, scaled, int32(rows), &best)
	return int(best.Point)
}

// descend keeps a row, not a point, in best.
func (l Locator) descend(id int32, p []float64, rows int32, best *Neighbour) {
	if l.first[id] >= rows {
		return
	}
	if int(id) < l.N {
		if d := vec.Distance(p, l.Row(int(id))); d < best.Distance || d == best.Distance && l.Rows[id] < best.Point {
			*best = Neighbour{d, l.Rows[id]}
		}
		return
	}
	gap := func(id int32) float64 {
		lo, hi := l.Box(id)
		return vec.Gap(lo, hi, p, p)
	}
	near, far := l.Nodes[id].Left, l.Nodes[id].Right
	nearGap, farGap := gap(near), gap(far)
	if farGap < nearGap {
		near, far, nearGap, farGap = far, near, farGap, nearGap
	}
	if nearGap <= best.Distance {
		l.descend(near, p, rows, best)
	}
	if farGap <= best.Distance {
		l.descend(far, p, rows, best)
	}
}
