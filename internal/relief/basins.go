package relief

import (
	"cmp"
	"math"
	"slices"
)

// A Kind is a way to dip.
type Kind int

const (
	// Peak is a peak that falls to a pass.
	Peak Kind = iota
	// Hole is a rim that falls to the floor within. Only a plane has holes.
	Hole
)

// upright copies heights so that the dips of a kind are peaks. A hole is a peak of
// the negated field, and there the border is higher than all, since a hollow that is
// open to the outside is no hole.
func (g *Grid) upright(dst, heights []float32, kind Kind) []float32 {
	dst = append(dst[:0], heights...)
	border := float32(math.Inf(-1))
	if kind == Hole {
		border = -border
		for cell, h := range dst {
			dst[cell] = -h
		}
	}
	g.setBorder(dst, border)
	return dst
}

// A pair is a summit of an upright field, and the pass at which it joins a higher one.
type pair struct{ summit, pass int32 }

// A crossing is the highest way from one basin straight into another.
type crossing struct {
	height     float32
	cell, a, b int32
}

// basins is the scratch space of pairs.
type basins struct {
	up, basin, summits, parent, between []int32
	crossings                           []crossing
	found                               []pair
}

// pairs returns every summit of an upright field but the highest, with its pass. The
// result lasts until the next call.
//
// Each cell climbs to a summit, which makes basins. Only the highest crossing between
// two basins can be a pass, so those few are all that need sorting.
func (s *basins) pairs(g *Grid, h []float32) []pair {
	const outside = 0 // the basin of the border, whose summit is cell 0
	s.up, s.basin = zeroed(s.up, len(h)), zeroed(s.basin, len(h))
	up, basin, summits := s.up, s.basin, append(s.summits[:0], 0)
	for _, cell := range g.inner {
		best, top := cell, h[cell]
		for _, step := range g.around {
			// Of equal cells the later counts as higher, so that no climb goes round.
			if next := cell + step; h[next] > top || h[next] == top && next > best {
				best, top = next, h[next]
			}
		}
		if up[cell] = best; best == cell {
			basin[cell], summits = int32(len(summits)), append(summits, cell)
		}
	}
	s.summits, s.found = summits, s.found[:0]
	closed := h[0] < 0 // nothing climbs to the border
	if len(summits) == 1 || closed && len(summits) == 2 {
		return s.found
	}
	for _, cell := range g.inner {
		top := up[cell]
		for top != up[top] {
			top = up[top]
		}
		up[cell], basin[cell] = top, basin[top]
	}

	count := int32(len(summits))
	s.between, s.crossings = zeroed(s.between, int(count*count)), s.crossings[:0]
	for _, cell := range g.inner {
		a := basin[cell]
		for _, step := range g.around {
			next := cell + step
			if b := basin[next]; b != a && h[next] >= h[cell] {
				c, at := crossing{h[cell], cell, a, b}, &s.between[min(a, b)*count+max(a, b)]
				if *at == 0 {
					s.crossings = append(s.crossings, c)
					*at = int32(len(s.crossings))
				} else if c.height > s.crossings[*at-1].height {
					s.crossings[*at-1] = c
				}
			}
		}
	}
	slices.SortFunc(s.crossings, func(x, y crossing) int {
		return cmp.Or(cmp.Compare(y.height, x.height), int(x.cell-y.cell), int(x.b-y.b))
	})

	s.parent = s.parent[:0]
	for b := range count {
		s.parent = append(s.parent, b)
	}
	find := func(b int32) int32 {
		for s.parent[b] != b {
			s.parent[b] = s.parent[s.parent[b]]
			b = s.parent[b]
		}
		return b
	}
	for _, c := range s.crossings {
		younger, elder := find(c.a), find(c.b)
		if younger == elder {
			continue
		}
		if younger == outside || h[summits[younger]] > h[summits[elder]] {
			younger, elder = elder, younger
		}
		s.parent[younger] = elder
		s.found = append(s.found, pair{summits[younger], c.cell})
	}
	return s.found
}
