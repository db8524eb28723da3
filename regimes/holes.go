package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/relief"
	"toporegimes/ph"
)

// LeastTurns is the fewest turns in which a cycle counts as recurring.
const LeastTurns = 10

// These affect the answer.
const (
	// The flow goes round a hole if the turns in a block are this many standard errors from none.
	flowErrors = 5
	// A hole among regimes is only the ground between them, unless it is this
	// deep and its loop closes by this part of the length at which it fills.
	emptyDepth, closedBy = 0.9, 1.0 / 3
	// A line may be a loop's shadow if the place in the loop's plane explains this much of its variance.
	shadowVariance = 0.3
)

// An eye is the middle of a hole: a place on the chart of a plane.
type eye struct {
	chart
	place []float64
}

func (d dip) eye() eye { return eye{d.chart, d.field().Place(d.Low)} }

// angles returns the angle of each row of a cloud round an eye.
func (r *record) angles(e eye, of cloud.Cloud) []float64 {
	places := e.places(r, of)
	angles := make([]float64, places.N)
	for i := range angles {
		angles[i] = math.Atan2(places.Row(i)[1]-e.place[1], places.Row(i)[0]-e.place[0])
	}
	return angles
}

// turn is the shortest turn from one angle to another, as a part of a whole one.
func turn(from, to float64) float64 { return math.Remainder(to-from, 2*math.Pi) / (2 * math.Pi) }

// encloses reports whether a cycle of rows goes round the hole of a view.
func (r *record) encloses(cycle []int, hole dip) bool { return r.windsRound(cycle, hole.eye()) }

func (r *record) windsRound(cycle []int, e eye) bool {
	angles, turns := r.angles(e, cloud.Take(r.Centres, cycle)), 0.0
	for i, angle := range angles {
		turns += turn(angle, angles[(i+1)%len(angles)])
	}
	return math.Abs(turns) > 0.5
}

// circuits returns how many times the rows go round a hole in time, or NaN if they do
// not go round it steadily.
func (r *record) circuits(hole eye) float64 {
	angles, turns := r.angles(hole, r.Spread), make([]float64, len(r.blocks.Ends))
	block := 0
	for k, from := range r.runs[:len(r.runs)-1] {
		for row := from + 1; row < r.runs[k+1]; row++ {
			for row >= r.blocks.Ends[block] {
				block++
			}
			turns[block] += turn(angles[row-1], angles[row])
		}
	}
	mean, deviation := stat.MeanStdDev(turns, nil)
	if blocks := float64(len(turns)); math.Abs(mean)*math.Sqrt(blocks) > flowErrors*deviation {
		return math.Abs(mean) * blocks
	}
	return math.NaN()
}

// objection returns why a hole is no regime, whatever its p-value, given its depth, the
// loop round it and whether that runs from regime to regime.
func (r *record) objection(hole eye, depth float64, loop ph.Bar, amongPeaks bool) Reason {
	turns := r.circuits(hole)
	if turns < LeastTurns-0.5 {
		return FewTurns
	}
	if isRing := depth > emptyDepth && loop.Birth < closedBy*loop.Death; !isRing && math.IsNaN(turns) && amongPeaks {
		return BetweenRegimes
	}
	return Significant
}

// objectionInView is objection for a loop in a view, whose own plane may show the peaks.
func (e *Examination) objectionInView(l viewLoop) Reason {
	passes := make([]int, len(l.fields)) // by lens
	for _, d := range allDips([]*survey{l.survey}, relief.Peak) {
		if d.score > min(usualBar, e.viewBar()) {
			passes[d.lens]++
		}
	}
	return e.objection(l.eye(), l.depth(), l.Bar, e.basins != nil && slices.Max(passes) >= 2 || e.basinsOn(l.Parts[0]) >= 3)
}

// A viewLoop is a hole in a view, with the loop that the engine finds round it.
type viewLoop struct {
	dip
	Feature
}

// findHoles returns the significant holes of the plane that has the deepest. Other planes
// could only add its shadows, such as the figure of eight that a bent ring casts.
func (e *Examination) findHoles(ctx context.Context) (loops []viewLoop) {
	holes := allDips(e.surveys, relief.Hole)
	var best []dip
	for i := 0; len(holes) > 0 && i < len(holes[0].fields); i++ {
		passed := slices.DeleteFunc(slices.Clone(holes), func(d dip) bool {
			return d.survey != holes[0].survey || d.lens != i || d.score <= e.viewBar()
		})
		if len(passed) > len(best) || len(passed) == len(best) && i == holes[0].lens {
			best = passed
		}
	}
	for _, hole := range best {
		if f, found := e.loopRound(ctx, hole); found {
			loops = append(loops, viewLoop{hole, f})
		}
	}
	return loops
}

// loopRound runs the engine on a hole's view, among the rows that lie above a level
// between its floor and its rim, and returns the longest-lived loop that goes round it.
func (e *Examination) loopRound(ctx context.Context, hole dip) (Feature, bool) {
	const towardsRim, tried = 0.75, 8
	floor, rim := hole.field().Heights[hole.Low], hole.field().Heights[hole.High]
	_, heights := hole.locate(e.record, hole.field(), nil)
	rows := rowsAbove(heights, floor+towardsRim*(rim-floor))
	if rows == nil {
		return Feature{}, false
	}
	s, err := ph.Persistence(ctx, cloud.Take(e.inView(hole.view), rows).Dense(), ph.Options{Top: tried})
	e.pool.Fail(err)
	for _, loop := range s.Loops {
		if f := newLoop(loop, rows); e.encloses(f.Parts[0], hole) {
			f.Sighting = Sighting{Bar: loop.Bar, Slice: InView, PValue: e.viewP(hole.score), Dip: hole.Errors}
			f.View, f.Depth, f.Threshold = hole.view, hole.depth(), 100*float64(len(rows))/float64(len(heights))
			f.Thresholds = [2]float64{percentAbove(heights, rim), percentAbove(heights, floor)}
			return f, true
		}
	}
	return Feature{}, false
}

// newLoop describes a loop that was found among some rows.
func newLoop(loop ph.Loop, rows []int) Feature {
	f := Feature{IsShortest: loop.IsShortest, Support: rows}
	for _, part := range loop.Parts {
		f.Parts = append(f.Parts, order.Gather(rows, part))
	}
	return f
}

// outOfShadow returns the surveys in which peaks count when a plane has a loop: that plane,
// and the lines that do not depend on it. A ring seen edge on has two peaks.
func (e *Examination) outOfShadow(plane *survey) []*survey {
	const side = 12 // coarse cells along each axis, each half a standard deviation wide
	places := plane.places(e.record, e.Spread)
	return slices.DeleteFunc(slices.Clone(e.surveys), func(s *survey) bool {
		if s.fields[0].Axes == 2 {
			return s != plane
		}
		var sums, counts [side * side]float64
		for i, x := range s.places(e.record, e.Spread).Data {
			cell := 0
			for _, u := range places.Row(i) {
				cell = cell*side + int(min(max(2*u+side/2, 0), side-1))
			}
			sums[cell], counts[cell] = sums[cell]+x, counts[cell]+1
		}
		explained := 0.0 // less the one unit that each cell explains by chance
		for cell, count := range counts {
			if count > 0 {
				explained += sums[cell]*sums[cell]/count - 1
			}
		}
		return explained > shadowVariance*float64(places.N)
	})
}
