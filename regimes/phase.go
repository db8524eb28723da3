package regimes

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A PhaseLoop is a loop, with the space and the slice in which it was found.
type PhaseLoop struct {
	Points  *mat.Dense // every row, in that space
	Rows    []int      // those of the slice; nil means all
	Entry   []float64  // for every row, if the slice has entry times
	ph.Loop            // Death and Parts are used, with rows of Points
	// New, if not nil, is further points in that space that are to be given a phase.
	// If one loop has them, all must.
	New *mat.Dense
}

// PlaceLoops puts loops, of which it needs Death, Parts, Support and View, in their spaces
// over some points. Fresh points, which are to be given a phase too, may be nil.
func PlaceLoops(ctx context.Context, loops []Feature, data, fresh *mat.Dense) ([]PhaseLoop, error) {
	return work.Run(ctx, func(pool *work.Pool) []PhaseLoop { return placeLoops(pool, loops, data, fresh) })
}

func placeLoops(pool *work.Pool, loops []Feature, data, fresh *mat.Dense) (placed []PhaseLoop) {
	seen := func(x, view *mat.Dense) *mat.Dense {
		if x == nil || view == nil {
			return x
		}
		c := points(pool, x)
		if _, columns := view.Dims(); columns != c.Dim {
			pool.Fail(cloud.Invalid("these points have %d columns but a loop's view has %d; give the same columns", c.Dim, columns))
		}
		return c.Project(pool, make([]float64, c.Dim), view).Dense()
	}
	for _, f := range loops {
		placed = append(placed, PhaseLoop{Points: seen(data, f.View), New: seen(fresh, f.View), Rows: f.Support, Loop: ph.Loop{Bar: f.Bar, Parts: f.Parts}})
	}
	return placed
}

// followLoops gives a verdict its phases, and turns each cycle in the direction of its phase.
func (e *Examination) followLoops(ctx context.Context, v *Verdict) {
	phases, err := Phases(ctx, placeLoops(e.pool, v.Loops, e.Points, nil), nil, &Timeline{e.Gaps, e.Members})
	e.pool.Fail(err)
	for k, p := range phases {
		if p.Err == nil {
			v.Loops[k].Parts = withFirst(v.Loops[k].Parts, p.Cycle)
		}
	}
	v.Phases = phases
}

// withFirst returns a loop's parts with another cycle in place of the first.
func withFirst(parts [][]int, cycle []int) [][]int { return append([][]int{cycle}, parts[1:]...) }

// A LoopPhase is a loop turned into a coordinate.
//
// If the flow goes round, the phase rises with time and advances evenly on average.
// If not, it follows length along the loop. Zero is where the first column peaks, of
// those that swing at least half as much as any, once a turn. Where there is no flow
// to follow, the direction is such that the next column out of step with that one
// peaks in the first half turn. So on a circle the phase is atan2(y, x).
type LoopPhase struct {
	Angles    []float64 // by row: radians, from 0 to under 2 pi
	Predicted []float64 // the same for the rows of New
	Cycle     []int     // the loop's first part, in the direction of rising phase
	Circulation
	// AlsoRound lists other loops that the phase goes round because they cannot be told
	// from this one, as when one loop is given twice. It is normally empty.
	AlsoRound []int
	// Err is ph.ErrNoLift if the loop has no phase. The lists are then empty.
	Err error
}

// phaseBytes covers one loop's angles at a row, and the steps between them.
const phaseBytes = 32

// Phases returns the phases of the wanted loops, or of all if that is nil. Each goes
// once round its own loop's cycle and round none of the others, wanted or not. Loops may
// come from different slices and spaces, over the same rows. A nil timeline says that
// the rows are in no order.
func Phases(ctx context.Context, loops []PhaseLoop, wanted []int, timeline *Timeline) ([]LoopPhase, error) {
	return work.Run(ctx, func(pool *work.Pool) []LoopPhase {
		if len(loops) == 0 && len(wanted) == 0 {
			return nil
		}
		pool.Fail(checkPhaseLoops(loops, wanted))
		loops = slices.Clone(loops)
		for i, l := range loops { // so that the direction in which a cycle is listed changes nothing
			if cycle := slices.Clone(l.Parts[0]); cycle[0] > cycle[len(cycle)-1] {
				slices.Reverse(cycle)
				loops[i].Parts = withFirst(l.Parts, cycle)
			}
		}
		if wanted == nil {
			for i := range loops {
				wanted = append(wanted, i)
			}
		}
		rows, fresh := loops[0].sizes()
		runs, err := timeline.runs(rows)
		pool.Fail(err)
		account := pool.Account()
		defer account.Close()
		account.Charge(phaseBytes * (rows + fresh) * len(wanted))
		pool.Expect(rows * len(wanted))
		atlas := circleAtlas{work.Quiet(ctx, pool), pool, loops, make([]*loopCircle, len(loops))}
		phases := make([]LoopPhase, len(wanted))
		for k, i := range wanted {
			phases[k] = atlas.phase(i, runs)
			pool.Advance(rows)
		}
		return phases
	})
}

