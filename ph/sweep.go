package ph

import (
	"math"
	"slices"
)

// A sweep extends a large cocycle on a quotient.
//
// Any labelling that is 1 on the birth edge, 0 on earlier edges, and sums to 0
// on every triangle so far proves that the loop is alive. So pairs of clusters
// may be labelled by any guess, provided that the odd triangles of clusters are
// watched: a pair that is a side of some is a suspect. Where such a triangle has
// a large cluster, that is split. Where it has a side with no real edge yet, that
// pair is postponed until it has. Otherwise it is let be until the first triangle
// of real points in it arrives. Only then is a real vote taken.
//
// Later critical edges take whatever label their clusters have. That amounts to
// adding their cocycles, which are younger, and so spares most additions.
type sweep struct {
	quotient
	loop      int32
	small     float64       // the part of the squared scale below which a cluster is small
	suspects  heap[suspect] // a side of each odd triangle, due no later than its first real one
	deadline  edge          // the earliest real odd triangle that is known
	coarsened coarsening
	charged   int     // for the queues
	voting    []int32 // scratch
	flipped   []block // scratch: pairs of clusters
}

// A suspect is two nodes whose pair may be a side of odd triangles.
type suspect struct {
	block
	due   dueAt
	looks uint8 // how often it was searched in vain
}

// dueAt says what a suspect's place in the queue stands for.
type dueAt uint8

const (
	atLowerBound   dueAt = iota // no real triangle in it comes earlier
	atRealTriangle              // the last edge of its first real triangle
)

// Every guess is checked against real triangles, so these all affect speed alone.
const (
	// A conflict no longer splits a cluster once its squared diagonal is a small part
	// of the squared scale. That part starts at its greatest, shrinks with each guess
	// that turns out wrong, and recovers each time that the horizon widens.
	leastSmall, mostSmall = 1.0 / 1500, 1.0 / 2
	smallShrinkage        = 0.7
	smallRecovery         = 2

	// The horizon widens by at least one part in the dimension. The stride is squared when
	// it brings in few pairs for each cluster, and goes back when it brings in many.
	fewPairs, manyPairs = 2, 8
	mostStrideDim       = 16
	mostStride          = 16
	leastHorizon        = 1e-300 // a horizon of zero could not be multiplied

	// A suspect is searched this part of the squared scale past the deadline, and
	// further by this many doublings each time that nothing is found.
	firstLookAhead     = 1e-5
	lookAheadDoublings = 3
)

// The bytes charged for each item of a sweep's lists, with room for them to grow.
const suspectBytes, pairBytes, flippedBytes = 72, 96, 16

func newSweep(r *reduction) *sweep {
	r.neighbours.account.Charge(8 * r.N)
	return &sweep{quotient: quotient{reduction: r, cluster: slices.Repeat([]int32{unreached}, len(r.Nodes))}}
}

// extend carries a loop's cocycle to the first pivot that no younger loop owns.
func (s *sweep) extend(loop int32) cocycle {
	var first [1]block
	blocks, now := s.start(loop, &first)
	s.coarsened = coarsening{at: s.births[loop]}
	if s.isCoarse(blocks) {
		s.coarsened.at = now
	} else if len(blocks) > s.budget/2 { // resuming would split the clusters to points
		blocks, now = s.birth(loop, &first)
	}
	s.reset(now)
	s.loop, s.suspects, s.deadline, s.small = loop, s.suspects[:0], never, mostSmall
	s.add(blocks)
	growth := 1 + 1/float64(min(s.Dim, mostStrideDim)+1)
	for step, stride := 0, growth; ; step++ {
		if step%stepsPerCheck == 0 {
			s.check()
		}
		switch next := s.queue.first(); {
		case s.isOverdue():
			s.coarsen()
		case next.value <= s.horizon && (len(s.suspects) == 0 || !s.suspects[0].before(next)):
			pair := s.queue.pop()
			s.now = later(s.now, pair.edge)
			s.label(pair.what)
		case len(s.suspects) > 0 && s.suspects[0].value <= s.horizon:
			due := s.suspects.pop()
			s.now = later(s.now, due.edge)
			if z, dead := s.try(due.what); dead {
				return z
			}
		case s.horizon == math.MaxFloat64:
			panic("ph: a loop outlived every edge")
		default:
			s.widen(min(max(s.horizon, leastHorizon)*stride, math.MaxFloat64))
			s.small = min(smallRecovery*s.small, mostSmall)
			if len(s.queue.sorted) <= fewPairs*len(s.nodes) {
				stride = min(stride*stride, mostStride)
			} else if len(s.queue.sorted) > manyPairs*len(s.nodes) {
				stride = max(math.Sqrt(stride), growth)
			}
		}
	}
}

