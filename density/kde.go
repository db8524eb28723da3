package density

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// MaxKDEColumns is the most columns that KDE takes. Beyond it, a row's own
// kernel so outweighs all the others that their sum is lost to rounding.
const MaxKDEColumns = 32

// These say which clouds get an approximate sum, and so affect the answer.
const maxGridColumns, leastTruncated = 4, 50_000

// KDE is a Gaussian kernel estimate whose covariance is the data's times the
// square of a factor. The zero value is SciPy's gaussian_kde: Scott's rule.
type KDE struct {
	Factor    float64 // if positive, it replaces the rule
	Silverman bool    // Silverman's rule in place of Scott's
	// Exact forbids the estimates that large clouds otherwise get, whose relative error
	// is under 1e-3: a grid up to four columns, and beyond that a kernel cut short.
	Exact bool
}

// Estimate returns the probability density at each row.
func (k KDE) Estimate(ctx context.Context, points *mat.Dense) (Estimate, error) {
	return run(ctx, points, func(pool *work.Pool, account *work.Account, c cloud.Cloud) Estimate {
		account.Charge(32 * len(c.Data))
		whitened, logVolume, err := k.Whiten(c.Dense())
		pool.Fail(err)
		white := cloud.Cloud{Data: whitened.RawMatrix().Data, N: c.N, Dim: c.Dim}
		var sums []float64
		if !k.Exact && c.Dim <= maxGridColumns && c.N > 10_000*max(c.Dim, 3) {
			sums = griddedSums(pool, account, white)
		} else if !k.Exact && c.N > leastTruncated {
			sums = truncatedSums(pool, white)
		}
		approximate := sums != nil
		if !approximate {
			sums = pairwiseSums(pool, white, math.Inf(1))
		}
		// Sums are taken in different orders, so make those of equal rows equal.
		firsts, set := c.Distinct()
		sums = order.Gather(order.Gather(sums, firsts), set)
		values := floats.ScaleTo(make([]float64, c.N), math.Exp(-logVolume)/float64(c.N), sums)
		return Estimate{values, sums, approximate} // the sums still rank where the volume overflows
	})
}

func (k KDE) factor(c cloud.Cloud) float64 {
	n, d := float64(c.N), float64(c.Dim)
	if k.Factor > 0 {
		return k.Factor
	} else if k.Silverman {
		n *= (d + 2) / 4
	}
	return math.Pow(n, -1/(d+4))
}

// Whiten returns the points in coordinates where the kernel is a standard normal,
// and the log of the kernel's integral in the original ones.
func (k KDE) Whiten(points *mat.Dense) (whitened *mat.Dense, logVolume float64, err error) {
	c, err := cloud.From(points)
	if err != nil {
		return nil, 0, err
	}
	if c.N <= c.Dim {
		return nil, 0, cloud.Invalid("there are too few rows for a kernel density: %d rows of %d columns. Rows are samples, so transpose the data if need be; for wide data set eofs, or choose the dtm density", c.N, c.Dim)
	}
	if c.Dim > MaxKDEColumns {
		return nil, 0, cloud.Invalid("a kernel density cannot rank %d columns (the most is %d); set eofs to reduce them, or choose the dtm density", c.Dim, MaxKDEColumns)
	}
	if !(k.Factor == 0 || k.Factor >= 1e-6 && k.Factor <= 1e6) {
		return nil, 0, cloud.Invalid("the bandwidth is %g; it must be from 1e-6 to 1e6", k.Factor)
	}
	mean, spread, err := c.Moments()
	if err != nil {
		return nil, 0, err
	}
	white := c.Standardise(mean, spread)
	lower, dependent := white.Cholesky()
	if dependent >= 0 {
		return nil, 0, cloud.InvalidAt(cloud.Nowhere, dependent, "is collinear with the columns before it, so a kernel density is undefined; drop it, set eofs, or choose the dtm density")
	}
	var inverse mat.TriDense
	if err = inverse.InverseTri(lower); err != nil {
		return nil, 0, cloud.Invalid("the columns are collinear, so a kernel density is undefined; set eofs, or choose the dtm density")
	}
	width := k.factor(c)
	inverse.ScaleTri(1/width, &inverse)
	for i, s := range spread {
		logVolume += math.Log(s) + math.Log(lower.At(i, i)*width*math.Sqrt(2*math.Pi))
	}
	for i := range white.N {
		blas64.Trmv(blas.NoTrans, inverse.RawTriangular(), blas64.Vector{N: c.Dim, Inc: 1, Data: white.Row(i)})
	}
	return white.Dense(), logVolume, nil
}
