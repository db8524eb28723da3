package density

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

func TestTheGridHoldsForALoneRowBesideAllTheOthers(t *testing.T) {
	const n = 2000
	rng, worst := rand.New(rand.NewPCG(1, 1)), 0.0
	for trial := range 300 {
		dim := 1 + trial%4
		distance := math.Sqrt(2*math.Log(n)) + 2*rng.Float64() - 1
		heap, lone := make([]float64, dim), make([]float64, dim)
		for k := range dim {
			heap[k], lone[k] = rng.Float64(), math.Pow(rng.NormFloat64(), 3) // often near an axis
		}
		floats.AddScaledTo(lone, heap, distance/floats.Norm(lone, 2), lone)
		c := cloud.Cloud{Data: lone, N: n + 1, Dim: dim}
		for range n {
			c.Data = append(c.Data, heap...)
		}
		sums, err := work.Run(context.Background(), func(pool *work.Pool) []float64 {
			return griddedSums(pool, pool.Account(), c)
		})
		if err != nil {
			t.Fatal(err)
		}
		worst = max(worst, math.Abs(sums[0]/(1+n*math.Exp(-distance*distance/2))-1))
	}
	if worst > 3e-4 {
		t.Errorf("the relative error reaches %.2g", worst)
	}
}