// check gives way to cancellation, and charges for the growth of the queues, with
// room for their next.
func (s *sweep) check() {
	s.pool.Check()
	if bytes := suspectBytes*cap(s.suspects) + pairBytes*cap(s.queue.heap) + flippedBytes*cap(s.flipped); bytes > s.charged {
		s.neighbours.account.Charge(bytes - s.charged)
		s.charged = bytes
	}
}

func (s *sweep) isCoarse(blocks []block) bool {
	return slices.ContainsFunc(blocks, func(b block) bool { return !s.isPoint(max(b.a, b.b)) })
}

func (s *sweep) larger(i, j int32) int32 {
	if s.size(j) > s.size(i) {
		return j
	}
	return i
}

func (s *sweep) isLarge(i int32) bool { return s.size(i) > s.small*s.now.value }

// label joins two nodes, if both are still clusters, by the vote of their common
// neighbours.
func (s *sweep) label(pair block) {
	for {
		i, j := s.cluster[pair.a], s.cluster[pair.b]
		if !isCluster(i) || !isCluster(j) || s.joins(i).has(j) {
			return
		}
		zero, one := s.poll(i, j)
		if !zero || !one {
			if s.join(i, j); one {
				s.flip(i, j)
			}
			return
		}
		conflict := s.larger(i, j)
		if !s.isLarge(conflict) {
			conflict = s.larger(s.smallVoter(i, j, false), s.smallVoter(i, j, true))
		}
		if s.isLarge(conflict) {
			s.split(conflict)
			continue
		}
		e := s.firstEdge(pair.a, pair.b, s.now)
		if s.now.before(e) {
			s.queue.push(e, pair)
			return
		}
		one = s.guess(i, j, e)
		if s.join(i, j); one {
			s.flip(i, j)
		}
		s.watch(i, j)
		return
	}
}

// poll is tally for a pair that is about to be joined.
func (s *sweep) poll(i, j int32) (zero, one bool) {
	zero, one = s.tally(i, j)
	if one && !(s.active.has(i) && s.active.has(j)) {
		s.activate(i)
		s.activate(j)
		return s.tally(i, j)
	}
	return zero, one
}

// smallVoter returns a small cluster that casts some vote on a pair, or else the smallest.
func (s *sweep) smallVoter(i, j int32, one bool) int32 {
	best := int32(unreached)
	for c := range s.voters(i, j, one) {
		if !s.isLarge(c) {
			return c
		} else if best == unreached || s.size(c) < s.size(best) {
			best = c
		}
	}
	return best
}

// guess returns the likelier label for two clusters whose voters disagree, given their
// first edge. The minority is mostly there by its boxes alone, so it wins only with a
// point in that edge's lune, or if the majority has no real edges to stand on.
func (s *sweep) guess(i, j int32, e edge) (one bool) {
	s.voting = slices.AppendSeq(s.voting[:0], s.voters(i, j, true))
	ones := len(s.voting)
	s.voting = slices.AppendSeq(s.voting, s.voters(i, j, false))
	few, many, fewVoteOne := s.voting[:ones], s.voting[ones:], true
	if len(few) > len(many) {
		few, many, fewVoteOne = many, few, false
	}
	inLune := func(c int32) bool {
		first := int32(nobody)
		s.firstInLune(e, s.nodes[c], &first)
		return first != nobody
	}
	stays := func(c int32) bool { return !s.postpone(i, c) && !s.postpone(j, c) }
	if !slices.ContainsFunc(few, stays) {
		return !fewVoteOne
	}
	return fewVoteOne == (slices.ContainsFunc(few, inLune) || !slices.ContainsFunc(many, stays))
}

// dissenters lists the third clusters of the odd triangles on a joined pair: the
// cofacets on which the coboundary is not zero. The list is scratch.
func (s *sweep) dissenters(i, j int32) []int32 {
	s.voting = slices.AppendSeq(s.voting[:0], s.voters(i, j, !s.labels(i).has(j)))
	return s.voting
}

// watch makes a suspect of a joined pair, if it is a side of an odd triangle.
func (s *sweep) watch(i, j int32) {
	if zero, one := s.tally(i, j); zero && s.labels(i).has(j) || one && !s.labels(i).has(j) {
		s.suspects.push(s.now, suspect{block: block{s.nodes[i], s.nodes[j]}})
	}
}

// postpone parts a joined pair until its first real edge, if that is still to come.
func (s *sweep) postpone(i, j int32) bool {
	a, b := s.nodes[i], s.nodes[j]
	if s.isPoint(max(a, b)) {
		return false
	}
	e := s.firstEdge(a, b, s.now)
	if !s.now.before(e) {
		return false
	}
	s.part(i, j)
	s.queue.push(e, block{a, b})
	return true
}

