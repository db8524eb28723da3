package ph

import (
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// A walker is an A* search over the edges before limit, by Euclidean length.
// A state is a point and the parities of the cocycles crossed on the way to it;
// each value of the parities is a sheet.
type walker struct {
	*filtration
	memory *work.Account
	limit  edge
	goal   int32
	cuts   map[int32][]cut // by point: where its edges cross a cocycle
	sheets []*sheet
	queue  heap[float64] // the estimate and the state, with its length when queued
	here   state
	length float64 // of the walk to here
	stack  []cut
}

type state struct {
	point    int32
	parities uint8
}

// A cut is a range of points, and the parities that flip on stepping into it.
type cut struct {
	from, to int32
	flips    uint8
}

type sheet struct {
	length   []float64 // by node: the best walk to a point, or the worst of those in a leaf or fan
	previous []state
}

// shortestWalk returns the points of the shortest walk from a to b that, once
// closed by the edge ab, crosses each elder an even number of times. It returns
// nil if there is none.
func (f *filtration) shortestWalk(a, b int32, limit edge, elders []bar) []int32 {
	w := walker{filtration: f, memory: f.pool.Account(), limit: limit, goal: b, sheets: make([]*sheet, 1<<len(elders))}
	defer w.memory.Close()
	start := state{a, w.findCuts(a, b, elders)}
	w.offer(w.sheet(start.parities), start, 0)
	for len(w.queue) > 0 {
		next := w.queue.pop()
		w.here, w.length = state{int32(next.ends >> 8), uint8(next.ends)}, next.what
		if w.length > w.sheets[w.here.parities].length[w.here.point] {
			continue
		}
		if w.here == (state{b, 0}) {
			walk := []int32{b}
			for at := w.here; at != start; walk = append(walk, at.point) {
				at = w.sheets[at.parities].previous[at.point]
			}
			slices.Reverse(walk)
			return walk
		}
		f.pool.Check()
		w.relax(f.Root, 0, w.here.parities, w.cuts[w.here.point])
	}
	return nil
}

// findCuts indexes the elders' blocks by point, and returns the parities of ab.
func (w *walker) findCuts(a, b int32, elders []bar) (parities uint8) {
	w.cuts = map[int32][]cut{}
	for i, elder := range elders {
		for _, pair := range elder.blocks {
			if w.limit.before(w.bound(pair.a, pair.b)) {
				continue
			}
			for _, side := range [2]block{pair, {pair.b, pair.a}} {
				near, far := &w.Nodes[side.a], &w.Nodes[side.b]
				if near.Holds(a) && far.Holds(b) {
					parities ^= 1 << i
				}
				for v := near.From; v < near.To; v++ {
					if w.bound(v, side.b).before(w.limit) {
						w.cuts[v] = append(w.cuts[v], cut{far.From, far.To, 1 << i})
					}
				}
			}
		}
	}
	return parities
}

func (w *walker) sheet(parities uint8) *sheet {
	if w.sheets[parities] == nil {
		w.memory.Charge(48 * w.N)
		w.sheets[parities] = &sheet{slices.Repeat([]float64{math.Inf(1)}, len(w.Nodes)), make([]state, w.N)}
	}
	return w.sheets[parities]
}

func (w *walker) offer(s *sheet, to state, length float64) {
	s.length[to.point], s.previous[to.point] = length, w.here
	estimate := length + math.Sqrt(w.Distance(to.point, w.goal))
	w.queue.push(edge{estimate, uint64(to.point)<<8 | uint64(to.parities)}, length)
}

// relax steps from here into a node at a squared distance of gap. In a dense
// cloud a point has thousands of edges, but most lead to nodes in which every
// point has already been reached as well, and those are passed over whole.
func (w *walker) relax(id int32, gap float64, parities uint8, cuts []cut) {
	node, mark := &w.Nodes[id], len(w.stack)
	for _, c := range cuts {
		if c.from <= node.From && node.To <= c.to {
			parities ^= c.flips
		} else if c.from < node.To && node.From < c.to {
			w.stack = append(w.stack, c)
		}
	}
	cuts = w.stack[mark:]
	s := w.sheet(parities)
	if len(cuts) == 0 && w.length+math.Sqrt(gap) >= s.length[id] {
		return
	}
	var d vec.Vector
	worst := 0.0
	if node.Leaf() {
		for m := w.Distances(&d, w.here.point, node, w.limit.value); m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m) % vec.Lanes
			to, sheet := state{node.From + int32(lane), parities}, s
			for _, c := range cuts {
				if c.from <= to.point && to.point < c.to {
					to.parities ^= c.flips
					sheet = w.sheet(to.parities)
				}
			}
			length := w.length + math.Sqrt(d[lane])
			if length < sheet.length[to.point] && newEdge(d[lane], w.here.point, to.point).before(w.limit) {
				w.offer(sheet, to, length)
			}
		}
		worst = slices.Max(s.length[node.From:node.To])
	} else {
		fan := w.Fan(id)
		for m := w.Gaps(&d, w.here.point, fan, w.limit.value); m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m) % vec.Lanes
			w.relax(fan.Nodes[lane], d[lane], parities, cuts)
		}
		for _, child := range fan.Nodes[:bits.Len32(fan.Lanes)] {
			worst = max(worst, s.length[child])
		}
	}
	s.length[id], w.stack = worst, w.stack[:mark]
}
