package cloud

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/work"
)

// Mean returns each column's mean. It sums differences from the first row, which
// keeps the digits of data that lies far from the origin.
func (c Cloud) Mean() []float64 {
	mean, origin := make([]float64, c.Dim), c.Row(0)
	for i := range c.N {
		for k, x := range c.Row(i) {
			mean[k] += x - origin[k]
		}
	}
	return floats.AddScaledTo(mean, origin, 1/float64(c.N), mean)
}

// Moments returns each column's mean and standard deviation, dividing by N. It
// returns them with an error too, if a column is constant up to rounding.
func (c Cloud) Moments() (mean, spread []float64, err error) {
	mean, spread = c.Mean(), make([]float64, c.Dim)
	unit := slices.Repeat([]float64{1e-300}, c.Dim) // squares are taken in this unit
	for i := range c.N {
		for k, x := range c.Row(i) {
			if d := math.Abs(x - mean[k]); d > unit[k] {
				unit[k] = d
			}
		}
	}
	for i := range c.N {
		for k, x := range c.Row(i) {
			d := (x - mean[k]) / unit[k]
			spread[k] += d * d
		}
	}
	for k := range slices.Backward(spread) {
		spread[k] = unit[k] * math.Sqrt(spread[k]/float64(c.N))
		if spread[k]-spread[k] != 0 {
			err = Invalid("column %d is too large to scale; divide it by a constant first", k)
		} else if spread[k] <= 1e-15*math.Abs(mean[k]) {
			err = Invalid("column %d is constant, so it cannot be scaled; drop it", k)
		}
	}
	return mean, spread, err
}

// Standardise returns a copy with each column less its mean, over its spread.
func (c Cloud) Standardise(mean, spread []float64) Cloud {
	out := New(c.N, c.Dim)
	for i := range c.N {
		to := out.Row(i)
		for k, x := range c.Row(i) {
			to[k] = (x - mean[k]) / spread[k]
		}
	}
	return out
}

// Project returns the products of the rows, less mean, with those of basis.
// Equal rows give equal results.
func (c Cloud) Project(mean []float64, basis *mat.Dense) Cloud {
	out, centred := New(c.N, basis.RawMatrix().Rows), make([]float64, c.Dim)
	for i := range c.N {
		floats.SubTo(centred, c.Row(i), mean)
		for k := range out.Dim {
			out.Data[i*out.Dim+k] = floats.Dot(centred, basis.RawRowView(k))
		}
	}
	return out
}

// Cholesky factors the sample covariance of a standardised cloud. If a column is
// a combination of those before it, it returns that column instead, or else -1.
func (c Cloud) Cholesky() (lower *mat.TriDense, dependent int) {
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, c.Dense(), nil)
	var factors mat.Cholesky
	for k := range c.Dim {
		if !factors.Factorize(covariance.SliceSym(0, k+1)) || factors.RawU().At(k, k) < 1e-6 {
			return nil, k
		}
	}
	lower = new(mat.TriDense)
	factors.LTo(lower)
	return lower, -1
}

// MaxEOFColumns bounds the columns whose EOFs are sought, since the decomposition
// is cubic in them and cannot be interrupted.
const MaxEOFColumns = 400

// EOFs returns the mean, and as rows the leading eigenvectors of the covariance,
// each with its largest loading positive.
func (c Cloud) EOFs(pool *work.Pool, count int) (mean []float64, basis *mat.Dense) {
	if count < 1 || count > min(c.N, c.Dim) {
		pool.Fail(Invalid("eofs is %d; for %d rows of %d columns it must be from 1 to %d", count, c.N, c.Dim, min(c.N, c.Dim)))
	}
	if c.Dim > MaxEOFColumns {
		pool.Fail(Invalid("%d columns are too many to decompose here (the most is %d); reduce them with eofs= first", c.Dim, MaxEOFColumns))
	}
	account := pool.Account()
	defer account.Close()
	account.Charge(8 * len(c.Data))
	mean = c.Mean()
	centred := c.Standardise(mean, slices.Repeat([]float64{1}, c.Dim))
	centred.Rescale(0)
	scatter := mat.NewSymDense(c.Dim, nil)
	for from := 0; from < c.N; from += 1024 {
		pool.Check()
		scatter.SymRankK(scatter, 1, centred.Dense().Slice(from, min(c.N, from+1024), 0, c.Dim).T())
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(scatter, true) {
		pool.Fail(Invalid("the EOFs did not converge; check the data for extreme values"))
	}
	values, vectors := eigen.RawValues(), eigen.RawQ()
	basis = mat.NewDense(count, c.Dim, nil)
	for k := range count {
		row := mat.Col(basis.RawRowView(k), c.Dim-1-k, vectors)
		if floats.Max(row) < -floats.Min(row) {
			floats.Scale(-1, row)
		}
		if values[c.Dim-1-k] <= 1e-14*values[c.Dim-1] {
			pool.Fail(Invalid("the columns are constant or collinear, and have only %d EOFs; ask for no more than that", k))
		}
	}
	return mean, basis
}
