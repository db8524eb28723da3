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

// fill returns a word whose every bit is bit i.
func (s bitset) fill(i int32) uint64 { return -(s[i>>6] >> (uint(i) % 64) & 1) }

func (s bitset) meets(t bitset) bool {
	for i, w := range s {
		if w&t[i] != 0 {
			return true
		}
	}
	return false
}

func (s bitset) any() bool { return s.meets(s) }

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
