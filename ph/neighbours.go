package ph

import (
	"sync/atomic"

	"toporegimes/internal/kdtree"
)

// neighbours holds the first few edges at each point, in order. A list may be
// replaced by a longer one at any time, by any goroutine; since both begin the
// same sequence, no result depends on which is seen.
type neighbours []atomic.Pointer[[]kdtree.Neighbour]

func (n neighbours) at(v int32) []kdtree.Neighbour { return *n[v].Load() }

const neighbourBytes = 16

// listNeighbours starts every list with enough edges for most small loops.
func (f *filtration) listNeighbours() {
	least, most := 12, 30
	if f.Dim <= 2 {
		least, most = 8, 20
	} else if f.Dim > 4 {
		least, most = 24, 64
	}
	f.account.Charge(f.N * (32 + most*neighbourBytes))
	f.neighbours = make(neighbours, f.N)
	lists := make([][]kdtree.Neighbour, f.N)
	searchers := make([]*kdtree.Searcher, f.pool.Workers())
	f.pool.Chunks(f.N, f.chunk(), func(worker, from, to int) {
		if searchers[worker] == nil {
			searchers[worker] = &kdtree.Searcher{Tree: f.Tree}
		}
		var store []kdtree.Neighbour
		for v := from; v < to; v++ {
			found := searchers[worker].Nearest(int32(v), least, most)
			if len(store) < len(found) {
				store = make([]kdtree.Neighbour, min(to-v, 32)*most)
			}
			lists[v], store = store[:copy(store, found)], store[len(found):]
			f.neighbours[v].Store(&lists[v])
		}
	})
}

// chunk is how many points one task searches from.
func (f *filtration) chunk() int {
	if f.Dim > 4 {
		return 32
	}
	return 128
}

// lengthen replaces v's list by a longer one, unless it already has every edge.
func (f *filtration) lengthen(s *kdtree.Searcher, v int32) []kdtree.Neighbour {
	old := f.neighbours.at(v)
	if len(old) == f.N-1 {
		return old
	}
	s.Expect(old[len(old)-1].Distance * (1 + 2.5/float64(min(f.Dim, 12))))
	found := s.Nearest(v, len(old)+len(old)/4+1, 4*len(old))
	f.account.Charge(len(found) * neighbourBytes)
	list := append([]kdtree.Neighbour(nil), found...)
	f.neighbours[v].Store(&list)
	return list
}
