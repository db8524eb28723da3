package main

import (
	"slices"
	"unsafe"

	"toporegimes/density"
	"toporegimes/ph"
	"toporegimes/regimes"
)

// arrays are a job's results, each a []float64 or a []int.
type arrays map[key]any

type key struct {
	name  string
	slice int
}

// flatten views pairs of floats as floats.
func flatten[Pair ph.Bar | [2]float64](pairs []Pair) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(pairs))), 2*len(pairs))
}

func (a arrays) addSlice(i int, s *ph.Slice) {
	a[key{"h0", i}], a[key{"h1", i}], a[key{"h0_sizes", i}] = flatten(s.H0), flatten(s.H1), s.Sizes
	var members [][]int
	for _, c := range s.Components {
		members = append(members, c.Members)
	}
	a[key{"members", i}] = slices.Concat(members...)
	var loops [][][]int
	for _, loop := range s.Loops {
		loops = append(loops, loop.Parts)
	}
	a.addLoops(i, loops)
}

func (a arrays) addLoops(i int, loops [][][]int) {
	cycles := slices.Concat(loops...)
	a[key{"loop_parts", i}], a[key{"cycle_lengths", i}], a[key{"cycles", i}] = lengths(loops), lengths(cycles), slices.Concat(cycles...)
}

func lengths[T any](lists [][]T) []int {
	out := make([]int, len(lists))
	for i, list := range lists {
		out[i] = len(list)
	}
	return out
}

func (a arrays) addEstimate(e density.Estimate) {
	a[key{"density", 0}], a[key{"approximate", 0}] = e.Values, []int{0}
	if e.Approximate {
		a[key{"approximate", 0}] = []int{1}
	}
}

func (a arrays) addProjection(p *regimes.Projection) {
	a[key{"points", 0}], a[key{"mean", 0}], a[key{"scale", 0}], a[key{"basis", 0}] = p.Points.RawMatrix().Data, p.Mean, p.Scale, []float64{}
	if p.Basis != nil {
		a[key{"basis", 0}] = p.Basis.RawMatrix().Data
	}
}

func (a arrays) addVerdict(v *regimes.Verdict) {
	describe := func(s regimes.Sighting) []float64 {
		return []float64{float64(s.Slice), s.Birth, s.Death, s.PValue, s.Dip}
	}
	for degree, features := range [2][]regimes.Feature{v.Components, v.Loops} {
		var sightings, table []float64
		for _, s := range v.Sightings[degree] {
			sightings = append(sightings, describe(s)...)
		}
		for _, f := range features {
			table = append(append(table, describe(f.Sighting)...), float64(f.First), float64(f.Last))
		}
		a[key{"sightings", degree}], a[key{"features", degree}] = sightings, table
	}
	var members [][]int
	for _, f := range v.Components {
		members = append(members, f.Members)
	}
	var loops [][][]int
	for _, f := range v.Loops {
		loops = append(loops, f.Parts)
	}
	a.addLoops(0, loops)
	a[key{"members", 0}], a[key{"member_counts", 0}] = slices.Concat(members...), lengths(members)
	a[key{"levels", 0}], a[key{"core", 0}], a[key{"labels", 0}] = flatten(v.Levels), v.Core, v.Labels
}
