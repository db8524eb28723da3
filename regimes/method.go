package regimes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/density"
	"toporegimes/internal/cloud"
	"toporegimes/internal/grain"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A Method says how to scale, rank and slice. The zero value is the paper's.
type Method struct {
	Density    density.Estimator // nil is density.KDE{}
	Thresholds []float64         // ascending percentages; nil is 10, 20 ... 100
	Unscaled   bool              // leave each column's variance as it is
	EOFs       int               // if positive, keep that many principal components
	Reverse    bool              // keep the least dense rows
	Top        int               // how many features get members or a cycle
}

// A Projection takes rows to the coordinates in which distances are measured:
// subtract Mean, multiply by the rows of Basis unless it is nil, divide by Scale.
type Projection struct {
	Points *mat.Dense // the data, so projected
	Mean   []float64
	Basis  *mat.Dense
	Scale  []float64
}

// A Bifiltration is the persistence of each slice of a ranked cloud.
type Bifiltration struct {
	*Projection
	Density density.Estimate
	Ranking []int // the rows in the order in which slices take them
	Sizes   []int // the rows in each slice
	Slices  []*ph.Slice
}

// Bifiltrate runs the method on data whose rows are samples.
func Bifiltrate(ctx context.Context, data *mat.Dense, m Method) (*Bifiltration, error) {
	return work.Run(ctx, func(pool *work.Pool) *Bifiltration {
		return m.bifiltrate(ctx, pool, points(pool, data), ph.Options{Top: m.Top})
	})
}

func points(pool *work.Pool, data *mat.Dense) cloud.Cloud {
	c, err := cloud.From(data)
	pool.Fail(err)
	return c
}

func (m Method) bifiltrate(ctx context.Context, pool *work.Pool, data cloud.Cloud, opts ph.Options) *Bifiltration {
	b := &Bifiltration{Sizes: m.sizes(pool, data.N)}
	pool.Fail(cloud.CheckRange("top", opts.Top, 0, ph.MaxTop))
	pool.Foresee(8*len(data.Data) + ph.Footprint(slices.Max(b.Sizes), cmp.Or(min(max(m.EOFs, 0), data.Dim), data.Dim)))
	account := pool.Account()
	defer account.Close()
	account.Charge(8*len(data.Data) + 48*data.N)
	b.Projection = m.project(pool, data)
	if m.Density == nil {
		m.Density = density.KDE{}
	}
	var err error
	b.Density, err = m.Density.Estimate(ctx, b.Points)
	pool.Fail(err)
	b.Ranking = b.Density.Ranking(m.Reverse)
	b.Slices, err = ph.Bifiltration(ctx, b.Points, b.Ranking, b.Sizes, opts)
	pool.Fail(err)
	return b
}

// Project is the method's first step alone.
func Project(ctx context.Context, data *mat.Dense, m Method) (*Projection, error) {
	return work.Run(ctx, func(pool *work.Pool) *Projection {
		c := points(pool, data)
		pool.Foresee(16 * len(c.Data))
		return m.project(pool, c)
	})
}

func (m Method) project(pool *work.Pool, c cloud.Cloud) *Projection {
	if c.N < 2 {
		pool.Fail(cloud.Invalid("there are too few rows: 1 row of %d columns. Rows are samples, so transpose the data if need be", c.Dim))
	}
	p := &Projection{Mean: make([]float64, c.Dim)}
	if m.EOFs != 0 {
		p.Mean, p.Basis = c.EOFs(pool, m.EOFs)
		c = c.Project(pool, p.Mean, p.Basis)
	}
	if m.Unscaled {
		p.Points, p.Scale = c.Dense(), slices.Repeat([]float64{1}, c.Dim)
		return p
	}
	mean, spread, err := c.Moments()
	pool.Fail(err)
	if c.Dim <= MaxEOFColumns { // in wider data, no one column counts for much
		pool.For(c.Dim, func(_, k int) { spread[k] = grain.Deviation(c, k, mean[k], spread[k]) })
	}
	if p.Scale = spread; p.Basis == nil {
		p.Mean = mean
	} else {
		clear(mean) // principal components are centred already
	}
	p.Points = c.Standardise(mean, spread).Dense()
	return p
}

func (m Method) thresholds() []float64 {
	if m.Thresholds == nil {
		return []float64{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}
	}
	return m.Thresholds
}

// sizes returns ceil(P n / 100) for each threshold P.
func (m Method) sizes(pool *work.Pool, n int) (sizes []int) {
	pool.Fail(cloud.CheckRange("the number of thresholds", len(m.thresholds()), 1, ph.MaxSlices))
	last := 0.0
	for _, p := range m.thresholds() {
		if !(p > last && p <= 100) {
			pool.Fail(cloud.Invalid("a threshold is %g; thresholds are ascending percentages, above 0 and at most 100", p))
		}
		// The slack stops a decimal such as 1.1, which is stored high, adding a row.
		sizes, last = append(sizes, max(1, int(math.Ceil(p*float64(n)/100*(1-1e-14))))), p
	}
	return sizes
}

// checkRanksSurrogates refuses a ranking that belongs to the data's own rows.
func (m Method) checkRanksSurrogates() error {
	if _, given := m.Density.(density.Given); given {
		return cloud.Invalid("the test must rank surrogates too, so the density cannot be fixed values; give an estimator")
	}
	return nil
}

func (m Method) ranksByDensity() bool {
	_, speed := m.Density.(density.Speed)
	return !speed && !m.Reverse
}
