package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// A Timeline says that rows follow one another at equal steps of time, and where not.
type Timeline struct {
	Gaps    []int // the rows that do not follow on from the row before
	Members []int // the rows at which a new ensemble member starts
}

// runs returns the bounds of the unbroken runs of rows; none for a nil timeline.
func (t *Timeline) runs(rows int) ([]int, error) {
	if t == nil {
		return nil, nil
	}
	return cloud.Runs(slices.Concat(t.Gaps, t.Members), rows)
}

// A Circulation says how the flow moves round a loop. No step across a gap or between
// members counts towards it.
//
// The record's steps are cut into 12 equal stretches. A flow with no preferred direction
// is as likely to lose phase as to gain it in each, so Student's t on their gains tests it.
type Circulation struct {
	// GoesRound says that P is at most CirculationAlpha, and that the flow has made a
	// whole turn. If not, Turns, Period and Interval are NaN.
	GoesRound bool
	P         float64    // the chance of so steady a gain with no preferred direction; NaN if untested
	Turns     float64    // forward less backward, over the whole record
	Period    float64    // time steps for each turn, time spent away from the loop included
	Interval  [2]float64 // holds the true period 95 % of the time
}

// CirculationAlpha is the chance that a flow with no preferred direction is said to go round.
const CirculationAlpha = 0.01

// These affect the answer.
const (
	// With more stretches, their gains would be less independent; with fewer, their
	// spread would be less sure.
	circulationStretches = 12
	mostMemory           = 0.8 // the most correlation between stretches that is allowed for
	periodLevel          = 0.95

	clockSectors = 64 // the pace is measured in this many parts of a turn
	// A lap that takes this many times the lower quartile has been elsewhere, as round
	// the other wing of Lorenz 63. It is left out of the pace, if there are enough to tell.
	strayLap, leastLaps = 1.75, 8
)

var noCirculation = Circulation{P: math.NaN(), Turns: math.NaN(), Period: math.NaN(), Interval: [2]float64{math.NaN(), math.NaN()}}

// A phaseStep is one step of time: an angle and its change, in turns.
type phaseStep struct{ from, change float64 }

// circulate tests whether angles, in turns, go round with time. If they do, it also
// returns the clock that evens their pace.
func circulate(pool *work.Pool, turns []float64, runs []int) (Circulation, *loopClock) {
	c := noCirculation
	if runs == nil {
		return c, nil
	}
	steps := make([]phaseStep, 0, len(turns))
	var ends []int // of the runs, in steps
	for k := 1; k < len(runs); k++ {
		for row := runs[k-1] + 1; row < runs[k]; row++ {
			steps = append(steps, phaseStep{turns[row-1], shortWay(turns[row] - turns[row-1])})
		}
		ends = append(ends, len(steps))
	}
	if len(steps) < circulationStretches {
		return c, nil
	}
	student := distuv.StudentsT{Sigma: 1, Nu: circulationStretches - 1}
	rate, doubt := meanGain(pool, steps, func(s phaseStep) float64 { return s.change })
	if c.P = 1; rate != 0 {
		c.P = 2 * student.Survival(math.Abs(rate)/doubt)
	}
	if c.P > CirculationAlpha || math.Abs(rate)*float64(len(steps)) < 1 {
		return c, nil
	}

	// Take each step the way round that is nearest to the usual step. Otherwise a fast
	// flow would lose a turn whenever noise took a step past the half.
	sense := math.Copysign(1, rate)
	sin, _ := meanGain(pool, steps, func(s phaseStep) float64 { return math.Sin(2 * math.Pi * s.change) })
	cos, _ := meanGain(pool, steps, func(s phaseStep) float64 { return math.Cos(2 * math.Pi * s.change) })
	usual := max(0, math.Atan2(sense*sin, cos)/(2*math.Pi))
	for k, s := range steps {
		steps[k] = phaseStep{sense * s.from, usual + shortWay(sense*s.change-usual)}
	}
	clock := newLoopClock(pool, steps, ends, sense)
	rate, doubt = meanGain(pool, steps, func(s phaseStep) float64 { return clock.even(s.from+s.change) - clock.even(s.from) })
	if rate <= 0 {
		return c, nil
	}
	doubt *= student.Quantile((1 + periodLevel) / 2)
	return Circulation{true, c.P, rate * float64(len(steps)), 1 / rate, [2]float64{1 / (rate + doubt), 1 / max(0, rate-doubt)}}, clock
}

