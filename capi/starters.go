package main

// #define TR_TYPES_ONLY
// #include "toporegimes.h"
import "C"

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/work"
	"toporegimes/ph"
	"toporegimes/regimes"
	"toporegimes/systems"
)

//export tr_persistence
func tr_persistence(limits *C.tr_limits, points *C.tr_matrix, entry *C.tr_vector, top, budget C.int64_t) C.tr_job {
	d := new(decoder)
	x, opts := d.matrix(points), ph.Options{Top: int(top), Budget: int(budget)}
	d.require(budget >= 0, "the budget must not be negative")
	if entry != nil {
		opts.Entry = d.vector(*entry)
	}
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		s, err := ph.Persistence(ctx, x, opts)
		pool.Fail(err)
		out.addSlice(0, s)
	})
}

//export tr_clusters
func tr_clusters(limits *C.tr_limits, points *C.tr_matrix, distance C.double) C.tr_job {
	d := new(decoder)
	x := d.matrix(points)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		labels, err := ph.Clusters(ctx, x, float64(distance))
		pool.Fail(err)
		out[key{"labels", 0}] = labels
	})
}

//export tr_bifiltration
func tr_bifiltration(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(data), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		b, err := regimes.Bifiltrate(ctx, x, m)
		pool.Fail(err)
		out.addProjection(b.Projection)
		out.addEstimate(b.Density)
		out[key{"ranking", 0}], out[key{"sizes", 0}] = b.Ranking, b.Sizes
		for i, s := range b.Slices {
			out.addSlice(i, s)
			b.Slices[i] = nil
		}
	})
}

//export tr_project
func tr_project(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(data), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		p, err := regimes.Project(ctx, x, m)
		pool.Fail(err)
		out.addProjection(p)
	})
}

//export tr_density
func tr_density(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(points), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		e, err := m.Density.Estimate(ctx, x)
		pool.Fail(err)
		out.addEstimate(e)
	})
}

//export tr_simulate
func tr_simulate(limits *C.tr_limits, system *C.tr_system) C.tr_job {
	d := new(decoder)
	s := deref(d, system)
	var p [6]float64
	for i, x := range s.parameters {
		p[i] = float64(x)
	}
	equations, known := map[C.int64_t]systems.System{
		C.TR_NOISE:          nil,
		C.TR_LORENZ63:       systems.Lorenz63{Sigma: p[0], Rho: p[1], Beta: p[2]},
		C.TR_CHARNEY_DEVORE: systems.CharneyDeVore{B: p[0], Beta: p[1], Gamma: p[2], C: p[3], X1: p[4], X4: p[5]},
		C.TR_LORENZ96:       systems.Lorenz96{K: int(p[0]), J: int(p[1]), F: p[2], H: p[3], B: p[4], C: p[5]},
	}[s.kind]
	d.require(known, "there is no such kind of system")
	run := systems.Run{
		Samples: int(s.samples), Interval: float64(s.interval), Step: float64(s.step), SpinUp: float64(s.spin_up),
		Euler: s.euler != 0, Seed: uint64(s.seed),
	}
	return startPoints(limits, d, func(ctx context.Context) (*mat.Dense, error) {
		if equations == nil {
			return systems.Gaussian(ctx, run.Samples, int(p[0]), run.Seed)
		}
		return systems.Integrate(ctx, equations, run)
	})
}

//export tr_surrogate
func tr_surrogate(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, number C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, method)
	return startPoints(limits, d, func(ctx context.Context) (*mat.Dense, error) {
		return regimes.Surrogate(ctx, x, m, t, int(number))
	})
}

func startPoints(limits *C.tr_limits, d *decoder, compute func(context.Context) (*mat.Dense, error)) C.tr_job {
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		x, err := compute(ctx)
		pool.Fail(err)
		out[key{"points", 0}] = x.RawMatrix().Data
	})
}

// refilter recomputes the bars of a bifiltration from its points.
func refilter(ctx context.Context, pool *work.Pool, points *mat.Dense, m regimes.Method) *regimes.Bifiltration {
	m.EOFs, m.Unscaled, m.Top = 0, true, 0
	b, err := regimes.Bifiltrate(work.Quiet(ctx, pool), points, m)
	pool.Fail(err)
	return b
}

//export tr_noise
func tr_noise(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, t := d.matrix(points), d.method(method), d.test(test, method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		if count == 0 {
			out[key{"noise", 0}] = flatten(t.Longest(refilter(ctx, pool, x, m)))
			return
		}
		noise, err := regimes.Noise(ctx, x, m, t, int(first), int(count))
		pool.Fail(err)
		out[key{"noise", 0}] = flatten(slices.Concat(noise...))
	})
}

//export tr_verdict
func tr_verdict(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, test *C.tr_test, noise *C.tr_vector) C.tr_job {
	d := new(decoder)
	x, m, t, cells := d.matrix(points), d.method(method), d.test(test, method), lifespans(d.vector(deref(d, noise)))
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		b := refilter(ctx, pool, x, m)
		v, err := regimes.Judge(ctx, b, m, t, slices.Collect(slices.Chunk(cells, len(b.Slices))))
		pool.Fail(err)
		out.addVerdict(v)
	})
}

//export tr_recurrences
func tr_recurrences(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method, verdict *C.tr_regimes, block C.int64_t, seed C.uint64_t, first, count C.int64_t) C.tr_job {
	d := new(decoder)
	x, m, v := d.matrix(points), d.method(method), d.verdict(verdict)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		counts, err := regimes.Recurrences(ctx, x, m, v, regimes.Bootstrap{Block: int(block), Seed: uint64(seed)}, int(first), int(count))
		pool.Fail(err)
		out[key{"recurrences", 0}] = counts
	})
}

//export tr_nearest
func tr_nearest(limits *C.tr_limits, points, queries *C.tr_matrix) C.tr_job {
	d := new(decoder)
	x, y := d.matrix(points), d.matrix(queries)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out arrays) {
		rows, err := regimes.Nearest(ctx, x, y)
		pool.Fail(err)
		out[key{"rows", 0}] = rows
	})
}
