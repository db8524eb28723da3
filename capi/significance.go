package main

// #include "exports.h"
import "C"

import (
	"context"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/work"
	"toporegimes/regimes"
)

func (d *decoder) test(p *C.tr_test, m C.tr_method) regimes.Test {
	t := settings(d, p)
	test := regimes.Test{
		Null: regimes.Null(t.null), Alpha: float64(t.alpha), Seed: uint64(t.seed), Gaps: d.indices(m.gaps), Members: d.indices(m.member_starts),
		NoViews: t.no_views != 0,
	}
	if t.table.data != nil {
		test.Origin = regimes.Origin{Table: d.matrix(&t.table), Loadings: d.matrix(&t.loadings)}
	}
	if t.embedding.data != nil {
		test.Embedding = regimes.Embedding{Table: d.matrix(&t.embedding), Lags: int(t.lags), Step: int(t.step), Times: d.indices(t.times)}
	}
	d.fail(test.CheckCount(int(t.surrogates)))
	return test
}

//export tr_check_test
func tr_check_test(test *C.tr_test, message *C.char, capacity C.int64_t) C.int64_t {
	d := new(decoder)
	if d.test(test, C.tr_method{}); d.err == nil {
		return C.TR_OK
	}
	deliver(terminated(d.err.Error()), (*byte)(unsafe.Pointer(message)), capacity)
	return C.TR_INVALID
}

//export tr_noise
func tr_noise(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		noise, err := regimes.Noise(ctx, x, m, t, int(first), int(count))
		pool.Fail(err)
		putLifespans(out, C.TR_H0_LONGEST, C.TR_H1_LONGEST, slices.Concat(noise...))
	})
}

//export tr_surrogates
func tr_surrogates(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		drawn, err := regimes.Surrogates(ctx, x, m, t, int(first), int(count))
		pool.Fail(err)
		put(out, C.TR_POINTS, slices.Concat(column(drawn, weights)...))
	})
}

//export tr_longest
func tr_longest(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		putLifespans(out, C.TR_H0_LONGEST, C.TR_H1_LONGEST, t.Longest(refilter(ctx, pool, x, m)))
	})
}

//export tr_levels
func tr_levels(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, h0, h1 *C.tr_vector) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	noise := d.lifespans(deref(d, h0), deref(d, h1))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		own := t.Longest(refilter(ctx, pool, x, m))
		levels, err := regimes.Levels(t, own, slices.Collect(slices.Chunk(noise, len(own))))
		pool.Fail(err)
		putLifespans(out, C.TR_H0_LEVEL, C.TR_H1_LEVEL, levels)
	})
}

//export tr_find
func tr_find(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method, test *C.tr_test) C.tr_job {
	d := new(decoder)
	x, m, t, surrogates := d.matrix(data), d.method(method), d.test(test, settings(d, method)), int(settings(d, test).surrogates)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		b, v, err := regimes.Find(ctx, x, m, t, surrogates)
		pool.Fail(err)
		putBifiltration(out, b, false)
		putVerdict(out, v)
	})
}

// examinationResult keeps a job's examination among its results. No reader has its type.
var examinationResult = result{name: "examination"}

//export tr_examine
func tr_examine(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method, test *C.tr_test) C.tr_job {
	d := new(decoder)
	x, m, t, surrogates := d.matrix(data), d.method(method), d.test(test, settings(d, method)), int(settings(d, test).surrogates)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		e, err := regimes.Examine(ctx, x, m, t, surrogates)
		pool.Fail(err)
		putBifiltration(out, e.Bifiltration, true)
		putFlag(out, C.TR_NEEDS_NOISE, e.NeedsNoise)
		out.results[examinationResult] = e
	})
}

//export tr_verdict
func tr_verdict(limits *C.tr_limits, examination C.tr_job, h0, h1 *C.tr_vector) C.tr_job {
	d := new(decoder)
	noise := d.lifespans(deref(d, h0), deref(d, h1))
	var e *regimes.Examination
	if j, ok := find(examination); ok && j.status() == C.TR_OK {
		e, _ = j.results[examinationResult].(*regimes.Examination)
	}
	d.require(e != nil, "the examination must be an open job of tr_examine that has ended well")
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		v, err := e.Judge(ctx, slices.Collect(slices.Chunk(noise, len(e.Slices))))
		pool.Fail(err)
		putVerdict(out, v)
	})
}

//export tr_recurrences
func tr_recurrences(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, verdict *C.tr_regimes, block C.int64_t, seed C.uint64_t, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, v := d.matrix(points), d.method(method), d.verdict(verdict, int(deref(d, points).columns))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		counts, err := regimes.Recurrences(ctx, x, m, v, regimes.Bootstrap{Block: int(block), Seed: uint64(seed)}, int(first), int(count))
		pool.Fail(err)
		put(out, C.TR_RECURRENCES, counts)
	})
}

// refilter recomputes the bars of a bifiltration from its points.
func refilter(ctx context.Context, pool *work.Pool, points *mat.Dense, m regimes.Method) *regimes.Bifiltration {
	m.EOFs, m.Unscaled, m.Top = 0, true, 0
	b, err := regimes.Bifiltrate(work.Quiet(ctx, pool), points, m)
	pool.Fail(err)
	return b
}

func (d *decoder) lifespans(h0, h1 C.tr_vector) (lifespans regimes.Lifespans) {
	components, loops := d.vector(h0), d.vector(h1)
	if d.require(len(components) == len(loops), "the lifespans of the two degrees differ in number") {
		for i := range components {
			lifespans = append(lifespans, [2]float64{components[i], loops[i]})
		}
	}
	return lifespans
}

func putLifespans(out output, h0, h1 string, lifespans regimes.Lifespans) {
	for degree, name := range [2]string{h0, h1} {
		putColumn(out, name, lifespans, func(pair [2]float64) float64 { return pair[degree] })
	}
}
