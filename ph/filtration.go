package ph

import (
	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

// A filtration is the Rips filtration of the distinct points of a cloud, which
// are numbered in the order of their k-d tree.
type filtration struct {
	*kdtree.Tree
	pool       *work.Pool
	account    *work.Account
	neighbours neighbours
	entry      entries
}

// boxesAreWhole reports whether the tree's boxes cover every column. If not, they
// bound lengths from below but say nothing of a node's size.
func (f *filtration) boxesAreWhole() bool { return f.BoxDim == f.Dim }

// Up to this many columns, boxes are tight bounds. It affects speed alone.
const fewColumns = 4

// Cheap steps look for cancellation once in this many. It affects speed alone.
const stepsPerCheck = 64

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
