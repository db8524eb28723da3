package regimes

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/grain"
	"toporegimes/internal/work"
)

// MaxSurrogates is the most surrogates that a test takes.
const MaxSurrogates = 100_000

// MaxOriginColumns is the widest table that is worth giving as an Origin. The steps of more
// columns cancel in their EOFs.
const MaxOriginColumns = 40

// A Test says what noise the data is set against.
type Test struct {
	Null      Null
	Alpha     float64 // the chance of any false alarm; Paper does not use it
	Seed      uint64
	Gaps      []int // the rows that do not follow on from the row before
	Members   []int // the rows at which a new ensemble member starts
	NoViews   bool  // look only at the full space, as Paper always does
	Origin    Origin
	Embedding Embedding // Paper does not use it
}

// An Origin is the table from which a caller made the data, as by taking EOFs. Rounding
// and wild values are then sought in its columns, where they still show. It may be empty.
type Origin struct {
	Table    *mat.Dense // the same rows as the data
	Loadings *mat.Dense // data = Table Loadings' + a constant
}

// CheckCount refuses a number of surrogates that could not give a verdict.
func (t Test) CheckCount(surrogates int) error {
	if err := t.checkNull(); err != nil {
		return err
	}
	if err := cloud.CheckRange("surrogates", surrogates, 1, MaxSurrogates); err != nil || t.Null == Paper {
		return err
	}
	if !(t.Alpha > 0 && t.Alpha < 1) {
		return cloud.Invalid("alpha is %g; it must be between 0 and 1", t.Alpha)
	}
	if t.allowed(surrogates) < 1 {
		return cloud.Invalid("%d surrogates cannot reach p <= %g; use at least %.0f, or a larger alpha", surrogates, t.Alpha, math.Ceil(1/t.Alpha-1-1e-9))
	}
	return nil
}

func (t Test) checkNull() error {
	if t.Null < Phase || t.Null > Paper {
		return cloud.Invalid("there is no null number %d", t.Null)
	}
	return nil
}

// allowed is how many runs, the data's included, may match a significant feature.
func (t Test) allowed(surrogates int) int { return int(t.Alpha*float64(surrogates+1) + 1e-9) }

// leastSize is the fewest members with which a component of a slice is tested.
func (t Test) leastSize(slice int) int {
	if t.Null == Paper {
		return MinMembers
	}
	return LeastSize(slice)
}

func (t Test) smooth(pool *work.Pool, account *work.Account, c cloud.Cloud) grain.Smoothed {
	account.Charge(16*len(c.Data) + 80*c.N*pool.Workers())
	return grain.Smooth(pool, c, func(column int) *rand.Rand { return stream(t.Seed, forGrain, column) })
}

// runs returns the bounds of the stretches of n rows between some cuts.
func runs(pool *work.Pool, n int, cuts ...[]int) []int {
	bounds, err := cloud.Runs(slices.Concat(cuts...), n)
	pool.Fail(err)
	return bounds
}
