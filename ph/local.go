package ph

import (
	"math"
	"math/bits"

	"toporegimes/internal/kdtree"
)

// A local extends a cocycle edge by edge, for as long as its points have few edges.
//
// A point is active once it has had an edge labelled 1. Only an edge at an active
// point can get a vote for 1, and only from an active point, so it is enough to
// merge the active points' lists. Each has a bit, which it sets in the marks of
// its neighbours as it passes them. An edge is then cleared by a few bit
// operations, and no distance is computed.
type local struct {
	*reduction
	lister    *lister
	marks     marks
	number    []int32 // by point: its place in active plus one, or 0 if it is not active
	active    []cursor
	queue     heap[int32] // each active point's next edge
	credit    int         // how many more edges may be passed
	maxDegree int32       // past this, lists are too dear
	crowded   bool        // some point has had many edges
	store     blockStore
}

// These say when a loop moves on to a column or a quotient, and so affect speed alone.
const (
	tunedBudget   = 4000 // the steps that a loop may take edge by edge
	lowDimDegree  = 160  // the most edges to pass at one point
	highDimDegree = 1024 // the same where boxes are poor bounds, and clusters help less

	// Clusters pay only when they stand for many points each, so a cocycle may
	// spread far as long as degrees are low. This many active points double the budget.
	pointsPerBudget = 128
)

// unlimited is the budget with which tests keep a loop edge by edge for as long as
// its lists allow.
const unlimited = math.MaxInt32

// overdrawn is a credit that no allowance for new active points can restore.
const overdrawn = math.MinInt / 2

// supportPerPoint is the room set aside for each active point's edges labelled 1.
// It affects speed alone.
const supportPerPoint = 16

// An outcome is how the labelling of one edge ends.
type outcome int

const (
	labelled   outcome = iota // the cocycle goes on
	obstructed                // the vote is split, at a pivot that no younger loop owns
	outgrown                  // the cocycle is too large to go on so
)

// A cursor is an active point, which has passed list[:at].
type cursor struct {
	point, at int32
	list      []kdtree.Neighbour
}

// ahead returns the edge at a cursor.
func (l *local) ahead(x *cursor) edge {
	c := x.list[x.at]
	if l.entry.given() {
		return l.edge(x.point, c.Point)
	}
	return newEdge(c.Distance, x.point, c.Point)
}

func newLocal(r *reduction) *local {
	r.neighbours.account.Charge((4 + markBytes) * r.N)
	l := &local{
		reduction: r, lister: r.newLister(), marks: marks{make([]mark, r.N), make([]mark, 1)},
		number: make([]int32, r.N), maxDegree: lowDimDegree, store: blockStore{filtration: r.filtration},
	}
	if r.Dim > fewColumns || r.budget == unlimited {
		l.maxDegree = highDimDegree
	}
	if r.budget < tunedBudget { // so that tests reach the column with small clouds
		l.maxDegree = max(1, int32(int(l.maxDegree)*r.budget/tunedBudget))
	}
	return l
}

// extend carries a loop's cocycle to the first pivot that no younger loop owns.
// It returns a cocycle with no pivot if that would exceed the budget.
func (l *local) extend(loop int32) cocycle {
	birth := l.births[loop]
	if a, b := birth.points(); l.isCrowded(a, birth) && l.isCrowded(b, birth) { // as between sheets
		l.crowded = true
		return cocycle{}
	}
	defer l.reset()
	l.credit, l.crowded = l.budget, false
	var first [1]block
	l.add(l.start(loop, &first))
	for done := outset; l.credit > 0; l.advance() {
		e, x := l.queue[0].edge, &l.active[l.queue[0].what]
		// An edge between active points comes up twice.
		if c := x.list[x.at].Point; e != done && l.marks.differ(x.point, c) {
			done = e
			switch votes, end := l.label(loop, e, x.point, c); end {
			case obstructed:
				return cocycle{blocks: l.support(), obstruction: e, votes: votes, hasPivot: true}
			case outgrown:
				return cocycle{}
			}
		}
	}
	return cocycle{}
}

// isCrowded reports whether v has many edges before now.
func (l *local) isCrowded(v int32, now edge) bool {
	many := min(l.maxDegree, lowDimDegree)
	for list := l.neighbours.first[v]; len(list) < l.N-1; list = l.lister.lengthen(v, list, now) {
		if len(list) >= int(many) || len(list) > 0 && list[len(list)-1].Distance >= now.value {
			return len(list) >= int(many) && list[many-1].Distance < now.value
		}
		if !l.entry.given() && l.Crowded(v, now.value, many) {
			return true
		}
	}
	return false
}

