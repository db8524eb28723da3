package ph

import (
	"iter"
	"math/bits"
	"slices"

	"toporegimes/internal/vec"
)

// A quotient is a labelling of the edges before now that is constant between
// clusters, and 0 inside each. Clusters are tree nodes that partition the points;
// two are joined once the lower bound on their edges has passed.
//
// As in a local, a cluster is active if it may have a pair labelled 1, and only
// pairs with an active cluster are tracked. Each such pair is either joined, or
// in the queue, or beyond the horizon. One that has no real edge yet may wait in
// the queue past its bound: it is postponed.
type quotient struct {
	*reduction
	now      edge
	horizon  float64       // the squared scale up to which pairs are queued
	former   float64       // the horizon before it was last widened
	queue    agenda[block] // pairs of nodes, due at their bound
	kept     int           // how many were in it when it was last cut back
	nodes    []int32       // by cluster
	cluster  []int32       // by node: its cluster, or interior, or unreached
	boxes    []float64     // the clusters' boxes, in blocks
	hulls    []float64     // the box of each such block, in blocks
	active   bitset
	matrix   []uint64 // for each cluster a row of joins, then a row of labels
	stride   int      // the words in a row; it grows by half when they are full
	old      bitset   // scratch for split
	interior []int32  // the nodes that were split
}

// The states of a node that is no cluster.
const (
	interior  = -2 // it lies above the clusters, having been split
	unreached = -1 // it lies within a cluster
)

// isCluster tells a cluster's number from those states.
func isCluster(i int32) bool { return i >= 0 }

// unknownSize, for each point, stands for the size of a cluster whose box leaves
// columns out. It exceeds every scale, and ranks such clusters by their points.
const unknownSize = 1e300

// A pair whose gap is below the scale by these margins is before now whatever its
// ends; the others are compared in full. Any positive margins give the same answer.
const relativeMargin, absoluteMargin = 1e-15, 1e-300

// clustersPerWord is how many clusters a word of a row covers.
const clustersPerWord = 64

const wordBytes = 8

func (q *quotient) words() int { return (len(q.nodes) + (clustersPerWord - 1)) / clustersPerWord }

func (q *quotient) joins(i int32) bitset  { return q.matrix[2*int(i)*q.stride:][:q.words()] }
func (q *quotient) labels(i int32) bitset { return q.matrix[(2*int(i)+1)*q.stride:][:q.words()] }

// size is a cluster's squared diagonal. Where boxes leave columns out it is not
// known, so only a single point may count as small.
func (q *quotient) size(i int32) float64 {
	if n := &q.Nodes[q.nodes[i]]; !q.boxesAreWhole() && n.To-n.From > 1 {
		return unknownSize * float64(n.To-n.From)
	}
	return q.Nodes[q.nodes[i]].Size
}

// reset makes the quotient a single cluster, and so the zero cocycle.
func (q *quotient) reset(now edge) {
	for i, node := range q.nodes {
		clear(q.joins(int32(i)))
		clear(q.labels(int32(i)))
		q.cluster[node] = unreached
	}
	for _, node := range q.interior {
		q.cluster[node] = unreached
	}
	clear(q.active)
	q.kept = 0
	q.now, q.horizon, q.queue, q.nodes, q.interior = now, now.value, agenda[block]{heap: q.queue.heap[:0]}, q.nodes[:0], q.interior[:0]
	q.assign(q.newCluster(), q.Root)
}

