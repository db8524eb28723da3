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

// criticalEdges returns, in order, the edges that have an empty lune in some slice of
// the given sizes, or in the whole cloud. They are its relative neighbourhood graph;
// every other edge is in an apparent pair.
func (f *filtration) criticalEdges(sizes []int) []span {
	scouts, tiers := make([]*scout, f.pool.Workers()), f.newTiers(sizes)
	tiers.each(f, func(points []int32) {
		f.pool.Chunks(len(points), f.chunk(), func(worker, from, to int) {
			if scouts[worker] == nil {
				scouts[worker] = &scout{filtration: f, tiers: tiers}
			}
			s := scouts[worker]
			had := len(s.found)
			for _, a := range points[from:to] {
				s.search(a)
			}
			f.account.Charge((len(s.found) - had) * bytesPerEdge)
		})
	})
	var spans []span
	for _, s := range scouts {
		if s != nil {
			spans = append(spans, s.found...)
		}
	}
	values := make([]float64, len(spans))
	for i, e := range spans {
		values[i] = e.value
	}
	return order.Gather(spans, order.Ascending(values, func(i, j int32) int { return spans[i].compare(spans[j].edge) }))
}

// A scout finds the critical edges from a point a to those that come in before it,
// within a's smallest slice.
//
// A point c near a is a shield: it lies in the lune of every longer edge from a
// that crosses the plane halfway to c. A few shields enclose a, and so hide all
// but a few nodes of the tree.
type scout struct {
	*filtration
	tiers   *tiers
	a       int32
	rows    int32              // the size of the slice
	listed  []kdtree.Neighbour // the edges at a, within the slice, that are already dealt with
	inSlice []kdtree.Neighbour // scratch for that
	last    edge               // the last edge in a's list
	bunch   kdtree.Bunch
	shields []kdtree.Neighbour
	planes  []float64 // the shields, as vec.Exposed takes them
	fans    int       // how many the search has opened
	leaves  int       // likewise
	found   []span
}

func (s *scout) search(a int32) {
	list := s.neighbours.first[a]
	s.a, s.rows, s.listed, s.shields, s.planes = a, s.tiers.rows[a], list, s.shields[:0], s.planes[:0]
	s.fans, s.leaves, s.last = 0, 0, outset
	if n := len(list); n > 0 {
		s.last = newEdge(list[n-1].Distance, a, list[n-1].Point)
	}
	if int(s.rows) < len(s.PointOf) {
		s.inSlice = slices.DeleteFunc(append(s.inSlice[:0], list...), func(c kdtree.Neighbour) bool { return s.Rows[c.Point] >= s.rows })
		s.listed = s.inSlice
	}
	for from := 0; from < len(s.listed); from += vec.Lanes {
		s.searchListed(from, min(from+vec.Lanes, len(s.listed)))
	}
	if len(list) < s.N-1 {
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
		if s.tiers.ofPoint[b.Point] < s.tiers.ofPoint[s.a] {
			s.decide(newEdge(b.Distance, s.a, b.Point), b)
		}
	}
}

// shield adds c, to act on boxes whose squared distance exceeds start.
func (s *scout) shield(c kdtree.Neighbour, start float64) {
	s.shields = append(s.shields, c)
	s.plane(c, start)
}

func (s *scout) plane(c kdtree.Neighbour, start float64) {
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
	fan, origin := s.Fan(node), s.Row(int(s.a))[:s.BoxDim]
	boxes, live := s.tiers.boxesOf(fan), fan.Lanes&s.tiers.earlierInFan(fan, s.a)
	vec.Gaps(&near, origin, origin, boxes, 0)
	for applied := 0; live != 0; {
		if applied < len(s.planes) {
			live = vec.Exposed(live, origin, s.planes[applied:], boxes, &near, &fan.Sizes)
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
	live := leaf.Lanes() & s.tiers.earlierInLeaf(leaf, s.a) &^ s.Distances(&own, s.a, leaf, math.Nextafter(s.last.value, outset.value))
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
		if !blocked || s.entry.given() && !s.isShielded(b) {
			s.shield(b, s.beyond(b.Distance))
		}
		if !blocked {
			s.decide(e, b)
		}
	}
}

// isShielded reports whether some shield is nearer to b than a is.
func (s *scout) isShielded(b kdtree.Neighbour) bool {
	return slices.ContainsFunc(s.shields, func(c kdtree.Neighbour) bool { return s.Distance(b.Point, c.Point) < b.Distance })
}

// beyond returns the squared length past which an edge at a comes after one of
// the given squared length.
func (s *scout) beyond(squared float64) float64 {
	if s.entry.given() {
		return gradeFactor * squared
	}
	return squared
}

// decide keeps the edge e from a to b, unless its lune has a point of the slice.
func (s *scout) decide(e edge, b kdtree.Neighbour) {
	found := span{e, always}
	if !s.scanList(&found, s.a, b.Point) && !s.scanList(&found, b.Point, s.a) {
		s.scanTree(&found, s.beyond(b.Distance), s.Trunk())
	}
	if found.rows >= s.rows {
		s.found = append(s.found, found)
	}
}

// scanList lowers e.rows by the points of e's lune that are listed at its end from. It
// reports whether that settles the matter.
func (s *scout) scanList(e *span, from, to int32) bool {
	for _, c := range s.neighbours.first[from] {
		if c.Point == to {
			return true
		}
		if e.rows == always || s.Rows[c.Point] < e.rows { // most lunes stay empty, and need no row
			if d := s.Distance(to, c.Point); d <= e.value && newEdge(d, to, c.Point).before(e.edge) {
				if e.rows = s.Rows[c.Point]; e.rows < s.rows {
					return true
				}
			}
		}
	}
	return false
}

// scanTree is scanList for a leaf or fan. Any point in the lune is within reach of
// e's first end.
func (s *scout) scanTree(e *span, reach float64, node kdtree.Branch) {
	var d vec.Vector
	a, b := e.points()
	if node.Leaf() {
		m := s.Distances(&d, a, node, reach)
		if m != 0 {
			m &= s.Distances(&d, b, node, e.value)
		}
		for ; m != 0 && e.rows >= s.rows; m &= m - 1 {
			if c := node.From + int32(bits.TrailingZeros32(m)); s.Rows[c] < e.rows && s.inLune(e.edge, c) {
				e.rows = s.Rows[c]
			}
		}
		return
	}
	fan := s.Fan(node)
	for m := s.Gaps(&d, a, fan, reach) & s.Gaps(&d, b, fan, e.value); m != 0 && e.rows >= s.rows; m &= m - 1 {
		s.scanTree(e, reach, fan.Branches[bits.TrailingZeros32(m)])
	}
}
