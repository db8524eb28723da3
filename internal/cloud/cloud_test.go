package cloud

import (
	"fmt"
	"math"
	"testing"
)

func TestMomentsAtAnyScale(t *testing.T) {
	for _, unit := range []float64{1e-200, 1, 1e200} {
		mean, spread, err := Cloud{[]float64{unit, 3 * unit}, 2, 1}.Moments()
		if err != nil || math.Abs(mean[0]/unit-2) > 1e-15 || math.Abs(spread[0]/unit-1) > 1e-15 {
			t.Errorf("unit %g: got %v, %v, %v", unit, mean, spread, err)
		}
	}
	if _, _, err := (Cloud{[]float64{0.1, 0.1, 0.1}, 3, 1}).Moments(); err == nil {
		t.Error("a constant column passed")
	}
}

func ExampleCloud_Distinct() {
	fmt.Println(Cloud{[]float64{0, 7, math.Copysign(0, -1), 7, 2}, 5, 1}.Distinct())
	// Output: [0 1 4] [0 1 0 1 2]
}
