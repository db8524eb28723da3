package main

// #include "exports.h"
import "C"

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/work"
	"toporegimes/regimes"
)

//export tr_phases
func tr_phases(limits *C.tr_limits, points *C.tr_matrix, loops *C.tr_loops) C.tr_job {
	d := new(decoder)
	x, l := d.matrix(points), settings(d, loops)
	features, entry, wanted := d.loops(l, int(deref(d, points).columns)), d.vector(l.entry), d.indices(l.wanted)
	timeline := &regimes.Timeline{Gaps: d.indices(l.gaps), Members: d.indices(l.member_starts)}
	var fresh *mat.Dense
	if l.fresh.data != nil {
		fresh = d.matrix(&l.fresh)
	}
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		placed, err := regimes.PlaceLoops(ctx, features, x, fresh)
		pool.Fail(err)
		for k := range placed {
			placed[k].Entry = entry
		}
		phases, err := regimes.Phases(ctx, placed, wanted, timeline)
		pool.Fail(err)
		putPhases(out, phases)
		for k, p := range phases {
			put(out.forSlice(k), C.TR_PHASE_FRESH, p.Predicted)
			put(out.forSlice(k), C.TR_PHASE_CYCLE, p.Cycle)
		}
	})
}

// loops reads loops in points of so many columns.
func (d *decoder) loops(l C.tr_loops, columns int) []regimes.Feature {
	deaths, views, rows := d.vector(l.death), d.views(l.views, l.view_sizes, columns), cut(d, d.indices(l.rows), d.indices(l.row_counts))
	parts := d.parts(l.cycles, l.cycle_lengths, l.parts)
	n := len(deaths)
	if !d.require(len(parts) == n && (views == nil || len(views) == n) && (len(rows) <= 1 || len(rows) == n), "the loops' lists differ in number") {
		return nil
	}
	features := make([]regimes.Feature, n)
	for k := range features {
		f := &features[k]
		if f.Death, f.Parts = deaths[k], parts[k]; views != nil {
			f.View = views[k]
		}
		if rows != nil {
			f.Support = rows[k%len(rows)]
		}
	}
	return features
}

func putPhases(out output, phases []regimes.LoopPhase) {
	type phase = regimes.LoopPhase
	putColumn(out, C.TR_PHASE_TURNS, phases, func(p phase) float64 { return p.Turns })
	putColumn(out, C.TR_PHASE_PERIOD, phases, func(p phase) float64 { return p.Period })
	putColumn(out, C.TR_PHASE_SHORTEST, phases, func(p phase) float64 { return p.Interval[0] })
	putColumn(out, C.TR_PHASE_LONGEST, phases, func(p phase) float64 { return p.Interval[1] })
	putColumn(out, C.TR_PHASE_P_VALUE, phases, func(p phase) float64 { return p.P })
	for k, p := range phases {
		problem := ""
		if p.Err != nil {
			problem = p.Err.Error()
		}
		put(out.forSlice(k), C.TR_PHASE_ANGLES, p.Angles)
		putText(out.forSlice(k), C.TR_PHASE_PROBLEM, problem)
	}
}
