package ph

import "math"

// A block is all the edges between two tree nodes; for two points, one edge.
type block struct{ a, b int32 }

// A triangle is named by its last edge and the opposite point.
type triangle struct {
	ends uint64
	apex int32
}

const nobody = math.MaxInt32

// A ballot holds, for each vote, the lowest-numbered lune point that casts it.
type ballot [2]int32

func (b ballot) split() bool { return max(b[0], b[1]) != nobody }

// pivot is the first triangle on e to disagree with an earlier one.
func (b ballot) pivot(e edge) triangle { return triangle{e.ends, max(b[0], b[1])} }

// A cocycle labels the edges before its obstruction, with 1 on those in blocks.
// It has no blocks until it has first been extended.
type cocycle struct {
	blocks      []block
	obstruction edge
	votes       ballot
	settled     bool // the votes are split, so it has a pivot
	coarse      bool // too large to be handled edge by edge
}

func (z *cocycle) pivot() triangle { return z.votes.pivot(z.obstruction) }

// A blockStore hands out lists of blocks without an allocation for each.
type blockStore struct {
	*filtration
	free []block
}

// open returns an empty list with room for about n blocks.
func (s *blockStore) open(n int) []block {
	if cap(s.free) < n {
		size := max(min(2*s.N, 1<<13), n)
		s.account.Charge(8 * size)
		s.free = make([]block, 0, size)
	}
	return s.free
}

// close takes back the room that a list did not use.
func (s *blockStore) close(list []block) []block {
	s.free = list[len(list):]
	return list[:len(list):len(list)]
}
