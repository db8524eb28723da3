package regimes

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// A Null is a kind of noise that has no regimes.
type Null int

const (
	// Phase randomises Fourier phases, which keeps every auto- and cross-correlation.
	Phase Null = iota
	// AR1 is a fitted first-order vector autoregression.
	AR1
	// Gaussian is white noise with the data's covariance.
	Gaussian
	// Paper is independent unit normals, judged by the paper's pooled rule.
	Paper
)

// A generator fills out with one surrogate. Goroutines may share it.
type generator func(out cloud.Cloud, rng *rand.Rand)

// surrogates returns a function that draws surrogate i of c. A draw depends on
// the seed and i alone.
func (t Test) surrogates(pool *work.Pool, account *work.Account, c cloud.Cloud) func(i int) cloud.Cloud {
	account.Charge(c.N * (40*c.Dim + 200))
	runs := func(cuts []int) []int {
		bounds, err := cloud.Runs(cuts, c.N)
		pool.Fail(err)
		return bounds
	}
	var generate generator
	switch t.Null {
	case Phase:
		generate = randomPhases(pool, c, runs(t.Members))
	case AR1:
		generate = autoregression(pool, c, runs(slices.Concat(t.Members, t.Gaps)))
	case Gaussian:
		generate = autoregression(pool, c, nil)
	case Paper:
		generate = func(out cloud.Cloud, rng *rand.Rand) { fillNormal(out.Data, rng) }
	default:
		pool.Fail(cloud.Invalid("there is no null number %d", t.Null))
	}
	grids := make([]grid, c.Dim)
	if t.Null != Paper {
		pool.For(c.Dim, func(_, k int) { grids[k] = findGrid(mat.Col(nil, k, c.Dense())) })
	}
	return func(i int) cloud.Cloud {
		out := cloud.New(c.N, c.Dim)
		generate(out, stream(t.Seed, i))
		for k, g := range grids {
			g.impose(out.Dense(), k)
		}
		return out
	}
}

// stream returns the random numbers of draw i. They differ from those of the
// systems, so that data and surrogates made from one seed are unrelated.
func stream(seed uint64, i int) *rand.Rand {
	var key [32]byte
	for b := range 8 {
		key[b], key[8+b] = byte(seed>>(8*b)), byte(i>>(8*b))
	}
	return rand.New(rand.NewChaCha8(key))
}

func fillNormal(x []float64, rng *rand.Rand) {
	for i := range x {
		x[i] = rng.NormFloat64()
	}
}

// randomPhases turns each frequency of each member by one angle for all columns.
// That is a real linear filter, so it can take two columns as one complex series.
func randomPhases(pool *work.Pool, c cloud.Cloud, members []int) generator {
	chirps := map[int]chirp{}
	spectra := make([][]complex128, (c.Dim+1)/2)
	mean := c.Mean()
	for m, from := range members[:len(members)-1] {
		n := members[m+1] - from
		if _, ok := chirps[n]; !ok {
			chirps[n] = newChirp(n)
		}
		for pair := range spectra {
			re, im := 2*pair, min(2*pair+1, c.Dim-1)
			for i := from; i < from+n; i++ {
				spectra[pair] = append(spectra[pair], complex(c.Row(i)[re]-mean[re], c.Row(i)[im]-mean[im]))
			}
			chirps[n].transform(pool, spectra[pair][from:])
		}
	}
	return func(out cloud.Cloud, rng *rand.Rand) {
		for m, from := range members[:len(members)-1] {
			n := members[m+1] - from
			turns, x := make([]complex128, n), make([]complex128, n)
			turns[n/2] = complex(float64(2*rng.IntN(2)-1), 0) // the Nyquist term stays real
			turns[0] = 1
			for f := 1; 2*f < n; f++ {
				turns[f] = cmplx.Rect(1, 2*math.Pi*rng.Float64())
				turns[n-f] = cmplx.Conj(turns[f])
			}
			for pair, spectrum := range spectra {
				for f := range x {
					x[f] = cmplx.Conj(spectrum[from+f] * turns[f]) // conjugates invert the transform
				}
				chirps[n].transform(pool, x)
				re, im := 2*pair, min(2*pair+1, c.Dim-1)
				for i, v := range x {
					out.Row(from + i)[im] = mean[im] - imag(v)/float64(n)
					out.Row(from + i)[re] = mean[re] + real(v)/float64(n)
				}
			}
		}
	}
}

// autoregression fits z(t+1) = A z(t) + noise to the whitened data, over steps
// within runs. With no runs A is zero, and the noise is white.
func autoregression(pool *work.Pool, c cloud.Cloud, runs []int) generator {
	mean, basis := c.Principal(pool)
	z := c.Project(pool, mean, basis)
	_, spread, _ := z.Moments()
	z = z.Standardise(make([]float64, z.Dim), spread)

	lag, steps := mat.NewDense(z.Dim, z.Dim, nil), 0
	starts := make([]bool, c.N)
	for r := 0; r+1 < len(runs); r++ {
		starts[runs[r]] = true
		for i := runs[r] + 1; i < runs[r+1]; i, steps = i+1, steps+1 {
			pool.Check()
			for k, x := range z.Row(i) {
				floats.AddScaled(lag.RawRowView(k), x, z.Row(i-1))
			}
		}
	}
	// With A = U S V', noise of U sqrt(1-S²) keeps the variance at one.
	var svd mat.SVD
	var u, v mat.Dense
	if !svd.Factorize(lag, mat.SVDFull) {
		pool.Fail(cloud.Invalid("the autoregression could not be fitted; use the phase null"))
	}
	svd.UTo(&u)
	svd.VTo(&v)
	memory := svd.Values(nil)
	for k := range memory {
		memory[k] = min(memory[k]/float64(max(steps, 1)), 0.9999)
	}
	vt := mat.DenseCopyOf(v.T())
	return func(out cloud.Cloud, rng *rand.Rand) {
		state, next := make([]float64, z.Dim), make([]float64, z.Dim)
		for i := range out.N {
			if i%1024 == 0 {
				pool.Check()
			}
			fillNormal(next, rng)
			for k, s := range memory {
				if !starts[i] {
					next[k] = s*floats.Dot(vt.RawRowView(k), state) + math.Sqrt(1-s*s)*next[k]
				}
			}
			copy(out.Row(i), mean)
			for k := range state {
				state[k] = floats.Dot(u.RawRowView(k), next)
				floats.AddScaled(out.Row(i), spread[k]*state[k], basis.RawRowView(k))
			}
		}
	}
}
