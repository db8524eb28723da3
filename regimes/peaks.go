package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/relief"
)

// These affect the answer.
const (
	// A column is easier to read than a mixture of columns, so it is preferred unless
	// another view is this many times better.
	columnBonus = 1.25
	// Two regimes from different views are one unless the line between them dips by this score.
	apartScore = 1.5
	// A regime stands apart if its highest pass is under this part of its peak.
	isolatedPass = 0.25
	// A bend's ridge keeps this part of the height of its ends, and the ground within it has
	// under this part of the ridge's.
	bendRidge, bendFloor = 0.72, 0.75
	// Its ends are the rows that stand this high on each peak.
	summitShare = 0.97
	// The best of k chances scores about log(k) / tailRate more than one does.
	tailRate = 2.5

	maxViewRegimes = 64
)

// A basin is the rows that belong to one peak of a survey.
type basin struct {
	dip                // the evidence. The highest peak has no dip of its own, and takes the best
	peak, pass float32 // its height, and that of the highest way out
	rival      float32 // the height of the highest other peak
	charts     []chart // those of all the surveys among which it was found
	members    []int
	core       []int // the members above the pass
	pValue     float64
}

// carve shares a survey's rows among its highest peak and those of some dips, which are
// of one field and the best first. It leaves out peaks that have too few rows.
func (r *record) carve(dips []dip) []basin {
	for len(dips) > 0 {
		s, f := dips[0].survey, dips[0].field()
		peaks, basins := []int{f.Top()}, []basin{{dip: dips[0]}}
		for _, d := range dips {
			peaks, basins = append(peaks, d.High), append(basins, basin{dip: d})
		}
		owners, passes := f.Share(peaks)
		cells, heights := s.locate(r, f, s.rows)
		for i, cell := range cells {
			row, b := i, &basins[owners[cell]]
			if s.rows != nil {
				row = s.rows[i]
			}
			if b.members = append(b.members, row); heights[i] > passes[owners[cell]] {
				b.core = append(b.core, row)
			}
		}
		for k := range basins {
			basins[k].peak, basins[k].pass = f.Heights[peaks[k]], passes[k]
			for _, other := range slices.Delete(slices.Clone(peaks), k, k+1) {
				basins[k].rival = max(basins[k].rival, f.Heights[other])
			}
		}
		small := slices.IndexFunc(basins, func(b basin) bool { return len(b.core) < LeastSize(r.Spread.N) })
		if small < 0 {
			return basins
		} else if small == 0 {
			break
		}
		dips = slices.Delete(slices.Clone(dips), small-1, small)
	}
	return nil
}

// isBend reports whether the peaks of a line are only the arms of a bend, seen from the side:
// whether some plane joins two of them by a ridge, round ground that is far emptier.
func (r *record) isBend(basins []basin, surveys []*survey) bool {
	if basins[0].field().Axes != 1 {
		return false
	}
	summits := make([][]int, len(basins))
	for k, b := range basins {
		_, heights := b.locate(r, b.field(), b.core)
		summits[k] = order.Gather(b.core, rowsAbove(heights, summitShare*slices.Max(heights)))
	}
	for _, s := range surveys {
		if f := s.fields[0]; f.Axes == 2 {
			// The ridge must reach the densest of each summit's rows. Between their means, the
			// way across must be far lower than the way round.
			var tops, means [][]float64
			for _, rows := range summits {
				cells, heights := s.locate(r, f, rows)
				tops = append(tops, f.Place(cells[slices.Index(heights, slices.Max(heights))]))
				means = append(means, s.places(r, cloud.Take(r.Centres, rows)).Mean())
			}
			for k := 1; k < len(summits); k++ {
				ridge, _, lower := f.Ways(tops[0], tops[k])
				if round, across, _ := f.Ways(means[0], means[k]); across < bendFloor*round && ridge > bendRidge*lower {
					return true
				}
			}
		}
	}
	return false
}

