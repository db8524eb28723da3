package kdtree

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/vec"
)

// Distance returns the squared distance between two points.
func (t *Tree) Distance(a, b int32) float64 {
	if t.table != nil {
		return t.table[int(a)*t.N+int(b)]
	}
	return vec.Distance(t.Data[int(a)*t.Dim:][:t.Dim], t.Data[int(b)*t.Dim:])
}

// Gap bounds from below the squared distance between points of two nodes.
func (t *Tree) Gap(a, b int32) float64 {
	lo, hi := t.Box(a)
	otherLo, otherHi := t.Box(b)
	return vec.Gap(lo, hi, otherLo, otherHi)
}

// Distances sets dst to the squared distances from point v to those of a leaf
// that was reached through fans, and returns the lanes that are within limit.
func (t *Tree) Distances(dst *vec.Vector, v int32, leaf Branch, limit float64) vec.Mask {
	if t.table != nil {
		*dst = vec.Vector(t.table[int(v)*t.N+int(leaf.From):])
		return vec.AtMost(dst, limit) & leaf.Lanes()
	}
	return vec.Distances(dst, t.Data[int(v)*t.Dim:][:t.Dim], t.leaves[int(leaf.block)*vec.Lanes*t.Dim:], limit) & leaf.Lanes()
}

// Gaps is Distances for the boxes of a fan.
func (t *Tree) Gaps(dst *vec.Vector, v int32, fan *Fan, limit float64) vec.Mask {
	p := t.Data[int(v)*t.Dim:][:t.BoxDim]
	return vec.Gaps(dst, p, p, fan.Boxes, limit) & fan.Lanes
}

// Crowded reports whether v plainly has more than count others within a squared
// distance: it shares so small a box with them.
func (t *Tree) Crowded(v int32, squared float64, count int32) bool {
	for n := &t.Nodes[t.Root]; t.BoxDim == t.Dim && n.To-n.From-1 > count; {
		if n.Size < squared {
			return true
		}
		if left := &t.Nodes[n.Left]; left.Holds(v) {
			n = left
		} else {
			n = &t.Nodes[n.Right]
		}
	}
	return false
}

// Closest returns the live lane with the least gap.
func Closest(gaps *vec.Vector, live vec.Mask) int {
	best := uint64(math.MaxUint64)
	for ; live != 0; live &= live - 1 {
		lane := bits.TrailingZeros32(live) % vec.Lanes
		best = min(best, math.Float64bits(gaps[lane])&^(vec.Lanes-1)|uint64(lane))
	}
	return int(best % vec.Lanes)
}

// A Neighbour is a point at a squared distance from another.
type Neighbour struct {
	Distance float64
	Point    int32
}

// A Searcher finds nearest neighbours for one goroutine. It is fastest when
// successive points are close, as they are in the tree's order.
type Searcher struct {
	*Tree
	centre       int32
	most         int
	limit        float64
	crowded      bool    // the limit has had to shrink, so visit near nodes first
	guess        float64 // the squared radius that suited the last search
	found, spare []Neighbour
	starts       []int32
}

// Nearest returns the nearest other points to v, ordered by distance and then
// number. There are between least and most of them, or all if there are fewer.
// The slice is valid until the next call.
//
// It collects a ball of guessed radius and sorts once, which is several times
// faster than keeping a heap. A ball that proves too full shrinks on the way.
func (s *Searcher) Nearest(v int32, least, most int) []Neighbour {
	s.centre, s.most = v, most
	for _, limit := range [...]float64{s.guess, s.guess * (1 + 2/float64(s.Dim)), math.Inf(1)} {
		s.found, s.limit, s.crowded = s.found[:0], limit, math.IsInf(limit, 1)
		s.collect(s.Trunk())
		if len(s.found) >= min(least, s.N-1) {
			break
		}
	}
	s.trim()
	if n := len(s.found); n > 0 {
		aim := (least + most) / 2
		s.guess = s.found[min(n, aim)-1].Distance
		if n < aim {
			s.guess *= 1 + 2*float64(aim-n)/float64(n*s.Dim)
		}
	}
	return s.found
}

