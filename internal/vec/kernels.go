package vec

import "math/bits"

// Distances sets dst to the squared distances from p to a block of points, and
// returns the lanes where that is at most limit.
func Distances(dst *Vector, p, block []float64, limit float64) Mask {
	if hasAVX2 {
		return distancesAVX2(dst, &p[0], len(p), &block[:Lanes*len(p)][0], limit)
	}
	return distancesPlain(dst, p, block, limit)
}

// Gaps is Distances for boxes. The block holds all the lower corners and then
// all the upper ones.
func Gaps(dst *Vector, lo, hi, boxes []float64, limit float64) Mask {
	if hasAVX2 {
		return gapsAVX2(dst, &lo[0], &hi[0], len(lo), &boxes[:2*Lanes*len(lo)][0], limit)
	}
	return gapsPlain(dst, lo, hi, boxes, limit)
}

// AtMost returns the lanes of v that are at most limit.
func AtMost(v *Vector, limit float64) Mask {
	if hasAVX2 {
		return atMostAVX2(v, limit)
	}
	return atMostPlain(v, limit)
}

// Less returns the lanes where a is less than b.
func Less(a, b *Vector) Mask {
	if hasAVX2 {
		return lessAVX2(a, b)
	}
	return lessPlain(a, b)
}

// Shorter returns the lanes where start plus the root of squares is below best.
func Shorter(start float64, squares, best *Vector) Mask {
	if hasAVX2 {
		return shorterAVX2(start, squares, best)
	}
	return shorterPlain(start, squares, best)
}

// Exposed returns the live boxes that lie wholly behind none of the planes.
// A plane is a normal u, an offset c and a start s, laid end to end. It hides
// box i if u·(x-origin) > c throughout the box, and near[i] > s.
//
// It errs towards exposure, by a margin for rounding. Those errors grow with the
// squared distance to a box's farthest corner, which is at most twice the sum of
// its squared gap, near[i], and its squared diagonal, sizes[i].
func Exposed(live Mask, origin, planes, boxes []float64, near, sizes *Vector) Mask {
	if hasAVX2 && len(planes) > 0 {
		return exposedAVX2(live, &origin[0], len(origin), &planes[0], len(planes), &boxes[:2*Lanes*len(origin)][0], near, sizes)
	}
	return exposedPlain(live, origin, planes, boxes, near, sizes)
}

// Gaussians adds 2^-|p-q|² to sums[i] for each point q of the live ones among some
// consecutive blocks, and returns the total added. Each term is good to a relative 1e-11.
func Gaussians(sums, p, blocks []float64, live Mask) float64 {
	if n := Lanes * bits.Len32(live); hasAVX2 && n > 0 {
		return gaussiansAVX2(&sums[:n][0], live, &p[0], len(p), &blocks[:n*len(p)][0])
	}
	return gaussiansPlain(sums, p, blocks, live)
}

// Spread adds scale*rows[r]*columns[i] to grid[r*stride+i].
func Spread(grid []float64, stride int, rows []float64, columns *Vector, scale float64) {
	if hasAVX2 {
		spreadAVX2(&grid[:(len(rows)-1)*stride+Lanes][0], stride, &rows[0], len(rows), columns, scale)
		return
	}
	spreadPlain(grid, stride, rows, columns, scale)
}

// Collect returns the sum of rows[r]*columns[i]*grid[r*stride+i].
func Collect(grid []float64, stride int, rows []float64, columns *Vector) float64 {
	if hasAVX2 {
		return collectAVX2(&grid[:(len(rows)-1)*stride+Lanes][0], stride, &rows[0], len(rows), columns)
	}
	return collectPlain(grid, stride, rows, columns)
}
