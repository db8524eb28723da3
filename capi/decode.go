package main

// #define TR_TYPES_ONLY
// #include "toporegimes.h"
import "C"

import (
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"toporegimes/density"
	"toporegimes/internal/cloud"
	"toporegimes/regimes"
)

// A C integer array is viewed as []int, which needs a 64-bit platform.
var _ [unsafe.Sizeof(0) - 8]struct{}

// A decoder turns C arguments into Go ones, and keeps the first error.
type decoder struct{ err error }

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) require(ok bool, message string) bool {
	if !ok {
		d.fail(cloud.Invalid("%s", message))
	}
	return ok
}

func deref[T any](d *decoder, p *T) (value T) {
	if d.require(p != nil, "a pointer is null") {
		value = *p
	}
	return value
}

func view[T float64 | int](d *decoder, data unsafe.Pointer, length C.int64_t) []T {
	if length == 0 || !d.require(data != nil, "a pointer is null") || !d.require(length > 0 && length < 1<<44, "a length is negative or too large") {
		return nil
	}
	return unsafe.Slice((*T)(data), length)
}

func (d *decoder) vector(v C.tr_vector) []float64 {
	return view[float64](d, unsafe.Pointer(v.data), v.length)
}

func (d *decoder) indices(v C.tr_indices) []int {
	return view[int](d, unsafe.Pointer(v.data), v.length)
}

func (d *decoder) matrix(p *C.tr_matrix) *mat.Dense {
	m := deref(d, p)
	d.fail(cloud.CheckShape(int(m.rows), int(m.columns)))
	data := d.vector(C.tr_vector{m.data, m.rows * m.columns})
	if d.err != nil {
		return nil
	}
	return mat.NewDense(int(m.rows), int(m.columns), data)
}

func (d *decoder) method(p *C.tr_method) regimes.Method {
	m := deref(d, p)
	method := regimes.Method{
		Thresholds: d.vector(m.thresholds), Unscaled: m.unscaled != 0, EOFs: int(m.eofs), Reverse: m.reverse != 0, Top: int(m.top),
	}
	switch m.density {
	case C.TR_KDE:
		method.Density = density.KDE{Factor: float64(m.bandwidth), Silverman: m.silverman != 0, Exact: m.exact != 0}
	case C.TR_BINS:
		method.Density = density.Bins{Cells: int(m.count)}
	case C.TR_DTM:
		method.Density = density.DTM{K: int(m.count)}
	case C.TR_SPEED:
		method.Density = density.Speed{Gaps: slices.Concat(d.indices(m.gaps), d.indices(m.members))}
	case C.TR_GIVEN:
		method.Density = density.Given(d.vector(m.values))
	default:
		d.require(false, "there is no such kind of density")
	}
	return method
}

func (d *decoder) test(p *C.tr_test, method *C.tr_method) regimes.Test {
	t, m := deref(d, p), deref(d, method)
	test := regimes.Test{
		Null: regimes.Null(t.null), Alpha: float64(t.alpha), Seed: uint64(t.seed), Gaps: d.indices(m.gaps), Members: d.indices(m.members),
	}
	d.fail(test.CheckCount(int(t.surrogates)))
	return test
}

// cut splits values into consecutive pieces.
func cut[T any](d *decoder, values []T, lengths []int) (pieces [][]T) {
	for _, n := range lengths {
		if !d.require(n > 0 && n <= len(values), "the lengths do not match the values") {
			return nil
		}
		pieces, values = append(pieces, values[:n]), values[n:]
	}
	return pieces
}

// lifespans views pairs of values as cells.
func lifespans(values []float64) regimes.Lifespans {
	return unsafe.Slice((*[2]float64)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/2)
}

func (d *decoder) verdict(p *C.tr_regimes) *regimes.Verdict {
	r := deref(d, p)
	v := &regimes.Verdict{Levels: lifespans(d.vector(r.levels))}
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
