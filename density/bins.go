package density

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// Bins ranks by the count in a row's cell, with Cells equal cells along each
// axis. The axes are the columns or, beyond three, the three leading EOFs. Most
// counts are small and equal, so ties go by distance to measure with k = 20.
type Bins struct{ Cells int }

const maxCells = 1 << 20 // three cell numbers fit in one word

// Estimate returns the count at each row. Only occupied cells take memory.
func (b Bins) Estimate(ctx context.Context, points *mat.Dense) (Estimate, error) {
	return run(ctx, points, func(pool *work.Pool, account *work.Account, c cloud.Cloud) Estimate {
		pool.Fail(cloud.CheckRange("the number of bins", b.Cells, 2, maxCells))
		axes := c
		if c.Dim > 3 {
			mean, basis := c.Principal(pool)
			axes = c.Project(pool, mean, mat.DenseCopyOf(basis.Slice(0, min(3, basis.RawMatrix().Rows), 0, c.Dim)))
		}
		lo, hi := make([]float64, axes.Dim), make([]float64, axes.Dim)
		vec.Bounds(lo, hi, axes.Data)
		cells, counts := make([]uint64, c.N), map[uint64]float64{}
		for i := range cells {
			for k, x := range axes.Row(i) {
				if hi[k] > lo[k] {
					cells[i] = cells[i]*maxCells + uint64(min(int((x-lo[k])/(hi[k]-lo[k])*float64(b.Cells)), b.Cells-1))
				}
			}
			counts[cells[i]]++
		}
		values := make([]float64, c.N)
		for i, cell := range cells {
			values[i] = counts[cell]
		}
		return Estimate{Values: values, Ties: negativeDTM(pool, account, c, min(20, c.N))}
	})
}
