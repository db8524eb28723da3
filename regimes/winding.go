package regimes

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/work"
	"toporegimes/ph"
)

// A circleAtlas holds the circular coordinates of some loops, found as they are needed.
//
// A coordinate already keeps clear of the other cycles that its own slice can trace. It
// may still go round one from another slice or space, through rows that take their angle
// from neighbours. Whole multiples of the other coordinates then cancel that.
type circleAtlas struct {
	ctx     context.Context
	pool    *work.Pool
	loops   []PhaseLoop
	circles []*loopCircle
}

type loopCircle struct {
	*ph.Circle           // nil if the loop has no integer lift
	windings   []float64 // by loop: how often the angle goes round its cycle
}

// A cycle is a path in another loop's angle only if no step is longer than this many
// turns. If not, as in an unrelated view, its winding is chance and is not cancelled.
const longestPathStep = 0.25

// shortWay returns the change of an angle, in turns, the short way round.
func shortWay(change float64) float64 { return change - math.Round(change) }

// circle returns the coordinate of a loop, or nil if it has none.
func (a *circleAtlas) circle(i int) *loopCircle {
	if a.circles[i] == nil {
		a.circles[i] = a.find(i)
	}
	if a.circles[i].Circle == nil {
		return nil
	}
	return a.circles[i]
}

func (a *circleAtlas) find(i int) *loopCircle {
	// The first of several parts may well go round an elder, so it is no test of one.
	l, isOther := a.loops[i], func(j int) bool { return j != i && len(a.loops[j].Parts) == 1 }
	var avoid [][]int
	for j, other := range a.loops {
		if isOther(j) {
			avoid = append(avoid, other.Parts[0])
		}
	}
	var circle *ph.Circle
	for _, way := range l.ways() {
		var err error
		if circle, err = ph.NewCircle(a.ctx, way.Points, way.present(), way.Loop, avoid); !errors.Is(err, ph.ErrNoLift) {
			a.pool.Fail(err)
			break
		}
	}
	if circle == nil {
		return &loopCircle{}
	}
	c := &loopCircle{circle, make([]float64, len(a.loops))}
	c.windings[i] = 1
	for j, other := range a.loops {
		if isOther(j) {
			c.windings[j] = a.winding(circle, l.Points, other.Parts[0])
		}
	}
	return c
}

// A loop belongs to the whole cloud if, among all the rows, it lasts to this part of its
// death. It affects the angles.
const lastingAmongAll = 0.8

// ways lists the rows and the scale at which to seek a loop's coordinate, the best first.
// A threshold cuts a level density into rags, and their phase is ragged too.
func (l PhaseLoop) ways() []PhaseLoop {
	whole, cycle := l, l.Parts[0]
	whole.Rows, whole.Death = nil, lastingAmongAll*l.Death
	birth := 0.0
	for k, row := range cycle {
		birth = max(birth, floats.Distance(l.Points.RawRowView(row), l.Points.RawRowView(cycle[(k+1)%len(cycle)]), 2))
	}
	if rows, _ := l.sizes(); l.Rows == nil || len(l.Rows) == rows || !(birth > 0 && birth < lastingAmongAll*whole.Death) {
		return []PhaseLoop{l}
	}
	return []PhaseLoop{whole, l}
}

// winding returns how often an angle goes round along a cycle, or 0 if that is no path.
func (a *circleAtlas) winding(circle *ph.Circle, points *mat.Dense, cycle []int) (total float64) {
	_, columns := points.Dims()
	places := mat.NewDense(len(cycle), columns, nil)
	for k, row := range cycle {
		places.SetRow(k, points.RawRowView(row))
	}
	turns, err := circle.Turns(a.ctx, places)
	a.pool.Fail(err)
	for k, turn := range turns {
		step := shortWay(turns[(k+1)%len(turns)] - turn)
		if math.Abs(step) > longestPathStep {
			return 0
		}
		total += step
	}
	return math.Round(total)
}

// separate returns the multiples of each loop's coordinate whose sum goes round loop i
// alone. If there are none, it returns i's own coordinate, and what else that goes round.
func (a *circleAtlas) separate(i int) (multiples []float64, alsoRound []int) {
	linked := []int{i}
	for k := 0; k < len(linked); k++ {
		for j, winding := range a.circle(linked[k]).windings {
			if winding != 0 && !slices.Contains(linked, j) && a.circle(j) != nil {
				linked = append(linked, j)
			}
		}
	}
	n := len(linked)
	windings, goal := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	windings.Apply(func(cycle, circle int, _ float64) float64 { return a.circle(linked[circle]).windings[linked[cycle]] }, windings)
	goal.SetVec(0, 1)
	multiples = make([]float64, len(a.loops))
	var solution mat.VecDense
	// A matrix of whole numbers has an inverse in whole numbers if its determinant is 1 or -1.
	if math.Round(math.Abs(mat.Det(windings))) == 1 && solution.SolveVec(windings, goal) == nil {
		for k, j := range linked {
			multiples[j] = math.Round(solution.AtVec(k))
		}
	} else {
		multiples[i] = 1
	}
	total := make([]float64, len(a.loops))
	for _, j := range linked {
		floats.AddScaled(total, multiples[j], a.circle(j).windings)
	}
	for j, winding := range total {
		if j != i && winding != 0 {
			alsoRound = append(alsoRound, j)
		}
	}
	return multiples, alsoRound
}

// combine sums multiples of the coordinates, in turns, each at its own loop's points.
func (a *circleAtlas) combine(multiples []float64, at func(PhaseLoop) *mat.Dense) (sum []float64) {
	for j, times := range multiples {
		if times == 0 {
			continue
		}
		turns, err := a.circle(j).Turns(a.ctx, at(a.loops[j]))
		a.pool.Fail(err)
		if floats.Scale(times, turns); sum != nil {
			floats.Add(turns, sum)
		}
		sum = turns
	}
	return sum
}
