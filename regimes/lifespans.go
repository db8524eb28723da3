package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// Lifespans has a value for each threshold and then degree.
type Lifespans [][2]float64

// Longest returns the longest lifespan that counts at each threshold and degree, or zero.
func (t Test) Longest(b *Bifiltration) Lifespans {
	longest := make(Lifespans, len(b.Slices))
	for i, s := range b.Slices {
		if k := slices.IndexFunc(s.Sizes[1:], func(size int) bool { return size >= t.leastSize(b.Sizes[i]) }); k >= 0 {
			longest[i][0] = s.H0[k+1].Lifespan()
		}
		if len(s.H1) > 0 {
			longest[i][1] = s.H1[0].Lifespan()
		}
	}
	return longest
}

// longevity is the statistic of the full space: Lifespans, one threshold after another.
type longevity struct {
	Method
	Test
}

func (l longevity) measure(ctx context.Context, pool *work.Pool, c cloud.Cloud) (longest scores) {
	for _, degrees := range l.Longest(l.bifiltrate(ctx, pool, c, ph.Options{})) {
		longest = append(longest, degrees[:]...)
	}
	return longest
}

// Noise runs the method on count surrogates of a bifiltration's Points, numbered
// from first, and returns the longest lifespans of each.
func Noise(ctx context.Context, projected *mat.Dense, m Method, t Test, first, count int) ([]Lifespans, error) {
	m.EOFs = 0
	return work.Run(ctx, func(pool *work.Pool) []Lifespans {
		pool.Fail(cloud.CheckRange("surrogates", count, 1, MaxSurrogates))
		pool.Fail(m.checkRanksSurrogates())
		c, account := points(pool, projected), pool.Account()
		defer account.Close()
		draw, noise := t.surrogatesOfPoints(pool, account, c), make([]Lifespans, count)
		var s statistic = longevity{m, t}
		repeat(ctx, pool, c, count, func(ctx context.Context, i int) {
			for degrees := range slices.Chunk(s.measure(ctx, pool, draw(first+i)), 2) {
				noise[i] = append(noise[i], [2]float64(degrees))
			}
		})
		return noise
	})
}

// Levels returns the lifespan that a feature must exceed at each threshold and degree,
// given the longest of the data and of all its surrogates.
func Levels(t Test, own Lifespans, noise []Lifespans) (Lifespans, error) {
	s, err := t.lifespanScale(own, noise)
	return s.levels(), err
}

// A lifespanScale is a scale for the logs of Lifespans.
type lifespanScale struct{ scale }

func (t Test) lifespanScale(own Lifespans, noise []Lifespans) (lifespanScale, error) {
	if err := t.CheckCount(len(noise)); err != nil {
		return lifespanScale{}, err
	}
	var runs []scores
	for _, run := range noise {
		if runs = append(runs, run.logs()); len(run) != len(own) {
			return lifespanScale{}, cloud.Invalid("the noise was computed for other thresholds")
		}
	}
	var r rule = standardRule{t}
	if t.Null == Paper {
		r = paperRule{}
	}
	return lifespanScale{r.calibrate(runs, own.logs())}, nil
}

func (l Lifespans) logs() (logs scores) {
	for _, degrees := range l {
		logs = append(logs, math.Log(degrees[0]), math.Log(degrees[1]))
	}
	return logs
}

func (s lifespanScale) score(slice, degree int, bar ph.Bar) float64 {
	return s.standardise(2*slice+degree, math.Log(bar.Lifespan()))
}

func (s lifespanScale) levels() (levels Lifespans) {
	for k := 0; k < len(s.mean); k += 2 {
		levels = append(levels, [2]float64{math.Exp(s.level(k)), math.Exp(s.level(k + 1))})
	}
	return levels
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
