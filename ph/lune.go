package ph

import (
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
)

// These affect speed alone.
const (
	// A box is hidden only if it lies behind a single plane. So a search that has opened
	// this many fans takes the planes of hidden neighbours too, which fill in the angles.
	longSearch = 12
	// A shield that hides the last of a leaf will likely serve for the next leaf too,
	// so its place in the list is divided by this.
	promotion = 4
)

// everywhere is the start of a shield that acts on boxes at any distance.
const everywhere = -1

// bytesPerEdge covers a critical edge and the loop that it may start.
const bytesPerEdge = 150

// criticalEdges returns, in order, the edges with an empty lune from some points
// to lower-numbered ones, or with entry times to earlier ones.
// They are the relative neighbourhood graph; every other edge is in an apparent pair.
// It notes in needs the last row that each search used.
func (f *filtration) criticalEdges(points, needs []int32) []edge {
	scouts := make([]*scout, f.pool.Workers())
	f.pool.Chunks(len(points), f.chunk(), func(worker, from, to int) {
		if scouts[worker] == nil {
			scouts[worker] = &scout{filtration: f}
		}
		s := scouts[worker]
		had := len(s.found)
		for _, a := range points[from:to] {
			s.search(a)
			needs[a] = s.need
		}
		f.account.Charge((len(s.found) - had) * bytesPerEdge)
	})
	var edges []edge
	for _, s := range scouts {
		if s != nil {
			edges = append(edges, s.found...)
		}
	}
	values := make([]float64, len(edges))
	for i, e := range edges {
		values[i] = e.value
	}
	return order.Gather(edges, order.Ascending(values, func(i, j int32) int { return edges[i].compare(edges[j]) }))
}

// A scout finds the critical edges from a point a to lower-numbered points.
//
// A point c near a is a shield: it lies in the lune of every longer edge from a
// that crosses the plane halfway to c. A few shields enclose a, and so hide all
// but a few nodes of the tree.
type scout struct {
	*filtration
	a       int32
	listed  []kdtree.Neighbour // the edges at a that are already dealt with
	last    edge               // the last of those
	bunch   kdtree.Bunch
	shields []kdtree.Neighbour
	planes  []float64 // the shields, as vec.Exposed takes them
	need    int32     // the last row that has been found in a lune
	fans    int       // how many the search has opened
	leaves  int       // likewise
	found   []edge
}

func (s *scout) search(a int32) {
	s.a, s.listed, s.shields, s.planes = a, s.neighbours.first[a], s.shields[:0], s.planes[:0]
	s.fans, s.leaves, s.need, s.last = 0, 0, 0, outset
	for from := 0; from < len(s.listed); from += vec.Lanes {
		s.searchListed(from, min(from+vec.Lanes, len(s.listed)))
	}
	if len(s.listed) < s.N-1 {
		s.explore(s.Trunk())
	}
}

// searchListed takes a block of a's list in order. Each point that no shield hides
// becomes a shield itself.
func (s *scout) searchListed(from, to int) {
	var own, other vec.Vector
	for lane, b := range s.listed[from:to] {
		own[lane] = b.Distance
	}
	s.Gather(&s.bunch, s.listed[from:to])
	s.last = newEdge(s.listed[to-1].Distance, s.a, s.listed[to-1].Point)
	for applied, live := 0, vec.Mask(1)<<(to-from)-1; live != 0; {
		if applied < len(s.shields) {
			s.DistancesTo(&other, s.shields[applied].Point, &s.bunch)
			applied, live = applied+1, live&^vec.Less(&other, &own)
			continue
		}
		i := from + bits.TrailingZeros32(live)
		live &= live - 1
		b := s.listed[i]
		s.shield(b, everywhere)
		if e := newEdge(b.Distance, s.a, b.Point); b.Point < s.a && !s.blocked(e, b.Point, s.listed[:i]) {
			s.found = append(s.found, e)
		}
	}
}

// blocked reports whether a point of near, all joined to the other end of e by
// earlier edges, is also joined to b.
func (s *scout) blocked(e edge, b int32, near []kdtree.Neighbour) bool {
	for _, c := range near {
		if d := s.Distance(b, c.Point); d <= e.value && newEdge(d, b, c.Point).before(e) {
			s.need = max(s.need, s.Rows[c.Point])
			return true
		}
	}
	return false
}

// shield adds c, to act on boxes whose squared distance exceeds start.
func (s *scout) shield(c kdtree.Neighbour, start float64) {
	s.shields = append(s.shields, c)
	s.plane(c, start)
}

func (s *scout) plane(c kdtree.Neighbour, start float64) {
	s.need = max(s.need, s.Rows[c.Point])
	if s.boxesAreWhole() {
		origin := s.Row(int(s.a))
		for k, x := range s.Row(int(c.Point)) {
			s.planes = append(s.planes, 2*(x-origin[k]))
		}
		s.planes = append(s.planes, c.Distance, start)
	}
}