// bestCarving returns the basins of the field that has the most peaks above a bar. Of
// equals it takes the one whose weakest peak is surest and most apart.
func (r *record) bestCarving(surveys []*survey, bar float64) (best []basin) {
	most := 0.0
	for _, s := range surveys {
		for i := range s.fields {
			dips := slices.DeleteFunc(slices.Clone(s.dips), func(d dip) bool { return d.lens != i || d.kind() != relief.Peak || d.score <= bar })
			if len(dips) == 0 || len(dips)+1 < len(best) {
				continue
			}
			basins := r.carve(dips)
			if basins == nil || r.isBend(basins, surveys) {
				continue
			}
			weakest := basins[len(basins)-1]
			merit := weakest.score * math.Sqrt(weakest.depth())
			if isColumn(s.view) {
				merit *= columnBonus
			}
			if len(basins) > len(best) || len(basins) == len(best) && merit > most {
				best, most = basins, merit
			}
		}
	}
	for k := range best {
		for _, s := range surveys {
			best[k].charts = append(best[k].charts, s.chart)
		}
	}
	return best
}

// partition returns the regimes that some surveys show, or none. Each is then surveyed
// alone, in the same views, since regimes that overlap in one view may part in another.
// It also returns every view that it used.
func (e *Examination) partition(surveys []*survey) (basins []basin, used []*mat.Dense) {
	basins = e.bestCarving(surveys, e.viewBar())
	if basins == nil {
		return nil, nil
	}
	for k := range basins {
		basins[k].pValue = e.viewP(basins[k].score)
	}
	used = append(used, basins[0].view)
	for k := 0; k < len(basins) && len(basins) < maxViewRegimes; k++ {
		if pieces := e.refine(basins, k, surveys); pieces != nil {
			if used = append(used, pieces[0].view); len(pieces) > 1 {
				basins = slices.Replace(basins, k, k+1, pieces...)
				k--
			}
		}
	}
	return basins, used
}

// refine tries to split basin k. A piece that is only the fringe of another basin is given
// to that one. It returns nil if nothing changed, and otherwise the pieces that remain.
func (e *Examination) refine(basins []basin, k int, whole []*survey) []basin {
	b, chances := basins[k], math.Log(float64(len(basins)))/tailRate
	surveys := make([]*survey, len(whole))
	c := cloud.Take(e.Spread, b.members)
	e.pool.For(len(whole), func(worker, v int) {
		// Only a regime that stands apart has a scale of its own. A slope that was cut
		// out of a larger density would show that density's ripples, magnified.
		ch := b.charts[v]
		if b.pass < isolatedPass*b.peak {
			ch = e.whitened(whole[v].view, c)
		}
		surveys[v] = e.survey(worker, ch, ch.places(e.record, c), b.members)
		surveys[v].view = whole[v].view
	})
	if bestScore(surveys) <= e.viewBar() {
		return nil
	}
	flat := e.plateaus(surveys, bestScore(surveys)-chances, e.surrogates)
	var pieces []basin
	for _, piece := range e.bestCarving(surveys, max(e.viewBar(), e.bar(flat)+chances)) {
		piece.pValue = max(e.viewP(piece.score), flat.pValue(piece.score-chances))
		pieces = append(pieces, piece)
	}
	if pieces == nil {
		return nil
	}
	slices.SortStableFunc(pieces, func(a, b basin) int { return len(b.members) - len(a.members) })
	kept := pieces[:1]
	for _, piece := range pieces[1:] {
		owner := -1
		for j, other := range basins {
			if owner < 0 && j != k && e.dipBetween(piece.members, other.members) <= apartScore {
				owner = j
			}
		}
		if owner < 0 {
			kept = append(kept, piece)
		} else {
			basins[owner].members = union(basins[owner].members, piece.members)
		}
	}
	if len(kept) == 1 {
		basins[k].members = kept[0].members
		if basins[k].core = slices.DeleteFunc(b.core, func(row int) bool { return !holds(kept[0].members, row) }); len(basins[k].core) == 0 {
			basins[k].core = kept[0].core
		}
	}
	return kept
}

