package regimes

import "math"

// A dip makes a plateau of its own, whose bar is seldom under this score.
const usualBar = 2.8

// sensitivity returns the shallowest dip that a record would show about half the time,
// as a part of the peak density, or 1 if it would show none. The dip is that between two
// equal Gaussians along a line, with the record's length and memory.
func (r *record) sensitivity(surveys []*survey, bar float64) float64 {
	var inflation, lines float64
	for _, s := range surveys {
		if f := s.fields[0]; f.Axes == 1 {
			centre, _ := f.Cell([]float64{0})
			for _, side := range []float64{-0.9, 0.9} {
				peak, _ := f.Cell([]float64{side})
				inflation, lines = inflation+r.surveyors[0].Inflation(f, peak, centre), lines+1
			}
		}
	}
	rows := float64(r.Spread.N) / max(1, inflation/lines)
	for half := 1.0; half < 4; half += 0.005 { // half the distance between the Gaussians
		for _, l := range lenses[1] {
			width := l.width * math.Hypot(1, half)
			at, peak, pass := twinPeaks(half, math.Hypot(1, width))
			variance := (peak + pass) / math.Sqrt2 * (1 - math.Exp(-at*at/(4*width*width)))
			if (peak-pass)*math.Sqrt(rows*width/variance)-l.handicap > max(bar, usualBar) {
				_, peak, pass = twinPeaks(half, 1)
				return 1 - pass/peak
			}
		}
	}
	return 1
}

// twinPeaks returns where an even mixture of Gaussians at plus and minus half is densest,
// and its density there and at zero, each times the root of two pi.
func twinPeaks(half, deviation float64) (at, peak, pass float64) {
	density := func(x float64) float64 {
		a, b := (x-half)/deviation, (x+half)/deviation
		return (math.Exp(-a*a/2) + math.Exp(-b*b/2)) / (2 * deviation)
	}
	at = half
	for range 30 {
		at = half * math.Tanh(at*half/(deviation*deviation))
	}
	return at, density(at), density(0)
}
