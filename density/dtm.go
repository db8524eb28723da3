package density

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// DTM ranks by distance to measure: the root mean square distance to the K
// nearest rows, the row itself included. Its value is minus that distance.
type DTM struct{ K int }

// Estimate returns minus the distance to measure at each row.
func (d DTM) Estimate(ctx context.Context, points *mat.Dense) (Estimate, error) {
	return run(ctx, points, func(pool *work.Pool, account *work.Account, c cloud.Cloud) Estimate {
		if d.K < 2 || d.K > c.N {
			pool.Fail(cloud.Invalid("k is %d, but must be from 2 to the number of rows, %d; choose another k, or transpose the data if its columns are the samples", d.K, c.N))
		}
		return Estimate{Values: negativeDTM(pool, account, c, d.K)}
	})
}

func negativeDTM(pool *work.Pool, account *work.Account, c cloud.Cloud, k int) []float64 {
	tree := kdtree.New(pool, account, c)
	values := make([]float64, tree.N)
	searchers := make([]*kdtree.Searcher, pool.Workers())
	pool.Chunks(tree.N, max(1, 1<<16/(k*c.Dim)), func(worker, from, to int) {
		if searchers[worker] == nil {
			searchers[worker] = &kdtree.Searcher{Tree: tree}
		}
		for v := from; v < to; v++ {
			sum, missing := 0.0, k-int(tree.Copies[v])
			if missing > 0 {
				for _, w := range searchers[worker].Nearest(int32(v), missing, missing+missing/2) {
					count := min(missing, int(tree.Copies[w.Point]))
					sum, missing = sum+float64(float64(count)*w.Distance), missing-count
				}
			}
			values[v] = -tree.Length(sum / float64(k))
		}
	})
	return order.Gather(values, tree.PointOf)
}
