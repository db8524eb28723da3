package ph

import (
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/kdtree"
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
	gates  []gate
	cuts   map[int32][]cut // by point: where its edges cross a cocycle
	sheets []*sheet
	queue  frontier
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

// A gate is up to a block of the goal's neighbours, through which a walk must end.
type gate struct {
	kdtree.Bunch
	toGoal []float64
}

// A goal with this many neighbours gets no gates. It affects speed alone.
const mostGates = 256

const sheetBytes = 40 // for each point

// unknownWorst is what relax returns if it has not worked out a node's worst length.
const unknownWorst = 0

type sheet struct {
	length   []float64    // by point: the best walk so far
	worst    []vec.Vector // by fan and lane: no point there has a greater length
	previous []state
}

// shortestWalk returns the points of the shortest walk from a to b that, once
// closed by the edge ab, crosses each elder an even number of times. It returns
// nil if there is none.
func (f *filtration) shortestWalk(a, b int32, limit edge, elders []*bar) []int32 {
	w := walker{filtration: f, memory: f.pool.Account(), limit: limit, goal: b, sheets: make([]*sheet, 1<<len(elders))}
	defer w.memory.Close()
	start := state{a, w.findCuts(a, b, elders)}
	if f.Dim > fewColumns {
		w.findGates()
	}
	w.offer(w.sheet(start.parities), start, 0)
	for len(w.queue.items) > 0 {
		next := w.queue.pop()
		w.here = next.state
		w.length = w.sheets[w.here.parities].length[w.here.point]
		if w.here == (state{b, 0}) {
			walk := []int32{b}
			for at := w.here; at != start; walk = append(walk, at.point) {
				at = w.sheets[at.parities].previous[at.point]
			}
			slices.Reverse(walk)
			return walk
		}
		f.pool.Check()
		if better := w.length + w.viaGates(w.here.point); better > next.length {
			w.queue.lower(estimate{better, w.here})
			continue
		}
		w.relax(f.Trunk(), w.here.parities, w.cuts[w.here.point])
	}
	return nil
}

// findGates lists the goal's neighbours. In many dimensions the longest loops are on the
// rim, where those are few, and the straight line is a poor estimate of what remains.
func (w *walker) findGates() {
	searcher := kdtree.Searcher{Tree: w.Tree}
	searcher.Expect(w.limit.value)
	near := searcher.Nearest(w.goal, 0, mostGates)
	if len(near) == mostGates {
		return
	}
	near = slices.DeleteFunc(near, func(c kdtree.Neighbour) bool {
		return !w.place(c.Distance, w.goal, c.Point).before(w.limit)
	})
	for points := range slices.Chunk(near, vec.Lanes) {
		var g gate
		w.Gather(&g.Bunch, points)
		for _, c := range points {
			g.toGoal = append(g.toGoal, math.Sqrt(c.Distance))
		}
		w.gates = append(w.gates, g)
	}
}

// viaGates bounds from below the length of a walk from v to the goal. It is 0 with no gates.
func (w *walker) viaGates(v int32) float64 {
	if w.gates == nil || v == w.goal {
		return 0
	}
	var d vec.Vector
	least := math.Inf(1)
	for i := range w.gates {
		w.DistancesTo(&d, v, &w.gates[i].Bunch)
		for lane, rest := range w.gates[i].toGoal {
			if length := math.Sqrt(d[lane]) + rest; length < least {
				least = length
			}
		}
	}
	return least
}

// findCuts indexes the elders' blocks by point, and returns the parities of ab.
func (w *walker) findCuts(a, b int32, elders []*bar) (parities uint8) {
	w.cuts = map[int32][]cut{}
	for i, elder := range elders {
		for _, pair := range elder.blocks {
			if w.limit.before(w.bound(pair.a, pair.b)) {
				continue
			}
			w.pool.Check()
			for _, side := range [2]block{pair, {pair.b, pair.a}} {
				near, far := &w.Nodes[side.a], &w.Nodes[side.b]
				if near.Holds(a) && far.Holds(b) {
					parities ^= 1 << i
				}
				w.addCut(side.a, side.b, cut{far.From, far.To, 1 << i})
			}
		}
	}
	return parities
}

// addCut gives a cut to the points of near that may have an edge to far.
func (w *walker) addCut(near, far int32, c cut) {
	if !w.bound(near, far).before(w.limit) {
		return
	}
	if w.isPoint(near) {
		w.cuts[near] = append(w.cuts[near], c)
		return
	}
	w.addCut(w.Nodes[near].Left, far, c)
	w.addCut(w.Nodes[near].Right, far, c)
}

func (w *walker) sheet(parities uint8) *sheet {
	if w.sheets[parities] == nil {
		w.memory.Charge(sheetBytes * w.N)
		w.queue.places[parities] = make([]int32, w.N)
		infinite := slices.Repeat([]float64{math.Inf(1)}, w.N+vec.Lanes)
		w.sheets[parities] = &sheet{infinite, slices.Repeat([]vec.Vector{vec.Vector(infinite)}, w.Fans()), make([]state, w.N)}
	}
	return w.sheets[parities]
}

func (w *walker) offer(s *sheet, to state, length float64) {
	s.length[to.point], s.previous[to.point] = length, w.here
	w.queue.lower(estimate{length + math.Sqrt(w.Distance(to.point, w.goal)), to})
}

// relax steps from here into a node. In a dense cloud a point has thousands of
// edges, but most lead to nodes in which every point has already been reached as
// well, and those are passed over whole. It returns the worst length in the node,
// on the sheet that it was given, or unknownWorst.
func (w *walker) relax(node kdtree.Branch, parities uint8, cuts []cut) (worst float64) {
	mark, given := len(w.stack), parities
	for _, c := range cuts {
		if c.from <= node.From && node.To <= c.to {
			parities ^= c.flips
		} else if c.from < node.To && node.From < c.to {
			w.stack = append(w.stack, c)
		}
	}
	if cuts = w.stack[mark:]; node.Leaf() {
		worst = w.relaxLeaf(node, parities, cuts)
	} else {
		var gaps vec.Vector
		fan := w.Fan(node)
		worsts := &w.sheet(parities).worst[fan.Number]
		m := w.Gaps(&gaps, w.here.point, fan, w.limit.value)
		if len(cuts) == 0 {
			m &= vec.Shorter(w.length, &gaps, worsts)
		}
		for ; m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m) % vec.Lanes
			if x := w.relax(fan.Branches[lane], parities, cuts); x != unknownWorst {
				worsts[lane], worst = x, x
			}
		}
		if worst != unknownWorst {
			worst = greatest(worsts[:bits.Len32(fan.Lanes)])
		}
	}
	if w.stack = w.stack[:mark]; parities != given {
		return unknownWorst
	}
	return worst
}

