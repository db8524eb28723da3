package main

// #define TR_TYPES_ONLY
// #include "toporegimes.h"
import "C"

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

type job struct {
	pool   *work.Pool
	cancel context.CancelFunc
	ended  chan struct{} // once it is closed, arrays and err may be read
	arrays arrays
	err    error
}

var (
	jobs    sync.Map     // by handle
	lastJob atomic.Int64 // handles are never reused, so a stale one is always known
	// The heap is nearly all arrays of numbers, which are cheap to collect, so it
	// is kept tight. The ballast, never touched and so never resident, stops small
	// jobs from collecting all the time.
	ballast []byte
)

func init() {
	ballast = make([]byte, 64<<20)
	debug.SetGCPercent(40)
}

// start runs compute as a job.
func start(limits *C.tr_limits, d *decoder, compute func(context.Context, *work.Pool, arrays)) C.tr_job {
	var l C.tr_limits
	if limits != nil {
		l = *limits
	}
	d.require(l.workers >= 0 && l.max_memory >= 0, "workers and max_memory must not be negative")
	ctx, cancel := context.WithCancel(context.Background())
	ctx, pool := work.With(ctx, int(l.workers), int64(l.max_memory))
	j := &job{pool: pool, cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer close(j.ended)
		j.arrays, j.err = work.Run(ctx, func(pool *work.Pool) arrays {
			pool.Fail(d.err)
			out := arrays{}
			compute(ctx, pool, out)
			return out
		})
	}()
	handle := lastJob.Add(1)
	jobs.Store(handle, j)
	return C.tr_job(handle)
}

func find(handle C.tr_job) (*job, bool) {
	j, ok := jobs.Load(int64(handle))
	if !ok {
		return nil, false
	}
	return j.(*job), true
}

func (j *job) status() C.int64_t {
	select {
	case <-j.ended:
	default:
		return C.TR_RUNNING
	}
	switch {
	case j.err == nil:
		return C.TR_OK
	case errors.As(j.err, new(*cloud.InputError)):
		return C.TR_INVALID
	case errors.As(j.err, new(*work.MemoryError)):
		return C.TR_MEMORY
	case errors.Is(j.err, context.Canceled):
		return C.TR_STALE
	}
	return C.TR_INTERNAL
}

//export tr_abi_version
func tr_abi_version() C.int64_t { return C.TR_ABI_VERSION }

//export tr_wait
func tr_wait(handle C.tr_job, milliseconds C.int64_t, done, total *C.int64_t) C.int64_t {
	j, ok := find(handle)
	if !ok {
		return C.TR_STALE
	}
	if j.status() == C.TR_RUNNING {
		select {
		case <-j.ended:
		case <-time.After(time.Duration(min(milliseconds, 1<<40)) * time.Millisecond):
		}
	}
	status := j.status()
	d, t := j.pool.Progress()
	if done != nil {
		*done = C.int64_t(d)
	}
	if total != nil {
		*total = C.int64_t(t)
	}
	return status
}

//export tr_message
func tr_message(handle C.tr_job, buffer *C.char, capacity C.int64_t) C.int64_t {
	j, ok := find(handle)
	if !ok {
		return C.TR_STALE
	}
	var message string
	if j.status() < 0 {
		message = j.err.Error()
	}
	if buffer != nil && capacity > 0 {
		out := unsafe.Slice((*byte)(unsafe.Pointer(buffer)), min(int(capacity), len(message)+1))
		out[copy(out[:len(out)-1], message)] = 0
	}
	return C.int64_t(len(message) + 1)
}

//export tr_doubles
func tr_doubles(handle C.tr_job, name *C.char, slice C.int64_t, buffer *C.double, capacity C.int64_t) C.int64_t {
	return read(handle, name, slice, (*float64)(buffer), capacity)
}

//export tr_integers
func tr_integers(handle C.tr_job, name *C.char, slice C.int64_t, buffer *C.int64_t, capacity C.int64_t) C.int64_t {
	return read(handle, name, slice, (*int)(unsafe.Pointer(buffer)), capacity)
}

func read[T float64 | int](handle C.tr_job, name *C.char, slice C.int64_t, buffer *T, capacity C.int64_t) C.int64_t {
	j, ok := find(handle)
	if !ok {
		return C.TR_STALE
	}
	if j.status() != C.TR_OK || name == nil || capacity < 0 || buffer == nil && capacity > 0 {
		return C.TR_INVALID
	}
	values, ok := j.arrays[key{C.GoString(name), int(slice)}].([]T)
	if !ok {
		return C.TR_INVALID
	}
	copy(unsafe.Slice(buffer, min(int(capacity), len(values))), values)
	return C.int64_t(len(values))
}

//export tr_close
func tr_close(handle C.tr_job) C.int64_t {
	found, ok := jobs.LoadAndDelete(int64(handle))
	if !ok {
		return C.TR_STALE
	}
	j := found.(*job)
	j.cancel()
	<-j.ended
	if j.pool.WasLarge() {
		debug.FreeOSMemory()
	}
	return C.TR_OK
}
