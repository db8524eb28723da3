package work

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAPanicOnAHelperBecomesAnError(t *testing.T) {
	ctx, _ := With(context.Background(), 3, 0)
	before := runtime.NumGoroutine()
	_, err := Run(ctx, func(p *Pool) int {
		p.For(1<<30, func(worker, _ int) {
			if worker > 0 {
				panic("boom")
			}
		})
		return 1
	})
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
	for wait := 0; runtime.NumGoroutine() > before; wait++ {
		if time.Sleep(time.Millisecond); wait > 5000 {
			t.Fatal("a goroutine is still running")
		}
	}
}

func TestNestedLoopsVisitEverythingOnce(t *testing.T) {
	ctx, pool := With(context.Background(), 4, 0)
	var visits [50][70]int
	_, err := Run(ctx, func(p *Pool) int {
		p.For(len(visits), func(_, i int) {
			busy := make([]atomic.Bool, p.Workers())
			p.For(len(visits[i]), func(worker, j int) {
				if busy[worker].Swap(true) {
					t.Error("two calls shared a worker number")
				}
				visits[i][j]++
				p.Advance(visits[i][j])
				busy[worker].Store(false)
			})
		})
		return 0
	})
	if done, _ := pool.Progress(); err != nil || done != 50*70 || pool.idle.Load() != 3 {
		t.Errorf("%d visits, %d idle, error %v", done, pool.idle.Load(), err)
	}
}

func TestJobsUnderOneLimitShareItAndGiveItBack(t *testing.T) {
	ctx := Limit(context.Background(), 3, 100)
	charge := func(bytes int, then func(*Pool)) error {
		_, err := Run(ctx, func(p *Pool) int {
			p.Account().Charge(bytes)
			then(p)
			return 0
		})
		return err
	}
	for range 2 {
		err := charge(60, func(p *Pool) { p.Fail(charge(60, func(*Pool) {})) })
		if memory, ok := errors.AsType[*MemoryError](err); !ok || memory.Needed != 120 {
			t.Errorf("nested jobs gave %v", err)
		}
		var workers int
		if err := charge(100, func(p *Pool) { workers = p.Workers() }); err != nil || workers != 3 {
			t.Errorf("the next job had %d workers, and gave %v", workers, err)
		}
	}
}

func ExampleAccount() {
	ctx, _ := With(context.Background(), 1, 5e6)
	_, err := Run(ctx, func(p *Pool) []byte {
		p.Account().Charge(8e6)
		return make([]byte, 8e6)
	})
	fmt.Println(errors.As(err, new(*MemoryError)), err)
	// Output: true this job needs at least 8 MB of memory but only 5 MB may be used
}
