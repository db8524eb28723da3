package density

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// An Estimator says how dense a cloud is at each of its rows.
type Estimator interface {
	Estimate(ctx context.Context, points *mat.Dense) (Estimate, error)
}

// An Estimate has one value for each row.
type Estimate struct {
	Values      []float64
	Ties        []float64 // if not nil, it orders the rows that have equal values
	Approximate bool      // the kernel was summed on a grid, or cut short
}

// Ranking returns the rows from densest to sparsest, or the reverse. Rows that
// remain tied keep their own order either way.
func (e Estimate) Ranking(reverse bool) []int {
	sign := -1.0
	if reverse {
		sign = 1
	}
	keys := make([]float64, len(e.Values))
	for i, v := range e.Values {
		keys[i] = sign * v
	}
	var tie func(i, j int32) int
	if e.Ties != nil {
		tie = func(i, j int32) int { return cmp.Or(cmp.Compare(sign*e.Ties[i], sign*e.Ties[j]), int(i-j)) }
	}
	rows := make([]int, len(keys))
	for i, row := range order.Ascending(keys, tie) {
		rows[i] = int(row)
	}
	return rows
}

// run does what all estimators share: it checks the points and keeps an account.
func run(ctx context.Context, points *mat.Dense, estimate func(*work.Pool, *work.Account, cloud.Cloud) Estimate) (Estimate, error) {
	return work.Run(ctx, func(pool *work.Pool) Estimate {
		c, err := cloud.From(points)
		pool.Fail(err)
		account := pool.Account()
		defer account.Close()
		account.Charge(64 * c.N)
		return estimate(pool, account, c)
	})
}

// Given is a ranking that the caller has made: one value a row.
type Given []float64

// Estimate returns the values.
func (g Given) Estimate(ctx context.Context, points *mat.Dense) (Estimate, error) {
	return run(ctx, points, func(pool *work.Pool, _ *work.Account, c cloud.Cloud) Estimate {
		if len(g) != c.N {
			pool.Fail(cloud.Invalid("the density has %d values for %d rows; give one value a row", len(g), c.N))
		}
		if i := slices.IndexFunc(g, math.IsNaN); i >= 0 {
			pool.Fail(cloud.InvalidAt(i, cloud.Nowhere, "has a density of NaN; give a number for every row"))
		}
		return Estimate{Values: slices.Clone(g)}
	})
}
