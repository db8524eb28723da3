package ph

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// ErrNoLift reports a loop that exists modulo 2 but not over the integers.
var ErrNoLift = cloud.Invalid("this loop has no phase: its class has no integer lift, so no angle goes round it exactly once " +
	"(as on a projective plane, where going round twice is the same as staying put); choose another loop or threshold")

var errNoLoop = cloud.Invalid("this cycle and death are not those of a loop in these points; pass the points in which it was found")

// A Circle gives every place an angle that goes once round a loop: the circular
// coordinate of de Silva, Morozov and Vejdemo-Johansson.
//
// It is found on landmarks, a few hundred rows of the slice that include the loop's
// cycle (landmarks.go). Their Rips complex is part of the slice's, so the cycle
// bounds nothing in it until the loop's death, however few they are. An integer
// cocycle is 1 on that cycle (lift.go), and its smoothest representative gives each
// landmark an angle (harmonic.go, ruler.go).
// Any other place takes a mean over the landmarks
// near it. So the cost is linear in the rows.
type Circle struct {
	marks    *landmarks
	cos, sin []float64 // by landmark
	window   float64   // squared: how far past the nearest landmark a mean reaches
}

// These affect the angles slightly.
const (
	// A window spans the landmarks' spacing, but at most this part of the loop's death.
	widestWindow = 1.0 / 3
	// It grows by this part of the squared distance to the nearest landmark, which
	// averages out noise across the loop.
	windowGrowth = 0.5
)

// Rows are given angles this many to a task. It affects speed alone.
const rowsPerTask = 512

// NewCircle finds the coordinate of a loop of the slice that has the given rows of
// points. Of the loop it needs Death and Parts. The angle rises by one turn along the
// first part. It does not go round the other parts, nor round the closed walks of rows
// in avoid, as far as these can be traced in the slice and told from the loop.
//
// With entry times, give the rows that enter before the loop's death.
// The error ErrNoLift leaves other work in the same context running.
func NewCircle(ctx context.Context, points *mat.Dense, rows []int, loop Loop, avoid [][]int) (*Circle, error) {
	circle, err := work.Run(ctx, func(pool *work.Pool) *Circle {
		c, err := cloud.From(points)
		pool.Fail(err)
		pool.Fail(checkLoop(c.N, rows, loop, avoid))
		account := pool.Account()
		defer account.Close()
		marks := chooseLandmarks(pool, account, c, rows, loop)
		classes := newSkeleton(pool, account, marks).lift()
		if classes == nil {
			return nil
		}
		for _, walks := range [2][][]int{loop.Parts[1:], avoid} {
			for _, walk := range walks {
				pool.Check()
				if len(walk) > 0 {
					classes.avoid(marks.nearest(c, walk))
				}
			}
		}
		classes.keepShort()
		return classes.circle(classes.smooth())
	})
	if err == nil && circle == nil {
		return nil, ErrNoLift
	}
	return circle, err
}

func checkLoop(n int, rows []int, loop Loop, avoid [][]int) error {
	if len(loop.Parts) == 0 || len(loop.Parts[0]) < 4 || !(loop.Death > 0) || math.IsInf(loop.Death, 1) {
		return cloud.Invalid("a loop needs a cycle of at least 4 rows and a finite, positive death; pass it as persistence gave it")
	}
	for _, lists := range [3][][]int{{rows}, loop.Parts, avoid} {
		for _, list := range lists {
			for _, row := range list {
				if row < 0 || row >= n {
					return cloud.CheckRange("a row of a slice or cycle", row, 0, n-1)
				}
			}
		}
	}
	return nil
}

// circle keeps the landmarks whose angles say something: those in a piece of the short
// edges that has a hole or another loop's cycle. The rest are better served by these.
func (h *homology) circle(turns []float64) *Circle {
	parts, kept := newPieces(len(turns)), make([]bool, len(turns))
	for _, e := range h.edges {
		parts.join(e.points())
	}
	for i, e := range h.edges {
		if a, _ := e.points(); len(h.classes[i]) > 0 {
			kept[parts.find(a)] = true
		}
	}
	for _, walk := range h.avoided {
		root := parts.find(walk[0])
		kept[root] = kept[root] || slices.ContainsFunc(walk, func(v int32) bool { return v != walk[0] }) &&
			!slices.ContainsFunc(walk, func(v int32) bool { return parts.find(v) != root })
	}
	c := &Circle{marks: h.marks.blank(), window: min(h.spacing, widestWindow*widestWindow*h.marks.death)}
	place := make([]float64, h.marks.dim)
	for root := range turns {
		if !kept[root] {
			continue
		}
		shift := 0.0
		if root > 0 { // a piece's angles are free up to a constant, which its neighbours settle
			gauge := c.marks.newGauge()
			h.marks.get(gauge.place, root)
			_, least := gauge.measure()
			shift = c.mean(gauge.squares, least) - turns[root]
		}
		for v, turn := range turns {
			if int(parts.find(int32(v))) == root {
				sin, cos := math.Sincos(2 * math.Pi * (turn + shift))
				c.cos, c.sin = append(c.cos, cos), append(c.sin, sin)
				c.marks.add(h.marks.get(place, v))
			}
		}
	}
	return c
}

// Turns returns the angle of each row of points, in turns from -1/2 to 1/2.
func (c *Circle) Turns(ctx context.Context, points *mat.Dense) ([]float64, error) {
	return work.Run(ctx, func(pool *work.Pool) []float64 {
		places, err := cloud.From(points)
		pool.Fail(err)
		if places.Dim != c.marks.dim {
			pool.Fail(cloud.Invalid("these points have %d columns but the loop was found in %d; give the same columns", places.Dim, c.marks.dim))
		}
		pool.Foresee(8 * places.N)
		turns := make([]float64, places.N)
		pool.Chunks(places.N, rowsPerTask, func(_, from, to int) {
			gauge := c.marks.newGauge()
			for i := from; i < to; i++ {
				if i%stepsPerCheck == 0 {
					pool.Check()
				}
				_, least := gauge.from(places.Row(i))
				turns[i] = c.mean(gauge.squares, least)
			}
		})
		return turns
	})
}

// mean is the circular mean over the landmarks near a place, given its squared
// distances to them all. The weights fall smoothly to zero, so it is continuous.
func (c *Circle) mean(squares []vec.Vector, least float64) float64 {
	var x, y float64
	reach := least*(1+windowGrowth) + c.window
	for b := range squares {
		for m := vec.AtMost(&squares[b], reach); m != 0; m &= m - 1 {
			lane := bits.TrailingZeros32(m) % vec.Lanes
			weight := (reach - squares[b][lane]) / reach
			weight *= weight
			x, y = x+weight*c.cos[b*vec.Lanes+lane], y+weight*c.sin[b*vec.Lanes+lane]
		}
	}
	return math.Atan2(y, x) / (2 * math.Pi)
}
