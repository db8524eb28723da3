package main

// #include "exports.h"
import "C"

import (
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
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

// maxSettings is past any size that a struct will reach, and stops a size that
// was never set from sending a read far astray.
const maxSettings = 4096

// settings copies a struct that starts with its size, as the caller's header has it.
func settings[T any](d *decoder, p *T) (value T) {
	size := deref(d, (*int)(unsafe.Pointer(p)))
	if !d.require(size >= 8 && size <= maxSettings && size%8 == 0, "a struct's size field is wrong; set it to the size of the struct") {
		return value
	}
	given := unsafe.Slice((*int64)(unsafe.Pointer(p)), size/8)
	known := copy(unsafe.Slice((*int64)(unsafe.Pointer(&value)), unsafe.Sizeof(value)/8), given)
	isSet := func(word int64) bool { return word != 0 }
	d.require(!slices.ContainsFunc(given[known:], isSet), "a struct sets a field that this library does not know; upgrade the library")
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

// cut splits values into consecutive pieces.
func cut[T any](d *decoder, values []T, lengths []int) (pieces [][]T) {
	for _, n := range lengths {
		if !d.require(n >= 0 && n <= len(values), "the lengths do not match the values") {
			return nil
		}
		pieces, values = append(pieces, values[:n]), values[n:]
	}
	return pieces
}