// try deals with a suspect that has fallen due, and reports if the loop is dead.
func (s *sweep) try(t suspect) (z cocycle, dead bool) {
	if s.cluster[t.b] == interior {
		t.a, t.b = t.b, t.a
	}
	if n := &s.Nodes[t.a]; s.cluster[t.a] == interior {
		if s.now.before(s.bound(t.a, t.b)) {
			return cocycle{}, false // nothing below is joined yet
		}
		if z, dead = s.try(suspect{block: block{n.Left, t.b}}); dead {
			return z, true
		}
		return s.try(suspect{block: block{n.Right, t.b}})
	}
	i, j := s.cluster[t.a], s.cluster[t.b]
	if !s.joins(i).has(j) || len(s.dissenters(i, j)) == 0 {
		return cocycle{}, false
	}
	if largest := s.larger(i, j); s.isLarge(largest) {
		s.split(largest)
		return s.try(t)
	}
	if s.postpone(i, j) {
		return cocycle{}, false
	}
	for again := true; again; {
		again = false
		for _, c := range s.dissenters(i, j) {
			if s.isLarge(c) {
				s.split(c)
				again = true
			}
		}
	}
	if t.due == atRealTriangle {
		if first := s.now.next(); s.firstOddTriangle(i, j, &first) {
			if z, dead = s.settle(); dead {
				return z, true
			}
		}
		return s.try(suspect{block: t.block})
	}
	// Most suspects never fall due, so look little further than the deadline. The
	// margin grows for as long as the loop survives, which bounds the looks.
	if !s.now.before(s.deadline) {
		s.deadline = never
	}
	first := edge{s.deadline.value * (1 + math.Ldexp(firstLookAhead, lookAheadDoublings*int(t.looks))), s.deadline.ends}
	t.looks++
	if s.firstOddTriangle(i, j, &first) {
		t.due = atRealTriangle
	}
	if first == never {
		return cocycle{}, false
	}
	if first.before(s.deadline) {
		s.deadline = first
	}
	s.suspects.push(first, t)
	return cocycle{}, false
}

// firstOddTriangle is firstTriangle for all the odd triangles on a pair.
func (s *sweep) firstOddTriangle(i, j int32, first *edge) (found bool) {
	for _, c := range s.dissenters(i, j) {
		if !s.postpone(i, c) && !s.postpone(j, c) {
			found = s.firstTriangle([3]int32{s.nodes[i], s.nodes[j], s.nodes[c]}, first) || found
		}
	}
	return found
}

// settle gives the edge now its true label, by the vote of its real lune, and
// reports if that is the loop's death.
func (s *sweep) settle() (z cocycle, dead bool) {
	e := s.now
	a, b := e.points()
	s.expose(a)
	s.expose(b)
	i, j := s.cluster[a], s.cluster[b]
	s.part(i, j)
	for added := false; ; added = true {
		s.activate(i)
		s.activate(j)
		votes := ballot{nobody, nobody}
		for vote := range votes {
			s.voting = slices.AppendSeq(s.voting[:0], s.voters(i, j, vote == 1))
			for _, c := range s.voting {
				s.firstInLune(e, s.nodes[c], &votes[vote])
			}
		}
		if !votes.split() {
			if !added {
				s.small = max(smallShrinkage*s.small, leastSmall)
			}
			if s.join(i, j); votes.electsOne() {
				s.flip(i, j)
			}
			s.watch(i, j)
			return cocycle{}, false
		}
		younger := s.younger(s.loop, votes.pivot(e))
		if younger == nil {
			blocks := s.support()
			return cocycle{blocks: blocks, obstruction: e, votes: votes, hasPivot: true, coarse: s.isCoarse(blocks)}, true
		}
		s.add(younger.blocks)
	}
}

// add adds a labelling of the edges before now.
func (s *sweep) add(blocks []block) {
	for at, b := range blocks {
		if at%stepsPerCheck == 0 {
			s.pool.Check()
		}
		s.expose(b.a)
		s.expose(b.b)
	}
	s.flipped = s.flipped[:0]
	for _, b := range blocks {
		s.voting = s.under(s.voting[:0], b.a)
		side := len(s.voting)
		s.voting = s.under(s.voting, b.b)
		for _, i := range s.voting[:side] {
			s.activate(i)
			for _, j := range s.voting[side:] {
				if s.joins(i).has(j) {
					s.activate(j)
					s.flip(i, j)
					s.flipped = append(s.flipped, block{i, j})
				}
			}
		}
	}
	for at, pair := range s.flipped {
		if at%stepsPerCheck == 0 {
			s.check()
		}
		s.watch(pair.a, pair.b)
	}
}
