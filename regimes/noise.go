package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// MaxSurrogates is the most surrogates that a test takes.
const MaxSurrogates = 100_000

// A Test says what noise the data is set against.
type Test struct {
	Null    Null
	Alpha   float64 // the chance of any false alarm; Paper does not use it
	Seed    uint64
	Gaps    []int // the rows that do not follow on from the row before
	Members []int // the rows at which a new ensemble member starts
}

// Lifespans has a value for each threshold and then degree: a cell.
type Lifespans [][2]float64

// CheckCount refuses a number of surrogates that could not give a verdict.
func (t Test) CheckCount(surrogates int) error {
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

// allowed is how many runs, the data's included, may match a significant feature.
func (t Test) allowed(surrogates int) int { return int(t.Alpha*float64(surrogates+1) + 1e-9) }

// leastSize is the fewest members with which a component of a slice is tested.
func (t Test) leastSize(slice int) int {
	if t.Null == Paper {
		return 4
	}
	return max(4, (slice+99)/100)
}

// Longest returns the longest lifespan that counts in each cell, or zero.
func (t Test) Longest(b *Bifiltration) Lifespans {
	cells := make(Lifespans, len(b.Slices))
	for i, s := range b.Slices {
		if k := slices.IndexFunc(s.Sizes[1:], func(size int) bool { return size >= t.leastSize(b.Sizes[i]) }); k >= 0 {
			cells[i][0] = s.H0[k+1].Lifespan()
		}
		if len(s.H1) > 0 {
			cells[i][1] = s.H1[0].Lifespan()
		}
	}
	return cells
}

// Surrogate returns surrogate i of a bifiltration's Points, scaled as they were.
func Surrogate(ctx context.Context, projected *mat.Dense, m Method, t Test, i int) (*mat.Dense, error) {
	m.EOFs = 0
	return work.Run(ctx, func(pool *work.Pool) *mat.Dense {
		account := pool.Account()
		defer account.Close()
		return m.project(pool, t.surrogates(pool, account, points(pool, projected))(i)).Points
	})
}

// Noise runs the method on count surrogates of a bifiltration's Points, numbered
// from first, and returns the longest lifespans of each.
func Noise(ctx context.Context, projected *mat.Dense, m Method, t Test, first, count int) ([]Lifespans, error) {
	m.EOFs = 0
	return work.Run(ctx, func(pool *work.Pool) []Lifespans {
		pool.Fail(cloud.CheckRange("surrogates", count, 1, MaxSurrogates))
		c, account := points(pool, projected), pool.Account()
		defer account.Close()
		draw, noise := t.surrogates(pool, account, c), make([]Lifespans, count)
		repeat(ctx, pool, c, count, func(ctx context.Context, i int) {
			noise[i] = t.Longest(m.bifiltrate(ctx, pool, draw(first+i), ph.Options{}))
		})
		return noise
	})
}

// repeat runs the draws of a cloud, and counts them as progress. Large draws take
// turns, as each can fill the cores, and together they would fill the memory.
func repeat(ctx context.Context, pool *work.Pool, c cloud.Cloud, count int, draw func(context.Context, int)) {
	pool.Expect(count)
	ctx = work.Quiet(ctx, pool)
	size := 1
	if len(c.Data) > 1<<18 {
		size = count
	}
	pool.Chunks(count, size, func(_, from, to int) {
		for i := from; i < to; i++ {
			draw(ctx, i)
			pool.Advance(1)
		}
	})
}

// A scale puts the lifespans of all cells on one footing.
type scale struct {
	mean, spread Lifespans // of the log lifespan
	maxima       []float64 // each run's largest score, ascending
	critical     float64   // a feature must score more than this
}

// newScale standardises each cell over all the runs, the data's being the last.
// Every run is treated alike, so the ranks of their maxima are exact p-values
// over all cells at once. The paper's rule pools the cells as they are.
func (t Test) newScale(runs []Lifespans) scale {
	s := scale{mean: make(Lifespans, len(runs[0])), spread: make(Lifespans, len(runs[0]))}
	s.maxima = slices.Repeat([]float64{math.Inf(-1)}, len(runs))
	logs := make([]float64, len(runs))
	for i := range s.mean {
		for degree := range 2 {
			least := math.Inf(1)
			for r, run := range runs {
				if logs[r] = math.Log(run[i][degree]); run[i][degree] > 0 {
					least = min(least, logs[r])
				}
			}
			for r := range logs {
				logs[r] = max(logs[r], least-math.Ln2) // an empty cell is half the shortest
			}
			s.mean[i][degree], s.spread[i][degree] = stat.PopMeanStdDev(logs, nil)
			if t.Null == Paper {
				s.mean[i][degree], s.spread[i][degree] = 0, 1
			}
			for r, run := range runs {
				s.maxima[r] = max(s.maxima[r], s.score(i, degree, run[i][degree]))
			}
		}
	}
	s.critical = slices.Max(s.maxima[:len(runs)-1])
	slices.Sort(s.maxima)
	if t.Null != Paper {
		s.critical = s.maxima[len(runs)-1-min(t.allowed(len(runs)-1), len(runs)-1)]
	}
	return s
}

// varies is false for a cell that is empty in every run, or equal up to rounding.
func (s scale) varies(i, degree int) bool { return s.spread[i][degree] > 1e-9 }

func (s scale) score(i, degree int, lifespan float64) float64 {
	if !s.varies(i, degree) {
		return math.Inf(-1)
	}
	return (math.Log(lifespan) - s.mean[i][degree]) / s.spread[i][degree]
}

func (s scale) pValue(score float64) float64 {
	below, _ := slices.BinarySearch(s.maxima, score)
	return float64(len(s.maxima)-below) / float64(len(s.maxima))
}

// levels returns the lifespan that a feature must exceed in each cell.
func (s scale) levels() Lifespans {
	levels := make(Lifespans, len(s.mean))
	for i := range levels {
		for degree := range 2 {
			if levels[i][degree] = math.Inf(1); s.varies(i, degree) {
				levels[i][degree] = math.Exp(s.mean[i][degree] + s.critical*s.spread[i][degree])
			}
		}
	}
	return levels
}
