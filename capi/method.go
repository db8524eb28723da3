package main

// #include "exports.h"
import "C"

import (
	"context"
	"slices"

	"toporegimes/density"
	"toporegimes/internal/work"
	"toporegimes/regimes"
)

func (d *decoder) method(p *C.tr_method) regimes.Method {
	m := settings(d, p)
	method := regimes.Method{
		Thresholds: d.vector(m.thresholds), Unscaled: m.unscaled != 0, EOFs: int(m.eofs), Reverse: m.reverse != 0, Top: int(m.top),
	}
	switch m.density {
	case C.TR_KDE:
		method.Density = density.KDE{Factor: float64(m.bandwidth), Silverman: m.silverman != 0, Exact: m.exact != 0}
	case C.TR_BINS:
		method.Density = density.Bins{Cells: int(m.bins)}
	case C.TR_DTM:
		method.Density = density.DTM{K: int(m.neighbours)}
	case C.TR_SPEED:
		method.Density = density.Speed{Gaps: slices.Concat(d.indices(m.gaps), d.indices(m.member_starts))}
	case C.TR_GIVEN:
		method.Density = density.Given(d.vector(m.values))
	default:
		d.require(false, "there is no such kind of density")
	}
	return method
}

//export tr_project
func tr_project(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(data), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		p, err := regimes.Project(ctx, x, m)
		pool.Fail(err)
		putProjection(out, p)
	})
}

func putProjection(out output, p *regimes.Projection) {
	put(out, C.TR_POINTS, p.Points.RawMatrix().Data)
	put(out, C.TR_MEAN, p.Mean)
	put(out, C.TR_BASIS, weights(p.Basis))
	put(out, C.TR_SCALE, p.Scale)
}

//export tr_density
func tr_density(limits *C.tr_limits, points *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(points), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		e, err := m.Density.Estimate(ctx, x)
		pool.Fail(err)
		putEstimate(out, e)
	})
}

func putEstimate(out output, e density.Estimate) {
	put(out, C.TR_DENSITY, e.Values)
	putFlag(out, C.TR_APPROXIMATE, e.Approximate)
}

//export tr_bifiltration
func tr_bifiltration(limits *C.tr_limits, data *C.tr_matrix, method *C.tr_method) C.tr_job {
	d := new(decoder)
	x, m := d.matrix(data), d.method(method)
	return start(limits, d, func(ctx context.Context, pool *work.Pool, out output) {
		b, err := regimes.Bifiltrate(ctx, x, m)
		pool.Fail(err)
		putBifiltration(out, b, false)
	})
}

// putBifiltration lets each slice go once it is put, unless told to keep it, so that only one is held twice.
func putBifiltration(out output, b *regimes.Bifiltration, keep bool) {
	putProjection(out, b.Projection)
	putEstimate(out, b.Density)
	put(out, C.TR_RANKING, b.Ranking)
	put(out, C.TR_SIZES, b.Sizes)
	for i, s := range b.Slices {
		if putSlice(out.forSlice(i), s); !keep {
			b.Slices[i] = nil
		}
	}
}
