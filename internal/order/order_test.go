package order

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAscendingIsAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 5e-324, 1, 1 + 1e-15}
	for n := range 400 {
		keys, want := make([]float64, n), make([]int32, n)
		for i := range keys {
			if keys[i], want[i] = rng.NormFloat64(), int32(i); rng.IntN(4) < n%4 {
				keys[i] = special[rng.IntN(len(special))]
			}
		}
		slices.SortStableFunc(want, func(i, j int32) int { return cmp.Compare(keys[i], keys[j]) })
		if !slices.Equal(Ascending(keys, nil), want) {
			t.Fatalf("wrong order for %v", keys)
		}
	}
}

func ExampleAscending() {
	fmt.Println(Gather([]string{"c", "a", "b"}, Ascending([]float64{3, -1, 2}, nil)))
	// Output: [a b c]
}
