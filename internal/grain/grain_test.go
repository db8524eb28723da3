package grain

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

func smoothed(rows int, draw func(rng *rand.Rand, row int) []float64) (cloud.Cloud, Smoothed) {
	rng, c := rand.New(rand.NewPCG(1, 1)), cloud.Cloud{N: rows}
	for row := range rows {
		c.Data = append(c.Data, draw(rng, row)...)
	}
	c.Dim = len(c.Data) / rows
	_, pool := work.With(context.Background(), 1, 0)
	return c, Smooth(pool, c, func(column int) *rand.Rand { return rand.New(rand.NewPCG(2, uint64(column))) })
}

// share is the part of the rows whose first column is in a range.
func share(c cloud.Cloud, from, to float64) (part float64) {
	for i := range c.N {
		if x := c.Row(i)[0]; from <= x && x < to {
			part += 1 / float64(c.N)
		}
	}
	return part
}

func TestRoundedGaussiansAreGaussianAgain(t *testing.T) {
	const rows = 100_000
	steps := func(rng *rand.Rand) float64 { return math.Round(3 * rng.NormFloat64()) }
	for name, draw := range map[string]func(*rand.Rand, int) []float64{
		"even steps":   func(rng *rand.Rand, _ int) []float64 { return []float64{steps(rng) / 3} },
		"uneven steps": func(rng *rand.Rand, _ int) []float64 { return []float64{math.Round(1.852*steps(rng)) / (3 * 1.852)} },
		"broken ties": func(rng *rand.Rand, row int) []float64 {
			return []float64{(steps(rng) + 0.4*(float64(row)/rows-0.5)) / 3}
		},
		"mixed columns": func(rng *rand.Rand, _ int) []float64 {
			a, b := steps(rng)/3, steps(rng)/3
			return []float64{math.Cos(0.1)*a + math.Sin(0.1)*b, math.Cos(0.1)*b - math.Sin(0.1)*a}
		},
	} {
		_, s := smoothed(rows, draw)
		for from := -1.0; from < 1; from += 0.1 {
			want := (math.Erf((from+0.1)/math.Sqrt2) - math.Erf(from/math.Sqrt2)) / 2
			if got := share(s.Spread, from, from+0.1); math.Abs(got/want-1) > 0.2 {
				t.Errorf("%s: %.4f of the rows are just above %.1f, not %.4f", name, got, from, want)
			}
		}
		if len(s.Notes) == 0 || s.Notes[0].Kind != Rounded {
			t.Errorf("%s: the notes are %v", name, s.Notes)
		}
	}
}

func TestARealGapStaysOpenAndEqualRowsStayEqual(t *testing.T) {
	c, s := smoothed(2000, func(rng *rand.Rand, row int) []float64 {
		return []float64{math.Round(rng.NormFloat64()/4) + float64(3*(row%2))}
	})
	if between := share(s.Spread, 0.6, 2.4); between > 0.03 {
		t.Errorf("%.2f of the rows are in the gap", between)
	}
	centres := map[float64]float64{}
	for i, x := range c.Data {
		if centre, seen := centres[x]; seen && centre != s.Centres.Data[i] {
			t.Fatalf("%g has two centres", x)
		}
		centres[x] = s.Centres.Data[i]
	}
}

func TestSharpRegimesAreLeftAlone(t *testing.T) {
	for _, count := range []int{1, 2, 3, 8} {
		c, s := smoothed(5000, func(rng *rand.Rand, row int) []float64 { return []float64{rng.NormFloat64() + float64(10*(row%count))} })
		for i, x := range c.Data {
			if s.Spread.Data[i] != x {
				t.Fatalf("with %d regimes, %g moved to %g", count, x, s.Spread.Data[i])
			}
		}
	}
}

func TestStraysAreReplaced(t *testing.T) {
	_, s := smoothed(1000, func(rng *rand.Rand, row int) []float64 {
		if row == 7 {
			return []float64{-999}
		}
		return []float64{float64(min(row%4, 1)) * (6 + rng.NormFloat64())}
	})
	if want := []Note{{0, Mass, 0, 250}, {0, Wild, 7, 1}}; len(s.Notes) != 2 || s.Notes[0] != want[0] || s.Notes[1] != want[1] {
		t.Errorf("the notes are %v", s.Notes)
	}
	if low := share(s.Spread, -1000, 1); low > 0 {
		t.Errorf("%.3f of the rows are still astray", low)
	}
}
