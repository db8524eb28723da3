package ph

import (
	"cmp"
	"math"
	"math/bits"
)

// An edge is its own place in the total order: by value, then by ends. The value
// is its squared length, or with entry times the squared scale at which it arrives.
//
// The ends are packed so that one comparison breaks every tie:
//
//	bits 63-40  the later point: the higher-numbered, or the later to enter
//	bits 39-24  the grade: 0, or with entry times the leading bits of the squared length
//	bits 23-0   the earlier point
type edge struct {
	value float64
	ends  uint64
}

const (
	pointBits  = 24 // enough for cloud.MaxRows
	gradeBits  = 64 - 2*pointBits
	laterShift = pointBits + gradeBits

	// A grade keeps the exponent and five bits of the mantissa, so squared lengths
	// that differ by this factor are sure to differ in grade. A smaller factor
	// would change the answer; a greater one only costs speed.
	gradeFactor = 1.07
)

// The two ends of the order.
var (
	outset = edge{value: -1}          // comes before every edge
	never  = edge{value: math.Inf(1)} // comes after every edge
)

func newEdge(value float64, a, b int32) edge {
	return edge{value, uint64(max(a, b))<<laterShift | uint64(min(a, b))}
}

// gradedEdge is newEdge where points have entry times.
func gradedEdge(value, squared float64, late, early int32) edge {
	grade := math.Float64bits(squared) >> (63 - gradeBits) // the sign bit is 0
	return edge{value, uint64(late)<<laterShift | grade<<pointBits | uint64(early)}
}

// endOf is the place in the order after every edge of some value.
func endOf(value float64) edge { return edge{value, math.MaxUint64} }

// points returns the later end and the earlier.
func (e edge) points() (a, b int32) {
	return int32(e.ends >> laterShift), int32(e.ends & (1<<pointBits - 1))
}

// between is e with new numbers for the ends that points returns.
func (e edge) between(a, b int32) edge {
	const grade = (1<<gradeBits - 1) << pointBits
	return edge{e.value, uint64(a)<<laterShift | e.ends&grade | uint64(b)}
}

func (e edge) before(f edge) bool {
	return e.value < f.value || e.value == f.value && e.ends < f.ends
}

// precedes is before as 0 or 1, without a branch. It does not take outset: other
// values are never negative, so their bits are in the same order.
func (e edge) precedes(f edge) int {
	_, borrow := bits.Sub64(e.ends, f.ends, 0)
	_, borrow = bits.Sub64(math.Float64bits(e.value), math.Float64bits(f.value), borrow)
	return int(borrow)
}

// next is the first place in the order that e comes before.
func (e edge) next() edge { return edge{e.value, e.ends + 1} }

func later(e, f edge) edge {
	if e.before(f) {
		return f
	}
	return e
}

func (e edge) compare(f edge) int {
	return cmp.Or(cmp.Compare(e.value, f.value), cmp.Compare(e.ends, f.ends))
}
