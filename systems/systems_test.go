package systems_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"toporegimes/systems"
)

func TestSchemesConvergeAtTheirOrder(t *testing.T) {
	for euler, order := range map[bool]float64{true: 1, false: 4} {
		end := func(step float64) []float64 {
			x, err := systems.Integrate(context.Background(), systems.Lorenz63{Sigma: 10, Rho: 28, Beta: 8. / 3}, systems.Run{Samples: 1, Interval: 0.2, Step: step, Euler: euler})
			if err != nil {
				t.Fatal(err)
			}
			return x.RawRowView(0)
		}
		got := math.Log2(floats.Distance(end(0.002), end(0.001), 2) / floats.Distance(end(0.001), end(0.0005), 2))
		if math.Abs(got-order) > 0.2 {
			t.Errorf("the order is %.2f, not %v", got, order)
		}
	}
}

func ExampleIntegrate() {
	// Below the onset of chaos, the flow settles where z is rho - 1.
	run := systems.Run{Samples: 1, Interval: 1, Step: 0.01, SpinUp: 100}
	x, _ := systems.Integrate(context.Background(), systems.Lorenz63{Sigma: 10, Rho: 10, Beta: 8. / 3}, run)
	fmt.Printf("%.3f\n", x.At(0, 2))
	// Output: 9.000
}
