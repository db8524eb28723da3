package density

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

func TestTruncationKeepsItsBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	_, pool := work.With(context.Background(), 0, 0)
	for _, spread := range []float64{0, 1, 3} {
		c := cloud.New(3001, 6)
		for i := range c.Data {
			c.Data[i] = spread * rng.NormFloat64()
		}
		c.Data[0] = math.Sqrt(2*math.Log(3001/truncation)) + 0.01 // with no spread, all else is just out of reach
		got := truncatedSums(pool, c)
		want := pairwiseSums(pool, cloud.Cloud{Data: slices.Clone(c.Data), N: c.N, Dim: c.Dim}, math.Inf(1))
		worst := 0.0
		for i := range got {
			worst = max(worst, math.Abs(got[i]/want[i]-1))
		}
		if worst > 1e-3 || worst < 1e-12 {
			t.Errorf("spread %v: the relative error reaches %.2g", spread, worst)
		}
	}
}
