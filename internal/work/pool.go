package work

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A Pool runs the loops of one job on a bounded number of goroutines.
type Pool struct {
	*job
	*progress
	workers int
}

// An allowance is the cores and memory that one or more jobs share.
type allowance struct {
	crew
	cores   int
	budget  int64
	charged atomic.Int64
}

// A job is what stops together, at the first failure.
type job struct {
	*allowance
	stop     <-chan struct{}
	reason   func() error // why stop was closed
	failure  atomic.Pointer[error]
	held     atomic.Int64 // its part of what is charged
	wasLarge atomic.Bool
}

type progress struct{ done, total atomic.Int64 }

type (
	poolKey      struct{}
	allowanceKey struct{}
)

func newAllowance(workers int, budget int64) *allowance {
	if cores := runtime.GOMAXPROCS(0); workers <= 0 || workers > 4*cores {
		workers = cores
	}
	a := &allowance{crew: crew{errands: make(chan errand, workers)}, cores: workers, budget: budget}
	a.idle.Store(int32(workers - 1))
	return a
}

func (a *allowance) newPool(ctx context.Context) *Pool {
	return &Pool{&job{allowance: a, stop: ctx.Done(), reason: ctx.Err}, new(progress), a.cores}
}

// With returns a context whose computations are one job, on a new pool. Zero
// workers means one for each core, and a zero budget means no limit on memory.
func With(ctx context.Context, workers int, budget int64) (context.Context, *Pool) {
	p := newAllowance(workers, budget).newPool(ctx)
	return context.WithValue(ctx, poolKey{}, p), p
}

// Limit is like With, but each computation is a job of its own. So the context
// outlives a failure, and may be given a deadline afterwards.
func Limit(ctx context.Context, workers int, budget int64) context.Context {
	return context.WithValue(ctx, allowanceKey{}, newAllowance(workers, budget))
}

// Run calls compute with the context's pool, or a new one if it has none, and
// returns its result, or the reason why it stopped.
func Run[T any](ctx context.Context, compute func(*Pool) T) (result T, err error) {
	p, ok := ctx.Value(poolKey{}).(*Pool)
	if !ok {
		shared, limited := ctx.Value(allowanceKey{}).(*allowance)
		if !limited {
			shared = newAllowance(0, 0)
		}
		p = shared.newPool(ctx)
		defer func() { shared.charged.Add(-p.held.Load()) }() // a failure leaves accounts open
	}
	p.guard(func() {
		p.Check()
		result = compute(p)
	})
	if failure := p.failure.Load(); failure != nil {
		var zero T
		return zero, *failure
	}
	return result, nil
}

// unwind is the panic of a goroutine that leaves because the job has failed.
type unwind struct{}

func (p *Pool) guard(f func()) {
	defer func() {
		if r := recover(); r != nil && r != (unwind{}) {
			err := fmt.Errorf("internal error: %v\n%s", r, debug.Stack())
			p.failure.CompareAndSwap(nil, &err)
		}
	}()
	f()
}

// Fail stops the whole job with err, unless err is nil.
func (p *Pool) Fail(err error) {
	if err != nil {
		first := err
		p.failure.CompareAndSwap(nil, &first)
		panic(unwind{})
	}
}

// Check does not return if the job was cancelled, is past its deadline or has failed.
func (p *Pool) Check() {
	if p.failure.Load() != nil {
		panic(unwind{})
	}
	select {
	case <-p.stop:
		p.Fail(p.reason())
	default:
	}
}

// Alone returns the pool without its helpers, for work too small to repay waking one.
func (p *Pool) Alone() *Pool { return &Pool{p.job, p.progress, 1} }

// Workers bounds the worker numbers that For hands out.
func (p *Pool) Workers() int { return p.workers }

// For calls body for each i below n, starting the calls in order. Calls with
// the same worker number never overlap, so it can index scratch space. Loops
// may nest: each takes on helpers whenever the pool has some idle.
func (p *Pool) For(n int, body func(worker, i int)) {
	var next atomic.Int64
	var helpers sync.WaitGroup
	var busy atomic.Int32
	step := func(worker int) bool {
		i := int(next.Add(1)) - 1
		if i < n {
			p.Check()
			body(worker, i)
		}
		return i < n
	}
	hired := 0
	p.guard(func() {
		for more := true; more; more = step(0) {
			for hired < p.workers-1 && int(next.Load())+1 < n && take(&p.idle) {
				hired++
				worker := hired
				helpers.Add(1)
				busy.Add(1)
				p.send(errand{func() {
					p.guard(func() {
						for step(worker) {
						}
					})
				}, func() {
					busy.Add(-1)
					helpers.Done()
				}})
			}
		}
	})
	if hired > 0 && !spin(func() bool { return busy.Load() == 0 }) {
		p.idle.Add(1) // the helpers' inner loops may use this core meanwhile
		helpers.Wait()
		p.idle.Add(-1)
	}
	p.Check()
}

// Chunks is For over consecutive ranges of the given size. The ranges do not
// depend on the number of workers.
func (p *Pool) Chunks(n, size int, body func(worker, from, to int)) {
	p.For((n+size-1)/size, func(worker, i int) { body(worker, i*size, min(n, (i+1)*size)) })
}

// Quiet returns a context that shares this pool but reports no progress, for the
// inner steps of work that counts itself.
func Quiet(ctx context.Context, p *Pool) context.Context {
	return context.WithValue(ctx, poolKey{}, &Pool{p.job, new(progress), p.workers})
}

// Expect announces units of work to come.
func (p *Pool) Expect(units int) { p.total.Add(int64(units)) }

// Advance records units of work done.
func (p *Pool) Advance(units int) { p.done.Add(int64(units)) }

// Progress returns the units done and announced so far.
func (p *Pool) Progress() (done, total int64) { return p.done.Load(), p.total.Load() }
