package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normals(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func TestGeometricKernelsEqualTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		dim := 1 + rng.IntN(12)
		p, block, limit := normals(rng, dim), normals(rng, Lanes*dim), 2*float64(dim)*rng.Float64()
		boxes := slices.Concat(block, block)
		for i := range block {
			boxes[len(block)+i] += rng.Float64()
		}
		var d, gaps, twin Vector
		if Distances(&d, p, block, limit) != distancesPlain(&twin, p, block, limit) || d != twin {
			t.Fatal("Distances differs from its twin")
		}
		if Gaps(&gaps, p, p, boxes, limit) != gapsPlain(&twin, p, p, boxes, limit) || gaps != twin {
			t.Fatal("Gaps differs from its twin")
		}
		lo, hi := make([]float64, dim), make([]float64, dim)
		for k := range lo {
			lo[k], hi[k] = boxes[Lanes*k+5], boxes[Lanes*(dim+k)+5]
		}
		if Distance(lo, p) != d[5] || Gap(p, p, lo, hi) != gaps[5] || gaps[5] > d[5] {
			t.Fatal("a length depends on how it is computed")
		}
		if AtMost(&d, d[3]) != atMostPlain(&d, d[3]) || Less(&gaps, &d) != lessPlain(&gaps, &d) || Shorter(1, &gaps, &d) != shorterPlain(1, &gaps, &d) {
			t.Fatal("a comparison differs from its twin")
		}
		planes, sizes := normals(rng, (1+rng.IntN(4))*(dim+2)), Vector(normals(rng, Lanes))
		sizes[rng.IntN(Lanes)] *= 1e13
		if Exposed(0xfff7, p, planes, boxes, &gaps, &sizes) != exposedPlain(0xfff7, p, planes, boxes, &gaps, &sizes) {
			t.Fatal("Exposed differs from its twin")
		}
	}
}

func TestSmoothKernelsAreCloseToTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	near := func(a, b float64) bool { return math.Abs(a-b) <= 2e-11*math.Abs(b) }
	for range 500 {
		dim := 1 + rng.IntN(12)
		p, blocks := normals(rng, dim), normals(rng, 3*Lanes*dim)
		blocks[0] = 1e100
		got, want := make([]float64, 3*Lanes), make([]float64, 3*Lanes)
		live := 1 + Mask(rng.IntN(7))
		if !near(Gaussians(got, p, blocks, live), gaussiansPlain(want, p, blocks, live)) || !slices.EqualFunc(got, want, near) {
			t.Fatal("Gaussians differs from its twin")
		}
		rows, columns := want[:1+rng.IntN(Lanes)], Vector(want[Lanes:])
		got, want = make([]float64, 20*Lanes), make([]float64, 20*Lanes)
		Spread(got, 20, rows, &columns, 1e200)
		spreadPlain(want, 20, rows, &columns, 1e200)
		if !slices.EqualFunc(got, want, near) || !near(Collect(got, 20, rows, &columns), collectPlain(want, 20, rows, &columns)) {
			t.Fatal("Spread or Collect differs from its twin")
		}
	}
}

func ExampleDistances() {
	block := make([]float64, 2*Lanes)
	Put(block, 1, []float64{3, 4})
	var d Vector
	within := Distances(&d, []float64{3, 0}, block, 10)
	fmt.Println(d[:2], within&3)
	// Output: [9 16] 1
}
