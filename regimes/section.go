package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/relief"
	"toporegimes/internal/vec"
)

// A long split of the full space may be no more than a gap that a threshold has carved out
// of sampling noise. So the density must dip between its sides, in a view or in a section:
// the plane that best fits the densest way from one side to the other. In a plane, the pass
// is the highest of any way. The straight line between the sides may cross the hole of a
// ring, so a line counts only where it is about the densest way.
//
// These affect the answer. The lengths are in halves of the distance between the sides.
const (
	sectionReach    = 2.5 // the rows within it set the odds of such a place
	slabThickness   = 1.0 // how far beyond the way a row may lie off the section
	sectionHandicap = 0.8 // for the many splits that are tried, at every threshold
)

// facing returns a row for each side of a split: the middle one of the members, and the
// middle one of as many partners, those nearest to it.
func (r *record) facing(members, partners []int) (a, b int) {
	distances := func(rows []int, from []float64) []float64 {
		out := make([]float64, len(rows))
		for i, row := range rows {
			out[i] = vec.Distance(from, r.Centres.Row(row))
		}
		return out
	}
	middle := func(rows []int) int { return rows[floats.MinIdx(distances(rows, cloud.Take(r.Centres, rows).Mean()))] }
	a = middle(members)
	partners = order.Gather(partners, order.Ascending(distances(partners, r.Centres.Row(a)), nil)[:min(len(members), len(partners))])
	return a, middle(partners)
}

// splitDip returns the best dip between two facing rows, in their sections or in some views.
// It may have no survey.
func (r *record) splitDip(worker int, paths *skeleton, a, b int, views []*survey) (best dip) {
	unit := floats.Distance(r.Centres.Row(a), r.Centres.Row(b), 2) / 2
	if !(unit > 0) {
		return best
	}
	way, isStraight := paths.between(a, b)
	sections := r.sections(worker, r.fitPlane(way), way, unit)
	for _, view := range views {
		if isStraight || view.fields[0].Axes == min(2, r.Spread.Dim) {
			sections = append(sections, view)
		}
	}
	for _, d := range allDips(sections, relief.Peak) {
		f := d.field()
		if cells, heights := d.locate(r, f, []int{a, b}); d.score > leastScore && slices.Min(heights) > (f.Heights[d.High]+f.Heights[d.Low])/2 {
			if owners, _ := f.Share([]int{f.Top(), d.High}); owners[cells[0]] != owners[cells[1]] {
				return d
			}
		}
	}
	return best
}

// fitPlane returns the plane that best fits two or more rows, with orthonormal axes.
// For a single column it is a line.
func (r *record) fitPlane(rows []int) chart {
	c := cloud.Take(r.Centres, rows)
	centre := c.Mean()
	var svd mat.SVD
	var right mat.Dense
	if !svd.Factorize(c.Standardise(centre, slices.Repeat([]float64{1}, c.Dim)).Dense(), mat.SVDThinV) {
		r.pool.Fail(cloud.Invalid("a plane could not be fitted; check the data for extreme values"))
	}
	svd.VTo(&right)
	return chart{mat.DenseCopyOf(right.Slice(0, c.Dim, 0, min(2, c.Dim)).T()), centre}
}

// sections surveys an orthonormal chart, in a given unit: with all rows, and with only a slab
// that holds a way, since other parts of the cloud may hide the dip. The scores allow for all
// the other places where a split might have been.
func (r *record) sections(worker int, ch chart, way []int, unit float64) (surveys []*survey) {
	ch.axes.Scale(1/unit, ch.axes)
	places, off := ch.places(r, r.Spread), make([]float64, r.Spread.N)
	for i := range off {
		off[i] = math.Sqrt(max(0, vec.Distance(r.Spread.Row(i), ch.centre)/(unit*unit)-floats.Dot(places.Row(i), places.Row(i))))
	}
	thickness := slices.Max(order.Gather(off, way)) + slabThickness
	var slab []int
	for row, distance := range off {
		if distance <= thickness {
			slab = append(slab, row)
		}
	}
	for _, rows := range [][]int{nil, slab} {
		if 4*len(rows) > 3*len(off) {
			continue
		}
		among, near := take(places, rows), 1
		for i := range among.N {
			if floats.Dot(among.Row(i), among.Row(i)) < sectionReach*sectionReach {
				near++
			}
		}
		s := r.survey(worker, ch, among, rows)
		for k := range s.dips {
			s.dips[k].score -= sectionHandicap + math.Log(float64(places.N)/float64(near))/tailRate
		}
		surveys = append(surveys, s)
	}
	return surveys
}
