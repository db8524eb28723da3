package regimes

import (
	"context"
	"math"

	"toporegimes/internal/cloud"
	"toporegimes/internal/pursuit"
	"toporegimes/internal/relief"
	"toporegimes/internal/work"
)

// A lens is one way to look at a view: a kernel width, in the view's standard
// deviations, and a kind of dip. A dip's score is its standard errors less the handicap.
type lens struct {
	width    float64
	kind     relief.Kind
	handicap float64
}

// lenses are by the number of axes, and affect the answer. A narrow kernel or a plane has
// more places for noise to dip, and without a handicap would set the bar for all.
var lenses = [...][]lens{
	1: {{0.3, relief.Peak, 0}, {0.2, relief.Peak, 0.1}, {0.11, relief.Peak, 0.6}},
	2: {{0.36, relief.Peak, 0.5}, {0.36, relief.Hole, 0.2}, {0.2, relief.Peak, 1.1}, {0.2, relief.Hole, 0.8}},
}

// A score below this is never near to significance, so it is not worked out. It affects speed alone.
const leastScore = 0.5

// The scores of the depth statistic. All but the first tell Gaussian rows from others.
const (
	depthScore = iota
	shapeScores
)

// depth is the statistic of the views: the deepest dip in any of them, and how far from
// Gaussian the rows are. It takes whitened rows, and the search is part of it.
type depth struct {
	*record
	skipDips bool // and score them NaN
}

func (d depth) measure(_ context.Context, pool *work.Pool, c cloud.Cloud) scores {
	frame := pursuit.NewFrame(pool, c)
	found := pursuit.Search(pool, frame)
	if d.skipDips {
		return append(scores{depthScore: math.NaN()}, shape(frame, found)...)
	}
	deepest := leastScore
	var s relief.Surveyor
	for _, axes := range d.directions(frame, found) {
		pool.Check()
		var coordinates [][]float32
		for _, axis := range axes {
			coordinates = append(coordinates, frame.Along(axis))
		}
		grid := relief.NewGrid(coordinates, d.blocks)
		for i, f := range fields(&s, grid) {
			l := lenses[grid.Axes][i]
			deepest = max(deepest, s.Deepest(f, l.kind, deepest+l.handicap)-l.handicap)
		}
	}
	return append(scores{depthScore: deepest}, shape(frame, found)...)
}

// shape scores rows that are lopsided, hollow, or heavy or light in the tails.
func shape(frame pursuit.Frame, found pursuit.Found) scores {
	tails := frame.Tails()
	return scores{math.Sqrt(found.LineIndex), math.Sqrt(found.PlaneIndex), tails, -tails}
}

// directions lists the views of a frame: the columns, then the leading EOFs, and last
// what pursuit found.
func (r *record) directions(frame pursuit.Frame, found pursuit.Found) (views [][]pursuit.Axis) {
	lines := func(axes ...pursuit.Axis) {
		for _, axis := range axes {
			if axis != nil {
				views = append(views, []pursuit.Axis{axis})
			}
		}
	}
	lines(r.columns...)
	if frame.Dim > 1 {
		lines(frame.Unit(0), frame.Unit(1))
		views = append(views, []pursuit.Axis{frame.Unit(0), frame.Unit(1)})
	}
	if frame.Dim > 1 || views == nil {
		lines(found.Lines...)
	}
	if frame.Dim > 2 {
		views = append(views, found.Plane)
	}
	return views
}

// fields smooths a grid for each of its lenses.
func fields(s *relief.Surveyor, grid *relief.Grid) (out []relief.Field) {
	for i, l := range lenses[grid.Axes] {
		if i > 0 && l.width == out[i-1].Width {
			out = append(out, out[i-1])
		} else {
			out = append(out, s.Field(grid, l.width))
		}
	}
	return out
}