// explore visits, nearest first, the nodes that no shield hides.
func (s *scout) explore(node kdtree.Branch) {
	if node.Leaf() {
		s.exploreLeaf(node)
		return
	}
	if s.fans++; s.fans == longSearch {
		for _, c := range s.listed[:min(len(s.listed), vec.Lanes)] {
			if !slices.Contains(s.shields, c) {
				s.plane(c, everywhere)
			}
		}
	}
	var near vec.Vector
	fan := s.Fan(node)
	live := s.Gaps(&near, s.a, fan, math.Inf(1))
	if s.entry.given() {
		live = s.entry.entered(fan, live, s.entry.ofNode[s.a])
	} else if node.To > s.a {
		live &= fan.Before(s.a)
	}
	origin := s.Row(int(s.a))[:s.BoxDim]
	for applied := 0; live != 0; {
		if applied < len(s.planes) {
			live = vec.Exposed(live, origin, s.planes[applied:], fan.Boxes, &near, &fan.Sizes)
			applied = len(s.planes)
			continue
		}
		lane := kdtree.Closest(&near, live)
		live &^= 1 << lane
		s.explore(fan.Branches[lane])
	}
}

func (s *scout) exploreLeaf(leaf kdtree.Branch) {
	var own, other vec.Vector
	live := leaf.Lanes() &^ s.Distances(&own, s.a, leaf, math.Nextafter(s.last.value, outset.value))
	if s.entry.given() {
		for v := leaf.From; v < leaf.To; v++ {
			if !s.entry.before(v, s.a) {
				live &^= 1 << uint(v-leaf.From)
			}
		}
	} else if s.a < leaf.To {
		live &= 1<<uint(s.a-leaf.From) - 1
	}
	// Near-copies of a hide every point, but are too close for their planes to hide
	// a box. So a long search takes a plane from a leaf now and then.
	if s.leaves++; s.leaves >= longSearch && s.leaves&(s.leaves-1) == 0 && live != 0 {
		lane := kdtree.Closest(&own, live)
		s.plane(kdtree.Neighbour{Distance: own[lane], Point: leaf.From + int32(lane)}, s.beyond(own[lane]))
	}
	for i := 0; i < len(s.shields) && live != 0; i++ {
		c := s.shields[i]
		s.Distances(&other, c.Point, leaf, 0)
		hidden := vec.Less(&other, &own)
		if c.Point < s.a && !s.entry.given() { // it wins ties, which are the rule among near-copies
			hidden = ^vec.Less(&own, &other)
		}
		if c.Distance >= s.last.value {
			hidden &^= vec.AtMost(&own, s.beyond(c.Distance))
		}
		if live &^= hidden; live == 0 {
			s.shields[i], s.shields[i/promotion] = s.shields[i/promotion], c
		}
	}
	for live != 0 {
		lane := kdtree.Closest(&own, live)
		live &^= 1 << lane
		b := kdtree.Neighbour{Distance: own[lane], Point: leaf.From + int32(lane)}
		e := s.place(b.Distance, s.a, b.Point)
		if !s.last.before(e) {
			continue
		}
		blocked := slices.ContainsFunc(s.shields, func(c kdtree.Neighbour) bool { return s.inLune(e, c.Point) })
		if !blocked || s.entry.given() && !s.blocked(edge{value: b.Distance}, b.Point, s.shields) {
			s.shield(b, s.beyond(b.Distance))
		}
		if !blocked && s.emptyLune(e, b) {
			s.found = append(s.found, e)
		}
	}
}

// beyond returns the squared length past which an edge at a comes after one of
// the given squared length.
func (s *scout) beyond(squared float64) float64 {
	if s.entry.given() {
		return gradeFactor * squared
	}
	return squared
}

// emptyLune decides an edge from a that is too long for a's list.
func (s *scout) emptyLune(e edge, to kdtree.Neighbour) bool {
	b := to.Point
	list := s.neighbours.first[b]
	if i := slices.IndexFunc(list, func(c kdtree.Neighbour) bool { return c.Point == s.a }); i >= 0 {
		return !s.blocked(e, s.a, list[:i])
	}
	return !s.blocked(e, s.a, list) && !s.blocked(e, b, s.listed) && !s.meetsLune(e, s.beyond(to.Distance), s.Trunk())
}

// meetsLune reports whether a leaf or fan has a point in the lune of e. Any such
// point is within reach of its first end.
func (s *scout) meetsLune(e edge, reach float64, node kdtree.Branch) bool {
	var d vec.Vector
	a, b := e.points()
	if node.Leaf() {
		m := s.Distances(&d, a, node, reach)
		if m != 0 {
			m &= s.Distances(&d, b, node, e.value)
		}
		for ; m != 0; m &= m - 1 {
			if c := node.From + int32(bits.TrailingZeros32(m)); s.inLune(e, c) {
				s.need = max(s.need, s.Rows[c])
				return true
			}
		}
		return false
	}
	fan := s.Fan(node)
	for m := s.Gaps(&d, a, fan, reach) & s.Gaps(&d, b, fan, e.value); m != 0; m &= m - 1 {
		if s.meetsLune(e, reach, fan.Branches[bits.TrailingZeros32(m)]) {
			return true
		}
	}
	return false
}
