package main

// #include "exports.h"
import "C"

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/work"
	"toporegimes/systems"
)

//export tr_gaussian
func tr_gaussian(limits *C.tr_limits, rows, columns C.int64_t, seed C.uint64_t) C.tr_job {
	return startPoints(limits, new(decoder), func(ctx context.Context) (*mat.Dense, error) {
		return systems.Gaussian(ctx, int(rows), int(columns), uint64(seed))
	})
}

//export tr_lorenz63
func tr_lorenz63(limits *C.tr_limits, run *C.tr_run, sigma, rho, beta float64) C.tr_job {
	return integrate(limits, run, systems.Lorenz63{Sigma: sigma, Rho: rho, Beta: beta})
}

//export tr_charney_devore
func tr_charney_devore(limits *C.tr_limits, run *C.tr_run, b, beta, gamma, c, x1, x4 float64) C.tr_job {
	return integrate(limits, run, systems.CharneyDeVore{B: b, Beta: beta, Gamma: gamma, C: c, X1: x1, X4: x4})
}

//export tr_lorenz96
func tr_lorenz96(limits *C.tr_limits, run *C.tr_run, k, j C.int64_t, f, h, b, c float64) C.tr_job {
	return integrate(limits, run, systems.Lorenz96{K: int(k), J: int(j), F: f, H: h, B: b, C: c})
}

func integrate(limits *C.tr_limits, run *C.tr_run, system systems.System) C.tr_job {
	d := new(decoder)
	r := settings(d, run)
	return startPoints(limits, d, func(ctx context.Context) (*mat.Dense, error) {
		return systems.Integrate(ctx, system, systems.Run{
			Samples: int(r.samples), Interval: float64(r.interval), Step: float64(r.step), SpinUp: float64(r.spin_up),
			Euler: r.euler != 0, Seed: uint64(r.seed),
		})
	})
}

// startPoints starts a job whose one result is a cloud.
func startPoints(limits *C.tr_limits, d *decoder, compute func(context.Context) (*mat.Dense, error)) C.tr_job {
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		x, err := compute(ctx)
		pool.Fail(err)
		put(out, C.TR_POINTS, x.RawMatrix().Data)
	})
}
