package regimes

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// autoregression fits z(t+1) = A z(t) + noise to the whitened data, over steps
// within runs. With no runs A is zero, and the noise is white.
func autoregression(pool *work.Pool, c cloud.Cloud, runs []int) nullModel {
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
	return drawFunc(func(out cloud.Cloud, rng *rand.Rand) {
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
	})
}
