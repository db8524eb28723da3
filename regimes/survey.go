package regimes

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/pursuit"
	"toporegimes/internal/relief"
)

// A chart takes points to places in a view: (point - centre) axes'.
type chart struct {
	axes   *mat.Dense
	centre []float64
}

func (c chart) places(r *record, of cloud.Cloud) cloud.Cloud {
	return of.Project(r.pool, c.centre, c.axes)
}

// A survey is the data's density in one view, and its dips.
type survey struct {
	chart
	view   *mat.Dense // as it is reported
	rows   []int      // ascending; nil is all of them
	luck   float64    // what its choice among many like it is worth, as a score
	fields []relief.Field
	dips   []dip // the highest score first
}

// A dip is one of a survey, through one lens.
type dip struct {
	relief.Dip
	*survey
	lens  int
	score float64
}

func (d dip) field() relief.Field { return d.fields[d.lens] }

func (d dip) kind() relief.Kind { return lenses[d.field().Axes][d.lens].kind }

// depth is the fall as a part of the height from which it starts.
func (d dip) depth() float64 {
	return 1 - float64(d.field().Heights[d.Low]/d.field().Heights[d.High])
}

// views returns the views of the data, over the points. A line has unit length and its
// largest weight positive; the rows in a plane are white.
func (r *record) views(frame pursuit.Frame, found pursuit.Found) (views []*mat.Dense) {
	for j, axis := range r.columns {
		if axis != nil {
			views = append(views, mat.NewDense(1, r.Spread.Dim, nil))
			views[len(views)-1].Set(0, j, 1)
		}
	}
	for _, axes := range r.directions(frame, found)[len(views):] {
		view := r.overPoints(axes)
		if line := view.RawRowView(0); len(axes) == 1 {
			floats.Scale(math.Copysign(1/floats.Norm(line, 2), floats.Max(line)+floats.Min(line)), line)
		}
		views = append(views, view)
	}
	return views
}

// surveyFound surveys the views of the data. If even the last pursued line is nearly as far
// from Gaussian as the first, as in a uniform cube, then any direction may be flat, and the
// pursued ones are only the luckiest of them.
func (r *record) surveyFound(frame pursuit.Frame, found pursuit.Found) []*survey {
	const nearly = 0.6 // it affects the answer
	surveys := r.surveyAll(r.views(frame, found), nil)
	if frame.Dim > len(found.Lines) && found.LastIndex > nearly*found.LineIndex {
		for _, s := range surveys[len(surveys)-len(found.Lines)-1:] {
			s.luck = math.Log(float64(frame.Dim)) / tailRate
		}
	}
	return surveys
}

func isColumn(view *mat.Dense) bool {
	return floats.Count(func(weight float64) bool { return weight != 0 }, view.RawMatrix().Data) == 1
}

// take returns some rows of a cloud, or all of them for nil.
func take(c cloud.Cloud, rows []int) cloud.Cloud {
	if rows == nil {
		return c
	}
	return cloud.Take(c, rows)
}

// surveyAll surveys some rows in each view, whitened within it.
func (r *record) surveyAll(views []*mat.Dense, rows []int) []*survey {
	c, surveys := take(r.Spread, rows), make([]*survey, len(views))
	r.pool.For(len(views), func(worker, k int) {
		ch := r.whitened(views[k], c)
		surveys[k] = r.survey(worker, ch, ch.places(r, c), rows)
		surveys[k].view = views[k]
	})
	return surveys
}

// whitened returns the chart of a view in which a cloud is white.
func (r *record) whitened(view *mat.Dense, c cloud.Cloud) chart {
	ch := chart{mat.DenseCopyOf(view), c.Mean()}
	places := ch.places(r, c)
	first := max(productMean(places, 0, 0), 1e-300)
	if places.Dim == 2 {
		slope := productMean(places, 0, 1) / first
		floats.AddScaled(ch.axes.RawRowView(1), -slope, ch.axes.RawRowView(0))
		floats.Scale(1/math.Sqrt(max(productMean(places, 1, 1)-slope*slope*first, 1e-300)), ch.axes.RawRowView(1))
	}
	floats.Scale(1/math.Sqrt(first), ch.axes.RawRowView(0))
	return ch
}

func productMean(c cloud.Cloud, a, b int) (mean float64) {
	for i := range c.N {
		mean += float64(c.Row(i)[a] * c.Row(i)[b])
	}
	return mean / float64(c.N)
}

// survey measures the dips among the places of some rows on a chart.
func (r *record) survey(worker int, ch chart, places cloud.Cloud, rows []int) *survey {
	coordinates := make([][]float32, places.Dim)
	for a := range coordinates {
		coordinates[a] = make([]float32, places.N)
		for i := range places.N {
			coordinates[a][i] = float32(places.Row(i)[a])
		}
	}
	surveyor := &r.surveyors[worker]
	s := &survey{chart: ch, rows: rows, fields: fields(surveyor, relief.NewGrid(coordinates, r.blocksOf(rows)))}
	for i, l := range lenses[places.Dim] {
		for _, d := range surveyor.Dips(s.fields[i], l.kind, leastScore+l.handicap) {
			s.dips = append(s.dips, dip{d, s, i, d.Errors - l.handicap})
		}
	}
	sortDips(s.dips)
	return s
}

func sortDips(dips []dip) {
	slices.SortStableFunc(dips, func(a, b dip) int { return cmp.Compare(b.score, a.score) })
}

// allDips returns the dips of one kind in some surveys, the highest score first.
func allDips(surveys []*survey, kind relief.Kind) (dips []dip) {
	for _, s := range surveys {
		for _, d := range s.dips {
			if d.kind() == kind {
				dips = append(dips, d)
			}
		}
	}
	sortDips(dips)
	return dips
}

// bestScore is that of the deepest dip in any of some surveys.
func bestScore(surveys []*survey) float64 {
	best := leastScore
	for _, s := range surveys {
		if len(s.dips) > 0 {
			best = max(best, s.dips[0].score)
		}
	}
	return best
}

// locate returns the cell of each of some rows in a field of this survey, and the
// density there, which is zero off the grid. Equal rows fall in one cell.
func (s *survey) locate(r *record, f relief.Field, rows []int) (cells []int, heights []float32) {
	places := s.places(r, take(r.Centres, rows))
	cells, heights = make([]int, places.N), make([]float32, places.N)
	for i := range cells {
		cell, onGrid := f.Cell(places.Row(i))
		if cells[i] = cell; onGrid {
			heights[i] = f.Heights[cell]
		}
	}
	return cells, heights
}
