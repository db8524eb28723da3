package density_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"toporegimes/density"
)

func sample(n, dim int) *mat.Dense {
	rng, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, dim, nil)
	x.Apply(func(_, k int, _ float64) float64 { return float64(k+1) * rng.ExpFloat64() }, x)
	return x
}

func estimate(t testing.TB, e density.Estimator, x *mat.Dense) density.Estimate {
	t.Helper()
	result, err := e.Estimate(context.Background(), x)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestKDEIsAMixtureOfNormals(t *testing.T) {
	for _, n := range []int{5, 400, 700, 1024, 1200} { // one to five tiles
		x := sample(n, 3)
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, x, nil)
		covariance.ScaleSym(math.Pow(float64(n), -2.0/7), &covariance)
		got := estimate(t, density.KDE{}, x).Values
		for i := 0; i < n; i += 37 {
			kernel, _ := distmv.NewNormal(x.RawRowView(i), &covariance, nil)
			want := 0.0
			for j := range n {
				want += kernel.Prob(x.RawRowView(j)) / float64(n)
			}
			if math.Abs(got[i]/want-1) > 1e-10 {
				t.Fatalf("%d rows, row %d: got %v, want %v", n, i, got[i], want)
			}
		}
	}
}

func TestDTMCountsEqualRows(t *testing.T) {
	x := sample(300, 2)
	x.Apply(func(_, _ int, v float64) float64 { return math.Round(2 * v) }, x)
	for i, got := range estimate(t, density.DTM{K: 20}, x).Values {
		distances := make([]float64, 300)
		for j := range distances {
			distances[j] = floats.Distance(x.RawRowView(i), x.RawRowView(j), 2)
		}
		slices.Sort(distances)
		if want := -floats.Norm(distances[:20], 2) / math.Sqrt(20); math.Abs(got-want) > 1e-12 {
			t.Fatalf("row %d: got %v, want %v", i, got, want)
		}
	}
}

func BenchmarkKDE(b *testing.B) {
	for _, shape := range [][2]int{{10_000, 3}, {10_000, 10}, {100_000, 3}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			x := sample(shape[0], shape[1])
			for b.Loop() {
				estimate(b, density.KDE{}, x)
			}
		})
	}
}

func ExampleSpeed() {
	x := mat.NewDense(5, 1, []float64{0, 1, 4, 100, 102})
	e, _ := density.Speed{Gaps: []int{3}}.Estimate(context.Background(), x)
	fmt.Println(e.Values, e.Ranking(false))
	// Output: [-1 -2 -3 -2 -2] [0 1 3 4 2]
}
