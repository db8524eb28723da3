package relief

import (
	"cmp"
	"math"
	"slices"
)

// leastVariance, times the sum of two heights, is about the variance of their
// difference for independent rows. No estimate is taken to be less. It affects the answer.
var leastVariance = [...]float64{1: 0.5, 2: 0.4}

// A Dip is a fall in density from one cell to another: from a peak to its pass, or
// from the lowest point of a rim to the floor of its hole.
type Dip struct {
	High, Low int
	Errors    float64 // the fall, in standard errors
}

// Dips returns those of more than the least number of standard errors, the deepest first.
func (s *Surveyor) Dips(f Field, kind Kind, least float64) (dips []Dip) {
	s.measure(f, f.Heights, kind, nil, least, func(d Dip) float64 {
		dips = append(dips, d)
		return least
	})
	slices.SortStableFunc(dips, func(a, b Dip) int { return cmp.Compare(b.Errors, a.Errors) })
	return dips
}

// Deepest returns the standard errors of the deepest dip, or least if that is more.
func (s *Surveyor) Deepest(f Field, kind Kind, least float64) float64 {
	return s.measure(f, f.Heights, kind, nil, least, func(d Dip) float64 { return d.Errors })
}

// measure passes to found each dip of the heights that exceeds least, which found may
// raise, and returns least. The standard errors are those of the field's own rows.
func (s *Surveyor) measure(f Field, heights []float32, kind Kind, signs []float32, least float64, found func(Dip) float64) float64 {
	s.signed = f.upright(s.signed, heights, kind)
	for _, p := range s.pairs(f.Grid, s.signed) {
		d := Dip{High: int(p.summit), Low: int(p.pass)}
		if kind == Hole {
			d.High, d.Low = d.Low, d.High
		}
		fall := float64(heights[d.High] - heights[d.Low])
		// The one row added stops a lone row from being a peak of any weight.
		floor := leastVariance[f.Axes] * float64(1+f.Heights[d.High]+f.Heights[d.Low])
		if fall > max(least, 0)*math.Sqrt(floor) {
			if d.Errors = fall / math.Sqrt(max(floor, s.variance(f, d.High, d.Low, signs))); d.Errors > least {
				least = found(d)
			}
		}
	}
	return least
}

// Inflation returns how many times the order of the rows in time raises the variance
// of the difference between two cells.
func (s *Surveyor) Inflation(f Field, a, b int) float64 {
	variance, squares := s.variance(f, a, b, nil), 0.0
	for cell, weight := range s.contrast {
		squares += float64(f.counts[cell] * weight * weight)
	}
	return variance / max(squares, 1)
}

// variance is that of the difference between two cells, from the part that each block
// has in it. So a single long visit is worth about one standard error. With signs it
// is the estimate that a record would give whose blocks had erred with those signs.
func (s *Surveyor) variance(f Field, a, b int, signs []float32) float64 {
	s.contrast = zeroed(s.contrast, len(f.Heights))
	f.stamp(s.contrast, a, 1)
	f.stamp(s.contrast, b, -1)
	f.setBorder(s.contrast, 0)
	whole, from := float64(f.Heights[a]-f.Heights[b]), 0
	var squares, signed float64
	for block, to := range f.Blocks.Ends {
		var part float32
		for _, cell := range f.Cells[from:to] {
			part += s.contrast[cell]
		}
		excess := float64(part) - float64(f.Blocks.Shares[block]*whole)
		if squares, from = squares+float64(excess*excess), to; signs != nil {
			signed += float64(signs[block]) * excess
		}
	}
	blocks := float64(len(f.Blocks.Ends))
	return (squares - signed*signed/blocks) * blocks / max(blocks-1, 1)
}

// stamp adds the kernel, centred on a cell, to values.
func (f Field) stamp(values []float32, cell int, sign float32) {
	reach, width := len(f.kernel)/2, f.size[0]
	x, y := cell%width, cell/width
	from, to := max(x-reach, 0), min(x+reach+1, width)
	for line := max(y-reach, 0); line < min(y+reach+1, f.size[1]); line++ {
		scale, row := sign*f.kernel[reach+line-y], values[line*width+from:line*width+to]
		for i, weight := range f.kernel[reach+from-x:][:len(row)] {
			row[i] += float32(scale * weight)
		}
	}
}