func (w *walker) relaxLeaf(leaf kdtree.Branch, parities uint8, cuts []cut) (worst float64) {
	var d vec.Vector
	lengths := w.sheet(parities).length[leaf.From:]
	m := w.Distances(&d, w.here.point, leaf, w.limit.value)
	if len(cuts) == 0 && m != 0 {
		m &= vec.Shorter(w.length, &d, (*vec.Vector)(lengths))
	}
	if m == 0 {
		return unknownWorst
	}
	for ; m != 0; m &= m - 1 {
		lane := bits.TrailingZeros32(m) % vec.Lanes
		to := state{leaf.From + int32(lane), parities}
		for _, c := range cuts {
			if c.from <= to.point && to.point < c.to {
				to.parities ^= c.flips
			}
		}
		s, length := w.sheet(to.parities), w.length+math.Sqrt(d[lane])
		if length < s.length[to.point] && w.place(d[lane], w.here.point, to.point).before(w.limit) {
			w.offer(s, to, length)
		}
	}
	return greatest(lengths[:leaf.To-leaf.From])
}

// greatest is slices.Max for lengths, whose bits are in order, without a branch.
func greatest(lengths []float64) float64 {
	most := uint64(0)
	for _, x := range lengths {
		most = max(most, math.Float64bits(x))
	}
	return math.Float64frombits(most)
}
