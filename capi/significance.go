package main

// #include "exports.h"
import "C"

import (
	"context"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
	"toporegimes/regimes"
)

func (d *decoder) test(p *C.tr_test, m C.tr_method) regimes.Test {
	t := settings(d, p)
	test := regimes.Test{
		Null: regimes.Null(t.null), Alpha: float64(t.alpha), Seed: uint64(t.seed), Gaps: d.indices(m.gaps), Members: d.indices(m.member_starts),
	}
	d.fail(cloud.CheckRange("the kind of null", int(t.null), C.TR_PHASE, C.TR_PAPER))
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

//export tr_surrogate
func tr_surrogate(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, number C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	return startPoints(limits, d, func(ctx context.Context) (*mat.Dense, error) {
		return regimes.Surrogate(ctx, x, m, t, int(number))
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

//export tr_verdict
func tr_verdict(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, h0, h1 *C.tr_vector) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, settings(d, method))
	noise := d.lifespans(deref(d, h0), deref(d, h1))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		b := refilter(ctx, pool, x, m)
		v, err := regimes.Judge(ctx, b, m, t, slices.Collect(slices.Chunk(noise, len(b.Slices))))
		pool.Fail(err)
		putVerdict(out, v)
	})
}

//export tr_recurrences
func tr_recurrences(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, verdict *C.tr_regimes, block C.int64_t, seed C.uint64_t, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, v := d.matrix(points), d.method(method), d.verdict(verdict)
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

func (d *decoder) verdict(p *C.tr_regimes) *regimes.Verdict {
	r := settings(d, p)
	v := &regimes.Verdict{Levels: d.lifespans(r.h0_level, r.h1_level)}
	for _, members := range cut(d, d.indices(r.members), d.indices(r.member_counts)) {
		v.Components = append(v.Components, regimes.Feature{Members: members})
	}
	where := d.indices(r.loop_slices)
	for i, parts := range cut(d, cut(d, d.indices(r.cycles), d.indices(r.cycle_lengths)), d.indices(r.loop_parts)) {
		if d.require(i < len(where), "a loop has no slice") {
			v.Loops = append(v.Loops, regimes.Feature{Sighting: regimes.Sighting{Slice: where[i]}, Parts: parts})
		}
	}
	return v
}

func putVerdict(out output, v *regimes.Verdict) {
	type (
		sighting = regimes.Sighting
		feature  = regimes.Feature
	)
	degrees := func(components, loops int) []int {
		return append(make([]int, components), slices.Repeat([]int{1}, loops)...)
	}
	sightings := slices.Concat(v.Sightings[:]...)
	put(out, C.TR_SIGHTING_DEGREE, degrees(len(v.Sightings[0]), len(v.Sightings[1])))
	putColumn(out, C.TR_SIGHTING_SLICE, sightings, func(s sighting) int { return s.Slice })
	putColumn(out, C.TR_SIGHTING_BIRTH, sightings, func(s sighting) float64 { return s.Birth })
	putColumn(out, C.TR_SIGHTING_DEATH, sightings, func(s sighting) float64 { return s.Death })
	putColumn(out, C.TR_SIGHTING_P_VALUE, sightings, func(s sighting) float64 { return s.PValue })
	putColumn(out, C.TR_SIGHTING_DIP, sightings, func(s sighting) float64 { return s.Dip })

	features := slices.Concat(v.Components, v.Loops)
	put(out, C.TR_FEATURE_DEGREE, degrees(len(v.Components), len(v.Loops)))
	putColumn(out, C.TR_FEATURE_SLICE, features, func(f feature) int { return f.Slice })
	putColumn(out, C.TR_FEATURE_BIRTH, features, func(f feature) float64 { return f.Birth })
	putColumn(out, C.TR_FEATURE_DEATH, features, func(f feature) float64 { return f.Death })
	putColumn(out, C.TR_FEATURE_P_VALUE, features, func(f feature) float64 { return f.PValue })
	putColumn(out, C.TR_FEATURE_DIP, features, func(f feature) float64 { return f.Dip })
	putColumn(out, C.TR_FEATURE_FIRST, features, func(f feature) int { return f.First })
	putColumn(out, C.TR_FEATURE_LAST, features, func(f feature) int { return f.Last })
	putMembers(out, column(v.Components, func(f feature) []int { return f.Members }))
	putLoops(out, column(v.Loops, func(f feature) [][]int { return f.Parts }))

	putLifespans(out, C.TR_H0_LEVEL, C.TR_H1_LEVEL, v.Levels)
	put(out, C.TR_CORE, v.Core)
	put(out, C.TR_LABELS, v.Labels)
}
