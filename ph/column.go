package ph

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/vec"
)

// A column extends a cocycle triangle by triangle, for as long as its edges have
// few triangles.
//
// It serves where points have too many edges for a local, and yet the cocycle is
// too ragged for clusters: between parallel sheets or strands, and out to an
// outlier. There an edge labelled 1 has few cofacets, as few points are near both
// its ends. Each cofacet is a vote for 1 on its last edge, and two alike cancel.
type column struct {
	*reduction
	lens   lens
	queue  heap[cofacet] // due at its last edge
	ones   []block       // the edges labelled 1; two alike cancel
	voters []int32       // those that vote 1 on the current edge, in order
	credit int           // how many more triangles may be passed
	store  blockStore
}

// A cofacet is a triangle on an edge labelled 1, which runs from the apex to the hinge.
type cofacet struct {
	apex, hinge int32
	next        int32 // if it is the last that was found on that edge, how many to seek next
}

// These affect speed alone.
const (
	firstCofacets  = 4   // how many are sought at first on each edge
	edgesPerBudget = 250 // this many edges labelled 1 double the budget
)

// columnBytes is charged for each cofacet in the queue, with room for it to grow.
const columnBytes = 64

func newColumn(r *reduction) *column {
	return &column{reduction: r, lens: lens{filtration: r.filtration}, store: blockStore{filtration: r.filtration}}
}

// extend carries a loop's cocycle to the first pivot that no younger loop owns.
// It returns a cocycle with no pivot if that would exceed the budget.
func (c *column) extend(loop int32) cocycle {
	had := cap(c.queue)
	defer func() { c.neighbours.account.Charge(columnBytes * (cap(c.queue) - had)) }()
	c.queue, c.ones, c.credit = c.queue[:0], c.ones[:0], c.budget
	var first [1]block
	c.add(c.start(loop, &first))
	for c.credit > 0 {
		e := c.queue[0].edge
		if c.voters = c.voters[:0]; !c.poll(e) {
			continue
		}
		if votes, end := c.label(loop, e); end == obstructed {
			return cocycle{blocks: c.support(), obstruction: e, votes: votes, hasPivot: true}
		} else if end == outgrown {
			break
		}
	}
	return cocycle{}
}

// label takes the vote on e, adding younger cocycles for as long as they own its pivot.
func (c *column) label(loop int32, e edge) (ballot, outcome) {
	a, b := e.points()
	c.search(a, b, e.next(), firstCofacets)
	lune, ahead := slices.Clone(c.lens.passed), slices.Clone(c.lens.found)
	slices.Sort(lune)
	for c.credit > 0 {
		if len(c.voters) == len(lune) {
			c.ones, c.credit = append(c.ones, block{a, b}), c.credit+c.budget/edgesPerBudget
			c.enqueue(a, b, ahead, firstCofacets)
			return ballot{}, labelled
		}
		agree := 0
		for agree < len(c.voters) && c.voters[agree] == lune[agree] {
			agree++
		}
		votes := ballot{lune[agree], c.voters[0]}
		younger := c.younger(loop, votes.pivot(e))
		if younger == nil {
			return votes, obstructed
		}
		if younger.coarse {
			break
		}
		if c.add(younger.blocks, e); c.credit > 0 && !c.poll(e) {
			return ballot{}, labelled
		}
	}
	return ballot{}, outgrown
}

// poll counts in the queued votes on e, and reports whether any point votes 1.
func (c *column) poll(e edge) bool {
	for len(c.queue) > 0 && c.queue[0].edge == e {
		t := c.queue.pop().what
		c.voters = append(c.voters, t.apex)
		if t.next > 0 {
			c.search(t.apex, t.hinge, e.next(), int(t.next))
			c.enqueue(t.apex, t.hinge, c.lens.found, int(t.next))
		}
	}
	c.voters = cancelPairs(c.voters, cmp.Compare)
	return len(c.voters) > 0
}

// add adds a cocycle that is given on single edges, all before now.
func (c *column) add(edges []block, now edge) {
	for _, e := range edges {
		c.ones, c.credit = append(c.ones, block{max(e.a, e.b), min(e.a, e.b)}), c.credit+c.budget/edgesPerBudget
		if c.search(e.a, e.b, now, firstCofacets); c.credit <= 0 {
			return
		}
		c.enqueue(e.a, e.b, c.lens.found, firstCofacets)
	}
}

