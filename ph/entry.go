package ph

import (
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/vec"
)

// With entry times, an edge arrives when it is within the scale and both its ends
// are in. Thousands may then arrive together with one point. They are ordered by
// that point and then by length, so that nearly all have a nearer point in their
// lune, and the critical edges stay few.
type entries struct {
	ofRow  []float64 // squared, in the tree's units
	ofNode []float64 // the earliest of its rows; nil if there are no entry times
}

// latestEntry, in the tree's units, keeps the square of an entry time finite.
const latestEntry = 1e153

func (f *filtration) setEntries(times []float64) {
	if len(times) != len(f.PointOf) {
		f.pool.Fail(cloud.Invalid("entry has %d values for %d rows; give one value a row", len(times), len(f.PointOf)))
	}
	f.entry = entries{make([]float64, len(times)), slices.Repeat([]float64{math.Inf(1)}, len(f.Nodes))}
	for row, t := range times {
		scaled := math.Ldexp(t, f.Shift)
		if !(t >= 0 && scaled < latestEntry) {
			f.pool.Fail(cloud.InvalidAt(row, cloud.Nowhere, "has an entry of %g; it must be a distance, from 0 to 1e8 times the largest coordinate", t))
		}
		v := f.PointOf[row]
		if f.entry.ofRow[row] = scaled * scaled; scaled*scaled < f.entry.ofNode[v] {
			f.entry.ofNode[v], f.Rows[v] = scaled*scaled, int32(row) // of equal rows, cycles use the first in
		}
	}
	kdtree.Least(f.Tree, f.entry.ofNode)
}

func (e *entries) given() bool { return e.ofNode != nil }

// before reports whether point a enters before point b.
func (e *entries) before(a, b int32) bool {
	return e.ofNode[a] < e.ofNode[b] || e.ofNode[a] == e.ofNode[b] && a < b
}

func (e *entries) edge(squared float64, a, b int32) edge {
	if e.before(a, b) {
		a, b = b, a
	}
	return gradedEdge(max(squared, e.ofNode[a]), squared, a, b)
}

// entered returns the lanes of a fan that have a point in by some time.
func (e *entries) entered(fan *kdtree.Fan, live vec.Mask, time float64) vec.Mask {
	for m := live; m != 0; m &= m - 1 {
		if lane := bits.TrailingZeros32(m); e.ofNode[fan.Nodes[lane]] > time {
			live &^= 1 << lane
		}
	}
	return live
}

// An arrivals search finds the first edges at a point, which with entry times
// are not those to its nearest neighbours.
type arrivals struct {
	*filtration
	centre int32
	most   int
	limit  edge
	found  []edge
}

// first returns between least and most of the first edges at v, or all if there
// are fewer, each as its value and other end. It tries the values up to guess.
func (s *arrivals) first(dst []kdtree.Neighbour, v int32, least, most int, guess float64) []kdtree.Neighbour {
	s.centre, s.most = v, most
	for _, limit := range [...]float64{guess, math.Inf(1)} {
		s.found, s.limit = s.found[:0], endOf(limit)
		if s.collect(s.Trunk()); len(s.found) >= min(least, s.N-1) {
			break
		}
	}
	s.trim()
	for _, e := range s.found {
		a, b := e.points()
		dst = append(dst, kdtree.Neighbour{Distance: e.value, Point: a + b - v})
	}
	return dst
}

func (s *arrivals) trim() {
	slices.SortFunc(s.found, edge.compare)
	s.found = s.found[:min(len(s.found), s.most)]
}

func (s *arrivals) collect(node kdtree.Branch) {
	var d vec.Vector
	if node.Leaf() {
		for m := s.Distances(&d, s.centre, node, s.limit.value) &^ (1 << uint32(s.centre-node.From)); m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m)
			if e := s.entry.edge(d[lane], s.centre, node.From+int32(lane)); e.before(s.limit) {
				s.found = append(s.found, e)
			}
		}
		if len(s.found) >= 2*s.most {
			s.trim()
			s.limit = s.found[s.most-1]
		}
		return
	}
	fan := s.Fan(node)
	for live := s.entry.entered(fan, s.Gaps(&d, s.centre, fan, s.limit.value), s.limit.value); live != 0; {
		lane := kdtree.Closest(&d, live)
		if live &^= 1 << lane; d[lane] <= s.limit.value {
			s.collect(fan.Branches[lane])
		}
	}
}
