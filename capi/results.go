package main

// #include "exports.h"
import "C"

import (
	"slices"
	"unsafe"
)

// A result is named by a constant of the header.
type result struct {
	name  string
	slice int
}

// An output is where a job puts its results: those of the whole, or of one slice.
type output struct {
	results map[result]any // each a []float64, a []int, or text as a []byte
	slice   int
}

func newOutput() output { return output{results: map[result]any{}} }

func (o output) forSlice(i int) output { return output{o.results, i} }

func put[T float64 | int | byte](o output, name string, values []T) {
	o.results[result{name, o.slice}] = values
}

// putColumn puts one column of a table.
func putColumn[Row any, T float64 | int](o output, name string, table []Row, field func(Row) T) {
	put(o, name, column(table, field))
}

// putLists puts lists end to end, and their lengths.
func putLists[T float64 | int](o output, values, lengths string, lists [][]T) {
	put(o, values, slices.Concat(lists...))
	putColumn(o, lengths, lists, length)
}

func putFlag(o output, name string, set bool) {
	if put(o, name, []int{0}); set {
		put(o, name, []int{1})
	}
}

func putText(o output, name, text string) { put(o, name, terminated(text)) }

func column[Row, T any](table []Row, field func(Row) T) []T {
	values := make([]T, len(table))
	for i, row := range table {
		values[i] = field(row)
	}
	return values
}

func length[T any](list []T) int { return len(list) }

func terminated(text string) []byte { return append([]byte(text), 0) }

//export tr_doubles
func tr_doubles(handle C.tr_job, name *C.char, slice C.int64_t, buffer *C.double, capacity C.int64_t) C.int64_t {
	return read(handle, name, slice, (*float64)(buffer), capacity)
}

//export tr_integers
func tr_integers(handle C.tr_job, name *C.char, slice C.int64_t, buffer *C.int64_t, capacity C.int64_t) C.int64_t {
	return read(handle, name, slice, (*int)(unsafe.Pointer(buffer)), capacity)
}

//export tr_text
func tr_text(handle C.tr_job, name *C.char, slice C.int64_t, buffer *C.char, capacity C.int64_t) C.int64_t {
	return read(handle, name, slice, (*byte)(unsafe.Pointer(buffer)), capacity)
}

func read[T float64 | int | byte](handle C.tr_job, name *C.char, slice C.int64_t, buffer *T, capacity C.int64_t) C.int64_t {
	j, ok := find(handle)
	if !ok {
		return C.TR_STALE
	}
	if j.status() == C.TR_RUNNING {
		return C.TR_INVALID
	}
	values, ok := j.results[result{C.GoString(name), int(slice)}].([]T)
	if !ok {
		return C.TR_INVALID
	}
	return deliver(values, buffer, capacity)
}

// deliver copies what fits of the values to the caller, and returns their number.
func deliver[T float64 | int | byte](values []T, buffer *T, capacity C.int64_t) C.int64_t {
	if capacity < 0 || buffer == nil && capacity > 0 {
		return C.TR_INVALID
	}
	out := unsafe.Slice(buffer, min(int(capacity), len(values)))
	copy(out, values)
	if text, ok := any(out).([]byte); ok && len(text) > 0 {
		text[len(text)-1] = 0
	}
	return C.int64_t(len(values))
}
