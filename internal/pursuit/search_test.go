package pursuit

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// polygon has Gaussians four deviations apart in its last two columns.
func polygon(corners, columns int) Frame {
	rng, c := rand.New(rand.NewPCG(1, uint64(corners))), cloud.New(1000, columns)
	for i := range c.Data {
		c.Data[i] = rng.NormFloat64()
	}
	for i := range c.N {
		sin, cos := math.Sincos(2 * math.Pi * float64(rng.IntN(corners)) / float64(corners))
		radius := 2 / math.Sin(math.Pi/float64(corners))
		c.Row(i)[columns-1] += radius * cos
		c.Row(i)[columns-2] += radius * sin
	}
	_, pool := work.With(context.Background(), 1, 0)
	return NewFrame(pool, c)
}

func TestAFrameIsWhite(t *testing.T) {
	f := polygon(3, 5)
	for j := range f.Dim {
		for k := range f.Dim + 1 {
			want := 0.0
			if j == k {
				want = 1
			}
			if got := float64(f.mean(f.column(j), f.column(k))); math.Abs(got-want) > 1e-5 {
				t.Errorf("columns %d and %d have a mean product of %g", j, k, got)
			}
		}
	}
}

func TestTheGradientIsThatOfTheIndex(t *testing.T) {
	f := polygon(3, 3)
	for _, x := range []index{lineIndex, planeIndex} {
		g, view := x.on(f), []Axis{{0.3, 0.2, 0.93}, {0.1, 0.95, -0.2}}[:x.axes]
		for a := range view {
			for k := range f.Dim {
				const step = 0.01
				view[a][k] += step
				above := g.measure(view)
				view[a][k] -= 2 * step
				below := g.measure(view)
				view[a][k] += step
				g.measure(view)
				if got, want := float64(2*g.gradient[a][k]), float64(above-below)/(2*step); math.Abs(got-want) > 0.02*math.Abs(want)+1e-3 {
					t.Errorf("%d axes: slope %d, %d is %g, not %g", x.axes, a, k, got, want)
				}
			}
		}
	}
}

func TestSearchFindsThePlaneOfAPolygon(t *testing.T) {
	_, pool := work.With(context.Background(), 1, 0)
	for corners := 2; corners <= 5; corners++ {
		found := Search(pool, polygon(corners, 20))
		view := found.Plane
		if corners == 2 {
			view = found.Lines[:1]
		}
		for _, axis := range view {
			if within := axis[18:].dot(axis[18:]); within < 0.9 {
				t.Errorf("with %d corners, only %.2f of an axis is in their plane", corners, within)
			}
		}
	}
}
