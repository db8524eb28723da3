package regimes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
)

// Where the density is flat, a threshold carves islands and holes out of sampling
// noise, and they outlive those of Gaussian surrogates. So a feature must also
// show a dip: a place between dense places that is emptier than each of them. No
// single-peaked density with convex contours has one.
//
// The dip is a difference of kernel sums over all the rows, in standard errors.
// The kernel is sized to the feature, whatever the ranking was. The places were
// picked for their contrast, so the bar is set by simulation (docs/significance.md).
var (
	componentDip = envf("CDIP", 3)
	loopDip      = envf("LDIP", 3)
)

// gapDip measures the dip between the two sides of a merge. The kernel is narrow
// along the line between them and wide across it, since a real gap parts the
// cloud widely and a chance one does not.
func gapDip(c cloud.Cloud, members, partners []int) float64 {
	own := cloud.Take(c, members)
	from := own.Mean()
	distances := make([]float64, len(partners))
	for i, row := range partners {
		distances[i] = vec.Distance(from, c.Row(row))
	}
	facing := cloud.Take(c, order.Gather(partners, order.Ascending(distances, nil)[:len(members)]))
	axis := floats.SubTo(make([]float64, c.Dim), facing.Mean(), from)
	length := floats.Dot(axis, axis)

	// Coordinates are in units of the distance between the sides.
	along, across := make([]float64, c.N), make([]float64, c.N)
	offset := make([]float64, c.Dim)
	for i := range c.N {
		floats.SubTo(offset, c.Row(i), from)
		along[i] = floats.Dot(offset, axis) / length
		across[i] = floats.Dot(offset, offset)/length - along[i]*along[i]
	}
	width := max(wide*wide, floats.Sum(order.Gather(across, members))/float64(len(members)))
	kernel := func(at float64) []float64 {
		k := make([]float64, c.N)
		for i := range k {
			d := (along[i] - at) / narrow
			k[i] = math.Exp(-(d*d + across[i]/width) / 2)
		}
		return k
	}
	near, far, best := kernel(0), kernel(1), math.Inf(-1)
	for _, at := range []float64{0.35, 0.5, 0.65} {
		best = max(best, dip(kernel(at), near, far))
	}
	return best
}

var wide, narrow, hole, reach = envf("WIDE", 0.5), envf("NARROW", 0.125), envf("HOLE", 0.4), envf("REACH", 1.25)

// holeDip measures the dip at the centre of the triangle that fills a loop,
// against places just beyond its three corners.
func holeDip(c cloud.Cloud, filling [3]int) float64 {
	corners := cloud.Take(c, filling[:])
	centre, radius := corners.Mean(), 0.0
	for i := range 3 {
		radius += vec.Distance(centre, corners.Row(i)) / 3
	}
	kernel := func(at []float64) []float64 {
		k := make([]float64, c.N)
		for i := range k {
			k[i] = math.Exp(-vec.Distance(at, c.Row(i)) / (2 * hole * hole * radius))
		}
		return k
	}
	var rims [3][]float64
	for i := range rims {
		outward := floats.SubTo(corners.Row(i), corners.Row(i), centre)
		rims[i] = kernel(floats.AddScaledTo(outward, centre, reach, outward))
	}
	return dip(kernel(centre), rims[:]...)
}

// dip returns the least excess of some kernel sums over a middle one, in standard
// errors. Rows are correlated in time, so the variance comes from blocks of up to
// a season, by successive differences, and is never less than that of single rows.
func dip(middle []float64, sides ...[]float64) float64 {
	n := len(middle)
	block, least := blockLength(n), math.Inf(1)
	for _, side := range sides {
		excess := floats.SubTo(make([]float64, n), side, middle)
		var variance, last float64
		for from := 0; from+block <= n; from += block {
			sum := floats.Sum(excess[from : from+block])
			if from > 0 {
				variance += (sum - last) * (sum - last) / 2
			}
			last = sum
		}
		variance *= float64(n) / float64(block*max(n/block-1, 1))
		least = min(least, floats.Sum(excess)/math.Sqrt(max(variance, floats.Dot(excess, excess))))
	}
	if math.IsNaN(least) { // the two sides have one centre
		return 0
	}
	return least
}

func blockLength(rows int) int { return max(1, min(90, rows/25)) }
