package ph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/work"
)

// These affect the angles, but not what they go round.
const (
	// Least squares puts most of a turn where landmarks are few. Each round of
	// reweighting stiffens the steep places, so that the angle follows length.
	leastRounds, mostRounds = 5, 24
	steepestStep            = 0.3  // in turns: rounds go on while a step of the cycle is steeper
	gentlestSlope           = 0.25 // of the mean along the cycle: flatter places are slackened no further

	mostSaving     = 4    // a way between two points of the cycle that is shorter by more than this factor is a bridge
	mostOtherHoles = 24   // the cocycle is chosen for smoothness round this many, the oldest
	tolerance      = 1e-5 // of the residual, in least squares
)

// A network is the short edges between landmarks, with weights. A form on it has a
// number for each edge: the turns from its later end to its earlier.
type network struct {
	pool    *work.Pool
	size    int
	edges   []edge
	weights []float64
}

// keepShort leaves only the edges to smooth over: the short ones, less any that bridge
// two distant stretches of the cycle, as where the strands of a knot touch.
func (h *homology) keepShort() {
	ring, place := h.marks.blank(), make([]float64, h.marks.dim)
	along := make([]float64, h.marks.onCycle+1) // the length of the cycle up to each of its landmarks
	for a := range h.marks.onCycle {
		ring.add(h.marks.get(place, a))
		along[a+1] = along[a] + math.Sqrt(h.edges[h.number[a*h.marks.count+(a+1)%h.marks.onCycle]-1].value)
	}
	gauge, foot, height := ring.newGauge(), make([]float64, h.marks.count), make([]float64, h.marks.count)
	for v := range foot {
		h.pool.Check()
		h.marks.get(gauge.place, v)
		nearest, least := gauge.measure()
		foot[v], height[v] = along[nearest], math.Sqrt(least)
	}
	kept := 0
	for i, e := range h.edges[:h.short] {
		a, b := e.points()
		arc := math.Abs(foot[a] - foot[b])
		if min(arc, along[ring.count]-arc) <= mostSaving*(height[a]+math.Sqrt(e.value)+height[b]) {
			h.edges[kept], h.classes[kept] = e, h.classes[i]
			kept++
		}
	}
	h.edges, h.classes, h.number = h.edges[:kept], h.classes[:kept], nil
}

// smooth gives each landmark its angle, in turns.
func (h *homology) smooth() (turns []float64) {
	g := network{h.pool, h.marks.count, h.edges, slices.Repeat([]float64{1}, len(h.edges))}
	h.account.Charge(16*(mostOtherHoles+4)*len(g.edges) + 24*g.size*h.marks.dim)
	var steps []int // the cycle's edges
	runs, length := g.runs(h.marks), 0.0
	for i, e := range g.edges {
		if a, b := e.points(); int(a) < h.marks.onCycle && (a-b == 1 || int(a-b) == h.marks.onCycle-1) {
			steps, length = append(steps, i), length+math.Sqrt(runs[i])
		}
	}
	cocycle, turns := h.smoothest(&g), make([]float64, g.size)
	for round := 0; ; round++ {
		form := g.harmonic(cocycle, turns)
		steep := slices.ContainsFunc(steps, func(i int) bool { return math.Abs(form[i]) > steepestStep })
		switch {
		case round < leastRounds:
			g.stiffen(form, runs, 1/length)
		case round < mostRounds && steep:
			for i, step := range form {
				g.weights[i] *= max(1, 4*math.Abs(step)) // a cycle has four steps or more, so a quarter turn is within reach
			}
		default:
			return turns
		}
	}
}