// Expect tells the searcher the squared radius to try next.
func (s *Searcher) Expect(radius float64) { s.guess = radius }

func (s *Searcher) collect(node Branch) {
	var d vec.Vector
	if node.Leaf() {
		m := s.Distances(&d, s.centre, node, s.limit) &^ (1 << uint32(s.centre-node.From))
		found := s.found
		for ; m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m) % vec.Lanes
			found = append(found, Neighbour{d[lane], node.From + int32(lane)})
		}
		if s.found = found; len(found) >= 2*s.most {
			s.trim()
			s.limit, s.crowded = s.found[s.most-1].Distance, true
		}
		return
	}
	fan := s.Fan(node)
	for live := s.Gaps(&d, s.centre, fan, s.limit); live != 0; {
		lane := bits.TrailingZeros32(live) % vec.Lanes
		if s.crowded {
			lane = Closest(&d, live)
		}
		if live &^= 1 << lane; d[lane] <= s.limit {
			s.collect(fan.Branches[lane])
		}
	}
}

// trim sorts what was found and keeps the nearest. Distances within a ball are
// evenly spread, so dealing them into buckets leaves them almost sorted.
func (s *Searcher) trim() {
	n := len(s.found)
	if n < 2 {
		return
	}
	least, most := uint64(math.MaxUint64), uint64(0)
	for _, x := range s.found {
		least, most = min(least, math.Float64bits(x.Distance)), max(most, math.Float64bits(x.Distance))
	}
	origin := math.Float64frombits(least)
	scale := min(float64(2*n-1)/(math.Float64frombits(most)-origin), math.MaxFloat64)
	s.starts, s.spare = slices.Grow(s.starts[:0], 2*n)[:2*n], slices.Grow(s.spare[:0], n)[:n]
	starts, sorted := s.starts, s.spare
	clear(starts)
	for _, x := range s.found {
		starts[int((x.Distance-origin)*scale)]++
	}
	var sum, fullest int32
	for i, count := range starts {
		starts[i], sum, fullest = sum, sum+count, max(fullest, count)
	}
	for _, x := range s.found {
		at := &starts[int((x.Distance-origin)*scale)]
		sorted[*at] = x
		*at++
	}
	if fullest > 48 {
		slices.SortFunc(sorted, func(a, b Neighbour) int {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), int(a.Point-b.Point))
		})
	}
	for i := 1; i < n; i++ {
		x, j := sorted[i], i
		for ; j > 0 && x.Distance <= sorted[j-1].Distance && (x.Distance < sorted[j-1].Distance || x.Point < sorted[j-1].Point); j-- {
			sorted[j] = sorted[j-1]
		}
		sorted[j] = x
	}
	s.found, s.spare = sorted[:min(n, s.most)], s.found
}

// A Bunch is up to sixteen points from anywhere in the tree, laid out as a leaf is.
type Bunch struct {
	points []Neighbour
	block  []float64
}

// Gather makes b the bunch of some points.
func (t *Tree) Gather(b *Bunch, points []Neighbour) {
	if b.points = points; t.table != nil {
		return
	}
	b.block = slices.Grow(b.block[:0], vec.Lanes*t.Dim)[:vec.Lanes*t.Dim]
	for lane, p := range points {
		vec.Put(b.block, lane, t.Data[int(p.Point)*t.Dim:][:t.Dim])
	}
}

// DistancesTo sets dst to the squared distances from point v to those of a bunch.
func (t *Tree) DistancesTo(dst *vec.Vector, v int32, b *Bunch) {
	if t.table == nil {
		vec.Distances(dst, t.Data[int(v)*t.Dim:][:t.Dim], b.block, 0)
		return
	}
	for lane, p := range b.points {
		dst[lane] = t.table[int(v)*t.N+int(p.Point)]
	}
}