func (q *quotient) newCluster() int32 {
	k := len(q.nodes)
	if k == clustersPerWord*q.stride {
		stride := q.stride + q.stride/2 + 2
		const rows = 2 * clustersPerWord // for each word of the stride; also the corners of as many boxes
		q.neighbours.account.Charge(wordBytes * rows * (stride*stride - q.stride*q.stride + q.BoxDim*(stride-q.stride)))
		matrix := make([]uint64, rows*stride*stride)
		for row := range 2 * k {
			copy(matrix[row*stride:], q.matrix[row*q.stride:][:q.stride])
		}
		q.boxes = append(q.boxes, make([]float64, rows*q.BoxDim*(stride-q.stride))...)
		q.hulls = append(q.hulls, make([]float64, 2*vec.Lanes*q.BoxDim*(stride*clustersPerWord/(vec.Lanes*vec.Lanes)+1)-len(q.hulls))...)
		q.active = append(q.active, make(bitset, stride-q.stride)...)
		q.matrix, q.stride = matrix, stride
	}
	q.nodes = append(q.nodes, 0)
	return int32(k)
}

// block returns the i-th block of some boxes.
func (q *quotient) block(boxes []float64, i int) []float64 {
	return boxes[i*2*vec.Lanes*q.BoxDim:][:2*vec.Lanes*q.BoxDim]
}

func (q *quotient) assign(i, node int32) {
	q.nodes[i], q.cluster[node] = node, i
	lo, hi := q.Box(node)
	b := int(i) / vec.Lanes
	boxes, hulls := q.block(q.boxes, b), q.block(q.hulls, b/vec.Lanes)
	used, upper := min(vec.Lanes, len(q.nodes)-b*vec.Lanes), vec.Lanes*q.BoxDim
	vec.Put(boxes, int(i)%vec.Lanes, lo)
	vec.Put(boxes[upper:], int(i)%vec.Lanes, hi)
	for at := 0; at < upper; at += vec.Lanes {
		hulls[at+b%vec.Lanes], hulls[upper+at+b%vec.Lanes] = slices.Min(boxes[at:][:used]), slices.Max(boxes[upper+at:][:used])
	}
}

func (q *quotient) join(i, j int32) {
	q.joins(i).set(j)
	q.joins(j).set(i)
}

// part undoes join, and drops the pair's label.
func (q *quotient) part(i, j int32) {
	if q.labels(i).has(j) {
		q.flip(i, j)
	}
	q.joins(i).unset(j)
	q.joins(j).unset(i)
}

func (q *quotient) flip(i, j int32) {
	q.labels(i).flip(j)
	q.labels(j).flip(i)
}

// A group is a choice of clusters to pair with another.
type group int

const (
	actives group = iota
	inactives
	everyone
	unseen // inactive or lower-numbered: each tracked pair comes up once
)

// A band is the pairs that a survey takes, by their bound.
type band int

const (
	fromOutset  band = iota // all up to the horizon
	newlyPassed             // those between the former horizon and the present one
)

// survey sorts out the pairs of cluster i with a group: those before now are
// joined, in i's row only, and those up to the horizon are queued. Newly passed
// pairs are queued in no order, for widen to sort at once.
func (q *quotient) survey(i int32, among group, within band) {
	floor := outset.value
	if within == newlyPassed {
		floor = q.former
	}
	var gaps vec.Vector
	node, from, joins := q.nodes[i], q.Nodes[q.nodes[i]].From, q.joins(i)
	lo, hi := q.Box(node)
	exact := q.boxesAreWhole() && !q.entry.given() // the gap is then the whole bound
	var near vec.Mask                              // the blocks ahead whose hulls are within the horizon
	for base := 0; base < len(q.nodes); base += vec.Lanes {
		b := base / vec.Lanes
		if b%vec.Lanes == 0 {
			near = vec.Gaps(&gaps, lo, hi, q.block(q.hulls, b/vec.Lanes), q.horizon) | 1<<vec.Lanes
		}
		if skip := bits.TrailingZeros32(near >> (b % vec.Lanes)); skip > 0 {
			base += (skip - 1) * vec.Lanes
			continue
		}
		m := vec.Mask(uint16(q.active[base/64] >> (base % 64)))
		if among == inactives {
			m = ^m
		} else if among == everyone {
			m |= ^m
		} else if among == unseen {
			m = ^m | (1<<max(int(i)-base, 0) - 1)
		}
		if m &= (1<<min(len(q.nodes)-base, vec.Lanes) - 1) &^ (1 << uint(int(i)-base)); m == 0 {
			continue
		}
		m &= vec.Gaps(&gaps, lo, hi, q.block(q.boxes, b), q.horizon)
		if exact && m != 0 {
			past := m & vec.AtMost(&gaps, max(floor, q.now.value*(1-relativeMargin)-absoluteMargin))
			if m &^= past; within == fromOutset {
				joins[base/64] |= uint64(past) << (base % 64)
			}
		}
		for ; m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m)
			other := q.nodes[base+lane]
			e := newEdge(gaps[lane], from, q.Nodes[other].From)
			if !exact {
				e = q.bound(node, other)
			}
			if e.value <= floor || e.value > q.horizon {
				continue
			}
			if e.before(q.now) {
				joins.set(int32(base + lane))
			} else if within == newlyPassed {
				q.queue.heap = append(q.queue.heap, item[block]{e, block{node, other}})
			} else {
				q.queue.push(e, block{node, other})
			}
		}
	}
}

