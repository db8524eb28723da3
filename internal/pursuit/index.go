package pursuit

import (
	"math"

	"toporegimes/internal/vec"
)

// An index is a weighted sum of squared terms. Each is the mean, over the rows, of
// a polynomial in the view's coordinates u and v times the bell exp(-(u²+v²)/2),
// less its value for Gaussian rows. The bell makes heavy tails count for nothing.
//
// A weight is one over twice the term's variance for whitened Gaussian rows, which
// makes the sum an estimate of negentropy. The weights affect the answer.
type index struct {
	axes, degree int // degree bounds the monomials, those of the gradient included
	terms        []term
}

type term struct {
	weight, gaussian float32
	polynomial       []monomial
	hollow           bool // it counts only below its Gaussian value, where the centre is emptier
}

// A monomial is factor u^powers[0] v^powers[1].
type monomial struct {
	factor float32
	powers [2]int
}

var (
	// A line is lopsided or hollow.
	lineIndex = index{1, 2, []term{
		{weight: 7.41, polynomial: []monomial{{1, [2]int{1, 0}}}},
		{weight: 33.67, gaussian: 1 / math.Sqrt2, polynomial: []monomial{{factor: 1}}, hollow: true},
	}}
	// A plane is hollow, or has three corners: the parts of (u+iv)³.
	planeIndex = index{2, 4, []term{
		{weight: 24, gaussian: 0.5, polynomial: []monomial{{factor: 1}}, hollow: true},
		{weight: 1.69, polynomial: []monomial{{1, [2]int{3, 0}}, {-3, [2]int{1, 2}}}},
		{weight: 1.69, polynomial: []monomial{{3, [2]int{2, 1}}, {-1, [2]int{0, 3}}}},
	}}
)

// slot is where a monomial's series is kept: by degree, then by the power of v.
func (x index) slot(powers [2]int) int {
	degree := powers[0] + powers[1]
	if x.axes == 1 {
		return degree
	}
	return degree*(degree+1)/2 + powers[1]
}

// A gauge evaluates one index on one frame, for one goroutine.
type gauge struct {
	index
	Frame
	coordinates [2][]float32
	monomials   []float32 // each times the bell, by slot
	factors     [2][]float32
	slope       []float32
	gradient    [2]Axis
}

func (x index) on(f Frame) *gauge {
	slots := x.slot([2]int{x.degree + 1, 0})
	g := &gauge{index: x, Frame: f, monomials: make([]float32, slots*f.stride), slope: f.series()}
	for a := range x.axes {
		g.coordinates[a], g.factors[a], g.gradient[a] = f.series(), make([]float32, slots), make(Axis, f.Dim)
	}
	return g
}

func (g *gauge) monomial(powers [2]int) []float32 {
	return g.monomials[g.slot(powers)*g.stride:][:g.stride]
}

// measure returns the index of a view, and leaves half its gradient in g.gradient.
func (g *gauge) measure(view []Axis) (value float32) {
	bell := g.monomial([2]int{})
	copy(bell, g.ones())
	for a, axis := range view {
		vec.Combine(g.coordinates[a], g.data, g.stride, axis)
		vec.Bell(bell, g.coordinates[a])
		clear(g.factors[a])
	}
	for degree := range g.degree {
		vec.Product(g.monomial([2]int{degree + 1, 0}), g.monomial([2]int{degree, 0}), g.coordinates[0])
		for v := 0; g.axes == 2 && v <= degree; v++ {
			vec.Product(g.monomial([2]int{degree - v, v + 1}), g.monomial([2]int{degree - v, v}), g.coordinates[1])
		}
	}
	for _, t := range g.terms {
		excess := -t.gaussian
		for _, m := range t.polynomial {
			excess += float32(m.factor * g.mean(g.monomial(m.powers), g.ones()))
		}
		if !t.hollow || excess < 0 {
			value += float32(t.weight * excess * excess)
			g.differentiate(t.polynomial, t.weight*excess)
		}
	}
	for a := range view {
		vec.Combine(g.slope, g.monomials, g.stride, g.factors[a])
		for k := range g.Dim {
			g.gradient[a][k] = g.mean(g.column(k), g.slope)
		}
	}
	return value
}

// differentiate adds to the factors the derivatives of a polynomial times the bell:
// that of u^p bell is (p u^(p-1) - u^(p+1)) bell.
func (g *gauge) differentiate(polynomial []monomial, scale float32) {
	for _, m := range polynomial {
		for a := range g.axes {
			higher, lower := m.powers, m.powers
			higher[a]++
			g.factors[a][g.slot(higher)] -= float32(scale * m.factor)
			if lower[a]--; lower[a] >= 0 {
				g.factors[a][g.slot(lower)] += float32(scale * m.factor * float32(m.powers[a]))
			}
		}
	}
}