// search is the lens's, paid for.
func (c *column) search(a, b int32, from edge, most int) {
	c.pool.Check()
	c.lens.search(a, b, from, most)
	c.credit -= 1 + len(c.lens.passed)
}

// enqueue queues the cofacets that a search for so many found on the edge ab.
func (c *column) enqueue(a, b int32, found []edge, sought int) {
	for i, e := range found {
		t := cofacet{apex: a, hinge: b}
		if x, y := e.points(); x == a || y == a {
			t = cofacet{apex: b, hinge: a}
		}
		if i+1 == sought {
			t.next = int32(2 * sought)
		}
		c.queue.push(e, t)
	}
}

// support lists the edges labelled 1.
func (c *column) support() []block {
	for i, e := range c.ones {
		c.ones[i] = block{max(e.a, e.b), min(e.a, e.b)}
	}
	edges := cancelPairs(c.ones, func(e, f block) int { return cmp.Or(int(e.a-f.a), int(e.b-f.b)) })
	return c.store.close(append(c.store.open(len(edges)), edges...))
}

// cancelPairs sorts a list in place, and keeps what it has an odd number of times.
func cancelPairs[T comparable](list []T, compare func(T, T) int) []T {
	slices.SortFunc(list, compare)
	odd := list[:0]
	for _, x := range list {
		if last := len(odd) - 1; last >= 0 && odd[last] == x {
			odd = odd[:last]
		} else {
			odd = append(odd, x)
		}
	}
	return odd
}

// A lens finds the triangles on an edge, in order, among the points near both its ends.
type lens struct {
	*filtration
	a, b        int32
	from, limit edge
	most        int
	passed      []int32 // the third points of the triangles before from
	found       []edge  // the last edges of the next ones, in order
}

// search finds up to most triangles on ab, from a place after ab in the order.
func (s *lens) search(a, b int32, from edge, most int) {
	s.a, s.b, s.from, s.limit, s.most = a, b, from, never, most
	s.passed, s.found = s.passed[:0], s.found[:0]
	s.collect(s.Trunk())
}

func (s *lens) collect(node kdtree.Branch) {
	if node.Leaf() {
		s.collectLeaf(node)
		return
	}
	var gaps, other vec.Vector
	fan := s.Fan(node)
	live := s.Gaps(&gaps, s.a, fan, s.limit.value) & s.Gaps(&other, s.b, fan, s.limit.value)
	if s.entry.given() {
		live = s.entry.entered(fan, live, s.limit.value)
	}
	for m := live; m != 0; m &= m - 1 {
		lane := bits.TrailingZeros32(m) % vec.Lanes
		gaps[lane] = math.Float64frombits(max(math.Float64bits(gaps[lane]), math.Float64bits(other[lane])))
	}
	for live != 0 {
		lane, limit := kdtree.Closest(&gaps, live), s.limit.value
		s.collect(fan.Branches[lane])
		if live &^= 1 << lane; s.limit.value < limit {
			live &= vec.AtMost(&gaps, s.limit.value)
		}
	}
}

func (s *lens) collectLeaf(leaf kdtree.Branch) {
	var toA, toB vec.Vector
	m := s.Distances(&toA, s.a, leaf, s.limit.value) &^ (1<<uint32(s.a-leaf.From) | 1<<uint32(s.b-leaf.From))
	if m != 0 {
		m &= s.Distances(&toB, s.b, leaf, s.limit.value)
	}
	for ; m != 0; m &= m - 1 {
		lane := bits.TrailingZeros32(m) % vec.Lanes
		c := leaf.From + int32(lane)
		if last := later(s.place(toA[lane], s.a, c), s.place(toB[lane], s.b, c)); last.before(s.from) {
			s.passed = append(s.passed, c)
		} else if last.before(s.limit) {
			s.keep(last)
		}
	}
}

// keep inserts an edge that comes before the limit.
func (s *lens) keep(e edge) {
	if len(s.found) < s.most {
		s.found = append(s.found, e)
	}
	i := len(s.found) - 1
	for ; i > 0 && e.before(s.found[i-1]); i-- {
		s.found[i] = s.found[i-1]
	}
	if s.found[i] = e; len(s.found) == s.most {
		s.limit = s.found[s.most-1]
	}
}
