package work

import (
	"sync/atomic"
	"time"
)

// A crew is the cores that a job may use beside its own. Waking a sleeping core
// takes longer than many a loop, so a helper that has finished lingers a moment
// for the next errand.
type crew struct {
	idle      atomic.Int32 // cores that no loop has taken
	lingering atomic.Int32 // helpers that are awake and not yet promised an errand
	errands   chan errand
}

// An errand is a helper's part in a loop. Its core is idle again before done is called.
type errand struct{ run, done func() }

const patience = 300 * time.Microsecond

// send gives an errand to a core that has been taken from the idle ones.
func (c *crew) send(e errand) {
	if take(&c.lingering) {
		c.errands <- e
	} else {
		go c.help(e)
	}
}

func (c *crew) help(e errand) {
	for {
		e.run()
		c.lingering.Add(1)
		c.idle.Add(1)
		e.done()
		received := spin(func() bool {
			select {
			case e = <-c.errands:
				return true
			default:
				return false
			}
		})
		if !received {
			if take(&c.lingering) {
				return
			}
			e = <-c.errands // it was promised at the last moment
		}
	}
}

// spin waits briefly for a condition without sleeping, and reports if it came.
func spin(met func() bool) bool {
	for start := time.Now(); !met(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

// take lowers a count if it is positive.
func take(count *atomic.Int32) bool {
	for n := count.Load(); n > 0; n = count.Load() {
		if count.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}
