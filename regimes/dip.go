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
// The dip is a difference of kernel sums over all the rows, in standard errors,
// whatever the ranking was. The places are picked for their contrast, so each
// measure's bar comes from its values on uniform cubes (docs/significance.md).
const (
	saddleBar = 2
	gapBar    = 4
	holeBar   = 3
)

// gapDip measures the dip on the line between the two sides of a merge. Its kernel
// is sized to the gap, so it sees what saddleDip cannot: gaps finer than Scott's
// bandwidth, and gaps in many dimensions.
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
	width := max(0.25, floats.Sum(order.Gather(across, members))/float64(len(members)))
	slab := func(at float64) []float64 {
		k := make([]float64, c.N)
		for i := range k {
			d := 8 * (along[i] - at)
			k[i] = math.Exp(-(d*d + across[i]/width) / 2)
		}
		return k
	}
	near, far, best := slab(0), slab(1), math.Inf(-1)
	for _, at := range []float64{0.35, 0.5, 0.65} {
		best = max(best, dip(slab(at), near, far))
	}
	return best
}

// holeDip measures the dip from each quarter of a cycle to the centre of the
// triangle that fills it. A wide kernel suits a thick rim, and a narrow one a
// filament.
func holeDip(c cloud.Cloud, cycle []int, filling [3]int) float64 {
	corners := cloud.Take(c, filling[:])
	centre, radius := corners.Mean(), 0.0
	for i := range 3 {
		radius += math.Sqrt(vec.Distance(centre, corners.Row(i))) / 3
	}
	best := math.Inf(-1)
	for _, width := range []float64{0.4, 0.15} {
		var quarters [4][]float64
		for q := range quarters {
			arc := cycle[q*len(cycle)/4 : (q+1)*len(cycle)/4]
			quarters[q] = make([]float64, c.N)
			probes := min(len(arc), 6)
			for k := range probes {
				row := arc[(2*k+1)*len(arc)/(2*probes)]
				weights := kernel(c, width*radius, c.Row(row))
				weights[row] = 0
				floats.AddScaled(quarters[q], 1/float64(probes), weights)
			}
		}
		best = max(best, dip(kernel(c, width*radius, centre), quarters[:]...))
	}
	return best
}

// kernel returns each row's weight in a Gaussian kernel sum at one place.
func kernel(c cloud.Cloud, deviation float64, at []float64) []float64 {
	weights := make([]float64, c.N)
	for i := range weights {
		if d := vec.Distance(at, c.Row(i)) / (2 * deviation * deviation); d < 30 {
			weights[i] = math.Exp(-d)
		}
	}
	return weights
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
