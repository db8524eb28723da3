package regimes

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// scores are what a statistic measures in one cloud. More is less like noise, and
// minus infinity means that there was nothing to measure.
type scores []float64

// A statistic scores a cloud. The data and every surrogate go through the same one.
type statistic interface {
	measure(ctx context.Context, pool *work.Pool, c cloud.Cloud) scores
}

// A rule turns the scores of the surrogates into a scale for those of the data.
type rule interface {
	calibrate(noise []scores, own scores) scale
}

// A reference is the largest score of each draw of noise. Set against that, the p-value
// of any feature allows for all the places in which one was sought.
type reference []float64

// reaching counts the draws that reach a score.
func (r reference) reaching(score float64) (count int) {
	for _, largest := range r {
		if largest >= score {
			count++
		}
	}
	return count
}

func (r reference) pValue(score float64) float64 {
	return float64(1+r.reaching(score)) / float64(1+len(r))
}

// bar returns what a score must exceed to be significant.
func (t Test) bar(r reference) float64 {
	return slices.Sorted(slices.Values(r))[len(r)-min(max(t.allowed(len(r)), 1), len(r))]
}

// A scale puts different scores on one footing.
type scale struct {
	mean, spread scores
	reference
	bar float64
}

func (s scale) standardise(k int, score float64) float64 {
	if !(s.spread[k] > 1e-9) { // it is absent from every run, or equal up to rounding
		return math.Inf(-1)
	}
	return (score - s.mean[k]) / s.spread[k]
}

func (s scale) largest(run scores) float64 {
	largest := math.Inf(-1)
	for k, score := range run {
		largest = max(largest, s.standardise(k, score))
	}
	return largest
}

// level returns the bar in the units of score k.
func (s scale) level(k int) float64 {
	if !(s.spread[k] > 1e-9) {
		return math.Inf(1)
	}
	return s.mean[k] + s.bar*s.spread[k]
}

// standardRule standardises each score over the surrogates and the data together. Every
// run is treated alike, so the ranks of their maxima are exact p-values.
type standardRule struct{ Test }

func (r standardRule) calibrate(noise []scores, own scores) scale {
	s := scale{mean: make(scores, len(own)), spread: make(scores, len(own))}
	for k := range own {
		column := append(pick(noise, k), own[k])
		slices.Sort(column)
		absent := sort.Search(len(column), func(run int) bool { return !math.IsInf(column[run], -1) })
		if absent == len(column) {
			continue
		}
		for run := range absent {
			column[run] = column[absent] - math.Ln2 // an absent bar is half the shortest
		}
		// Strong data would stretch the scale, and so hide its own lesser features.
		if len(column) > 2 {
			column[len(column)-1] = column[len(column)-2]
		}
		if s.mean[k], s.spread[k] = stat.PopMeanStdDev(column, nil); absent > 0 {
			s.spread[k] = max(s.spread[k], math.Ln2/3) // or a lone bar would outscore all
		}
	}
	for _, run := range noise {
		s.reference = append(s.reference, s.largest(run))
	}
	s.bar = r.bar(s.reference)
	return s
}

// pick returns score k of each run.
func pick(runs []scores, k int) []float64 {
	column := make([]float64, len(runs))
	for i, run := range runs {
		column[i] = run[k]
	}
	return column
}

// drawBatch is how many draws are taken between looks. It affects only p-values above alpha.
const drawBatch = 20

// drawUntil takes up to count draws in order, and stops after a batch if they are
// enough (Besag and Clifford, 1991). The batches do not depend on the workers.
func drawUntil[T any](pool *work.Pool, count int, draw func(worker, i int) T, enough func([]T) bool) (draws []T) {
	for len(draws) < count && (draws == nil || !enough(draws)) {
		from := len(draws)
		draws = append(draws, make([]T, min(drawBatch, count-from))...)
		pool.For(len(draws)-from, func(worker, i int) { draws[from+i] = draw(worker, from+i) })
	}
	return draws
}

// hopeless reports whether so many of count draws have reached a score that it cannot
// be significant, and its p-value is known well enough.
func (t Test) hopeless(r reference, score float64, count int) bool {
	return r.reaching(score) >= 2*t.allowed(count)
}
