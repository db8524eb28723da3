package regimes

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// red returns three columns that are correlated with each other and in time.
func red(n int) cloud.Cloud {
	rng, c := rand.New(rand.NewPCG(1, 1)), cloud.New(n, 3)
	for i := 1; i < n; i++ {
		last := c.Row(i - 1)
		copy(c.Row(i), []float64{0.8*last[0] + rng.NormFloat64(), last[0] + rng.NormFloat64(), 5 + 0.3*last[1] + rng.NormFloat64()})
	}
	return c
}

func draw(c cloud.Cloud, t Test) cloud.Cloud {
	_, pool := work.With(context.Background(), 1, 0)
	return t.surrogatesOfPoints(pool, pool.Account(), c)(0)
}

// lagged is the correlation of column a with column b some rows later, round the end.
func lagged(c cloud.Cloud, a, b, lag int) float64 {
	x, y := mat.Col(nil, a, c.Dense()), mat.Col(nil, b, c.Dense())
	return stat.Correlation(x, append(y[lag:], y[:lag]...), nil)
}

func TestSurrogatesKeepWhatTheyShould(t *testing.T) {
	for _, c := range []struct {
		null      Null
		n, lags   int
		tolerance float64
	}{{Phase, 1009, 1, 1e-9}, {Phase, 1000, 1, 1e-9}, {Phase, 5000, 5, 0.005}, {AR1, 20000, 3, 0.04}, {Gaussian, 20000, 1, 0.03}} {
		data := red(c.n)
		surrogate := draw(data, Test{Null: c.null})
		for k := range 9 * c.lags {
			if got, want := lagged(surrogate, k%3, k/3%3, k/9), lagged(data, k%3, k/3%3, k/9); math.Abs(got-want) > c.tolerance {
				t.Errorf("null %d, lag %d: a correlation is %.3f, not %.3f", c.null, k/9, got, want)
			}
		}
		if same := stat.Correlation(mat.Col(nil, 0, data.Dense()), mat.Col(nil, 0, surrogate.Dense()), nil); math.Abs(same) > 0.3 {
			t.Errorf("null %d follows the data itself", c.null)
		}
		if memory := lagged(surrogate, 0, 0, 1); c.null == Gaussian && math.Abs(memory) > 0.03 {
			t.Errorf("white noise has a memory of %.3f", memory)
		}
	}
}

func TestPhasesAreDrawnWithinMembers(t *testing.T) {
	data := red(600)
	for i := 200 * 3; i < len(data.Data); i++ {
		data.Data[i] += 100
	}
	got := draw(data, Test{Members: []int{200}}).Head(200)
	if math.Abs(lagged(got, 0, 1, 0)-lagged(data.Head(200), 0, 1, 0)) > 1e-9 || math.Abs(got.Mean()[0]-data.Head(200).Mean()[0]) > 1e-9 {
		t.Error("one member's surrogate depends on the other")
	}
}

func TestACleanCycleIsNotKept(t *testing.T) {
	data := cloud.New(1000, 2)
	for i := range data.N {
		data.Row(i)[0], data.Row(i)[1] = math.Sincos(2 * math.Pi * 20 * float64(i) / 1000)
	}
	_, pool := work.With(context.Background(), 1, 0)
	got, radii := Test{}.surrogates(pool, pool.Account(), data)(0), make([]float64, data.N)
	for i := range radii {
		radii[i] = math.Hypot(got.Row(i)[0], got.Row(i)[1])
	}
	if spread := stat.StdDev(radii, nil); spread < 0.25 { // a Gaussian's is 0.46
		t.Errorf("the surrogate's radius varies by only %.2f", spread)
	}
}
