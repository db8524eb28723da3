package regimes

import "toporegimes/internal/relief"

// The plateaus cost little, so they get at least this many draws. It affects the answer.
const leastPlateauDraws = 99

// plateaus returns the deepest dips that sampling noise would cut in some surveys, were
// their own dips levelled. Gaussian surrogates cannot stand for that case: they have a
// round top, where a uniform cube or an even ring has a flat one. It stops early if a
// given score proves hopeless.
func (r *record) plateaus(surveys []*survey, score float64, surrogates int) reference {
	levelled := make([][]relief.Plateau, len(surveys))
	r.pool.For(len(surveys), func(worker, k int) {
		for i, f := range surveys[k].fields {
			levelled[k] = append(levelled[k], r.surveyors[worker].Plateau(f, lenses[f.Axes][i].kind))
		}
	})
	count := max(surrogates, leastPlateauDraws)
	return drawUntil(r.pool, count, func(worker, draw int) float64 {
		rng, signs := stream(r.Seed, forPlateaus, draw), make([]float32, len(r.blocks.Ends))
		for b := range signs {
			signs[b] = float32(2*rng.IntN(2) - 1)
		}
		deepest := leastScore
		for k, plateaus := range levelled {
			noise := plateaus[0].Noise(signs)
			for i, p := range plateaus {
				handicap := lenses[p.Axes][i].handicap - surveys[k].luck
				deepest = max(deepest, r.surveyors[worker].DeepestCut(p, noise, deepest+handicap)-handicap)
			}
		}
		return deepest
	}, func(draws []float64) bool { return r.hopeless(draws, score, count) })
}