// label takes the vote on the edge e from x to c, adding younger cocycles for as
// long as they own its pivot.
func (l *local) label(loop int32, e edge, x, c int32) (ballot, outcome) {
	for l.activate(c, e); l.credit > 0; {
		votes := l.vote(x, c)
		if !votes.split() {
			if votes.electsOne() {
				l.flip(x, c)
			}
			return votes, labelled
		}
		younger := l.younger(loop, votes.pivot(e))
		if younger == nil {
			return votes, obstructed
		}
		if younger.coarse {
			break
		}
		l.add(younger.blocks, e)
	}
	return ballot{}, outgrown
}

// vote polls the lune of the current edge, whose ends are both active.
func (l *local) vote(a, b int32) ballot {
	i, j := l.number[a]-1, l.number[b]-1
	if l.active[j].at < l.active[i].at {
		i, j = j, i
	}
	votes := [4]int32{nobody, nobody, nobody, nobody} // the first two take the points outside the lune
	for _, c := range l.active[i].list[:l.active[i].at] {
		own, other := l.marks.at(c.Point, pageOf(i)), l.marks.at(c.Point, pageOf(j))
		inLune, sum := other.joined>>bitOf(j)&1, (other.label>>bitOf(j)^own.label>>bitOf(i))&1
		vote := &votes[inLune<<1|sum]
		*vote = min(*vote, c.Point)
	}
	return ballot(votes[2:])
}

// advance moves past the earliest edge in the queue.
func (l *local) advance() {
	now, i := l.queue[0].edge, l.queue[0].what
	x := &l.active[i]
	l.marks.touch(x.list[x.at].Point, pageOf(i)).joined |= 1 << bitOf(i)
	next := never
	if x.at++; int(x.at) < len(x.list) || l.refill(x, now) {
		next = l.ahead(x)
	}
	l.queue.replace(item[int32]{next, i})
	l.spend(x, 1)
}

// spend counts edges that x has passed.
func (l *local) spend(x *cursor, edges int) {
	l.crowded = l.crowded || x.at >= min(l.maxDegree, lowDimDegree)
	if l.credit -= edges; x.at >= l.maxDegree {
		l.credit = overdrawn
	}
}

// refill lengthens the list of a cursor that is at its end, if it can.
func (l *local) refill(x *cursor, now edge) bool {
	if x.at < l.maxDegree {
		x.list = l.lister.lengthen(x.point, x.list, now)
	}
	return int(x.at) < len(x.list)
}

// activate gives v a bit and passes its edges before now.
func (l *local) activate(v int32, now edge) {
	if l.number[v] != 0 {
		return
	}
	i := int32(len(l.active))
	if bitOf(i) == pageSize-1 {
		l.pool.Check()
	}
	x, next := cursor{point: v, list: l.neighbours.first[v]}, never
	for next == never && (int(x.at) < len(x.list) || l.refill(&x, now)) {
		x.at += l.marks.join(i, x.list[x.at:], now.value)
		if int(x.at) < len(x.list) { // it ties with now, or comes after
			if next = l.ahead(&x); next.before(now) {
				l.marks.touch(x.list[x.at].Point, pageOf(i)).joined |= 1 << bitOf(i)
				x.at, next = x.at+1, never
			}
		}
	}
	l.active, l.number[v] = append(l.active, x), i+1
	l.queue.push(next, i)
	l.credit += l.budget / pointsPerBudget
	l.spend(&x, int(x.at))
}

func (l *local) flip(a, b int32) {
	i, j := l.number[a]-1, l.number[b]-1
	l.marks.touch(b, pageOf(i)).label ^= 1 << bitOf(i)
	l.marks.touch(a, pageOf(j)).label ^= 1 << bitOf(j)
}

// add adds a cocycle that is given on single edges, all before now.
func (l *local) add(edges []block, now edge) {
	for _, e := range edges {
		l.activate(e.a, now)
		if l.activate(e.b, now); l.credit <= 0 {
			return
		}
		l.flip(e.a, e.b)
	}
}

// support lists the edges labelled 1.
func (l *local) support() []block {
	edges := l.store.open(supportPerPoint * len(l.active))
	for i, x := range l.active {
		for m := &l.marks.first[x.point]; m != &l.marks.extra[0]; m = &l.marks.extra[m.next] {
			base := pageSize * int(m.page)
			for ones := m.label & (1<<max(i-base, 0) - 1); ones != 0; ones &= ones - 1 {
				edges = append(edges, block{x.point, l.active[base+bits.TrailingZeros64(ones)].point})
			}
		}
	}
	return l.store.close(edges)
}

func (l *local) reset() {
	for _, x := range l.active {
		for _, c := range x.list[:x.at] {
			l.marks.first[c.Point] = mark{}
		}
		l.marks.first[x.point], l.number[x.point] = mark{}, 0
	}
	l.active, l.queue, l.marks.extra = l.active[:0], l.queue[:0], l.marks.extra[:1]
}
