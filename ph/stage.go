package ph

import (
	"math"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

// A stage is the whole computation for one slice.
//
// A smaller slice inherits most of it. Taking points away only empties lunes, so
// critical edges stay critical, and new ones appear only where a search relied
// on a point that has gone. A cocycle restricts to a cocycle, and keeps its pivot
// if the points that voted there remain. Only the slice's rim is worked afresh.
type stage struct {
	*filtration
	critical []edge
	needs    []int32 // by point: the last row on which its search for critical edges relied
	forest   forest
	births   []edge
	cocycles []cocycle // by birth
}

// A cloud of fewer values does not repay a second core. It affects speed alone.
const leastShared = 400

// unsearched is the need of a point whose search has not been made: no slice meets it.
const unsearched = math.MaxInt32

// newStage starts the computation for a whole cloud.
func newStage(pool *work.Pool, c cloud.Cloud, entry []float64) *stage {
	pool.Foresee(Footprint(c.N, c.Dim))
	if len(c.Data) < leastShared {
		pool = pool.Alone()
	}
	account := pool.Account()
	account.Charge(bytesPerPoint * c.N)
	s := &stage{filtration: &filtration{Tree: kdtree.New(pool, account, c), pool: pool, account: account}}
	if math.IsInf(s.Length(s.Nodes[s.Root].Size), 1) {
		pool.Fail(cloud.Invalid("the points are too far apart for float64; divide them by a constant first"))
	}
	if entry != nil {
		s.setEntries(entry)
	}
	s.needs = slices.Repeat([]int32{unsearched}, s.N)
	s.findBirths()
	return s
}

// bytesPerPoint covers a stage's arrays by point, and its result.
const bytesPerPoint = 170

// restrict starts the computation for the first rows of a finished stage.
func (full *stage) restrict(rows int) *stage {
	account := full.pool.Account()
	account.Charge(bytesPerPoint*rows + bytesPerEdge*len(full.critical))
	tree, nodeOf := full.Restrict(full.pool, account, rows)
	s := &stage{filtration: &filtration{Tree: tree, pool: full.pool, account: account}}

	place := make([]int32, full.N) // how many points before this one remain
	s.needs = make([]int32, 0, s.N)
	for v, need := range full.needs {
		if place[v] = int32(len(s.needs)); nodeOf[v] != kdtree.None {
			s.needs = append(s.needs, need)
		}
	}
	// move returns an edge's place in the new order, and whether it remains.
	move := func(e edge) (edge, bool) {
		a, b := e.points()
		if nodeOf[a] == kdtree.None {
			return newEdge(e.value, place[a], 0), false
		}
		return newEdge(e.value, place[a], place[b]), nodeOf[b] != kdtree.None
	}
	s.critical = make([]edge, 0, len(full.critical))
	for _, e := range full.critical {
		if e, ok := move(e); ok {
			s.critical = append(s.critical, e)
		}
	}
	s.findBirths()

	loop, store := 0, blockStore{filtration: s.filtration}
	for i, birth := range full.births {
		birth, ok := move(birth)
		for ok && loop < len(s.births) && s.births[loop].before(birth) {
			loop++
		}
		if !ok || loop == len(s.births) || s.births[loop] != birth {
			continue
		}
		old, z := &full.cocycles[i], &s.cocycles[loop]
		blocks := store.open(len(old.blocks))
		for _, b := range old.blocks {
			if b = (block{nodeOf[b.a], nodeOf[b.b]}); min(b.a, b.b) != kdtree.None {
				blocks = append(blocks, b)
			}
		}
		*z = cocycle{blocks: store.close(blocks), votes: ballot{nodeOf[old.votes[0]], nodeOf[old.votes[1]]}, coarse: old.coarse}
		z.obstruction, ok = move(old.obstruction)
		z.hasPivot = ok && min(z.votes[0], z.votes[1]) != kdtree.None
	}
	return s
}

// findBirths completes the critical edges and runs Kruskal over them.
func (s *stage) findBirths() {
	var stale []int32
	for v, need := range s.needs {
		if int(need) >= len(s.PointOf) {
			stale = append(stale, int32(v))
		}
	}
	s.listNeighbours(stale)
	s.critical = union(s.critical, s.criticalEdges(stale, s.needs))
	s.forest, s.births = s.kruskal(s.critical)
	s.cocycles = make([]cocycle, len(s.births))
	s.pool.Advance(len(s.PointOf) / 2)
}

// finish follows every loop to its death.
func (s *stage) finish(budget int) {
	s.reduce(s.births, s.cocycles, budget)
	s.neighbours.account.Close()
	s.neighbours = neighbours{}
}

func (s *stage) slice(opts Options) *Slice {
	result := new(Slice)
	s.pool.For(2, func(_, degree int) {
		if degree == 0 {
			s.components(result, s.forest, opts)
		} else {
			s.loops(result, s.births, s.cocycles, opts)
		}
	})
	s.pool.Advance((len(s.PointOf) + 1) / 2)
	return result
}

// union merges two sorted lists of edges.
func union(a, b []edge) []edge {
	if len(a) == 0 {
		return b
	}
	out := make([]edge, 0, len(a)+len(b))
	for _, e := range b {
		for ; len(a) > 0 && !e.before(a[0]); a = a[1:] {
			if a[0] != e {
				out = append(out, a[0])
			}
		}
		out = append(out, e)
	}
	return append(out, a...)
}
