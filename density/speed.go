package density

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// Speed ranks slow rows first. A row's speed is the mean length of its steps
// from the row before and to the row after, leaving out any across a gap. Its
// value is minus that, or minus infinity if it has no step.
type Speed struct {
	Gaps []int // the rows that do not follow on from the row before
}

// Estimate returns minus the speed at each row.
func (s Speed) Estimate(ctx context.Context, points *mat.Dense) (Estimate, error) {
	return run(ctx, points, func(pool *work.Pool, _ *work.Account, c cloud.Cloud) Estimate {
		starts, err := cloud.Runs(s.Gaps, c.N)
		pool.Fail(err)
		if len(starts)-1 == c.N {
			pool.Fail(cloud.Invalid("no row follows on from another, so there are no speeds; rank by another density"))
		}
		values := make([]float64, c.N)
		for run, from := range starts[:len(starts)-1] {
			values[from] = math.Inf(-1)
			for i := from + 1; i < starts[run+1]; i++ {
				values[i] = -floats.Distance(c.Row(i-1), c.Row(i), 2)
				if i-1 == from {
					values[from] = values[i]
				} else {
					values[i-1] = (values[i-1] + values[i]) / 2
				}
			}
		}
		return Estimate{Values: values}
	})
}
