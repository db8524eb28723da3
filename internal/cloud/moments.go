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
		if !(spread[k] <= math.MaxFloat64) {
			err = InvalidAt(Nowhere, k, "is too large to scale; divide it by a constant first")
		} else if spread[k] <= 1e-15*math.Abs(mean[k]) {
			err = InvalidAt(Nowhere, k, "is constant, so it cannot be scaled; drop it")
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
func (c Cloud) Project(pool *work.Pool, mean []float64, basis *mat.Dense) Cloud {
	out, centred := New(c.N, basis.RawMatrix().Rows), make([]float64, c.Dim)
	for i := range c.N {
		if i%256 == 0 {
			pool.Check()
		}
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

// EOFs returns the mean, and the leading rows of the Principal basis.
func (c Cloud) EOFs(pool *work.Pool, count int) (mean []float64, basis *mat.Dense) {
	mean, basis = c.Principal(pool)
	if rank, _ := basis.Dims(); count < 1 || count > rank {
		pool.Fail(Invalid("eofs is %d, but must be from 1 to %d, the number of independent columns", count, rank))
	}
	return mean, mat.DenseCopyOf(basis.Slice(0, count, 0, c.Dim))
}

// Principal returns the mean, and as rows the eigenvectors of the covariance that
// have any variance, greatest first, each with its largest loading positive.
func (c Cloud) Principal(pool *work.Pool) (mean []float64, basis *mat.Dense) {
	if c.Dim > MaxEOFColumns {
		pool.Fail(Invalid("%d columns are too many to decompose here (the most is %d); reduce them to a few EOFs first", c.Dim, MaxEOFColumns))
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
	rank := floats.Count(func(v float64) bool { return v > 1e-14*values[c.Dim-1] }, values)
	if rank == 0 {
		pool.Fail(Invalid("every column is constant, so there are no EOFs; pass data that varies"))
	}
	basis = mat.NewDense(rank, c.Dim, nil)
	for k := range rank {
		if row := mat.Col(basis.RawRowView(k), c.Dim-1-k, vectors); floats.Max(row) < -floats.Min(row) {
			floats.Scale(-1, row)
		}
	}
	return mean, basis
}
