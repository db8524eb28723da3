package regimes

import (
	"math/big"
	"slices"

	"toporegimes/internal/cloud"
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
}

// add takes the side of a merge that dies, as a feature, and the rows of the other side.
func (r *componentRegister) add(seen Feature, rows int, partners []int) {
	r.addSide(seen, rows)
	seen.Members = partners
	r.addSide(seen, rows)
}

func (r *componentRegister) addSide(seen Feature, rows int) {
	switch held := holdings(r.seeds, rows, seen.Members); len(held) {
	case 0:
		r.features, r.seeds = append(r.features, seen), append(r.seeds, seen.Members)
	case 1:
		// A regime keeps its strongest evidence and its largest side, which reaches down
		// nearest to its pass. A later merge in one slice only adds outliers.
		f := &r.features[held[0]]
		if seen.Threshold == f.Thresholds[1] {
			return
		}
		if seen.Thresholds[0] = f.Thresholds[0]; len(seen.Members) < len(f.Members) {
			seen.Members = f.Members
		}
		if seen.score > f.score {
			*f = seen
		}
		f.Members, f.Thresholds = seen.Members, seen.Thresholds
	}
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

// list gives each row, and its copies, to the smallest feature that holds it.
func (r *componentRegister) list(c cloud.Cloud) []Feature {
	if r.features == nil {
		return nil
	}
	slices.SortStableFunc(r.features, func(a, b Feature) int { return len(a.Members) - len(b.Members) })
	core, inside := cores(c, r.features)
	for k := range r.features {
		r.features[k].Members = nil
	}
	for _, row := range inside {
		r.features[core[row]].Members = append(r.features[core[row]].Members, row)
	}
	if r.features = slices.DeleteFunc(r.features, func(f Feature) bool { return f.Members == nil }); len(r.features) < 2 {
		return nil
	}
	return r.features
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
		if again.Thresholds[0] = f.Thresholds[0]; terms[k] == 1 && again.score > f.score {
			*f = again
		}
		f.Thresholds[1] = again.Thresholds[1]
	}
	for i, l := range loops {
		if pivots[i] == nil {
			r.features, r.cycles = append(r.features, l.Feature), append(r.cycles, l.loop.Parts)
		}
	}
}
