package main

// #include "exports.h"
import "C"

import (
	"context"
	"slices"

	"toporegimes/internal/work"
	"toporegimes/ph"
	"toporegimes/regimes"
)

//export tr_persistence
func tr_persistence(limits *C.tr_limits, points *C.tr_matrix, options *C.tr_options) C.tr_job {
	return tr_private_persistence(limits, points, options, 0)
}

// The exactness tests force each path of the engine with this, which the header leaves out.
//
//export tr_private_persistence
func tr_private_persistence(limits *C.tr_limits, points *C.tr_matrix, options *C.tr_options, loopBudget C.int64_t) C.tr_job {
	d := new(decoder)
	x, o := d.matrix(points), settings(d, options)
	opts := ph.Options{Top: int(o.top), Entry: d.vector(o.entry)}
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		s, err := ph.Persistence(work.WithLoopBudget(ctx, int(loopBudget)), x, opts)
		pool.Fail(err)
		putSlice(out, s)
	})
}

func putSlice(out output, s *ph.Slice) {
	birth, death := func(b ph.Bar) float64 { return b.Birth }, func(b ph.Bar) float64 { return b.Death }
	putColumn(out, C.TR_H0_BIRTH, s.H0, birth)
	putColumn(out, C.TR_H0_DEATH, s.H0, death)
	put(out, C.TR_H0_SIZES, s.Sizes)
	putColumn(out, C.TR_H1_BIRTH, s.H1, birth)
	putColumn(out, C.TR_H1_DEATH, s.H1, death)
	putMembers(out, column(s.Components, func(c ph.Component) []int { return c.Members }))
	putLoops(out, column(s.Loops, func(loop ph.Loop) [][]int { return loop.Parts }))
}

func putMembers(out output, components [][]int) {
	putLists(out, C.TR_MEMBERS, C.TR_MEMBER_COUNTS, components)
}

func putLoops(out output, loops [][][]int) {
	putLists(out, C.TR_CYCLES, C.TR_CYCLE_LENGTHS, slices.Concat(loops...))
	putColumn(out, C.TR_LOOP_PARTS, loops, length)
}

//export tr_clusters
func tr_clusters(limits *C.tr_limits, points *C.tr_matrix, distance C.double) C.tr_job {
	d := new(decoder)
	x := d.matrix(points)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		labels, err := ph.Clusters(ctx, x, float64(distance))
		pool.Fail(err)
		put(out, C.TR_CLUSTERS, labels)
	})
}

//export tr_nearest
func tr_nearest(limits *C.tr_limits, points, queries *C.tr_matrix) C.tr_job {
	d := new(decoder)
	x, y := d.matrix(points), d.matrix(queries)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		rows, err := regimes.Nearest(ctx, x, y)
		pool.Fail(err)
		put(out, C.TR_NEAREST, rows)
	})
}
