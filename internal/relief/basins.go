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
	ranks                               []uint64
	up, basin, summits, parent, between []int32
	crossings                           []crossing
	found                               []pair
}

// outside is the basin of the border, whose summit is cell 0.
const outside = 0

// rank orders cells by height and then by number, so that no climb goes round.
// The number is the lower half. Whole numbers compare without a branch.
func rank(height float32, cell int) uint64 {
	bits := math.Float32bits(height)
	return uint64(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | uint64(cell)
}

// pairs returns every summit of an upright field but the highest, with its pass. The
// result lasts until the next call.
//
// Each cell climbs to a summit, which makes basins. Only the highest crossing between
// two basins can be a pass, so those few are all that need sorting.
func (s *basins) pairs(g *Grid, h []float32) []pair {
	s.found = s.found[:0]
	s.findSummits(g, h)
	if closed := h[0] < 0; len(s.summits) == 1 || closed && len(s.summits) == 2 {
		return s.found
	}
	s.findBasins(g)
	s.findCrossings(g, h)
	s.merge(h)
	return s.found
}

// findSummits points each inner cell up at its highest neighbour, or at itself.
func (s *basins) findSummits(g *Grid, h []float32) {
	s.ranks, s.up, s.basin = zeroed(s.ranks, len(h)), zeroed(s.up, len(h)), zeroed(s.basin, len(h))
	ranks, up, width := s.ranks, s.up, int32(g.size[0])
	for cell, height := range h {
		ranks[cell] = rank(height, cell)
	}
	s.summits = append(s.summits[:0], 0)
	for _, cell := range g.inner {
		best := max(ranks[cell-1], ranks[cell], ranks[cell+1])
		if g.Axes == 2 {
			best = max(best, ranks[cell-width-1], ranks[cell-width], ranks[cell+width], ranks[cell+width+1])
		}
		if up[cell] = int32(best); int32(best) == cell {
			s.basin[cell], s.summits = int32(len(s.summits)), append(s.summits, cell)
		}
	}
}

// findBasins gives each cell the basin of its summit. A pass each way shortens nearly
// every climb to one step first.
func (s *basins) findBasins(g *Grid) {
	up := s.up
	for _, cell := range g.inner {
		up[cell] = up[up[cell]]
	}
	for _, cell := range slices.Backward(g.inner) {
		up[cell] = up[up[cell]]
	}
	for _, cell := range g.inner {
		top := up[up[cell]]
		for top != up[top] {
			top = up[top]
		}
		up[cell], s.basin[cell] = top, s.basin[top]
	}
}

func (s *basins) findCrossings(g *Grid, h []float32) {
	basin, count, width := s.basin, int32(len(s.summits)), int32(g.size[0]*(g.Axes-1))
	s.between, s.crossings = zeroed(s.between, int(count*count)), s.crossings[:0]
	for cell := range int32(len(h)) - width - 1 {
		a := basin[cell]
		if (a^basin[cell+1])|(a^basin[cell+width])|(a^basin[cell+width+1]) == 0 {
			continue
		}
		for _, next := range [...]int32{cell + 1, cell + width, cell + width + 1} {
			b, pass := basin[next], int32(min(s.ranks[cell], s.ranks[next]))
			if a == b || h[pass] < -math.MaxFloat32 {
				continue
			}
			c, at := crossing{h[pass], pass, a, b}, &s.between[min(a, b)*count+max(a, b)]
			if *at == 0 {
				s.crossings = append(s.crossings, c)
				*at = int32(len(s.crossings))
			} else if c.height > s.crossings[*at-1].height {
				s.crossings[*at-1] = c
			}
		}
	}
}

// merge joins the basins from the highest crossing down. Of two, the lower summit ends there.
func (s *basins) merge(h []float32) {
	summits := s.summits
	slices.SortFunc(s.crossings, func(x, y crossing) int {
		return cmp.Compare(s.ranks[y.cell], s.ranks[x.cell])
	})

	s.parent = s.parent[:0]
	for b := range int32(len(summits)) {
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
}
