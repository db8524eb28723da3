package ph

import (
	"iter"
	"math/bits"
)

type bitset []uint64

func (s bitset) has(i int32) bool { return s[i>>6]>>(uint(i)%64)&1 != 0 }
func (s bitset) set(i int32)      { s[i>>6] |= 1 << (uint(i) % 64) }
func (s bitset) unset(i int32)    { s[i>>6] &^= 1 << (uint(i) % 64) }
func (s bitset) flip(i int32)     { s[i>>6] ^= 1 << (uint(i) % 64) }

func (s bitset) any() bool {
	for _, w := range s {
		if w != 0 {
			return true
		}
	}
	return false
}

// all yields the members in order.
func (s bitset) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(int32(64*i + bits.TrailingZeros64(w))) {
					return
				}
			}
		}
	}
}
