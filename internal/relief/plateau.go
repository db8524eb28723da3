package relief

import (
	"math"
	"slices"
)

// doubt is how many standard errors of the deepest dip a height must stand above that
// dip's level to be believed, and so kept in the plateau. It affects the answer.
const doubt = 3

// A Plateau is the flattest density without dips of one kind that could have given a
// field. A flat top is the hardest case without regimes, since noise cuts dips in it.
type Plateau struct {
	Field
	Kind  Kind
	level []float32
}

// Plateau cuts each peak off at its pass, or fills each hole to its rim. Whatever then
// stands doubtfully above the level of the deepest dip is lowered to it.
func (s *Surveyor) Plateau(f Field, kind Kind) Plateau {
	p, top := Plateau{Field: f, Kind: kind}, f.Top()
	if kind == Peak {
		_, p.level = f.flood(f.Heights, []int{top})
	} else {
		h := f.upright(nil, f.Heights, Hole)
		var border []int
		for cell, height := range h {
			if math.IsInf(float64(height), 1) {
				border = append(border, cell)
			}
		}
		_, p.level = f.flood(h, border)
		for cell := range p.level {
			p.level[cell] = -p.level[cell]
		}
		f.setBorder(p.level, 0)
	}
	// The variance of a fall is taken to grow in proportion to the height.
	perRow := 2 * leastVariance[f.Axes]
	margin := func(height float32) float32 { return float32(doubt * math.Sqrt(perRow*float64(height))) }
	flat := f.Heights[top] - margin(f.Heights[top])/2
	if dips := s.Dips(f, kind, 1); len(dips) > 0 {
		high, low := f.Heights[dips[0].High], f.Heights[dips[0].Low]
		standardError := float64(high-low) / dips[0].Errors
		perRow, flat = standardError*standardError/float64((high+low)/2), low
	}
	for cell, height := range p.level {
		p.level[cell] = max(min(height, flat), height-margin(height))
	}
	return p
}

// Noise is one draw of a grid's sampling error: each block's own departure from the
// whole, with a sign of +1 or -1. It keeps the rows' memory in time, and the same signs
// keep the likeness of different views.
type Noise struct{ signs, counts []float32 }

// Noise returns the sampling error for some signs, one a block.
func (g *Grid) Noise(signs []float32) Noise {
	weights, mean := slices.Clone(signs), 0.0
	for block, sign := range signs {
		mean += float64(sign) * g.Blocks.Shares[block]
	}
	for block := range weights {
		weights[block] -= float32(mean)
	}
	return Noise{signs, g.tally(weights)}
}

// DeepestCut is Deepest for a plateau with noise from its grid added.
func (s *Surveyor) DeepestCut(p Plateau, noise Noise, least float64) float64 {
	s.shaken = s.smooth(s.shaken, p.Field, noise.counts)
	for cell, height := range p.level {
		s.shaken[cell] += height
	}
	return s.measure(p.Field, s.shaken, p.Kind, noise.signs, least, func(d Dip) float64 { return d.Errors })
}
