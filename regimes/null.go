package regimes

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// A Null is a kind of noise that has no regimes.
type Null int

const (
	// Phase is a Gaussian process with the data's cross-spectrum, smoothed over a few
	// frequencies. It keeps the covariance exactly, and the memory in time closely.
	Phase Null = iota
	// AR1 is a fitted first-order vector autoregression.
	AR1
	// Gaussian is white noise with the data's covariance.
	Gaussian
	// Paper is independent unit normals, judged by the paper's pooled rule.
	Paper
)

// A nullModel is a Null fitted to a cloud. Goroutines may share it.
type nullModel interface {
	// draw fills out with one surrogate.
	draw(out cloud.Cloud, rng *rand.Rand)
}

type drawFunc func(out cloud.Cloud, rng *rand.Rand)

func (f drawFunc) draw(out cloud.Cloud, rng *rand.Rand) { f(out, rng) }

// surrogates returns a function that draws surrogate i of c. A draw depends on
// the seed and i alone.
func (t Test) surrogates(pool *work.Pool, account *work.Account, c cloud.Cloud) func(i int) cloud.Cloud {
	if t.Embedding.Table != nil && t.Null != Paper {
		return t.embeddedSurrogates(pool, account, c)
	}
	account.Charge(c.N * (40*c.Dim + 200))
	var model nullModel
	switch t.Null {
	case Phase:
		model = newSpectra(pool, c, runs(pool, c.N, t.Members))
	case AR1:
		model = autoregression(pool, c, runs(pool, c.N, t.Members, t.Gaps))
	case Gaussian:
		model = autoregression(pool, c, nil)
	default:
		model = drawFunc(func(out cloud.Cloud, rng *rand.Rand) { fillNormal(out.Data, rng) })
	}
	return func(i int) cloud.Cloud {
		out := cloud.New(c.N, c.Dim)
		model.draw(out, stream(t.Seed, forSurrogates, i))
		return out
	}
}

// Surrogates returns count surrogates of a bifiltration's Points, numbered from first, and
// scaled as they were.
func Surrogates(ctx context.Context, projected *mat.Dense, m Method, t Test, first, count int) ([]*mat.Dense, error) {
	m.EOFs = 0
	return work.Run(ctx, func(pool *work.Pool) []*mat.Dense {
		pool.Fail(cloud.CheckRange("surrogates", count, 1, MaxSurrogates))
		c, account := points(pool, projected), pool.Account()
		defer account.Close()
		account.Charge(16 * count * len(c.Data))
		draw, out := t.surrogatesOfPoints(pool, account, c), make([]*mat.Dense, count)
		pool.For(count, func(_, i int) { out[i] = m.project(pool, draw(first+i)).Points })
		return out
	})
}

// surrogatesOfPoints is surrogates for points that may have grain. One wild value would
// otherwise make every surrogate white.
func (t Test) surrogatesOfPoints(pool *work.Pool, account *work.Account, c cloud.Cloud) func(i int) cloud.Cloud {
	pool.Fail(t.checkNull())
	if t.Null != Paper {
		c = t.smooth(pool, account, c).Spread
	}
	return t.surrogates(pool, account, c)
}

// A purpose keeps apart the random numbers that one seed gives.
type purpose byte

const (
	forSurrogates purpose = iota
	forGrain
	forPlateaus
	forBootstrap
)

// stream returns the random numbers of draw i. They differ from those of the
// systems, so that data and surrogates made from one seed are unrelated.
func stream(seed uint64, use purpose, i int) *rand.Rand {
	key := [32]byte{16: byte(use)}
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
