package grain

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// A Kind is a kind of grain.
type Kind int

const (
	Rounded Kind = iota // the column moves in steps
	Mass                // one value is far commoner than those near it
	Wild                // a few values lie far beyond all the others
)

// A Note records the grain of one column.
type Note struct {
	Column int
	Kind   Kind
	Row    int // one that shows it
	Rows   int // how many do
}

// Smoothed is a cloud without its grain.
type Smoothed struct {
	Spread  cloud.Cloud // a sample of the density that the rows stand for
	Centres cloud.Cloud // where each row belongs in that density; equal rows have equal centres
	Notes   []Note
}

// Steps finer than this, in standard deviations, are spread but not worth a note.
const notableStep = 0.05

// Smooth takes the grain out of a cloud, with a stream of random numbers for each column.
func Smooth(pool *work.Pool, c cloud.Cloud, stream func(column int) *rand.Rand) Smoothed {
	basis, coordinates := findLattice(c)
	if basis == nil {
		return smoothColumns(pool, c, stream)
	}
	s := smoothColumns(pool, coordinates, stream)
	s.Notes = nil
	for k := range c.Dim {
		s.Notes = append(s.Notes, Note{k, Rounded, 0, c.N})
	}
	for _, part := range []*cloud.Cloud{&s.Spread, &s.Centres} {
		*part = Shift(pool, c, coordinates, *part, basis)
	}
	return s
}

// Shift moves the rows of c as the rows of before moved to become after, where a step
// along column k of those is a step of column k of loadings in c.
func Shift(pool *work.Pool, c, before, after cloud.Cloud, loadings *mat.Dense) cloud.Cloud {
	out := cloud.Cloud{Data: slices.Clone(c.Data), N: c.N, Dim: c.Dim}
	steps := mat.DenseCopyOf(loadings.T())
	pool.Chunks(c.N, 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			for k, x := range after.Row(i) {
				floats.AddScaled(out.Row(i), x-before.Row(i)[k], steps.RawRowView(k))
			}
		}
	})
	return out
}

func smoothColumns(pool *work.Pool, c cloud.Cloud, stream func(column int) *rand.Rand) Smoothed {
	s, notes := Smoothed{Spread: cloud.New(c.N, c.Dim), Centres: cloud.New(c.N, c.Dim)}, make([][]Note, c.Dim)
	mean, units, _ := c.Moments()
	pool.For(c.Dim, func(_, k int) { units[k] = Deviation(c, k, mean[k], units[k]) })
	pool.For(c.Dim, func(_, k int) {
		rng, centres := stream(k), mat.Col(nil, k, c.Dense())
		column, values := slices.Clone(centres), tally(centres)
		if notes[k] = replaceStrays(pool, column, values, rng, donors{c, k, units}); notes[k] != nil {
			values = tally(column)
		}
		deviation, step := stat.PopStdDev(column, nil), 0.0
		if l := findLadder(values); l != nil {
			for i, x := range column {
				from, to := l.stretch(x)
				column[i] = from + float64(rng.Float64()*(to-from))
				from, to = l.stretch(centres[i])
				centres[i] = (from + to) / 2
			}
			step = l.step()
		}
		if period := findComb(column); period > 0 {
			for i := range column {
				column[i] += float64(period * (rng.Float64() - 0.5))
			}
			step = max(step, period)
		}
		if step > notableStep*deviation {
			notes[k] = append(notes[k], Note{k, Rounded, 0, c.N})
		}
		s.Spread.Dense().SetCol(k, column)
		s.Centres.Dense().SetCol(k, centres)
	})
	s.Notes = slices.Concat(notes...)
	return s
}

// A value is a range of numbers that are equal but for rounding in the last digits.
type value struct {
	low, high float64
	count     int
}

// tally returns the distinct values of a column, ascending.
func tally(column []float64) (values []value) {
	sorted, n := order.Gather(column, order.Ascending(column, nil)), len(column)
	tolerance := 1e-9 * (sorted[n-1-n/100] - sorted[n/100])
	for _, x := range sorted {
		if last := len(values) - 1; last >= 0 && x-values[last].low <= tolerance {
			values[last].high = x
			values[last].count++
		} else {
			values = append(values, value{x, x, 1})
		}
	}
	return values
}

func rows(values []value) (n int) {
	for _, v := range values {
		n += v.count
	}
	return n
}
