package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/order"
)

// A grid is the evenly spaced values that a column takes, if step is positive.
// Rounding makes gaps that look like components, so surrogates must share it.
type grid struct {
	origin, step   float64
	mean, variance float64
	sorted         []float64 // the column itself, if it has too few values for rounding to mimic
}

func findGrid(column []float64) grid {
	sorted := order.Gather(column, order.Ascending(column, nil))
	n := len(sorted)
	tolerance := 1e-6 * (sorted[n-1-n/100] - sorted[n/100]) // an outlier must not set it
	var gaps []float64
	for i, x := range sorted[1:] {
		if gap := x - sorted[i]; gap > tolerance {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 || len(gaps) > n/2 {
		return grid{}
	}
	// The lower quartile is one step even where many values are unused, and the
	// allowance is for steps that were printed to few digits.
	slices.Sort(gaps)
	step, steps, strays := gaps[len(gaps)/4], 0.0, 0
	for _, gap := range gaps {
		if steps += math.Round(gap / step); gap < 4*step && math.Abs(gap/step-max(1, math.Round(gap/step))) > 0.15 {
			strays++
		}
	}
	if strays > len(gaps)/10 {
		return grid{}
	}
	g := grid{origin: sorted[n/2], step: (sorted[n-1] - sorted[0]) / steps}
	if g.mean, g.variance = stat.PopMeanVariance(column, nil); g.step*g.step > g.variance/4 {
		g.sorted = sorted
	}
	return g
}

// impose puts column k of a surrogate on the grid without changing its variance,
// which would change the width of the gaps once it is scaled.
func (g grid) impose(x *mat.Dense, k int) {
	if g.step == 0 {
		return
	}
	column := mat.Col(nil, k, x)
	if g.sorted != nil {
		for rank, row := range order.Ascending(column, nil) {
			column[row] = g.sorted[rank]
		}
	} else {
		shrink := math.Sqrt(1 - g.step*g.step/12/g.variance) // rounding adds step²/12
		for i, v := range column {
			column[i] = g.origin + g.step*math.Round((g.mean+shrink*(v-g.mean)-g.origin)/g.step)
		}
	}
	x.SetCol(k, column)
}
