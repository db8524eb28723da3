package main

// #include "exports.h"
import "C"

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/regimes"
)

func putVerdict(out output, v *regimes.Verdict) {
	put(out, C.TR_CORE, v.Core)
	put(out, C.TR_LABELS, v.Labels)
	put(out, C.TR_LABEL_AXES, weights(v.LabelAxes))
	put(out, C.TR_GAUSSIAN_P, []float64{v.GaussianP})
	put(out, C.TR_SENSITIVITY, []float64{v.Sensitivity})
	put(out, C.TR_BAR, []float64{v.Bar})
	putLifespans(out, C.TR_H0_LEVEL, C.TR_H1_LEVEL, v.Levels)
	putFeatures(out, v.Components, v.Loops)
	putPhases(out, v.Phases)
	putSightings(out, v.Sightings)
	putCandidates(out, v.Candidates)

	putColumn(out, C.TR_NOTE_KIND, v.Notes, func(n regimes.Note) int { return int(n.Kind) })
	putColumn(out, C.TR_NOTE_COLUMN, v.Notes, func(n regimes.Note) int { return n.Column })
	putColumn(out, C.TR_NOTE_ROW, v.Notes, func(n regimes.Note) int { return n.Row })
	putColumn(out, C.TR_NOTE_ROWS, v.Notes, func(n regimes.Note) int { return n.Rows })
}

// weights returns the values of a matrix that may be nil.
func weights(m *mat.Dense) []float64 {
	if m == nil {
		return nil
	}
	return m.RawMatrix().Data
}

func degrees(components, loops int) []int {
	return append(make([]int, components), slices.Repeat([]int{1}, loops)...)
}

func putFeatures(out output, components, loops []regimes.Feature) {
	type feature = regimes.Feature
	features := slices.Concat(components, loops)
	put(out, C.TR_FEATURE_DEGREE, degrees(len(components), len(loops)))
	putColumn(out, C.TR_FEATURE_SLICE, features, func(f feature) int { return f.Slice })
	putColumn(out, C.TR_FEATURE_BIRTH, features, func(f feature) float64 { return f.Birth })
	putColumn(out, C.TR_FEATURE_DEATH, features, func(f feature) float64 { return f.Death })
	putColumn(out, C.TR_FEATURE_P_VALUE, features, func(f feature) float64 { return f.PValue })
	putColumn(out, C.TR_FEATURE_DIP, features, func(f feature) float64 { return f.Dip })
	putColumn(out, C.TR_FEATURE_DEPTH, features, func(f feature) float64 { return f.Depth })
	putColumn(out, C.TR_FEATURE_THRESHOLD, features, func(f feature) float64 { return f.Threshold })
	putColumn(out, C.TR_FEATURE_FIRST, features, func(f feature) float64 { return f.Thresholds[0] })
	putColumn(out, C.TR_FEATURE_LAST, features, func(f feature) float64 { return f.Thresholds[1] })
	putLists(out, C.TR_FEATURE_VIEWS, C.TR_FEATURE_VIEW_SIZES, column(features, func(f feature) []float64 { return weights(f.View) }))
	putLists(out, C.TR_FEATURE_ROWS, C.TR_FEATURE_ROW_COUNTS, column(features, func(f feature) []int { return slices.Concat(f.Members, f.Support) }))
	parts := column(features, func(f feature) [][]int { return f.Parts })
	putLists(out, C.TR_FEATURE_CYCLES, C.TR_FEATURE_CYCLE_LENGTHS, slices.Concat(parts...))
	putColumn(out, C.TR_FEATURE_PARTS, parts, length)
}

