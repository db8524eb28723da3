package work

import (
	"fmt"
	"sync/atomic"
)

// A MemoryError reports a job that would exceed its budget. Go cannot recover
// from a failed allocation, so large ones are counted before they are made.
type MemoryError struct{ Needed, Budget int64 }

func (e *MemoryError) Error() string {
	return fmt.Sprintf("this job needs at least %d MB of memory but only %d MB may be used", (e.Needed+999_999)/1e6, e.Budget/1e6)
}

// Foresee fails the job at once if memory that it is sure to need would not fit.
func (p *Pool) Foresee(bytes int) {
	if needed := p.charged.Load() + int64(bytes); p.budget > 0 && needed > p.budget {
		p.Fail(&MemoryError{needed, p.budget})
	}
}

// An Account holds the part of the budget that one stage of a job uses.
type Account struct {
	pool *Pool
	held atomic.Int64
}

// Account opens an account, which must be closed when its memory is let go.
func (p *Pool) Account() *Account { return &Account{pool: p} }

// Charge counts bytes about to be allocated, and fails the job if they do not
// fit. A negative charge gives bytes back.
func (a *Account) Charge(bytes int) {
	a.held.Add(int64(bytes))
	p := a.pool
	p.held.Add(int64(bytes))
	needed := p.charged.Add(int64(bytes))
	if needed > large {
		p.wasLarge.Store(true)
	}
	if p.budget > 0 && needed > p.budget && bytes > 0 {
		p.Fail(&MemoryError{needed, p.budget})
	}
}

// Close gives back everything that was charged.
func (a *Account) Close() {
	bytes := a.held.Swap(0)
	a.pool.held.Add(-bytes)
	a.pool.charged.Add(-bytes)
}

const large = 200 << 20

// WasLarge reports whether the job used enough memory to be worth returning to
// the system at once.
func (p *Pool) WasLarge() bool { return p.wasLarge.Load() }
