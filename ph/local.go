package ph

import (
	"math/bits"

	"toporegimes/internal/kdtree"
)

// A local extends a small cocycle edge by edge.
//
// A point is active once it has had an edge labelled 1. Only an edge at an active
// point can get a vote for 1, and only from an active point, so it is enough to
// merge the active points' lists. Each has a bit, which it sets in the marks of
// its neighbours as it passes them. An edge is then cleared by a few bit
// operations, and no distance is computed.
type local struct {
	*reduction
	searcher kdtree.Searcher
	planes   [][]mark // planes[i/64][v] holds v's relation to active point i
	number   []int32  // by point: its place in active, plus one
	active   []cursor
	queue    heap[int32] // each active point's next edge
	steps    int
	store    []block // finished cocycles are cut from this
}

type mark struct{ joined, label uint64 }

// A cursor is an active point, which has passed list[:at].
type cursor struct {
	point, at int32
	list      []kdtree.Neighbour
}

// maxDegree bounds the lists that small loops build, and so their memory.
const maxDegree = 1024

func newLocal(r *reduction) *local {
	r.account.Charge(4 * r.N)
	return &local{reduction: r, searcher: kdtree.Searcher{Tree: r.Tree}, number: make([]int32, r.N)}
}

// extend carries a loop's cocycle to the first pivot that no younger loop owns.
// It returns the zero cocycle if that would exceed the budget.
func (l *local) extend(loop int32) cocycle {
	if l.cocycles[loop].coarse {
		return cocycle{}
	}
	defer l.reset()
	var first [1]block
	blocks, now := l.start(loop, &first)
	l.add(blocks, now)
	for done := (edge{}); l.steps < l.budget; l.advance() {
		e, x := l.queue[0].edge, l.active[l.queue[0].what]
		// An edge between active points comes up twice.
		if c := x.list[x.at].Point; e != done && l.anyOne(x.point, c) {
			done = e
			if z, over := l.label(loop, e, x.point, c); over {
				return z
			}
		}
	}
	return cocycle{}
}

// label settles the edge e from x to c, and reports if the extension is over.
func (l *local) label(loop int32, e edge, x, c int32) (z cocycle, over bool) {
	for l.activate(c, e); l.steps < l.budget; {
		votes := l.vote(x, c)
		if !votes.split() {
			if votes[1] != nobody {
				l.flip(x, c)
			}
			return cocycle{}, false
		}
		younger := l.younger(loop, votes.pivot(e))
		if younger == nil {
			return cocycle{blocks: l.support(), obstruction: e, pivot: votes.pivot(e)}, true
		}
		if younger.coarse {
			break
		}
		l.add(younger.blocks, e)
	}
	return cocycle{}, true
}

// anyOne reports whether a point in the lune of ab votes 1.
func (l *local) anyOne(a, b int32) bool {
	var ones uint64
	for _, plane := range l.planes[:(len(l.active)+63)/64] {
		ones |= plane[a].joined & plane[b].joined & (plane[a].label ^ plane[b].label)
	}
	return ones != 0
}

// vote polls the lune of the current edge, whose ends are both active. A point's
// own marks show no edge to itself, so neither end is counted.
func (l *local) vote(a, b int32) ballot {
	i, j := uint(l.number[a]-1), uint(l.number[b]-1)
	if l.active[j].at < l.active[i].at {
		i, j = j, i
	}
	own, other := l.planes[i/64], l.planes[j/64]
	votes := [4]int32{nobody, nobody, nobody, nobody} // the first two are for points outside the lune
	for _, c := range l.active[i].list[:l.active[i].at] {
		m := other[c.Point]
		vote := &votes[m.joined>>(j%64)&1<<1|(m.label>>(j%64)^own[c.Point].label>>(i%64))&1]
		*vote = min(*vote, c.Point)
	}
	l.steps += int(l.active[i].at) / 8
	return ballot(votes[2:])
}

// advance moves past the earliest edge in the queue.
func (l *local) advance() {
	i := l.queue[0].what
	x := &l.active[i]
	l.planes[i/64][x.list[x.at].Point].joined |= 1 << (uint(i) % 64)
	x.at++
	l.steps++
	l.queue.replace(item[int32]{l.ahead(x), i})
}

// ahead returns the next edge at an active point.
func (l *local) ahead(x *cursor) edge {
	if x.at >= maxDegree {
		l.steps = l.budget
		return never
	}
	if int(x.at) == len(x.list) {
		if x.list = l.lengthen(&l.searcher, x.point); int(x.at) == len(x.list) {
			return never
		}
	}
	return newEdge(x.list[x.at].Distance, x.point, x.list[x.at].Point)
}

// activate gives v a bit and passes its edges before now.
func (l *local) activate(v int32, now edge) {
	if l.number[v] != 0 {
		return
	}
	i := len(l.active)
	if i == 64*len(l.planes) {
		l.account.Charge(16 * l.N)
		l.planes = append(l.planes, make([]mark, l.N))
	}
	plane, bit := l.planes[i/64], uint64(1)<<(i%64)
	x := cursor{point: v, list: l.neighbours.at(v)}
	e := l.ahead(&x)
	for ; e.before(now); e = l.ahead(&x) {
		for more := true; more; more = int(x.at) < len(x.list) && x.list[x.at].Distance < now.value {
			plane[x.list[x.at].Point].joined |= bit
			x.at++
		}
	}
	l.active, l.number[v] = append(l.active, x), int32(i+1)
	l.queue.push(e, int32(i))
	l.steps += 1 + int(x.at)/8
	if i >= max(256, 1<<23/l.N) { // each 64 active points take a plane of marks
		l.steps = l.budget
	}
}

func (l *local) flip(a, b int32) {
	i, j := uint(l.number[a]-1), uint(l.number[b]-1)
	l.planes[i/64][b].label ^= 1 << (i % 64)
	l.planes[j/64][a].label ^= 1 << (j % 64)
}

// add adds a cocycle that is given on single edges, all before now.
func (l *local) add(edges []block, now edge) {
	for _, e := range edges {
		if l.steps >= l.budget {
			return
		}
		l.activate(e.a, now)
		l.activate(e.b, now)
		l.flip(e.a, e.b)
	}
	l.steps += len(edges) / 4
}

// support lists the edges labelled 1.
func (l *local) support() []block {
	if cap(l.store)-len(l.store) < 16*len(l.active) {
		size := max(min(4*l.N, 1<<14), 16*len(l.active))
		l.account.Charge(8 * size)
		l.store = make([]block, 0, size)
	}
	edges := l.store
	for i, x := range l.active {
		for w, plane := range l.planes[:i/64+1] {
			for m := plane[x.point].label & (1<<uint(i-64*w) - 1); m != 0; m &= m - 1 {
				edges = append(edges, block{x.point, l.active[64*w+bits.TrailingZeros64(m)].point})
			}
		}
	}
	l.store = edges[len(edges):]
	return edges[:len(edges):len(edges)]
}

func (l *local) reset() {
	for i, x := range l.active {
		plane := l.planes[i/64]
		for _, c := range x.list[:min(int(x.at)+1, len(x.list))] {
			plane[c.Point] = mark{}
		}
		l.number[x.point] = 0
	}
	if l.steps >= l.budget { // labels may then lie beyond the cursors
		for _, plane := range l.planes[:(len(l.active)+63)/64] {
			for _, x := range l.active {
				plane[x.point] = mark{}
			}
		}
	}
	l.active, l.queue, l.steps = l.active[:0], l.queue[:0], 0
}