func putSightings(out output, byDegree [2][]regimes.Sighting) {
	type sighting = regimes.Sighting
	sightings := slices.Concat(byDegree[:]...)
	put(out, C.TR_SIGHTING_DEGREE, degrees(len(byDegree[0]), len(byDegree[1])))
	putColumn(out, C.TR_SIGHTING_SLICE, sightings, func(s sighting) int { return s.Slice })
	putColumn(out, C.TR_SIGHTING_BIRTH, sightings, func(s sighting) float64 { return s.Birth })
	putColumn(out, C.TR_SIGHTING_DEATH, sightings, func(s sighting) float64 { return s.Death })
	putColumn(out, C.TR_SIGHTING_P_VALUE, sightings, func(s sighting) float64 { return s.PValue })
	putColumn(out, C.TR_SIGHTING_DIP, sightings, func(s sighting) float64 { return s.Dip })
}

func putCandidates(out output, candidates []regimes.Candidate) {
	type candidate = regimes.Candidate
	putColumn(out, C.TR_CANDIDATE_DEGREE, candidates, func(c candidate) int { return c.Degree })
	putColumn(out, C.TR_CANDIDATE_REASON, candidates, func(c candidate) int { return int(c.Reason) })
	putColumn(out, C.TR_CANDIDATE_SHARE, candidates, func(c candidate) float64 { return c.Share })
	putColumn(out, C.TR_CANDIDATE_DIP, candidates, func(c candidate) float64 { return c.Dip })
	putColumn(out, C.TR_CANDIDATE_DEPTH, candidates, func(c candidate) float64 { return c.Depth })
	putColumn(out, C.TR_CANDIDATE_P_VALUE, candidates, func(c candidate) float64 { return c.PValue })
	putColumn(out, C.TR_CANDIDATE_TURNS, candidates, func(c candidate) float64 { return c.Turns })
	putLists(out, C.TR_CANDIDATE_VIEWS, C.TR_CANDIDATE_VIEW_SIZES, column(candidates, func(c candidate) []float64 { return weights(c.View) }))
	putLists(out, C.TR_CANDIDATE_ROWS, C.TR_CANDIDATE_ROW_COUNTS, column(candidates, func(c candidate) []int { return c.Rows }))
}

// verdict reads back the regimes of a verdict on points of so many columns.
func (d *decoder) verdict(p *C.tr_regimes, columns int) *regimes.Verdict {
	r := settings(d, p)
	v := &regimes.Verdict{Bar: float64(r.bar), Levels: d.lifespans(r.h0_level, r.h1_level), Labels: d.indices(r.labels)}
	where, views, rows := d.indices(r.slice), d.views(r.views, r.view_sizes, columns), cut(d, d.indices(r.rows), d.indices(r.row_counts))
	parts := d.parts(r.cycles, r.cycle_lengths, r.parts)
	d.require(len(views) == len(where) && len(rows) == len(where) && len(parts) == len(where), "the features' lists differ in number")
	for k := 0; d.err == nil && k < len(where); k++ {
		f := regimes.Feature{Sighting: regimes.Sighting{Slice: where[k]}, View: views[k]}
		if len(parts[k]) == 0 {
			f.Members = rows[k]
			v.Components = append(v.Components, f)
		} else if f.Parts = parts[k]; d.require(len(f.Parts[0]) > 0, "a cycle has no rows") {
			v.Loops = append(v.Loops, f)
		}
	}
	return v
}

// views reads views over points of so many columns. The full space is nil.
func (d *decoder) views(weights C.tr_vector, sizes C.tr_indices, columns int) (views []*mat.Dense) {
	for _, axes := range cut(d, d.vector(weights), d.indices(sizes)) {
		var view *mat.Dense
		if size := len(axes); size > 0 && d.require(size == columns || size == 2*columns, "a view needs one or two axes over the points") {
			view = mat.NewDense(size/columns, columns, axes)
		}
		views = append(views, view)
	}
	return views
}

// parts reads the cycles of each loop.
func (d *decoder) parts(cycles, lengths, counts C.tr_indices) [][][]int {
	return cut(d, cut(d, d.indices(cycles), d.indices(lengths)), d.indices(counts))
}
