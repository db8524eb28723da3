package grain

import (
	"math"
	"slices"
	"sort"
)

const (
	// A value with under a fifth of the rows of a commoner one on each side is no
	// tooth. It is a filled gap in the record, or it lies in a valley.
	toothRatio = 5
	// A gap between teeth is real if it is this many of the steps on both sides of it.
	// Changing units and rounding again makes gaps of two.
	realGap = 2.5
	// How many gaps away those steps are sought.
	stepReach = 3
)

// teeth returns the values that make up a rounded column, or nil if it is not one.
func teeth(values []value) (found []value) {
	tallestAfter := make([]int, len(values)+1)
	for k, v := range slices.Backward(values) {
		tallestAfter[k] = max(tallestAfter[k+1], v.count)
	}
	tallest := 0
	for k, v := range values {
		if tallest = max(tallest, v.count); v.count > 1 && toothRatio*v.count >= min(tallest, tallestAfter[k]) {
			found = append(found, v)
		}
	}
	// A short tooth that splits one ordinary step is a common fill value, such as the mean.
	for k := 2; k+2 < len(found); k++ {
		split, step := found[k+1].low-found[k-1].low, min(found[k-1].low-found[k-2].low, found[k+2].low-found[k+1].low)
		if split < 1.25*step && found[k].count < max(found[k-1].count, found[k+1].count) {
			found[k] = found[k-1]
			k++
		}
	}
	found = slices.Compact(found)
	// Part of a record may be rounded and the rest not, but then many teeth must show it.
	tied, all := rows(found), rows(values)
	if len(found) >= 2 && 2*tied > all || len(found) >= leastTeeth && 10*tied > all && tied > 5*len(found) {
		return found
	}
	return nil
}

// A ladder takes the teeth of a rounded column to whole numbers, its rungs, and those
// back to places in the column that are as evenly spaced as the teeth allow.
type ladder struct{ teeth, rungs, places []float64 }

func findLadder(values []value) *ladder {
	l := &ladder{rungs: []float64{0}}
	for _, tooth := range teeth(values) {
		l.teeth = append(l.teeth, tooth.low)
	}
	if l.teeth == nil {
		return nil
	}
	for k := range len(l.teeth) - 1 {
		l.rungs = append(l.rungs, l.rungs[k]+l.steps(k, values))
	}
	// Steps of 1 and 2 in turn would leave ripples, so each place moves towards the
	// line through its neighbours, by at most half a step.
	l.places = slices.Clone(l.teeth)
	for range 8 {
		last := slices.Clone(l.places)
		for k := 1; k+1 < len(last); k++ {
			step := (last[k+1] - last[k-1]) / (l.rungs[k+1] - l.rungs[k-1])
			even := last[k-1] + float64(step*(l.rungs[k]-l.rungs[k-1]))
			room := min(l.teeth[k]-l.teeth[k-1], l.teeth[k+1]-l.teeth[k]) / 2
			l.places[k] = min(max((last[k]+even)/2, l.teeth[k]-room), l.teeth[k]+room)
		}
	}
	return l
}

// steps returns how many steps the gap after tooth k stands for.
func (l *ladder) steps(k int, values []value) float64 {
	gap, step := l.teeth[k+1]-l.teeth[k], 0.0
	for _, side := range []int{-1, 1} {
		near := gap
		for j := k + side; j >= max(0, k-stepReach) && j < min(len(l.teeth)-1, k+stepReach+1) && near > gap/1.75; j += side {
			near = l.teeth[j+1] - l.teeth[j]
		}
		step = max(step, near)
	}
	// A gap of two steps is real too if a rare value shows that the one between can occur.
	middle := l.teeth[k] + gap/2
	rare := values[sort.Search(len(values)-1, func(i int) bool { return values[i].low > middle-gap/20 })]
	if gap >= realGap*step || gap >= 1.75*step && rare.low < middle+gap/20 {
		return math.Round(gap / step)
	}
	return 1
}

// stretch returns the part of the column that a value stands for: half a step each way.
func (l *ladder) stretch(x float64) (from, to float64) {
	rung := interpolate(l.teeth, l.rungs, x)
	return interpolate(l.rungs, l.places, rung-0.5), interpolate(l.rungs, l.places, rung+0.5)
}

// step is the mean step.
func (l *ladder) step() float64 {
	return (l.teeth[len(l.teeth)-1] - l.teeth[0]) / l.rungs[len(l.rungs)-1]
}

// interpolate is linear between the knots, and goes straight on beyond them.
func interpolate(from, to []float64, x float64) float64 {
	k := sort.SearchFloat64s(from[1:len(from)-1], x)
	return to[k] + float64((x-from[k])/(from[k+1]-from[k])*(to[k+1]-to[k]))
}
