package ph

import "slices"

// These affect speed alone.
const (
	leastBatch      = 16      // the fewest loops that a round takes from those waiting
	leastLargeBatch = 2       // the same for large loops, which are dear to send back
	batchDivisor    = 3       // otherwise it takes this part of them
	tasksPerBatch   = 32      // a batch is cut into about this many tasks,
	mostLoopsATask  = 32      // of at most this many loops
	cachedPoints    = 1 << 13 // a smaller cloud stays in the cache in any order
)

// A reduction of the coboundary matrix gives each birth a cocycle with a pivot of
// its own.
type reduction struct {
	*filtration
	births   []edge // oldest first
	cocycles []cocycle
	owner    map[triangle]int32 // the youngest birth yet seen with each pivot
	budget   int                // the steps that a loop may take edge by edge
	large    []int32            // the loops that have outgrown that
}

// younger returns the cocycle that loop may add to get past a pivot, if any.
func (r *reduction) younger(loop int32, pivot triangle) *cocycle {
	if other, ok := r.owner[pivot]; ok && other > loop {
		return &r.cocycles[other]
	}
	return nil
}

// reduce runs in rounds. In each, a batch of cocycles is extended in parallel,
// reading the owners as they stood; then the pivots are claimed in turn, and
// whoever loses one to a younger loop goes into the next round. The outcome
// does not depend on the order of additions, and the rounds do not depend on the
// number of workers.
//
// Small loops go first, youngest first, so that few are ever sent back. Large
// loops go last, when what they have to add is ready.
func (f *filtration) reduce(births []edge, cocycles []cocycle, budget int) {
	r := &reduction{filtration: f, births: births, cocycles: cocycles, owner: make(map[triangle]int32, len(births)), budget: budget}
	followers := make([]follower, f.pool.Workers())
	var waiting, batch []int32
	for loop := range slices.Backward(cocycles) {
		if z := &cocycles[loop]; z.hasPivot {
			r.owner[z.pivot()] = int32(loop)
		} else {
			waiting = append(waiting, int32(loop))
		}
	}

	for len(waiting) > 0 || len(batch) > 0 {
		size := min(max(leastBatch, len(waiting)/batchDivisor), len(waiting))
		batch, waiting = append(batch, waiting[:size]...), waiting[size:]
		r.sortByPlace(batch)
		extended := make([]cocycle, len(batch))
		f.pool.Chunks(len(batch), min(1+len(batch)/tasksPerBatch, mostLoopsATask), func(worker, from, to int) {
			for i := from; i < to; i++ {
				extended[i] = followers[worker].extendSmall(r, batch[i])
			}
		})
		batch = r.claim(batch, extended)
	}

	for waiting = r.large; len(waiting) > 0; {
		slices.Sort(waiting)
		rest := len(waiting) - min(max(leastLargeBatch, len(waiting)/batchDivisor), len(waiting))
		batch, waiting = slices.Clone(waiting[rest:]), waiting[:rest]
		extended := make([]cocycle, len(batch))
		f.pool.For(len(batch), func(worker, i int) {
			extended[i] = followers[worker].extend(r, batch[i])
		})
		waiting = append(waiting, r.claim(batch, extended)...)
	}
}

// A follower holds one worker's three ways to extend a cocycle, each made when it is
// first needed.
type follower struct {
	local  *local
	column *column
	sweep  *sweep
}

// extendSmall returns a cocycle with no pivot if the loop is large.
func (w *follower) extendSmall(r *reduction, loop int32) cocycle {
	if r.cocycles[loop].coarse {
		return cocycle{}
	}
	if w.local == nil {
		w.local, w.column = newLocal(r), newColumn(r)
	}
	if z := w.local.extend(loop); z.hasPivot || !w.local.crowded {
		return z
	}
	return w.column.extend(loop)
}

func (w *follower) extend(r *reduction, loop int32) cocycle {
	if z := w.extendSmall(r, loop); z.hasPivot {
		return z
	}
	if w.sweep == nil {
		w.sweep = newSweep(r)
	}
	return w.sweep.extend(loop)
}

// sortByPlace orders loops roughly as the tree orders their points, so that one
// finds in the cache what the last one used.
func (r *reduction) sortByPlace(loops []int32) {
	if r.N < cachedPoints {
		return
	}
	keys := make([]uint64, len(loops))
	for i, loop := range loops {
		point, _ := r.births[loop].points()
		keys[i] = uint64(point)<<32 | uint64(loop)
	}
	slices.Sort(keys)
	for i, key := range keys {
		loops[i] = int32(uint32(key))
	}
}

// claim records a round's cocycles and returns the loops that must go on. Those
// that came back with no pivot, having outgrown the budget, are set aside as large.
func (r *reduction) claim(batch []int32, extended []cocycle) (again []int32) {
	for i, loop := range batch {
		z := extended[i]
		if !z.hasPivot {
			r.cocycles[loop].coarse = true
			r.large = append(r.large, loop)
			continue
		}
		r.cocycles[loop] = z
		if other, taken := r.owner[z.pivot()]; taken {
			again = append(again, min(loop, other))
			loop = max(loop, other)
		}
		r.owner[z.pivot()] = loop
	}
	return again
}

// start returns where a loop resumes: the labels so far, and the first place in
// the order that they do not cover.
func (r *reduction) start(loop int32, first *[1]block) ([]block, edge) {
	if z := &r.cocycles[loop]; z.isExtended() {
		return z.blocks, z.obstruction
	}
	return r.birth(loop, first)
}

// birth is start for a loop that has not been extended.
func (r *reduction) birth(loop int32, first *[1]block) ([]block, edge) {
	first[0].a, first[0].b = r.births[loop].points()
	return first[:], r.births[loop].next()
}
