package ph

import (
	"math"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

// A stage is the whole computation for one slice.
//
// A smaller slice inherits most of it. The critical edges of every slice are found
// at the start. A cocycle restricts to a cocycle, and keeps its pivot if the points
// that voted there remain. Only the slice's rim is worked afresh.
type stage struct {
	*filtration
	whole    *stage // the largest slice, which may be this one
	spans    []span // if so, the critical edges of every slice
	lends    bool   // and whether it keeps its lists for them
	forest   forest
	births   []edge
	cocycles []cocycle // by birth
}

// A cloud of fewer values does not repay a second core. It affects speed alone.
const leastShared = 400

// newStage starts the computation for a whole cloud. It may later be restricted to the
// given sizes.
func newStage(pool *work.Pool, c cloud.Cloud, entry []float64, sizes ...int) *stage {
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
	s.whole, s.lends = s, len(sizes) > 1 && s.Dim > fewColumns // in few columns, searching again is cheap
	s.listNeighbours()
	s.spans = s.criticalEdges(sizes)
	s.findBirths()
	return s
}

// bytesPerPoint covers a stage's arrays by point, and its result.
const bytesPerPoint = 170

// restrict starts the computation for the first rows of a finished stage.
func (full *stage) restrict(rows int) *stage {
	account := full.pool.Account()
	account.Charge(bytesPerPoint*rows + bytesPerEdge*(rows+len(full.births)))
	tree, nodeOf := full.Restrict(full.pool, account, rows)
	s := &stage{filtration: &filtration{Tree: tree, pool: full.pool, account: account}, whole: full.whole}

	place := make([]int32, full.N) // how many points before this one remain
	for v := 1; v < full.N; v++ {
		if place[v] = place[v-1]; nodeOf[v-1] != kdtree.None {
			place[v]++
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
	if s.emptyLists(0); s.whole.lends {
		s.neighbours.whole = s.whole.filtration
	}
	critical := s.findBirths()

	loop, store := 0, blockStore{filtration: s.filtration}
	var orphans []cocycle
	for i, birth := range full.births {
		birth, ok := move(birth)
		for ok && loop < len(s.births) && s.births[loop].before(birth) {
			loop++
		}
		old, kept := &full.cocycles[i], ok && loop < len(s.births) && s.births[loop] == birth
		if !kept && !(old.coarse && len(orphans) < mostOrphans && old.obstruction.value > leastOrphanAge*birth.value) {
			continue
		}
		blocks := store.open(len(old.blocks))
		for _, b := range old.blocks {
			if b = (block{nodeOf[b.a], nodeOf[b.b]}); min(b.a, b.b) != kdtree.None {
				blocks = append(blocks, b)
			}
		}
		z := cocycle{blocks: store.close(blocks), votes: ballot{nodeOf[old.votes[0]], nodeOf[old.votes[1]]}, coarse: old.coarse}
		z.obstruction, ok = move(old.obstruction)
		if z.hasPivot = ok && min(z.votes[0], z.votes[1]) != kdtree.None; kept {
			s.cocycles[loop] = z
		} else {
			orphans = append(orphans, z)
		}
	}
	for _, z := range orphans {
		s.adopt(z, critical)
	}
	return s
}

// findBirths runs Kruskal over the critical edges, and returns them.
func (s *stage) findBirths() []edge {
	rows := int32(len(s.PointOf))
	critical := make([]edge, 0, len(s.whole.spans)*s.N/s.whole.N)
	for _, e := range s.whole.spans {
		if s == s.whole { // its points need no renumbering
			if e.rows == always {
				critical = append(critical, e.edge)
			}
			continue
		}
		a, b := e.points()
		if a, b = s.whole.Rows[a], s.whole.Rows[b]; max(a, b) < rows && rows <= e.rows {
			critical = append(critical, e.between(s.PointOf[a], s.PointOf[b]))
		}
	}
	s.forest, s.births = s.kruskal(critical)
	s.cocycles = make([]cocycle, len(s.births))
	s.pool.Advance(len(s.PointOf) / 2)
	return critical
}

// finish follows every loop to its death.
func (s *stage) finish(budget int) {
	s.reduce(s.births, s.cocycles, budget)
	if !s.lends {
		s.neighbours.account.Close()
		s.neighbours = neighbours{}
	}
}

// close gives back the stage's memory.
func (s *stage) close() {
	if s.neighbours.account != nil {
		s.neighbours.account.Close()
	}
	s.account.Close()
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
