package systems_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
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

// A spring has a position and a velocity.
type spring struct{ stiffness float64 }

func (s spring) Equations(*rand.Rand) (systems.Equations, error) {
	return systems.Equations{
		Tendency: func(dst, x []float64) { dst[0], dst[1] = x[1], -s.stiffness*x[0] },
		Start:    []float64{1, 0},
		Hidden:   1,
	}, nil
}

func ExampleSystem() {
	// The position is cos 2t.
	x, _ := systems.Integrate(context.Background(), spring{4}, systems.Run{Samples: 3, Interval: math.Pi / 6, Step: 0.01})
	fmt.Printf("%.4f\n", x.RawMatrix().Data)
	// Output: [0.5000 -0.5000 -1.0000]
}

type fixed systems.Equations

func (f fixed) Equations(*rand.Rand) (systems.Equations, error) { return systems.Equations(f), nil }

func TestBadSystemsAreRefused(t *testing.T) {
	secondExplodes := func(dst, x []float64) { dst[0], dst[1] = 0, x[1]*x[1] }
	for cause, system := range map[string]fixed{
		"tendency": {Start: []float64{1}},
		"start":    {Tendency: secondExplodes},
		"hidden":   {Tendency: secondExplodes, Start: []float64{1, 1}, Hidden: 2},
		"blew up":  {Tendency: secondExplodes, Start: []float64{1, 1}},
	} {
		_, err := systems.Integrate(context.Background(), system, systems.Run{Samples: 5, Interval: 1, Step: 0.1})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
