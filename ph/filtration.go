package ph

import (
	"cmp"
	"math"
	"math/bits"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

// An edge is its own place in the total order: squared length, then ends.
// With entry times the value is the squared scale at which it arrives.
type edge struct {
	value float64
	ends  uint64 // one point in the top 24 bits and the other in the bottom 24
}

// never comes after every edge.
var never = edge{value: math.Inf(1)}

func newEdge(value float64, a, b int32) edge {
	return edge{value, uint64(max(a, b))<<40 | uint64(min(a, b))}
}

func (e edge) points() (a, b int32) { return int32(e.ends >> 40), int32(e.ends & (1<<24 - 1)) }

func (e edge) before(f edge) bool {
	return e.value < f.value || e.value == f.value && e.ends < f.ends
}

// precedes is before as 0 or 1, without a branch. Values are never negative, so
// their bits are in the same order.
func (e edge) precedes(f edge) int {
	_, borrow := bits.Sub64(e.ends, f.ends, 0)
	_, borrow = bits.Sub64(math.Float64bits(e.value), math.Float64bits(f.value), borrow)
	return int(borrow)
}

// next is the first place in the order that e comes before.
func (e edge) next() edge { return edge{e.value, e.ends + 1} }

func later(e, f edge) edge {
	if e.before(f) {
		return f
	}
	return e
}

func (e edge) compare(f edge) int {
	return cmp.Or(cmp.Compare(e.value, f.value), cmp.Compare(e.ends, f.ends))
}

// A filtration is the Rips filtration of the distinct points of a cloud, which
// are numbered in the order of their k-d tree.
type filtration struct {
	*kdtree.Tree
	pool       *work.Pool
	account    *work.Account
	neighbours neighbours
	entry      entries
}

func (f *filtration) length(e edge) float64 { return f.Length(e.value) }

func (f *filtration) edge(a, b int32) edge { return f.place(f.Distance(a, b), a, b) }

// place is edge for a squared length that is already known.
func (f *filtration) place(squared float64, a, b int32) edge {
	if f.entry.given() {
		return f.entry.edge(squared, a, b)
	}
	return newEdge(squared, a, b)
}

func (f *filtration) isPoint(node int32) bool { return int(node) < f.N }

// bound comes no later than any edge between two disjoint nodes, and is the edge itself
// if they are single points.
func (f *filtration) bound(a, b int32) edge {
	if f.isPoint(a) && f.isPoint(b) {
		return f.edge(a, b)
	}
	if f.entry.given() {
		return edge{value: max(f.Gap(a, b), f.entry.ofNode[a], f.entry.ofNode[b])}
	}
	return newEdge(f.Gap(a, b), f.Nodes[a].From, f.Nodes[b].From)
}

func (f *filtration) inLune(e edge, c int32) bool {
	a, b := e.points()
	return c != a && c != b && f.edge(a, c).before(e) && f.edge(b, c).before(e)
}
