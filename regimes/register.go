package regimes

import (
	"cmp"
	"math/big"
	"slices"

	"toporegimes/ph"
)

// A componentRegister gathers significant merges, from the tightest threshold and
// smallest scale upwards, into distinct regimes.
//
// Each side of a merge holds some of the regimes known so far. If none, it is a
// new one; if one, it is that one again; if more, it is only their union.
type componentRegister struct {
	features []Feature
	seeds    [][]int // each feature's members when it was first seen
	main     int
	best     float64 // the score of the merge that named the main one
}

func (r *componentRegister) add(seen Sighting, rows int, members, partners []int) {
	first := len(r.features) == 0
	r.addSide(seen, rows, members)
	held := r.addSide(seen, rows, partners)
	if first || seen.score > r.best {
		r.main = slices.MaxFunc(held, func(a, b int) int { return len(r.seeds[a]) - len(r.seeds[b]) })
		r.best = seen.score
	}
}

// addSide returns the features that the side holds.
func (r *componentRegister) addSide(seen Sighting, rows int, side []int) []int {
	held := holdings(r.seeds, rows, side)
	switch len(held) {
	case 0:
		held = []int{len(r.features)}
		r.features = append(r.features, Feature{Sighting: seen, First: seen.Slice, Last: seen.Slice, Members: side})
		r.seeds = append(r.seeds, side)
	case 1:
		f := &r.features[held[0]]
		// A later merge in one slice only adds outliers to the same regime.
		if seen.score > f.score && seen.Slice > f.Slice {
			f.Sighting, f.Members = seen, side
		}
		f.Last = seen.Slice
	}
	return held
}

// holdings returns the sets that have most of their rows in side.
func holdings(sets [][]int, rows int, side []int) (held []int) {
	inside := make([]bool, rows)
	for _, row := range side {
		inside[row] = true
	}
	for k, set := range sets {
		count := 0
		for _, row := range set {
			if inside[row] {
				count++
			}
		}
		if 2*count > len(set) {
			held = append(held, k)
		}
	}
	return held
}

// list gives each row to the smallest feature that holds it, and returns the
// features with the main one first and the others by falling size.
func (r *componentRegister) list(rows int) []Feature {
	if len(r.features) == 0 {
		return nil
	}
	bySize := make([]*Feature, len(r.features))
	for k := range bySize {
		bySize[k] = &r.features[k]
	}
	slices.SortStableFunc(bySize, func(a, b *Feature) int { return len(a.Members) - len(b.Members) })
	taken := make([]bool, rows)
	for _, f := range bySize {
		f.Members = slices.DeleteFunc(slices.Sorted(slices.Values(f.Members)), func(row int) bool { return taken[row] })
		for _, row := range f.Members {
			taken[row] = true
		}
	}
	r.features[0], r.features[r.main] = r.features[r.main], r.features[0]
	slices.SortStableFunc(r.features[1:], func(a, b Feature) int { return len(b.Members) - len(a.Members) })
	return slices.DeleteFunc(r.features, func(f Feature) bool { return len(f.Members) == 0 })
}

// A loopRegister gathers significant loops, from the tightest threshold upwards.
// A loop is new if it is independent of the known ones, as cycles of its slice.
type loopRegister struct {
	features []Feature
	cycles   [][][]int // each feature as it was first seen, in places of the ranking
}

type sightedLoop struct {
	Feature
	loop ph.Loop
}

// add takes one slice's loops, for which the known cycles were traced. Gaussian
// elimination then pairs each known cycle with a loop that it accounts for.
func (r *loopRegister) add(loops []sightedLoop) {
	sums, terms, known := make([]big.Int, len(r.cycles)), make([]int, len(r.cycles)), make([]int, len(r.cycles))
	for k := range known {
		known[k] = k
		for i, l := range loops {
			if l.loop.Traced[k] {
				sums[k].SetBit(&sums[k], i, 1)
				terms[k]++
			}
		}
	}
	slices.SortStableFunc(known, func(a, b int) int { return terms[a] - terms[b] })
	pivots := make([]*big.Int, len(loops))
	for _, k := range known {
		sum := &sums[k]
		for sum.Sign() != 0 && pivots[sum.TrailingZeroBits()] != nil {
			sum.Xor(sum, pivots[sum.TrailingZeroBits()])
		}
		if sum.Sign() == 0 {
			continue
		}
		pivots[sum.TrailingZeroBits()] = sum
		f, again := &r.features[k], loops[sum.TrailingZeroBits()].Feature
		if again.First = f.First; terms[k] == 1 && again.score > f.score {
			*f = again
		}
		f.Last = again.Last
	}
	for i, l := range loops {
		if pivots[i] == nil {
			r.features, r.cycles = append(r.features, l.Feature), append(r.cycles, l.loop.Parts)
		}
	}
}

func (r *loopRegister) list() []Feature {
	slices.SortStableFunc(r.features, func(a, b Feature) int { return cmp.Compare(b.Lifespan(), a.Lifespan()) })
	return r.features
}
