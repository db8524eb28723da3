package regimes

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// MaxEmbeddingColumns is the widest table of an Embedding.
const MaxEmbeddingColumns = 400

// An Embedding says that the data is the delay coordinates of a series, or a linear function
// of them such as their EOFs. Surrogates are then those of the series, embedded afterwards,
// so that each row repeats earlier ones as the data's rows do. It may be empty.
type Embedding struct {
	// Table has the data's rows, and Lags blocks of columns. Block k is the series k Step
	// time steps earlier, or later if Step is negative.
	Table      *mat.Dense
	Lags, Step int
	// Times has each row's time, in steps, ascending. Between members, and over a gap of
	// unknown length, it must jump by more than the span of the lags.
	Times []int
}

func (e Embedding) check(rows int) error {
	n, width := e.Table.Dims()
	if n != rows || len(e.Times) != rows || !slices.IsSorted(e.Times) {
		return cloud.Invalid("an embedding needs the data's rows, and their times in ascending order")
	}
	if e.Lags < 1 || width%e.Lags != 0 || e.Step == 0 {
		return cloud.Invalid("an embedding needs a step, and as many columns for each of its lags")
	}
	return cloud.CheckRange("the number of an embedding's columns", width, 1, MaxEmbeddingColumns)
}

// embeddedSurrogates is surrogates for a cloud that was made from the test's Embedding.
func (t Test) embeddedSurrogates(pool *work.Pool, account *work.Account, c cloud.Cloud) func(i int) cloud.Cloud {
	e := t.Embedding
	pool.Fail(e.check(c.N))
	table := t.smooth(pool, account, points(pool, e.Table)).Spread
	account.Charge(8 * (2*c.N*e.Lags + (2+pool.Workers())*len(table.Data)))
	places, times := e.places(pool)

	series := cloud.New(len(times), table.Dim/e.Lags)
	for block, place := range places {
		copy(series.Row(place), table.Data[block*series.Dim:])
	}
	plain := Test{Null: t.Null, Seed: t.Seed}
	for place := 1; place < len(times); place++ {
		if times[place] != times[place-1]+1 {
			plain.Gaps = append(plain.Gaps, place)
		}
	}
	starts := runs(pool, c.N, t.Members)
	for _, row := range starts[1 : len(starts)-1] {
		plain.Members = append(plain.Members, slices.Min(places[row*e.Lags:][:e.Lags]))
	}

	draw := plain.surrogates(pool, account, series)
	mean, weights := linearFit(pool, table, c)
	return func(i int) cloud.Cloud {
		return cloud.Cloud{Data: cloud.Take(draw(i), places).Data, N: table.N, Dim: table.Dim}.Project(pool, mean, weights)
	}
}

// places returns the times that the table covers, and the place among them of each row's each block.
func (e Embedding) places(pool *work.Pool) (places, times []int) {
	for _, time := range e.Times {
		for k := range e.Lags {
			places = append(places, time-k*e.Step)
		}
	}
	for k := range e.Lags { // lag by lag, so that a long sort cannot delay a cancellation
		pool.Check()
		for row := range e.Times {
			times = append(times, places[row*e.Lags+k])
		}
		slices.Sort(times)
		times = slices.Compact(times)
	}
	pool.Chunks(len(places), anglesPerTask, func(_, from, to int) {
		for k := from; k < to; k++ {
			places[k], _ = slices.BinarySearch(times, places[k])
		}
	})
	return places, times
}

// linearFit returns the projection that takes x nearest to y, up to a constant.
func linearFit(pool *work.Pool, x, y cloud.Cloud) (mean []float64, weights *mat.Dense) {
	const ridge = 1e-12 // the lags of a smooth series are all but dependent
	const rowsAtOnce = 4096
	mean, spread, _ := x.Moments()
	for k, s := range spread {
		if s == 0 {
			spread[k] = 1
		}
	}
	z := x.Standardise(mean, spread).Dense()
	gram, cross := mat.NewDense(x.Dim, x.Dim, nil), mat.NewDense(x.Dim, y.Dim, nil)
	for k := range x.Dim {
		gram.Set(k, k, ridge*float64(x.N))
	}
	for from := 0; from < x.N; from += rowsAtOnce {
		pool.Check()
		to := min(from+rowsAtOnce, x.N)
		rows := z.Slice(from, to, 0, x.Dim)
		var square, product mat.Dense
		square.Mul(rows.T(), rows)
		product.Mul(rows.T(), y.Dense().Slice(from, to, 0, y.Dim))
		gram.Add(gram, &square)
		cross.Add(cross, &product)
	}
	var fit mat.Dense
	_ = fit.Solve(gram, cross) // the ridge leaves no error but a warning of its condition
	fit.Apply(func(k, _ int, weight float64) float64 { return weight / spread[k] }, &fit)
	return mean, mat.DenseCopyOf(fit.T())
}
