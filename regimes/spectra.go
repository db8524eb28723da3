package regimes

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// widestBand is the most frequencies that are mixed. It affects the answer.
const widestBand = 8

// spectra is the Phase null. Random phases alone would keep each amplitude, so that the
// surrogates of a clean cycle would be clean cycles. Here each band of frequencies is
// mixed by a random unitary matrix, the same for all columns. That leaves the law of
// a Gaussian process as it is, wherever its spectrum is level over a band.
//
// The mixing is a real linear filter, so it can take two columns as one complex series.
type spectra struct {
	pool    *work.Pool
	members []int
	mean    []float64
	chirps  map[int]chirp
	pairs   [][]complex128 // the transform of two columns, member after member
}

func newSpectra(pool *work.Pool, c cloud.Cloud, members []int) spectra {
	s := spectra{pool, members, c.Mean(), map[int]chirp{}, make([][]complex128, (c.Dim+1)/2)}
	for m, from := range members[:len(members)-1] {
		n := members[m+1] - from
		if _, ok := s.chirps[n]; !ok {
			s.chirps[n] = newChirp(n)
		}
		for pair := range s.pairs {
			re, im := 2*pair, min(2*pair+1, c.Dim-1)
			for i := from; i < from+n; i++ {
				s.pairs[pair] = append(s.pairs[pair], complex(c.Row(i)[re]-s.mean[re], c.Row(i)[im]-s.mean[im]))
			}
			s.chirps[n].transform(pool, s.pairs[pair][from:])
		}
	}
	return s
}

func (s spectra) draw(out cloud.Cloud, rng *rand.Rand) {
	for m, from := range s.members[:len(s.members)-1] {
		n := s.members[m+1] - from
		mix, x := newMixing(n, rng), make([]complex128, n)
		for pair, spectrum := range s.pairs {
			mix.apply(x, spectrum[from:from+n])
			for f, v := range x {
				x[f] = cmplx.Conj(v) // conjugates invert the transform
			}
			s.chirps[n].transform(s.pool, x)
			re, im := 2*pair, min(2*pair+1, out.Dim-1)
			for i, v := range x {
				out.Row(from + i)[im] = s.mean[im] - imag(v)/float64(n)
				out.Row(from + i)[re] = s.mean[re] + real(v)/float64(n)
			}
		}
	}
}

// A mixing turns each frequency, takes the Fourier transform across its band, and
// turns each again. That spreads a single line evenly over the band.
type mixing struct {
	before, after []complex128 // by positive frequency
	nyquist       complex128
}

func newMixing(n int, rng *rand.Rand) mixing {
	m := mixing{make([]complex128, (n+1)/2), make([]complex128, (n+1)/2), complex(float64(2*rng.IntN(2)-1), 0)}
	for f := range m.before {
		m.before[f], m.after[f] = cmplx.Rect(1, 2*math.Pi*rng.Float64()), cmplx.Rect(1, 2*math.Pi*rng.Float64())
	}
	return m
}

// acrossBand[w] is the unitary Fourier matrix of order w.
var acrossBand = func() (matrices [widestBand + 1][widestBand][widestBand]complex128) {
	for w := 1; w <= widestBand; w++ {
		for k := range w * w {
			matrices[w][k/w][k%w] = cmplx.Rect(1/math.Sqrt(float64(w)), 2*math.Pi*float64(k/w*(k%w))/float64(w))
		}
	}
	return matrices
}()

func (m mixing) apply(dst, src []complex128) {
	n := len(src)
	dst[n/2] = m.nyquist * src[n/2]
	dst[0] = src[0]
	// Red spectra are steep at the lowest frequencies, so the bands there are narrow.
	for from, width := 1, 0; from < len(m.before); from += width {
		width = min(max(1, 2*from/3), widestBand, len(m.before)-from)
		var positive, negative [widestBand]complex128
		for k := range width {
			positive[k], negative[k] = m.before[from+k]*src[from+k], m.before[from+k]*cmplx.Conj(src[n-from-k])
		}
		for j := range width {
			var p, q complex128
			for k, weight := range acrossBand[width][j][:width] {
				p, q = p+weight*positive[k], q+weight*negative[k]
			}
			dst[from+j], dst[n-from-j] = m.after[from+j]*p, cmplx.Conj(m.after[from+j]*q)
		}
	}
}