// meanGain returns the mean of a gain over the steps, and its standard error from stretches.
// That is widened, as for red noise, if each stretch resembles the one before.
func meanGain(pool *work.Pool, steps []phaseStep, gain func(phaseStep) float64) (mean, doubt float64) {
	var sums, means [circulationStretches]float64
	pool.For(len(sums), func(_, k int) {
		stretch, sum := steps[k*len(steps)/len(sums):(k+1)*len(steps)/len(sums)], 0.0
		for _, s := range stretch {
			sum += gain(s)
		}
		sums[k], means[k] = sum, sum/float64(len(stretch))
	})
	doubt = stat.StdErr(stat.StdDev(means[:], nil), circulationStretches)
	if memory := min(stat.Correlation(means[1:], means[:len(means)-1], nil), mostMemory); memory > 0 {
		doubt *= math.Sqrt((1 + memory) / (1 - memory))
	}
	return floats.Sum(sums[:]) / float64(len(steps)), doubt
}

// A loopClock rescales an angle so that each part of a turn takes the same mean time.
type loopClock struct {
	sense   float64                   // 1 if the angle rises with time, or else -1
	elapsed [clockSectors + 1]float64 // the part of a lap's time that is spent before each sector
}

// read returns the even phase at an angle. Both are in turns.
func (c *loopClock) read(turn float64) float64 { return c.even(c.sense * turn) }

// even is read for an angle that already rises with time. It keeps whole turns.
func (c *loopClock) even(turn float64) float64 {
	whole := math.Floor(turn)
	at := (turn - whole) * clockSectors
	k := min(int(at), clockSectors-1)
	return whole + c.elapsed[k] + (at-float64(k))*(c.elapsed[k+1]-c.elapsed[k])
}

// newLoopClock measures the time for each passage through each sector. A step's time is
// spread along its arc, so that a flow seen at only a few angles still gives a smooth clock.
func newLoopClock(pool *work.Pool, steps []phaseStep, ends []int, sense float64) *loopClock {
	var spent, passages [clockSectors]float64
	for _, lap := range steadyLaps(steps, ends) {
		for i, s := range lap {
			if i%anglesPerTask == 0 {
				pool.Check()
			}
			from := min(s.from, s.from+s.change)
			from = (from - math.Floor(from)) * clockSectors
			to := from + math.Abs(s.change)*clockSectors
			if from == to {
				spent[int(from)%clockSectors]++
				continue
			}
			for k := int(from); float64(k) < to; k++ {
				arc := min(to, float64(k+1)) - max(from, float64(k))
				spent[k%clockSectors] += arc / (to - from)
				passages[k%clockSectors] += math.Copysign(arc, s.change)
			}
		}
	}
	// Broken runs may leave a sector with few passages or none. It is not stretched for
	// that, nor shrunk to nothing.
	fewest, least := max(floats.Sum(passages[:])/clockSectors, 1)/2, floats.Sum(spent[:])/(clockSectors*clockSectors)
	c := &loopClock{sense: sense}
	for k := range spent {
		c.elapsed[k+1] = c.elapsed[k] + max(spent[k], least)/max(passages[k], fewest)
	}
	floats.Scale(1/c.elapsed[clockSectors], c.elapsed[:])
	return c
}

// steadyLaps cuts each run where it first completes another turn, and leaves out the strays.
func steadyLaps(steps []phaseStep, ends []int) (laps [][]phaseStep) {
	var times []int
	start := 0
	for _, end := range ends {
		gained := 0.0
		for k := start; k < end; k++ {
			if gained += steps[k].change; gained >= 1 {
				laps, times = append(laps, steps[start:k+1]), append(times, k+1-start)
				start, gained = k+1, gained-1
			}
		}
		if start < end {
			laps, start = append(laps, steps[start:end]), end
		}
	}
	if len(times) < leastLaps {
		return laps
	}
	slices.Sort(times)
	return slices.DeleteFunc(laps, func(lap []phaseStep) bool { return float64(len(lap)) > strayLap*float64(times[len(times)/4]) })
}