func (l PhaseLoop) sizes() (rows, fresh int) {
	if l.Points != nil {
		rows, _ = l.Points.Dims()
	}
	if l.New != nil {
		fresh, _ = l.New.Dims()
	}
	return rows, fresh
}

func checkPhaseLoops(loops []PhaseLoop, wanted []int) error {
	for _, i := range wanted {
		if i < 0 || i >= len(loops) {
			return cloud.Invalid("there is no loop %d; there are %d, numbered from 0", i, len(loops))
		}
	}
	rows, fresh := loops[0].sizes()
	for i, l := range loops {
		switch n, m := l.sizes(); {
		case n == 0 || len(l.Parts) == 0 || len(l.Parts[0]) == 0:
			return cloud.Invalid("loop %d has no points or no cycle; give both", i)
		case n != rows || m != fresh:
			return cloud.Invalid("loop %d has %d rows and %d new ones, but loop 0 has %d and %d; give every loop the same rows", i, n, m, rows, fresh)
		case l.Entry != nil && len(l.Entry) != n:
			return cloud.Invalid("entry has %d values for %d rows; give one value a row", len(l.Entry), n)
		}
		for _, list := range append([][]int{l.Rows}, l.Parts...) {
			if k := slices.IndexFunc(list, func(row int) bool { return row < 0 || row >= rows }); k >= 0 {
				return cloud.CheckRange("a row of a slice or cycle", list[k], 0, rows-1)
			}
		}
	}
	return nil
}

// present lists the rows of the slice while the loop is alive.
func (l PhaseLoop) present() []int {
	rows := slices.Clone(l.Rows)
	if l.Rows == nil {
		n, _ := l.sizes()
		rows = make([]int, n)
		for i := range rows {
			rows[i] = i
		}
	}
	return slices.DeleteFunc(rows, func(row int) bool { return l.Entry != nil && !(l.Entry[row] < l.Death) })
}

// phase finishes the coordinate of one loop.
func (a *circleAtlas) phase(i int, runs []int) LoopPhase {
	l := a.loops[i]
	if a.circle(i) == nil {
		return LoopPhase{Circulation: noCirculation, Err: ph.ErrNoLift}
	}
	sum, alsoRound := a.separate(i)
	p := LoopPhase{Cycle: slices.Clone(l.Parts[0]), AlsoRound: alsoRound}
	p.Angles = a.combine(sum, func(l PhaseLoop) *mat.Dense { return l.Points })
	if l.New != nil {
		p.Predicted = a.combine(sum, func(l PhaseLoop) *mat.Dense { return l.New })
	}
	apply := func(change func(float64) float64) {
		for _, list := range [2][]float64{p.Angles, p.Predicted} {
			a.pool.Chunks(len(list), anglesPerTask, func(_, from, to int) {
				for k := from; k < to; k++ {
					list[k] = change(list[k])
				}
			})
		}
	}
	var clock *loopClock
	if p.Circulation, clock = circulate(a.pool, p.Angles, runs); p.GoesRound {
		apply(clock.read)
	}
	zero, sense := l.origin(a.pool, p.Angles)
	if p.GoesRound {
		sense = 1
	}
	if p.GoesRound && clock.sense < 0 || sense < 0 {
		slices.Reverse(p.Cycle)
	}
	apply(func(turn float64) float64 {
		turn = sense * (turn - zero)
		if angle := 2 * math.Pi * (turn - math.Floor(turn)); angle < 2*math.Pi {
			return angle
		}
		return 0
	})
	return p
}

// Angles are worked on this many to a task. It affects speed alone.
const anglesPerTask = 1 << 14

// origin returns the turn that is to be zero, and the direction, 1 or -1, that the
// columns give. Both come from each column's first harmonic over the slice.
func (l PhaseLoop) origin(pool *work.Pool, turns []float64) (zero, sense float64) {
	rows, base := l.present(), l.Points.RawRowView(l.Parts[0][0])
	swings, means := make([]complex128, len(base)), make([]float64, len(base))
	var centre complex128
	for i, row := range rows {
		if i%anglesPerTask == 0 {
			pool.Check()
		}
		sin, cos := math.Sincos(2 * math.Pi * turns[row])
		centre += complex(cos, sin)
		for k, x := range l.Points.RawRowView(row) {
			x = (x - base[k]) / l.Death
			swings[k], means[k] = swings[k]+complex(x*cos, x*sin), means[k]+x
		}
	}
	for k := range swings {
		swings[k] -= complex(means[k]/float64(max(len(rows), 1)), 0) * centre
	}
	first := func(size func(complex128) float64) complex128 {
		most := 0.0
		for _, z := range swings {
			most = max(most, size(z))
		}
		return swings[max(0, slices.IndexFunc(swings, func(z complex128) bool { return size(z) >= most/2 }))]
	}
	peak := first(cmplx.Abs)
	lag := func(z complex128) float64 { return imag(z * cmplx.Conj(peak)) }
	second := first(func(z complex128) float64 { return math.Abs(lag(z)) })
	return cmplx.Phase(peak) / (2 * math.Pi), math.Copysign(1, lag(second))
}
