package systems

import (
	"math"
	"math/rand/v2"

	"toporegimes/internal/cloud"
)

// Lorenz63 is the butterfly. The paper has Sigma 10, Rho 28 and Beta 8/3.
type Lorenz63 struct{ Sigma, Rho, Beta float64 }

// Equations start near (1, 1, 25).
func (p Lorenz63) Equations(rng *rand.Rand) (Equations, error) {
	return Equations{Tendency: func(dst, x []float64) {
		dst[0] = p.Sigma * (x[1] - x[0])
		dst[1] = x[0]*(p.Rho-x[2]) - x[1]
		dst[2] = x[0]*x[1] - p.Beta*x[2]
	}, Start: near(rng, 1, 1, 1, 25)}, nil
}

// CharneyDeVore is the six-mode model of blocking, forced towards X1 and X4. The
// paper has B 0.5, Beta 1.25, Gamma 0.2, C 0.1, X1 0.95 and X4 -0.76095.
type CharneyDeVore struct{ B, Beta, Gamma, C, X1, X4 float64 }

// Equations start near the paper's attractor.
func (p CharneyDeVore) Equations(rng *rand.Rand) (Equations, error) {
	const root = math.Sqrt2 / math.Pi
	const epsilon = 16 * root / 5
	type mode struct{ alpha, beta, gamma, drag, delta float64 }
	coefficients := func(m float64) mode {
		bb, mm := p.B*p.B, m*m
		drag := 4 * root * p.Gamma * p.B * m / (4*mm - 1)
		return mode{
			alpha: 8 * root * mm * (bb + mm - 1) / ((4*mm - 1) * (bb + mm)),
			beta:  p.Beta * bb / (bb + mm),
			gamma: drag * mm / (bb + mm),
			drag:  drag,
			delta: 64 * root * (bb - mm + 1) / (15 * (bb + mm)),
		}
	}
	one, two := coefficients(1), coefficients(2)
	return Equations{Tendency: func(dst, x []float64) {
		x1, x2, x3, x4, x5, x6 := x[0], x[1], x[2], x[3], x[4], x[5]
		dst[0] = one.drag*x3 - p.C*(x1-p.X1)
		dst[1] = (one.beta-one.alpha*x1)*x3 - one.delta*x4*x6 - p.C*x2
		dst[2] = (one.alpha*x1-one.beta)*x2 - one.gamma*x1 + one.delta*x4*x5 - p.C*x3
		dst[3] = two.drag*x6 + epsilon*(x2*x6-x3*x5) - p.C*(x4-p.X4)
		dst[4] = (two.beta-two.alpha*x1)*x6 - two.delta*x3*x4 - p.C*x5
		dst[5] = (two.alpha*x1-two.beta)*x5 - two.gamma*x4 + two.delta*x2*x4 - p.C*x6
	}, Start: near(rng, 0.005, 0.93, 0.16, -0.10, -0.67, -0.12, 0.21)}, nil
}

// Lorenz96 has K observed large-scale variables on a circle, each coupled to J
// small-scale ones. The paper has K 8, J 32, F 20, H 1, B 10 and C 10.
type Lorenz96 struct {
	K, J       int
	F, H, B, C float64
}

// Equations start near rest, and hide the small-scale variables.
func (p Lorenz96) Equations(rng *rand.Rand) (Equations, error) {
	if p.K < 4 || p.J < 1 || p.K > 1<<14 || p.J > 1<<14 || p.K*p.J > 1<<16 {
		return Equations{}, cloud.Invalid("K is %d and J is %d; K must be from 4 to 16384, J from 1 to 16384, and their product at most 65536", p.K, p.J)
	}
	n, coupling := p.K*p.J, p.H*p.C/p.B
	state := append(near(rng, 1, make([]float64, p.K)...), near(rng, 0.1, make([]float64, n)...)...)
	ring := make([]float64, n+3) // Y, with the ends wrapped round
	return Equations{Tendency: func(dst, state []float64) {
		x, y := state[:p.K], state[p.K:]
		ring[0], ring[n+1], ring[n+2] = y[n-1], y[0], y[1]
		copy(ring[1:], y)
		for k := range x {
			sum, forcing, window := 0.0, coupling*x[k], ring[k*p.J:]
			left, here, right := window[0], window[1], window[2]
			fast := dst[p.K+k*p.J:][:p.J]
			for j, beyond := range window[3:][:len(fast)] {
				fast[j] = forcing - p.C*(p.B*right*(beyond-left)+here)
				sum, left, here, right = sum+here, here, right, beyond
			}
			dst[k] = x[(k+p.K-1)%p.K]*(x[(k+1)%p.K]-x[(k+p.K-2)%p.K]) - x[k] + p.F - coupling*sum
		}
	}, Start: state, Hidden: n}, nil
}

func near(rng *rand.Rand, spread float64, x ...float64) []float64 {
	for i := range x {
		x[i] += spread * rng.NormFloat64()
	}
	return x
}
