package ph

import (
	"math/bits"
	"slices"
)

// These affect speed alone.
const (
	// Near a label 1, clusters merge only while their squared diagonal is at most this
	// part of the squared scale.
	mergeable = 1.0

	// Clusters are merged again when the steps since the last time would pay for it, and
	// either the squared scale or their number has grown enough to leave something to merge.
	stepsPerCoarsening  = 4 // for each cluster
	growthPerCoarsening = 2
)

// A coarsening is the record of the last one, which decides when the next is due.
type coarsening struct {
	at       edge
	repairs  int // the steps that were taken before the sweep moved on from there
	clusters int // how many there were by then
	steps    int // the steps since
}

// isOverdue counts a step, and reports whether it is time to coarsen.
func (s *sweep) isOverdue() bool {
	c := &s.coarsened
	if s.now == c.at {
		c.repairs, c.clusters = c.repairs+1, len(s.nodes)
		return false
	}
	c.steps++
	return c.steps > stepsPerCoarsening*len(s.nodes)+c.repairs && s.boxesAreWhole() &&
		(s.now.value > growthPerCoarsening*c.at.value || len(s.nodes) > growthPerCoarsening*c.clusters+clustersPerWord)
}

// coarsen merges the clusters that the scale has outgrown, or that were split only to
// add a cocycle.
//
// A cocycle is born on a ragged cut through the gaps of its time, which takes
// many clusters to describe. Once those gaps have closed, most of the cut is a
// coboundary, and can be dropped: that changes no vote's agreement, and no sum
// round a cycle. What remains is constant over much larger clusters.
func (s *sweep) coarsen() {
	s.coarsened = coarsening{at: s.now}
	s.horizon, s.queue = s.now.value, agenda[block]{heap: s.queue.heap[:0]}
	for i := range s.nodes {
		s.pool.Check()
		s.activate(int32(i))
	}
	flips, side := make(bitset, s.words()), make(bitset, s.words())
	s.regauge(s.Root, nil, flips, side)
	for i := range int32(len(s.nodes)) {
		labels, own := s.labels(i), flips.fill(i)
		for w, joins := range s.joins(i) {
			labels[w] ^= joins & (flips[w] ^ own)
		}
		if !labels.any() {
			s.active.unset(i)
		}
	}
	s.mergeBelow(s.Root)

	// A merged box may be within reach where none of its parts was. Such a pair
	// has no edge yet, and awaits its label like any other.
	for i := range s.active[:s.words()].all() {
		s.pool.Check()
		s.old = append(s.old[:0], s.joins(i)...)
		s.survey(i, unseen, fromOutset)
		for w, known := range s.old {
			for m := s.joins(i)[w] &^ known; m != 0; m &= m - 1 {
				other := s.nodes[64*w+bits.TrailingZeros64(m)]
				s.queue.push(s.bound(s.nodes[i], other), block{s.nodes[i], other})
			}
		}
		copy(s.joins(i), s.old)
	}
	s.suspects, s.deadline = s.suspects[:0], never
	for i := range int32(len(s.nodes)) {
		s.check()
		for j := range s.labels(i).all() {
			if j < i {
				s.watch(i, j)
			}
		}
	}
}

// regauge chooses, from the bottom up, the coboundary that leaves most pairs
// between each node's halves labelled 0. It marks the clusters to flip, and
// appends those under node to found. The set side is scratch, kept empty.
func (q *quotient) regauge(node int32, found []int32, flips, side bitset) []int32 {
	if i := q.cluster[node]; isCluster(i) {
		return append(found, i)
	}
	q.pool.Check()
	from := len(found)
	found = q.regauge(q.Nodes[node].Left, found, flips, side)
	mid := len(found)
	found = q.regauge(q.Nodes[node].Right, found, flips, side)
	few, many := found[from:mid], found[mid:]
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, j := range many {
		side.set(j)
	}
	excess, first, last := 0, int(slices.Min(many))/64, int(slices.Max(many))/64
	for _, i := range few {
		joins, labels, own := q.joins(i), q.labels(i), flips.fill(i)
		for w := first; w <= last; w++ {
			pairs := joins[w] & side[w]
			excess += 2*bits.OnesCount64(pairs&(labels[w]^flips[w]^own)) - bits.OnesCount64(pairs)
		}
	}
	clear(side[first : last+1])
	for _, i := range few {
		if excess > 0 {
			flips.flip(i)
		}
	}
	return found
}

// mergeBelow merges sibling clusters under a node wherever no label tells them
// apart, and they are either small or far from every pair labelled 1.
func (q *quotient) mergeBelow(node int32) {
	if isCluster(q.cluster[node]) {
		return
	}
	q.pool.Check()
	n := &q.Nodes[node]
	q.mergeBelow(n.Left)
	q.mergeBelow(n.Right)
	i, j := q.cluster[n.Left], q.cluster[n.Right]
	if !isCluster(i) || !isCluster(j) || q.labels(i).has(j) {
		return
	}
	if _, differ := q.tally(i, j); differ || n.Size > mergeable*q.now.value && (q.joins(i).meets(q.active) || q.joins(j).meets(q.active)) {
		return
	}
	i, j = min(i, j), max(i, j)
	q.absorb(i, j)
	last := int32(len(q.nodes) - 1)
	if j != last {
		q.absorb(j, last)
		q.assign(j, q.nodes[last])
	}
	q.nodes = q.nodes[:last]
	q.cluster[n.Left], q.cluster[n.Right] = unreached, unreached
	q.assign(i, node)
}

// absorb moves all that cluster j has to cluster i.
func (q *quotient) absorb(i, j int32) {
	for c := range q.joins(j).all() {
		one := q.labels(j).has(c)
		if q.joins(c).unset(j); one {
			q.labels(c).unset(j)
		}
		if c != i && !q.joins(i).has(c) {
			if q.join(i, c); one {
				q.flip(i, c)
			}
		}
	}
	clear(q.joins(j))
	clear(q.labels(j))
	if q.active.has(j) {
		q.active.set(i)
		q.active.unset(j)
	}
}