// activate starts to track all the pairs of cluster i.
func (q *quotient) activate(i int32) {
	if q.active.has(i) {
		return
	}
	q.survey(i, inactives, fromOutset)
	for w, m := range q.joins(i) {
		for m &^= q.active[w]; m != 0; m &= m - 1 {
			q.joins(int32(64*w + bits.TrailingZeros64(m))).set(i)
		}
	}
	q.active.set(i)
}

// The queue is cut back when it has more than about this many pairs for each cluster.
// It affects speed alone, and a test's low budget lowers it.
const pairsPerCluster = 128

// widen moves the horizon out, and queues the pairs that it passes.
func (q *quotient) widen(horizon float64) {
	q.former, q.horizon, q.kept = q.horizon, horizon, len(q.queue.heap)+len(q.queue.sorted)
	for i := range q.active[:q.words()].all() {
		q.pool.Check()
		if q.survey(i, unseen, newlyPassed); q.isSwamped() {
			q.drawIn()
		}
	}
	q.queue.load()
}

func (q *quotient) isSwamped() bool {
	return len(q.queue.heap) > max(min(pairsPerCluster, q.budget)*len(q.nodes), 2*q.kept)
}

// drawIn moves the horizon back to about the median of the queue, and drops the pairs
// beyond it. Between parallel sheets, a slight widening passes most pairs. It leaves the
// queue unsorted.
func (q *quotient) drawIn() {
	pairs := append(q.queue.heap, q.queue.sorted...)
	var sample [31]float64
	for k := range sample {
		sample[k] = pairs[k*len(pairs)/len(sample)].value
	}
	slices.Sort(sample[:])
	q.horizon = min(q.horizon, max(sample[len(sample)/2], q.now.value))
	pairs = slices.DeleteFunc(pairs, func(p item[block]) bool {
		return p.value > q.horizon && q.bound(p.what.a, p.what.b).value > q.horizon // unless postponed
	})
	q.queue, q.kept = agenda[block]{heap: pairs}, len(pairs)
}

