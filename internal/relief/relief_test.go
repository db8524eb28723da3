package relief

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func evenBlocks(rows, count int) (b Blocks) {
	for k := range count {
		b.Ends, b.Shares = append(b.Ends, rows*(k+1)/count), append(b.Shares, 1/float64(count))
	}
	return b
}

func gridOf(rows, axes int, place func(row, axis int) float64) *Grid {
	coordinates := make([][]float32, axes)
	for row := range rows {
		for a := range axes {
			coordinates[a] = append(coordinates[a], float32(place(row, a)))
		}
	}
	return NewGrid(coordinates, evenBlocks(rows, 20))
}

func TestAFieldIsTheKernelSum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for axes := 1; axes <= 2; axes++ {
		g := gridOf(300, axes, func(int, int) float64 { return 2*rng.Float64() - 1 })
		f := new(Surveyor).Field(g, 0.3)
		for _, cell := range g.inner {
			want := 0.0
			for _, other := range g.Cells {
				square := 0.0
				for a, u := range g.Place(int(cell)) {
					square += math.Pow(u-g.Place(int(other))[a], 2)
				}
				want += math.Exp(-square / (2 * 0.3 * 0.3))
			}
			if got := float64(f.Heights[cell]); math.Abs(got-want) > 0.002*want+0.05 {
				t.Fatalf("with %d axes, cell %d has %g, not %g", axes, cell, got, want)
			}
		}
	}
}

// A summit's pass is the highest level at which it reaches higher ground, which a flood finds.
func TestPairsEqualThoseOfAFlood(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var s Surveyor
	for trial := range 12 {
		axes, kind := 1+min(trial%3, 1), Kind(trial%3/2)
		g := gridOf(400, axes, func(int, int) float64 { return 2*rng.Float64() - 1 })
		heights := make([]float32, len(g.counts))
		for cell := range heights {
			heights[cell] = rng.Float32()
		}
		h := g.upright(nil, heights, kind)
		want := map[int32]float32{}
		for _, summit := range g.inner {
			_, levels := g.flood(h, []int{int(summit)})
			pass := float32(math.Inf(-1))
			for _, cell := range g.inner {
				if slices.ContainsFunc(g.around, func(step int32) bool { return h[cell+step] > h[summit] }) {
					pass = max(pass, levels[cell])
				}
			}
			if pass < h[summit] && pass > -2 {
				want[summit] = pass
			}
		}
		got := s.pairs(g, h)
		if len(got) != len(want) || len(want) == 0 {
			t.Fatalf("trial %d has %d pairs, not %d", trial, len(got), len(want))
		}
		for _, p := range got {
			if h[p.pass] != want[p.summit] {
				t.Fatalf("trial %d: summit %d ends at %g, not %g", trial, p.summit, h[p.pass], want[p.summit])
			}
		}
	}
}

func TestARegimeHasToRecur(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	deepest := func(away func(row int) bool) float64 {
		g := gridOf(2000, 1, func(row, _ int) float64 {
			if away(row) {
				return 3 + 0.2*rng.NormFloat64()
			}
			return 0.4 * rng.NormFloat64()
		})
		var s Surveyor
		return s.Deepest(s.Field(g, 0.2), Peak, 0)
	}
	once, often := deepest(func(row int) bool { return row < 100 }), deepest(func(row int) bool { return row%20 == 0 })
	if once > 1.2 || often < 8 {
		t.Errorf("one long visit is worth %.1f standard errors, and many short ones %.1f", once, often)
	}
}

func TestAPlateauHasNoDipOfItsKind(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	g := gridOf(2000, 2, func(row, axis int) float64 {
		return 1.3*math.Cos(float64(row)+float64(axis)*math.Pi/2) + 0.2*rng.NormFloat64()
	})
	var s Surveyor
	f := s.Field(g, 0.2)
	quiet := g.Noise(slices.Repeat([]float32{1}, 20))
	if own, level := s.Deepest(f, Hole, 0), s.DeepestCut(s.Plateau(f, Hole), quiet, 0); own < 5 || level > 0.01 {
		t.Errorf("the ring's hole has %.1f standard errors, and its plateau's %.2f", own, level)
	}
}
