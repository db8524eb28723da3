package ph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
)

// These affect the angles, but not what they go round.
const (
	blurs       = 2  // how often each landmark moves to the mean of its neighbours
	mostAspect  = 5  // a loop's long axis is shrunk by at most this factor
	powerRounds = 24 // of the search for an axis
)

// runs returns the squared length of each edge, as the angle should follow it. Noise in
// many columns would make all edges alike, so the landmarks are blurred first. And the
// cycle's long axis is shrunk to match its next, so that an ellipse counts as a circle.
func (g *network) runs(marks *landmarks) []float64 {
	places := cloud.New(g.size, marks.dim)
	for v := range places.N {
		marks.get(places.Row(v), v)
	}
	for range blurs {
		places = g.blur(places)
	}
	ring := cloud.Cloud{Data: slices.Clone(places.Head(marks.onCycle).Data), N: marks.onCycle, Dim: places.Dim}
	centre := ring.Mean()
	for v := range ring.N {
		floats.Sub(ring.Row(v), centre)
	}
	axis, long := g.removeLongAxis(ring)
	if _, next := g.removeLongAxis(ring); long > next {
		shrinkAlong(places, axis, max(next/long, 1.0/mostAspect))
	}
	runs := make([]float64, len(g.edges))
	for i, e := range g.edges {
		a, b := e.points()
		runs[i] = vec.Distance(places.Row(int(a)), places.Row(int(b)))
	}
	return runs
}

// blur returns the mean of each place and its neighbours. Each counts for less where
// there are more, or all would drift towards the crowded parts.
func (g *network) blur(places cloud.Cloud) cloud.Cloud {
	crowds := slices.Repeat([]float64{1}, places.N)
	for _, e := range g.edges {
		a, b := e.points()
		crowds[a]++
		crowds[b]++
	}
	sums, totals := cloud.New(places.N, places.Dim), make([]float64, places.N)
	add := func(to, from int32) {
		floats.AddScaled(sums.Row(int(to)), 1/crowds[from], places.Row(int(from)))
		totals[to] += 1 / crowds[from]
	}
	for i, e := range g.edges {
		if i%stepsPerCheck == 0 {
			g.pool.Check()
		}
		a, b := e.points()
		add(a, b)
		add(b, a)
	}
	for v := range places.N {
		add(int32(v), int32(v))
		floats.Scale(1/totals[v], sums.Row(v))
	}
	return sums
}

// removeLongAxis flattens centred places along their leading principal axis, which it
// finds by power iteration. It returns that axis and their spread along it.
func (g *network) removeLongAxis(places cloud.Cloud) (axis []float64, spread float64) {
	axis = make([]float64, places.Dim)
	for v := range places.N {
		if floats.Norm(places.Row(v), 2) > floats.Norm(axis, 2) {
			copy(axis, places.Row(v))
		}
	}
	for range powerRounds {
		g.pool.Check()
		next := make([]float64, places.Dim)
		for v := range places.N {
			floats.AddScaled(next, floats.Dot(axis, places.Row(v)), places.Row(v))
		}
		norm := floats.Norm(next, 2)
		if norm < math.SmallestNonzeroFloat32 { // the places are flat already, but for rounding
			return axis, 0
		}
		axis, spread = floats.ScaleTo(next, 1/norm, next), math.Sqrt(norm)
	}
	shrinkAlong(places, axis, 0)
	return axis, spread
}

// shrinkAlong multiplies each place's part along a unit vector by a factor.
func shrinkAlong(places cloud.Cloud, axis []float64, factor float64) {
	for v := range places.N {
		floats.AddScaled(places.Row(v), (factor-1)*floats.Dot(axis, places.Row(v)), axis)
	}
}
