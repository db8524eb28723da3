package grain

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"
)

const (
	// A comb has at least so many teeth in a row, each with 1 % of the rows. Fewer may be regimes.
	leastTeeth = 5
	// Its teeth are under one envelope, so those at both ends are shorter than this part of the tallest.
	taper = 0.6
	// The spacings that are sought, in standard deviations.
	finestComb, coarsestComb = 0.07, 1.2
	// The power at a comb's spacing exceeds this, where sampling noise has a mean of 1.
	combPower = 12
	// Teeth are thin if the wave at their spacing has this amplitude, of a possible 1. A fainter
	// comb must be twice as strong as any coarser wave, or it is one ripple of a rough density.
	thinTeeth = 0.35

	combBins, combBin = 2048, 1.0 / 80 // the histogram, in standard deviations
)

// findComb returns the spacing of the evenly spaced teeth of a column's density, or 0.
func findComb(column []float64) float64 {
	mean, deviation := stat.PopMeanStdDev(column, nil)
	if !(deviation > 0) {
		return 0
	}
	histogram, spectrum := make([]float64, combBins), make([]complex128, combBins)
	for _, x := range column {
		if bin := (x-mean)/deviation/combBin + combBins/2; bin >= 0 && bin < combBins {
			histogram[int(bin)]++
			spectrum[int(bin)]++
		}
	}
	fourier.CoefficientsRadix2(spectrum)
	const span = combBins * combBin
	const envelope = 16 // the waves, in the span, that a smooth density has of its own
	rows, coarser := float64(len(column)), 0.0
	wave := func(f int) float64 { return cmplx.Abs(spectrum[f]) / rows }
	for f := int(math.Ceil(span / coarsestComb)); span/float64(f) > finestComb; f++ {
		coarser = max(coarser, wave(max(envelope, f-envelope)))
		if size := wave(f); size*size*rows > combPower && size >= max(wave(f-1), wave(f+1)) && size > min(thinTeeth, 2*coarser) &&
			isComb(histogram, f, cmplx.Phase(spectrum[f]), size, len(column)) {
			return deviation * span / float64(f)
		}
	}
	return 0
}

// isComb reports whether a wave in the histogram comes from a tapering run of teeth.
// The harmonics of a few sharp regimes have empty or misplaced teeth between them.
func isComb(histogram []float64, frequency int, phase, coherence float64, rows int) bool {
	counts, inPhase := make([]float64, frequency+3), make([]float64, frequency+3)
	for bin, count := range histogram {
		if count > 0 {
			turns := float64(bin*frequency)/combBins + phase/(2*math.Pi)
			tooth := int(turns + 1.5)
			counts[tooth] += count
			inPhase[tooth] += float64(count * math.Cos(2*math.Pi*turns))
		}
	}
	for from, to := 0, 0; from < len(counts); from = to + 1 {
		aligned := 0
		for to = from; to < len(counts) && 100*counts[to] >= float64(rows); to++ {
			if inPhase[to] > coherence/3*counts[to] {
				aligned++
			}
		}
		if run := counts[from:to]; aligned >= leastTeeth-1 && len(run) >= leastTeeth && 4*aligned >= 3*len(run) &&
			max(run[0], run[len(run)-1]) < taper*slices.Max(run) {
			return true
		}
	}
	return false
}
