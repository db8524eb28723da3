package main

// #include "exports.h"
import "C"

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

type job struct {
	pool   *work.Pool
	cancel context.CancelFunc
	ended  chan struct{} // once it is closed, the rest may be read
	output
	outcome C.int64_t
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

// start runs compute as a job, unless its arguments were refused.
func start(limits *C.tr_limits, d *decoder, compute func(context.Context, *work.Pool, output)) C.tr_job {
	var l C.tr_limits
	if limits != nil {
		l = settings(d, limits)
	}
	d.require(l.workers >= 0 && l.max_memory >= 0, "the workers and the memory must not be negative")
	ctx, cancel := context.WithCancel(context.Background())
	ctx, pool := work.With(ctx, int(l.workers), int64(l.max_memory))
	j := &job{pool: pool, cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer close(j.ended)
		var err error
		j.output, err = work.Run(ctx, func(pool *work.Pool) output {
			pool.Fail(d.err)
			out := newOutput()
			compute(ctx, pool, out)
			return out
		})
		if err != nil {
			j.outcome, j.output = explain(err)
		}
	}()
	handle := lastJob.Add(1)
	jobs.Store(handle, j)
	return C.tr_job(handle)
}

// explain returns the status and the results of a job that failed.
func explain(err error) (C.int64_t, output) {
	out := newOutput()
	putText(out, C.TR_ERROR_MESSAGE, err.Error())
	if input, ok := errors.AsType[*cloud.InputError](err); ok {
		put(out, C.TR_ERROR_ROW, []int{input.Row})
		put(out, C.TR_ERROR_COLUMN, []int{input.Column})
		putText(out, C.TR_ERROR_PROBLEM, input.Problem)
		return C.TR_INVALID, out
	}
	switch {
	case errors.As(err, new(*work.MemoryError)):
		return C.TR_MEMORY, out
	case errors.Is(err, context.Canceled): // by tr_close, on another thread
		return C.TR_STALE, out
	}
	return C.TR_INTERNAL, out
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
		return j.outcome
	default:
		return C.TR_RUNNING
	}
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
