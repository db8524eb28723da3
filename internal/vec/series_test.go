package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSeriesKernelsEqualTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = float32(4 * rng.NormFloat64())
		}
		return x
	}
	for range 50 {
		n, stride, weights := Tile*(1+rng.IntN(5)), 1+rng.IntN(200), draw(1+rng.IntN(20))
		a, b := draw(n), draw(n+stride*len(weights))
		for name, twins := range map[string][2]func([]float32){
			"Combine": {func(dst []float32) { Combine(dst, b, stride, weights) }, func(dst []float32) { combinePlain(dst, b, stride, weights) }},
			"Product": {func(dst []float32) { Product(dst, a, b) }, func(dst []float32) { productPlain(dst, a, b) }},
			"Bell":    {func(dst []float32) { Bell(dst, b) }, func(dst []float32) { bellPlain(dst, b) }},
			"Dot":     {func(dst []float32) { dst[0] = Dot(a, b) }, func(dst []float32) { dst[0] = dotPlain(a, b) }},
		} {
			got, want := slices.Clone(a), slices.Clone(a)
			twins[0](got)
			if twins[1](want); !slices.Equal(got, want) {
				t.Fatalf("%s differs from its twin", name)
			}
		}
		bell := slices.Repeat([]float32{1}, n)
		Bell(bell, a)
		for i, u := range a {
			if math.Abs(float64(bell[i])-math.Exp(float64(-u*u/2))) > 0.0011 {
				t.Fatalf("the bell at %g is %g", u, bell[i])
			}
		}
	}
}
