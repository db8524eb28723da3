package regimes

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"toporegimes/internal/work"
)

// A chirp computes Fourier transforms of one length by Bluestein's convolution.
// A mixed-radix transform would be quadratic where the length is prime.
type chirp struct{ factors, filter []complex128 }

func newChirp(n int) chirp {
	size := 1 << bits.Len(uint(2*n-1))
	c := chirp{make([]complex128, n), make([]complex128, size)}
	for k := range n {
		c.factors[k] = cmplx.Rect(1, -math.Pi*float64(k*k%(2*n))/float64(n))
		c.filter[k] = cmplx.Conj(c.factors[k]) / complex(float64(size), 0)
		c.filter[(size-k)%size] = c.filter[k]
	}
	fourier.CoefficientsRadix2(c.filter)
	return c
}

// transform replaces x by its discrete Fourier transform.
func (c chirp) transform(pool *work.Pool, x []complex128) {
	padded := make([]complex128, len(c.filter))
	for k, f := range c.factors {
		padded[k] = x[k] * f
	}
	pool.Check()
	for k, v := range fourier.CoefficientsRadix2(padded) {
		padded[k] = v * c.filter[k]
	}
	pool.Check()
	fourier.SequenceRadix2(padded)
	for k, f := range c.factors {
		x[k] = padded[k] * f
	}
}