// split replaces a cluster by its two children. Their pairs before now inherit
// its labels, so no edge changes its label; the others await their turn again.
func (q *quotient) split(i int32) {
	if q.isSwamped() {
		q.drawIn()
		q.queue.load()
	}
	parent := q.nodes[i]
	j := q.newCluster()
	q.cluster[parent], q.interior = interior, append(q.interior, parent)
	q.assign(i, q.Nodes[parent].Left)
	q.assign(j, q.Nodes[parent].Right)
	q.old = append(append(q.old[:0], q.joins(i)...), q.labels(i)...)
	oldJoins, oldLabels := q.old[:q.words()], q.old[q.words():]
	clear(q.joins(i))
	q.active.unset(i)
	for _, child := range [2]int32{i, j} {
		joins, labels := q.joins(child), q.labels(child)
		if q.reaches(child, oldLabels) {
			q.survey(child, everyone, fromOutset)
			q.active.set(child)
		} else {
			q.survey(child, actives, fromOutset)
		}
		for w := range labels {
			labels[w] = oldLabels[w] & joins[w]
		}
		// Bring the columns into line. That of i still has the parent's bits.
		for w := range joins {
			for m := joins[w] &^ oldJoins[w]; m != 0; m &= m - 1 { // the parent's pair was postponed
				if c := int32(64*w + bits.TrailingZeros64(m)); c != i && c != j {
					joins.unset(c)
					q.queue.push(q.now, block{q.nodes[child], q.nodes[c]})
				}
			}
			if child == j {
				oldJoins[w], oldLabels[w] = 0, 0
			}
			for m := joins[w] ^ oldJoins[w]; m != 0; m &= m - 1 {
				c := int32(64*w + bits.TrailingZeros64(m))
				if joins.has(c) {
					q.joins(c).set(child)
				} else {
					q.joins(c).unset(child)
				}
			}
			for m := labels[w] ^ oldLabels[w]; m != 0; m &= m - 1 {
				q.labels(int32(64*w + bits.TrailingZeros64(m))).flip(child)
			}
		}
	}
}

// reaches reports whether a cluster's pair with any of some others comes before now.
func (q *quotient) reaches(i int32, others bitset) bool {
	for c := range others.all() {
		if q.bound(q.nodes[i], q.nodes[c]).before(q.now) {
			return true
		}
	}
	return false
}

// expose splits clusters until a node is a union of them.
func (q *quotient) expose(node int32) {
	from := q.Nodes[node].From
	for at := q.Root; q.cluster[node] == unreached; {
		if i := q.cluster[at]; isCluster(i) {
			q.split(i)
		}
		if n := &q.Nodes[at]; from < q.Nodes[n.Left].To {
			at = n.Left
		} else {
			at = n.Right
		}
	}
}

// under appends the clusters that make up an exposed node.
func (q *quotient) under(dst []int32, node int32) []int32 {
	if i := q.cluster[node]; isCluster(i) {
		return append(dst, i)
	}
	return q.under(q.under(dst, q.Nodes[node].Left), q.Nodes[node].Right)
}

// tally is the coboundary on a pair: it reports which votes the common
// neighbours of two clusters cast.
func (q *quotient) tally(i, j int32) (zero, one bool) {
	joins := q.joins(i)
	otherJoins, labels, otherLabels := q.joins(j)[:len(joins)], q.labels(i)[:len(joins)], q.labels(j)[:len(joins)]
	var zeros, ones uint64
	for w := range joins {
		common, odd := joins[w]&otherJoins[w], labels[w]^otherLabels[w]
		zeros, ones = zeros|common&^odd, ones|common&odd
	}
	return zeros != 0, ones != 0
}

// voters yields the common neighbours of two clusters that cast a vote.
func (q *quotient) voters(i, j int32, one bool) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		otherJoins, labels, otherLabels := q.joins(j), q.labels(i), q.labels(j)
		for w, m := range q.joins(i) {
			odd := labels[w] ^ otherLabels[w]
			if !one {
				odd = ^odd
			}
			for m &= otherJoins[w] & odd; m != 0; m &= m - 1 {
				if !yield(int32(64*w + bits.TrailingZeros64(m))) {
					return
				}
			}
		}
	}
}

// support lists the pairs labelled 1.
func (q *quotient) support() (blocks []block) {
	count := 0
	for i := range q.nodes {
		for _, w := range q.labels(int32(i)) {
			count += bits.OnesCount64(w)
		}
	}
	q.account.Charge(blockBytes * count / 2)
	blocks = make([]block, 0, count/2)
	for i, node := range q.nodes {
		for j := range q.labels(int32(i)).all() {
			if int(j) >= i {
				break
			}
			blocks = append(blocks, block{node, q.nodes[j]})
		}
	}
	return blocks
}