// dipBetween scores the deepest dip along the line that best tells two sets of rows apart.
func (r *record) dipBetween(a, b []int) float64 {
	return bestScore(r.surveyAll([]*mat.Dense{r.discriminant(a, b)}, union(a, b)))
}

// discriminant returns Fisher's line for two sets of rows, with unit length over the points.
func (r *record) discriminant(a, b []int) *mat.Dense {
	c := cloud.Take(r.white, union(a, b))
	scatter := mat.NewSymDense(c.Dim, nil)
	scatter.SymOuterK(1, c.Standardise(c.Mean(), slices.Repeat([]float64{1}, c.Dim)).Dense().T())
	for k := range c.Dim {
		scatter.SetSym(k, k, scatter.At(k, k)+1e-6*float64(c.N))
	}
	between := mat.NewVecDense(c.Dim, cloud.Take(r.white, a).Mean())
	floats.Sub(between.RawVector().Data, cloud.Take(r.white, b).Mean())
	var direction mat.VecDense
	r.pool.Fail(direction.SolveVec(scatter, between)) // the ridge keeps it well conditioned
	var line mat.Dense
	line.Mul(direction.T(), r.whitening)
	line.Scale(1/max(mat.Norm(&line, 2), 1e-300), &line)
	return &line
}

func union(a, b []int) []int { return slices.Sorted(slices.Values(slices.Concat(a, b))) }

func holds(ascending []int, row int) bool {
	_, found := slices.BinarySearch(ascending, row)
	return found
}

// component describes a basin as the engine would: by the gap round it in its view, among
// the rows that lie above halfway from its pass to the lower of two peaks.
func (e *Examination) component(b basin) Feature {
	f := Feature{Sighting: Sighting{Slice: InView, PValue: b.pValue, Dip: b.Errors}, View: b.view, Members: b.core}
	top := min(b.peak, b.rival)
	f.Depth = 1 - float64(b.pass/top)
	_, heights := b.locate(e.record, b.field(), nil)
	f.Threshold, f.Thresholds = percentAbove(heights, (top+b.pass)/2), [2]float64{percentAbove(heights, top), percentAbove(heights, b.pass)}
	var inside, outside []int
	for row, h := range heights {
		if h >= (top+b.pass)/2 && holds(b.members, row) {
			inside = append(inside, row)
		} else if h >= (top+b.pass)/2 && (b.rows == nil || holds(b.rows, row)) {
			outside = append(outside, row)
		}
	}
	if inside != nil && outside != nil {
		places := e.inView(b.view)
		from, to := cloud.Take(places, inside), cloud.Take(places, outside)
		to = cloud.Take(to, nearest(e.pool, to, from))
		f.Death = math.Inf(1)
		for i := range from.N {
			f.Death = min(f.Death, floats.Distance(from.Row(i), to.Row(i), 2))
		}
	}
	return f
}

// inView returns the bifiltration's points in a view, or as they are for nil.
func (e *Examination) inView(view *mat.Dense) cloud.Cloud {
	c := points(e.pool, e.Points)
	if view == nil {
		return c
	}
	return c.Project(e.pool, make([]float64, c.Dim), view)
}

func percentAbove(heights []float32, level float32) float64 {
	return 100 * float64(len(rowsAbove(heights, level))) / float64(len(heights))
}

func rowsAbove(heights []float32, level float32) (rows []int) {
	for row, h := range heights {
		if h >= level {
			rows = append(rows, row)
		}
	}
	return rows
}

// basinLabels numbers each row by its basin.
func basinLabels(basins []basin, rows int) []int {
	labels := make([]int, rows)
	for k, b := range basins {
		for _, row := range b.members {
			labels[row] = k
		}
	}
	return labels
}

// basinsOn counts the basins that some rows fall in.
func (e *Examination) basinsOn(rows []int) int {
	return len(slices.Compact(slices.Sorted(slices.Values(order.Gather(e.basinOf, rows)))))
}
