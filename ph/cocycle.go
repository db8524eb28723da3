package ph

import "math"

// A block is all the edges between two tree nodes; for two points, one edge.
type block struct{ a, b int32 }

// A triangle is named by its last edge and the opposite point.
type triangle struct {
	ends uint64
	apex int32
}

// nobody stands for no point. It is greater than any, so a minimum passes over it.
const nobody = math.MaxInt32

// A ballot holds, for each vote, the lowest-numbered lune point that casts it, or
// nobody. It is split when the coboundary is not zero on the edge's cofacets.
type ballot [2]int32

// electsOne reports whether a ballot that is not split gives its edge the label 1.
func (b ballot) electsOne() bool { return b[1] != nobody }

func (b ballot) split() bool { return max(b[0], b[1]) != nobody }

// pivot is the first triangle on e to disagree with an earlier one.
func (b ballot) pivot(e edge) triangle { return triangle{e.ends, max(b[0], b[1])} }

// A cocycle is a column of the reduction. It labels the edges before its
// obstruction, with 1 on those in blocks. The zero value has not been extended:
// it stands for 1 on the birth edge alone.
type cocycle struct {
	blocks      []block
	obstruction edge
	votes       ballot
	hasPivot    bool // the votes are split; if not, it must be extended further
	coarse      bool // too large to be handled edge by edge
}

func (z *cocycle) isExtended() bool { return z.blocks != nil }

func (z *cocycle) pivot() triangle { return z.votes.pivot(z.obstruction) }

// A blockStore hands out lists of blocks without an allocation for each.
type blockStore struct {
	*filtration
	free []block
}

// A store allocates up to this many blocks at a time. It affects speed alone.
const blocksPerSlab = 1 << 13

const blockBytes = 8

// open returns an empty list with room for about n blocks.
func (s *blockStore) open(n int) []block {
	if cap(s.free) < n {
		size := max(min(2*s.N, blocksPerSlab), n)
		s.account.Charge(blockBytes * size)
		s.free = make([]block, 0, size)
	}
	return s.free
}

// close takes back the room that a list did not use.
func (s *blockStore) close(list []block) []block {
	s.free = list[len(list):]
	return list[:len(list):len(list)]
}