// smoothest returns an integer cocycle that is 1 on the cycle. Where other holes leave
// a choice, it goes round each as often as makes its harmonic form least.
func (h *homology) smoothest(g *network) []float64 {
	// Make the cycle a generator. The cocycles dual to the others are then 0 on it.
	cycle, pivot := h.isolate(h.cycle)
	own := h.newGenerator()
	h.replace(pivot, cycle, class{}.plus(pivot.times, own))
	var others []int
	for i := range g.edges {
		h.classes[i] = h.reduce(h.classes[i])
		for _, t := range h.classes[i] {
			if len(others) < mostOtherHoles && t.generator != own[0].generator && !slices.Contains(others, t.generator) {
				others = append(others, t.generator)
			}
		}
	}
	dual := func(generator int) []float64 {
		cocycle := make([]float64, len(g.edges))
		for i := range cocycle {
			cocycle[i] = float64(h.classes[i].of(generator))
		}
		return cocycle
	}
	if len(others) == 0 {
		return dual(own[0].generator)
	}
	// A harmonic form differs from its cocycle by a coboundary, so these are kept in step.
	generators := append(others, own[0].generator)
	cocycles, forms := make([][]float64, len(generators)), make([][]float64, len(generators))
	h.pool.For(len(generators), func(_, k int) {
		cocycles[k] = dual(generators[k])
		forms[k] = g.harmonic(cocycles[k], make([]float64, g.size))
	})
	for shorter := true; shorter; {
		h.pool.Check()
		shorter = false
		for j := range others {
			energy := floats.Dot(forms[j], forms[j])
			for k := range generators {
				// Rounding a half either way gains nothing, and might go on for ever.
				if share := floats.Dot(forms[k], forms[j]) / energy; k != j && energy > tolerance && math.Abs(share) > 0.5+tolerance {
					floats.AddScaled(forms[k], -math.Round(share), forms[j])
					floats.AddScaled(cocycles[k], -math.Round(share), cocycles[j])
					shorter = true
				}
			}
		}
	}
	return cocycles[len(others)]
}

// harmonic returns the form of least weighted squares that differs from a cocycle by
// the coboundary of some turns. It improves those in place, by conjugate gradients.
func (g *network) harmonic(cocycle, turns []float64) (form []float64) {
	form = make([]float64, len(cocycle))
	residual, degree := make([]float64, g.size), make([]float64, g.size)
	for i, e := range g.edges {
		a, b := e.points()
		flow := g.weights[i] * (cocycle[i] + turns[b] - turns[a])
		residual[a], residual[b] = residual[a]+flow, residual[b]-flow
		degree[a], degree[b] = degree[a]+g.weights[i], degree[b]+g.weights[i]
	}
	scaled, direction, image := make([]float64, g.size), make([]float64, g.size), make([]float64, g.size)
	for step, last := 0, math.Inf(1); step < 4*g.size; step++ {
		g.pool.Check()
		for v, d := range degree {
			if d > 0 {
				scaled[v] = residual[v] / d
			}
		}
		if floats.Dot(scaled, scaled) < tolerance*tolerance {
			break
		}
		norm := floats.Dot(residual, scaled)
		floats.AddScaledTo(direction, scaled, norm/last, direction)
		clear(image)
		for i, e := range g.edges {
			a, b := e.points()
			flow := g.weights[i] * (direction[a] - direction[b])
			image[a], image[b] = image[a]+flow, image[b]-flow
		}
		stride := norm / floats.Dot(direction, image)
		floats.AddScaled(turns, stride, direction)
		floats.AddScaled(residual, -stride, image)
		last = norm
	}
	for i, e := range g.edges {
		a, b := e.points()
		form[i] = cocycle[i] + turns[b] - turns[a]
	}
	return form
}

// stiffen multiplies each weight by the slope of a form round the edge's ends, over the
// usual slope. Along a single path, that would make the next slope even.
func (g *network) stiffen(form, runs []float64, usual float64) {
	rise, run := make([]float64, g.size), make([]float64, g.size)
	for i, e := range g.edges {
		a, b := e.points()
		rise[a], rise[b] = rise[a]+form[i]*form[i], rise[b]+form[i]*form[i]
		run[a], run[b] = run[a]+runs[i], run[b]+runs[i]
	}
	for i, e := range g.edges {
		if a, b := e.points(); run[a]+run[b] > 0 {
			g.weights[i] *= max(math.Sqrt((rise[a]+rise[b])/(run[a]+run[b]))/usual, gentlestSlope)
		}
	}
}
