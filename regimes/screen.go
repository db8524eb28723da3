package regimes

import (
	"context"
	"slices"

	"toporegimes/internal/relief"
	"toporegimes/ph"
)

// The lifespans of surrogates cost far more than all the rest of a test. They can change the
// verdict only if the full space has a bar with a real dip that the views have not explained.
// So many of the longest splits and loops, in up to so many slices, are screened for one.
// Those numbers affect the answer only in rare cases.
const screenedBars, screenedSlices = 3, 20

// A liveLoop is a loop of the full space with a real hollow.
type liveLoop struct {
	ph.Loop
	hollow
	slice int
	round []int // the views' loops whose holes it goes round
}

// screen reports whether the lifespans are needed. It keeps the live loops, and those for
// which the views' holes vouch.
func (e *Examination) screen(ctx context.Context) bool {
	if e.Null == Paper || e.Spread.Dim == 1 {
		return e.NoViews // one column's view is the whole
	}
	step := (len(e.Slices) + screenedSlices - 1) / screenedSlices
	loops, open := make([][]liveLoop, (len(e.Slices)+step-1)/step), make([]bool, (len(e.Slices)+step-1)/step)
	e.pool.For(len(loops), func(_, k int) { loops[k] = e.liveLoops(k * step) })
	if e.live = slices.Concat(loops...); len(e.basins) >= 3 && len(e.live) > 0 {
		e.basinsAreReal = e.newTerrain(ctx).parts(e.basins)
		e.live = slices.DeleteFunc(e.live, func(l liveLoop) bool { return e.against(l.hollow, l.Parts[0], l.Bar) != Significant })
	}
	vouched, explained := e.vouch(e.live)
	if !explained || e.NoViews {
		return true
	}
	// A ring that is even in its own plane is only bunched by the scaling, as at an ellipse's ends.
	if e.vouched = vouched; vouched != nil {
		if peaks := allDips([]*survey{e.holes[0].survey}, relief.Peak); len(peaks) == 0 || peaks[0].score <= e.flatBar() {
			return false
		}
	}
	e.pool.For(len(open), func(worker, k int) {
		open[k] = slices.ContainsFunc(e.Slices[k*step].Splits, func(split ph.Split) bool {
			a, b := e.facing(split.Members, split.Partners)
			// Beside a loop of the full space, the peaks of a view explain nothing.
			return (vouched != nil || e.basinOf[a] == e.basinOf[b]) && split.Death > e.step &&
				e.splitDip(worker, e.paths, a, b, nil).score > max(e.flatBar(), usualBar)
		})
	})
	return slices.Contains(open, true)
}

func (e *Examination) liveLoops(slice int) (live []liveLoop) {
	s := e.Slices[slice]
	for _, loop := range s.Loops[:min(len(s.Loops), screenedBars)] {
		if h := e.hollowIn(loop.Parts[0], loop.Filling[:], loop.Bar, e.Sizes[slice]); e.against(h, loop.Parts[0], loop.Bar) == Significant {
			l := liveLoop{Loop: loop, hollow: h, slice: slice}
			for k, seen := range e.holes {
				if e.encloses(loop.Parts[0], seen.dip) {
					l.round = append(l.round, k)
				}
			}
			live = append(live, l)
		}
	}
	return live
}

// vouch matches live loops with the significant holes of the views. They are explained if
// each goes round holes alone that, in any one slice, just one loop goes round alone. Such a
// loop is that hole, and is described in the full space, where no other part overlaps it.
func (e *Examination) vouch(live []liveLoop) (found *fullSpace, explained bool) {
	found = new(fullSpace)
	for k, seen := range e.holes {
		var best Feature
		last := -1
		for _, l := range live {
			if !slices.Equal(l.round, []int{k}) {
				continue
			} else if l.slice == last || e.objectionInView(seen) != Significant {
				return nil, false
			}
			threshold := e.thresholds[l.slice]
			f := Feature{Parts: l.Parts, IsShortest: l.IsShortest, Support: e.Ranking[:e.Sizes[l.slice]], Depth: l.depth, Threshold: threshold}
			f.Sighting = Sighting{Bar: l.Bar, Slice: l.slice, PValue: max(seen.PValue, l.pValue), Dip: l.errors}
			if f.Thresholds[0] = best.Thresholds[0]; last < 0 {
				f.Thresholds[0] = threshold
			}
			if f.Lifespan() > best.Lifespan() {
				best = f
			}
			best.Thresholds[1], last, found.sightings[1] = threshold, l.slice, append(found.sightings[1], f.Sighting)
		}
		if last >= 0 {
			found.loops.features = append(found.loops.features, best)
		} else if slices.ContainsFunc(live, func(l liveLoop) bool { return slices.Contains(l.round, k) }) {
			return nil, false
		}
	}
	if slices.ContainsFunc(live, func(l liveLoop) bool { return l.round == nil }) {
		return nil, false
	} else if found.loops.features == nil {
		return nil, true
	}
	return found, true
}
