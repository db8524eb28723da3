package vec

import (
	"math"
	"math/bits"
)

// Lanes is the number of points or boxes in a block.
const Lanes = 16

// A Vector has one value for each lane.
type Vector = [Lanes]float64

// A Mask has one bit for each lane.
type Mask = uint32

// Put writes p into a lane of block.
func Put(block []float64, lane int, p []float64) {
	for k, x := range p {
		block[Lanes*k+lane] = x
	}
}

// Distance returns the squared distance between p and q.
func Distance(p, q []float64) (sum float64) {
	q = q[:len(p)]
	for k, x := range p {
		d := x - q[k]
		sum += float64(d * d) // the conversion forbids fusing
	}
	return sum
}

// Gap returns the squared distance between two boxes. Rounding is monotonic, so
// it never exceeds the Distance of two points in them.
func Gap(lo, hi, otherLo, otherHi []float64) (sum float64) {
	hi, otherLo, otherHi = hi[:len(lo)], otherLo[:len(lo)], otherHi[:len(lo)]
	for k := range lo {
		d := positive(otherLo[k]-hi[k], lo[k]-otherHi[k])
		sum += float64(d * d)
	}
	return sum
}

// Bounds sets lo and hi to the box of some points, given row by row.
func Bounds(lo, hi, points []float64) {
	for k := range lo {
		least, most := ordinal(points[k]), ordinal(points[k])
		for i := k + len(lo); i < len(points); i += len(lo) {
			x := ordinal(points[i])
			least, most = min(least, x), max(most, x)
		}
		lo[k], hi[k] = math.Float64frombits(uint64(mirror(least))), math.Float64frombits(uint64(mirror(most)))
	}
}

// ordinal maps floats to integers in order, whose min and max need no branch.
func ordinal(x float64) int64 { return mirror(int64(math.Float64bits(x))) }
func mirror(b int64) int64    { return b ^ int64(uint64(b>>63)>>1) }

// positive is max(x, y, 0) without a branch.
func positive(x, y float64) float64 {
	return math.Float64frombits(uint64(max(int64(math.Float64bits(x)), int64(math.Float64bits(y)), 0)))
}

func atMostPlain(v *Vector, limit float64) (m Mask) {
	for i, x := range v {
		if x <= limit {
			m |= 1 << i
		}
	}
	return m
}

func distancesPlain(dst *Vector, p, block []float64, limit float64) Mask {
	*dst = Vector{}
	for k, x := range p {
		for i, y := range (*Vector)(block[Lanes*k:]) {
			d := y - x
			dst[i] += float64(d * d)
		}
	}
	return atMostPlain(dst, limit)
}

func gapsPlain(dst *Vector, lo, hi, boxes []float64, limit float64) Mask {
	*dst = Vector{}
	for k := range lo {
		los, his := (*Vector)(boxes[Lanes*k:]), (*Vector)(boxes[Lanes*(len(lo)+k):])
		for i := range dst {
			d := positive(los[i]-hi[k], lo[k]-his[i])
			dst[i] += float64(d * d)
		}
	}
	return atMostPlain(dst, limit)
}

func lessPlain(a, b *Vector) (m Mask) {
	for i := range a {
		if a[i] < b[i] {
			m |= 1 << i
		}
	}
	return m
}

func shorterPlain(start float64, squares, best *Vector) Mask {
	var lengths Vector
	for i, x := range squares {
		lengths[i] = start + math.Sqrt(x)
	}
	return lessPlain(&lengths, best)
}

func exposedPlain(live Mask, origin, planes, boxes []float64, near, sizes *Vector) Mask {
	dim := len(origin)
	for ; len(planes) > 0 && live != 0; planes = planes[dim+2:] {
		var dot Vector
		for k, u := range planes[:dim] {
			corner := boxes[Lanes*k:]
			if math.Signbit(u) {
				corner = boxes[Lanes*(dim+k):]
			}
			for i, x := range (*Vector)(corner) {
				dot[i] += float64((x - origin[k]) * u)
			}
		}
		for i := range dot {
			if planes[dim]+float64(1e-13*(near[i]+sizes[i])) < dot[i] && planes[dim+1] < near[i] {
				live &^= 1 << i
			}
		}
	}
	return live
}

// cutoff is the exponent below which Gaussians stops following the tail.
const cutoff = 1000

func gaussiansPlain(sums, p, blocks []float64, live Mask) (total float64) {
	var d Vector
	for ; live != 0; live &= live - 1 {
		from := Lanes * bits.TrailingZeros32(live)
		distancesPlain(&d, p, blocks[from*len(p):], 0)
		for i, x := range d {
			g := math.Exp(-math.Ln2 * min(x, cutoff))
			sums[from+i] += g
			total += g
		}
	}
	return total
}

func spreadPlain(grid []float64, stride int, rows []float64, columns *Vector, scale float64) {
	for r, weight := range rows {
		line := (*Vector)(grid[r*stride:])
		for i, x := range columns {
			line[i] += weight * (scale * x)
		}
	}
}

func collectPlain(grid []float64, stride int, rows []float64, columns *Vector) (sum float64) {
	for r, weight := range rows {
		for i, x := range (*Vector)(grid[r*stride:]) {
			sum += weight * x * columns[i]
		}
	}
	return sum
}
