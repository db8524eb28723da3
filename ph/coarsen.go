package ph

import (
	"math/bits"
	"slices"
)

// Near a label 1, clusters merge only while their squared diagonal is at most this
// part of the squared scale. It affects speed alone.
const mergeable = 1.0 / 4

// coarsen merges the clusters that the scale has outgrown. Every pair up to the
// horizon must have been joined.
//
// A cocycle is born on a ragged cut through the gaps of its time, which takes
// many clusters to describe. Once those gaps have closed, most of the cut is a
// coboundary, and can be dropped: that changes no vote's agreement, and no sum
// round a cycle. What remains is constant over much larger clusters.
func (s *sweep) coarsen() {
	s.now = endOf(s.horizon)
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
	// has no edge yet, so its label is free, and is guessed.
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
	for s.queue.first() != never {
		s.check()
		pair := s.queue.pop().what
		i, j := s.cluster[pair.a], s.cluster[pair.b]
		zero, one := s.poll(i, j)
		s.guess(i, j, zero, one)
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
