package ph

import (
	"sync/atomic"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

// neighbours holds the first few edges at each point, in order. Any goroutine
// may add a longer list; since all begin the same sequence, no result depends on
// which is seen.
type neighbours struct {
	first   [][]kdtree.Neighbour
	longer  []atomic.Pointer[[]kdtree.Neighbour]
	account *work.Account // also holds the scratch space of the reduction
	whole   *filtration   // if not nil, a larger cloud whose lists are still there
}

const neighbourBytes = 16

const (
	neighboursPerSlab = 2048 // a lister allocates up to this many at a time
	mostLengthening   = 4    // a list grows by at most this factor,
	leastLengthening  = 8    // and by at least this part of itself
	reachMargin       = 1.5  // a longer list is sought this far past the scale, over the dimension
	mostReachDim      = 12   // data in more columns seldom has more dimensions
)

// listLength is the range of lengths that suits most small loops. Like every
// length and guess in this file, it affects speed alone.
func listLength(dim int) (least, most int) {
	switch {
	case dim <= 2:
		return 8, 20
	case dim <= fewColumns:
		return 14, 36
	}
	return 24, 64
}

// emptyLists starts the lists, and charges for some neighbours at each point.
func (f *filtration) emptyLists(room int) {
	account := f.pool.Account()
	account.Charge(f.N * (32 + room*neighbourBytes))
	f.neighbours = neighbours{first: make([][]kdtree.Neighbour, f.N), longer: make([]atomic.Pointer[[]kdtree.Neighbour], f.N), account: account}
}

// listNeighbours makes the first list of each point.
func (f *filtration) listNeighbours() {
	least, most := listLength(f.Dim)
	least, most = min(least, 4+f.N/16), min(most, 8+f.N/6) // in a tiny cloud, most points are on the rim
	f.emptyLists(most)
	if f.entry.given() { // few of these points will ever need a list
		return
	}
	listers := make([]*lister, f.pool.Workers())
	f.pool.Chunks(f.N, f.chunk(), func(worker, from, to int) {
		if listers[worker] == nil {
			listers[worker] = f.newLister()
		}
		for v := from; v < to; v++ {
			f.neighbours.first[v] = listers[worker].keep(listers[worker].searcher.Nearest(int32(v), least, most))
		}
	})
}

// inherited returns v's list in the whole cloud, less the points that this slice lacks.
func (l *lister) inherited(v int32) []kdtree.Neighbour {
	whole := l.neighbours.whole
	v = whole.PointOf[l.Rows[v]]
	list := whole.neighbours.first[v]
	if longer := whole.neighbours.longer[v].Load(); longer != nil {
		list = *longer
	}
	l.remaining = l.remaining[:0]
	for _, c := range list {
		if row := whole.Rows[c.Point]; int(row) < len(l.PointOf) {
			l.remaining = append(l.remaining, kdtree.Neighbour{Distance: c.Distance, Point: l.PointOf[row]})
		}
	}
	return l.remaining
}

// chunk is how many points one task searches from.
func (f *filtration) chunk() int {
	if f.Dim > fewColumns {
		return 16
	}
	return 64
}

// A lister makes lists for one goroutine.
type lister struct {
	*filtration
	searcher  kdtree.Searcher
	arrivals  arrivals
	free      []kdtree.Neighbour
	remaining []kdtree.Neighbour // scratch
}

func (f *filtration) newLister() *lister {
	return &lister{filtration: f, searcher: kdtree.Searcher{Tree: f.Tree}, arrivals: arrivals{filtration: f}}
}

// keep copies a list to where it will last.
func (l *lister) keep(found []kdtree.Neighbour) (list []kdtree.Neighbour) {
	if len(l.free) < len(found) {
		l.free = make([]kdtree.Neighbour, max(len(found), min(4*l.N, neighboursPerSlab)))
	}
	list, l.free = l.free[:copy(l.free, found)], l.free[len(found):]
	return list
}

// lengthen returns a longer list than old for v, unless that has every edge.
func (l *lister) lengthen(v int32, old []kdtree.Neighbour, now edge) []kdtree.Neighbour {
	if list := l.neighbours.longer[v].Load(); list != nil && len(*list) > len(old) {
		return *list
	}
	if len(old) == l.N-1 {
		return old
	}
	_, usual := listLength(l.Dim)
	least, most := len(old)+len(old)/leastLengthening+1, mostLengthening*max(len(old), usual)
	guess := now.value * (1 + reachMargin/float64(min(l.Dim, mostReachDim)))
	var list []kdtree.Neighbour
	if l.neighbours.whole != nil {
		list = l.inherited(v)
	}
	if len(list) >= least {
		list = l.keep(list[:min(len(list), most)])
	} else if l.entry.given() {
		list = l.arrivals.first(nil, v, least, most, guess)
	} else {
		l.searcher.Expect(guess)
		list = l.keep(l.searcher.Nearest(v, least, most))
	}
	l.neighbours.account.Charge(len(list) * neighbourBytes)
	l.neighbours.longer[v].Store(&list)
	return list
}
