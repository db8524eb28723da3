package ph

import "slices"

// An orphan is a cocycle that a slice inherits without its birth. A loop round the whole
// cloud is born where the last gap closes, which moves from slice to slice, yet its
// cocycle holds as before. These affect speed alone.
const (
	mostOrphans    = 64 // each costs a pass over the critical edges
	leastOrphanAge = 4  // the squared scale that one has reached, over that of its birth
)

// adopt gives an orphan to the oldest birth whose cycle crosses it, unless that has a
// cocycle which goes further.
func (s *stage) adopt(z cocycle, critical []edge) {
	s.pool.Check()
	label, parent, flipped := s.labelling(z.blocks), make([]int32, s.N), make([]bool, s.N)
	for v := range parent {
		parent[v] = int32(v)
	}
	// find returns a point's root, and the sum of the labels on the way there.
	find := func(v int32) (root int32, odd bool) {
		for ; parent[v] != v; v = parent[v] {
			up := parent[v]
			parent[v], flipped[v] = parent[up], flipped[v] != flipped[up]
			odd = odd != flipped[v]
		}
		return v, odd
	}
	for _, e := range critical {
		if !e.before(z.obstruction) {
			return
		}
		a, b := e.points()
		rootA, oddA := find(a)
		rootB, oddB := find(b)
		if odd := oddA != oddB != label(a, b); rootA != rootB {
			parent[rootA], flipped[rootA] = rootB, odd
		} else if odd {
			loop, _ := slices.BinarySearchFunc(s.births, e, edge.compare)
			if own := &s.cocycles[loop]; !own.isExtended() || own.obstruction.before(z.obstruction) {
				*own = z
			}
			return
		}
	}
}

// labelling returns the label of any edge, given the pairs of clusters that are 1.
func (f *filtration) labelling(blocks []block) func(a, b int32) bool {
	cluster, ones := slices.Repeat([]int32{unreached}, f.N), make(map[block]bool, len(blocks))
	for _, b := range blocks {
		ones[block{max(b.a, b.b), min(b.a, b.b)}] = true
		for _, node := range [2]int32{b.a, b.b} {
			for n, v := &f.Nodes[node], f.Nodes[node].From; v < n.To && cluster[v] != node; v++ {
				cluster[v] = node
			}
		}
	}
	return func(a, b int32) bool {
		a, b = cluster[a], cluster[b]
		return min(a, b) != unreached && ones[block{max(a, b), min(a, b)}]
	}
}
