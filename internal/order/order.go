package order

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Ascending returns the indices of keys from least to greatest. Equal keys go
// by tie, or by index where tie is nil. No key may be NaN.
//
// It radix-sorts the leading bits in which the keys differ, and leaves the few
// runs that those do not separate to a comparison sort.
func Ascending(keys []float64, tie func(i, j int32) int) []int32 {
	n := len(keys)
	words, spare := make([]uint64, n), make([]uint64, n)
	least, most := uint64(math.MaxUint64), uint64(0)
	for i, key := range keys {
		w := math.Float64bits(key + 0) // adding zero turns -0 into 0
		w ^= uint64(int64(w)>>63) | 1<<63
		words[i], least, most = w, min(least, w), max(most, w)
	}
	digit := min(max(bits.Len(uint(n))/2+2, 4), 10)
	shift := max(bits.Len64(most-least)-3*digit, 0)
	for i, w := range words {
		words[i] = (w-least)>>shift<<32 | uint64(i)
	}
	starts := make([]int32, 1<<digit)
	mask := uint64(len(starts) - 1)
	for at := 32; at < 32+3*digit; at += digit {
		clear(starts)
		for _, w := range words {
			starts[w>>at&mask]++
		}
		sum := int32(0)
		for d, count := range starts {
			starts[d], sum = sum, sum+count
		}
		for _, w := range words {
			spare[starts[w>>at&mask]] = w
			starts[w>>at&mask]++
		}
		words, spare = spare, words
	}

	if tie == nil {
		tie = cmp.Compare[int32]
	}
	compare := func(i, j int32) int {
		if c := cmp.Compare(keys[i], keys[j]); c != 0 {
			return c
		}
		return tie(i, j)
	}
	indices := make([]int32, n)
	for from, i := 0, 0; i < n; i++ {
		indices[i] = int32(uint32(words[i]))
		if i+1 == n || words[i+1]>>32 != words[i]>>32 {
			if i > from {
				slices.SortFunc(indices[from:i+1], compare)
			}
			from = i + 1
		}
	}
	return indices
}

// Gather returns items in the order of indices.
func Gather[T any, Index int | int32](items []T, indices []Index) []T {
	out := make([]T, len(indices))
	for i, j := range indices {
		out[i] = items[j]
	}
	return out
}
