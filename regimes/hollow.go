package regimes

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/ph"
)

// These affect the answer.
const (
	rimArcs, probesPerArc = 8, 3
	// A hole's place is the rows within two of its radii. Places overlap and there are two
	// widths, so noise has about this many chances in each.
	placeRadii, chancesPerPlace = 2, 8
	// The hollows may spend this part of alpha. The views seldom spend all of theirs.
	hollowShare = 0.2
	// The rows of a cycle were chosen for being dense, which is worth about this many standard errors.
	rimSelection = 1
)

// hollowWidths are kernel deviations, in radii of the hole. A wide kernel suits a thick rim,
// and a narrow one a filament.
var hollowWidths = [...]float64{0.4, 0.15}

// A hollow is the fall in density from a loop of the full space to the centre of its hole.
// A threshold can carve a long-lived loop out of a flat density, but cannot empty it.
type hollow struct {
	errors, depth float64
	pValue        float64 // Bonferroni's bound on the chance that a plateau has one as deep, anywhere
	eye
}

// hollowIn measures from the weaker half of a cycle to the centre of its hole, with
// kernel sums over all the rows. A filament has too few rows at any one place for the weakest
// point of its rim, which a view takes, to be sure. The centre is that of the triangle that
// fills the loop, or that of the cycle if it goes round it.
//
// A loop that closes early among all the rows is empty, though a knot may pass its centre.
// Then only its rim has to be sure.
func (r *record) hollowIn(cycle, filling []int, loop ph.Bar, among int) hollow {
	isEmpty := among == r.Spread.N && loop.Birth < closedBy*loop.Death
	corners := cloud.Take(r.Centres, filling)
	centre, radius := corners.Mean(), 0.0
	for i := range corners.N {
		radius += floats.Distance(centre, corners.Row(i), 2) / float64(corners.N)
	}
	best := hollow{pValue: 1}
	if r.Spread.Dim < 2 || len(cycle) < 4 || !(radius > 0) {
		return best
	}
	plane := r.fitPlane(cycle)
	eyes := []eye{{chart{plane.axes, centre}, []float64{0, 0}}}
	if middle := (eye{plane, []float64{0, 0}}); r.windsRound(cycle, middle) {
		eyes = append(eyes, middle)
	}
	var rims [len(hollowWidths)][]float64
	for w, width := range hollowWidths {
		rims[w] = r.weakerHalf(cycle, width*radius)
	}
	for _, e := range eyes {
		lid := r.lid(e.chart, radius)
		for w, width := range hollowWidths {
			within, over := make([]float64, r.Spread.N), make([]float64, r.Spread.N)
			r.addKernel(within, 1, width*radius, e.centre)
			if r.addKernel(over, 1, width*radius, lid); floats.Sum(over) > floats.Sum(within) {
				within = over
			}
			if isEmpty {
				clear(within)
			}
			excess := floats.SubTo(within, rims[w], within)
			if errors := r.standardErrors(excess); errors > best.errors {
				best.errors, best.depth, best.eye = errors, floats.Sum(excess)/floats.Sum(rims[w]), e
			}
		}
	}
	if best.errors > 0 {
		near := 1.0
		for i := range r.Spread.N {
			if vec.Distance(centre, r.Spread.Row(i)) < placeRadii*placeRadii*radius*radius {
				near++
			}
		}
		t := distuv.StudentsT{Sigma: 1, Nu: float64(max(len(r.blocks.Ends)-1, 1))}
		best.pValue = min(1, chancesPerPlace/hollowShare*float64(r.Spread.N)/near*t.Survival(best.errors-rimSelection))
	}
	return best
}

// weakerHalf returns each row's mean weight in kernels along the sparser half of the arcs of
// a cycle. The kernels are evenly spaced, so a long edge across empty ground counts as empty.
func (r *record) weakerHalf(cycle []int, deviation float64) []float64 {
	along := make([]float64, len(cycle)+1)
	for k, row := range cycle {
		along[k+1] = along[k] + floats.Distance(r.Centres.Row(row), r.Centres.Row(cycle[(k+1)%len(cycle)]), 2)
	}
	var arcs [rimArcs][]float64
	place, k := make([]float64, r.Spread.Dim), 0
	for a := range arcs {
		arcs[a] = make([]float64, r.Spread.N)
		for probe := range probesPerArc {
			at := along[len(cycle)] * (float64(a*probesPerArc+probe) + 0.5) / (rimArcs * probesPerArc)
			for along[k+1] < at {
				k++
			}
			from, to, part := cycle[k], cycle[(k+1)%len(cycle)], (at-along[k])/(along[k+1]-along[k])
			floats.AddScaled(floats.ScaleTo(place, 1-part, r.Centres.Row(from)), part, r.Centres.Row(to))
			r.addKernel(arcs[a], 2.0/(rimArcs*probesPerArc), deviation, place, from, to)
		}
	}
	slices.SortFunc(arcs[:], func(a, b []float64) int { return cmp.Compare(floats.Sum(a), floats.Sum(b)) })
	for _, arc := range arcs[1 : rimArcs/2] {
		floats.Add(arcs[0], arc)
	}
	return arcs[0]
}

// lid returns where the rows lie that are over the centre of a hole, off its plane. On a curved
// sheet, such as a torus, the hole that a threshold carves is filled there.
func (r *record) lid(plane chart, radius float64) []float64 {
	const within, over = 0.25, 0.5 // kernel deviations in the plane and off it, in radii
	places, mean, total := plane.places(r, r.Spread), make([]float64, r.Spread.Dim), 0.0
	for i := range places.N {
		in := floats.Dot(places.Row(i), places.Row(i))
		off := vec.Distance(plane.centre, r.Spread.Row(i)) - in
		if d := (in/(within*within) + off/(over*over)) / (2 * radius * radius); d < negligible {
			floats.AddScaled(mean, math.Exp(-d), r.Spread.Row(i))
			total += math.Exp(-d)
		}
	}
	if total == 0 {
		return plane.centre
	}
	floats.Scale(1/total, mean)
	for a, u := range plane.places(r, cloud.Cloud{Data: mean, N: 1, Dim: len(mean)}).Data {
		floats.AddScaled(mean, -u, plane.axes.RawRowView(a))
	}
	return mean
}

// negligible is the exponent beyond which a kernel's weight is taken as zero. It affects speed alone.
const negligible = 12

// addKernel adds each row's weight in a Gaussian kernel at a place, but for some rows.
func (r *record) addKernel(weights []float64, scale, deviation float64, at []float64, but ...int) {
	r.pool.Check()
	for i := range weights {
		if d := vec.Distance(at, r.Spread.Row(i)) / (2 * deviation * deviation); d < negligible && !slices.Contains(but, i) {
			weights[i] += float64(scale * math.Exp(-d))
		}
	}
}

// standardErrors returns the sum of a value over the rows, in standard errors. They come from
// the blocks, and are never less than those of independent rows.
func (r *record) standardErrors(values []float64) float64 {
	whole, from, squares := floats.Sum(values), 0, 0.0
	for block, to := range r.blocks.Ends {
		excess := floats.Sum(values[from:to]) - float64(r.blocks.Shares[block]*whole)
		squares, from = squares+float64(excess*excess), to
	}
	blocks := float64(len(r.blocks.Ends))
	return whole / math.Sqrt(max(squares*blocks/max(blocks-1, 1), floats.Dot(values, values)+0.1))
}
