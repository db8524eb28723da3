package grain

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

const (
	// The bulk of a column leaves out 1 % of the rows at each end, which is fewer than a
	// regime has. A value is wild if it lies beyond it by more than the bulk's own width.
	wildWidths = 1
	// A scale must be the ordinary one for any likely tail, so it leaves out only these.
	absurdWidths = 3

	// A point mass has this many times the rows of the values next to it, and at least a
	// two-hundredth of all, in a column of many values.
	massRatio, massShare, manyValues = 5, 200, 20
	// So is the least or the greatest of fewer values, if it has this many times the rows of any other.
	boundRatio, severalValues = 2.5, 8

	// A stray's stand-in is the likest of so many donors, blurred by this part of their
	// deviation. Exact copies would magnify the donors' own sampling noise.
	donorChoices, donorBlur = 8, 0.4
)

// fences returns the range of values within some widths of the bulk.
func fences(column []float64, widths float64) (low, high float64) {
	n := len(column)
	ranked, outside := order.Ascending(column, nil), max(1, n/100)
	if n < 20 || column[ranked[outside]] == column[ranked[n-1-outside]] {
		return math.Inf(-1), math.Inf(1)
	}
	low, high = column[ranked[outside]], column[ranked[n-1-outside]]
	return low - widths*(high-low), high + widths*(high-low)
}

// Deviation takes the mean and the standard deviation of column k, and returns the
// deviation without absurd values.
func Deviation(c cloud.Cloud, k int, mean, deviation float64) float64 {
	// Values that far out are several deviations out too, which spares most columns a sort.
	column, far := mat.Col(nil, k, c.Dense()), func(x float64) bool { return math.Abs(x-mean) > 4*deviation }
	if !slices.ContainsFunc(column, far) {
		return deviation
	}
	low, high := fences(column, absurdWidths)
	if column = slices.DeleteFunc(column, func(x float64) bool { return x < low || x > high }); len(column) == c.N {
		return deviation
	}
	_, spread, _ := cloud.Cloud{Data: column, N: len(column), Dim: 1}.Moments()
	return spread[0]
}

// masses returns the point masses among a column's values.
func masses(values []value) (found []value) {
	if len(values) < severalValues {
		return nil
	}
	many, byCount := len(values) >= manyValues, func(a, b value) int { return a.count - b.count }
	least := max(massRatio, rows(values)/massShare)
	if t := teeth(values); t != nil {
		values = t
	}
	for k, v := range values {
		beside := 0
		for j := max(k-1, 0); j <= min(k+1, len(values)-1); j++ {
			if j != k {
				beside = max(beside, values[j].count)
			}
		}
		isBound := (k == 0 || k == len(values)-1) && len(values) > 2 && float64(v.count) > boundRatio*float64(slices.MaxFunc(slices.Concat(values[:k], values[k+1:]), byCount).count)
		if v.count >= least && (isBound || many && v.count > massRatio*beside) {
			found = append(found, v)
		}
	}
	return found
}

// donors choose the rows whose values stand in for stray ones of a column.
type donors struct {
	cloud.Cloud
	column int
	units  []float64
}

// choose returns the likest to a row, in the other columns, of a few drawn from a list.
// That keeps some of the column's dependence on the others, and makes no new ties.
func (d donors) choose(row int, from []int, rng *rand.Rand) (donor int) {
	nearest := math.Inf(1)
	for choice := range donorChoices {
		candidate, distance := from[rng.IntN(len(from))], 0.0
		for k, unit := range d.units {
			if k != d.column && unit > 0 {
				distance += math.Abs(d.Row(row)[k]-d.Row(candidate)[k]) / unit
			}
		}
		if choice == 0 || distance < nearest {
			donor, nearest = candidate, distance
		}
	}
	return donor
}

// replaceStrays gives the rows at point masses, and the wild ones among the rest, the values of others.
func replaceStrays(pool *work.Pool, column []float64, values []value, rng *rand.Rand, d donors) (notes []Note) {
	var strays []int
	others := make([]int, len(column))
	for row := range others {
		others[row] = row
	}
	setAside := func(kind Kind, isStray func(x float64) bool) {
		before := len(strays)
		others = slices.DeleteFunc(others, func(row int) bool {
			if isStray(column[row]) {
				strays = append(strays, row)
			}
			return isStray(column[row])
		})
		if len(strays) > before {
			notes = append(notes, Note{d.column, kind, strays[before], len(strays) - before})
		}
	}
	for _, m := range masses(values) {
		setAside(Mass, func(x float64) bool { return m.low <= x && x <= m.high })
	}
	low, high := fences(order.Gather(column, others), wildWidths)
	setAside(Wild, func(x float64) bool { return x < low || x > high })
	blur := donorBlur * stat.PopStdDev(order.Gather(column, others), nil)
	for _, row := range strays {
		pool.Check()
		column[row] = column[d.choose(row, others, rng)] + float64(blur*rng.NormFloat64())
	}
	return notes
}
