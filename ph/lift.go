package ph

import (
	"math/bits"
	"slices"
	"sort"

	"toporegimes/internal/order"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// Angles are smoothed over the shortest edges, this many at a landmark on average.
// Longer ones would cut across bends. It affects the angles slightly.
const smoothingDegree = 12

// skeletonBytes covers an edge between landmarks, its sorting and its class.
const skeletonBytes = 128

// A skeleton is the edges between landmarks that are born before the loop dies.
type skeleton struct {
	pool    *work.Pool
	account *work.Account
	marks   *landmarks
	edges   []edge  // in order
	number  []int32 // by pair: the edge's place in that order, plus one
	born    int     // this many edges hold the cycle
	short   int     // this many are smoothed over
	spacing float64 // the squared length of the last short edge, had the cycle no longer step
}

func newSkeleton(pool *work.Pool, account *work.Account, marks *landmarks) *skeleton {
	n := marks.count
	account.Charge(5 * n * n)
	s := &skeleton{pool: pool, account: account, marks: marks, number: make([]int32, n*n)}
	place := make([]float64, marks.dim)
	var d vec.Vector
	var values []float64
	for a := range n {
		pool.Check()
		had := len(s.edges)
		marks.get(place, a)
		for from := 0; from < a; from += vec.Lanes {
			m := vec.Distances(&d, place, marks.block(from/vec.Lanes), marks.death)
			for m &= 1<<min(a-from, vec.Lanes) - 1; m != 0; m &= m - 1 {
				lane := bits.TrailingZeros32(m) % vec.Lanes
				s.edges, values = append(s.edges, newEdge(d[lane], int32(a), int32(from+lane))), append(values, d[lane])
			}
		}
		account.Charge(skeletonBytes * (len(s.edges) - had))
	}
	s.edges = order.Gather(s.edges, order.Ascending(values, nil))
	for i, e := range s.edges {
		a, b := e.points()
		s.number[int(a)*n+int(b)], s.number[int(b)*n+int(a)] = int32(i+1), int32(i+1)
	}
	for a := range marks.onCycle {
		s.born = max(s.born, int(s.number[a*n+(a+1)%marks.onCycle]))
	}
	if s.born == 0 {
		pool.Fail(errNoLoop)
	}
	midlife := (s.edges[s.born-1].value + marks.death) / 2
	s.spacing = min(s.edges[min(smoothingDegree*n/2, len(s.edges)-1)].value, midlife)
	s.short = max(s.born, sort.Search(len(s.edges), func(i int) bool { return s.edges[i].value > s.spacing }))
	return s
}

// A homology gives each edge of a skeleton its class over the integers: that of the
// cycle which the edge closes in a spanning forest. An integer cocycle is then any
// choice of a number for each generator.
//
// It is the vote of the main engine, with classes for labels. Lune points that are
// joined to one another vote alike, so one is asked from each connected piece.
type homology struct {
	*skeleton
	lattice
	classes []class   // by edge so far, from its later end to its earlier
	cycle   class     // the loop's own
	avoided [][]int32 // the other cycles that could be traced
}

// lift adds edges for as long as some integer cocycle is 1 on the cycle. It returns
// nil if the cycle, or a multiple of it, comes to bound while the loop is alive.
func (s *skeleton) lift() *homology {
	n := s.marks.count
	h := &homology{skeleton: s, classes: make([]class, 0, len(s.edges))}
	joins, forest := make([]bitset, n), newPieces(n)
	for v := range joins {
		joins[v] = make(bitset, (n+63)/64)
	}
	lune, voters := slices.Clone(joins[0]), []int32(nil)
	for i, e := range s.edges {
		if i%stepsPerCheck == 0 {
			s.pool.Check()
		}
		a, b := e.points()
		for w := range lune {
			lune[w] = joins[a][w] & joins[b][w]
		}
		var label class
		if voters = onePerPiece(voters[:0], lune, joins); len(voters) > 0 {
			label = h.step(a, voters[0]).plus(1, h.step(voters[0], b))
			for _, c := range voters[1:] {
				relation := h.reduce(h.step(a, c).plus(1, h.step(c, b)).plus(-1, label))
				if content := h.fill(relation); content%2 == 0 {
					return nil
				} else if content > 1 { // the loop has come to wrap another several times, as a long orbit may
					s.short = min(s.short, i)
					return h
				}
			}
		} else if !forest.join(a, b) {
			label = h.newGenerator()
		}
		h.classes = append(h.classes, label)
		joins[a].set(b)
		joins[b].set(a)
		if i+1 == s.born {
			ring := make([]int32, s.marks.onCycle)
			for v := range ring {
				ring[v] = int32(v)
			}
			if h.cycle, _ = h.around(ring); h.cycle.content() != 1 {
				return nil
			}
		}
	}
	return h
}

// fill sets a reduced class to zero, unless no cocycle could then be 1 on the cycle.
// It returns the content that this gives the cycle, or would: 1 if it was done.
func (h *homology) fill(relation class) (content int) {
	if len(relation) == 0 {
		return 1
	}
	if len(h.cycle) > 0 {
		if content = h.cycle.contentWithout(relation); content != 1 {
			return content
		}
	}
	h.impose(relation)
	h.cycle = h.reduce(h.cycle)
	return 1
}

// avoid makes every cocycle 0 on a closed walk of landmarks, if it can.
func (h *homology) avoid(walk []int32) {
	if sum, ok := h.around(walk); ok {
		h.fill(sum)
		h.avoided = append(h.avoided, walk)
	}
}

// step returns the reduced class of an edge, taken from a to b.
func (h *homology) step(a, b int32) class {
	c := &h.classes[h.number[int(a)*h.marks.count+int(b)]-1]
	if *c = h.reduce(*c); a < b {
		return class{}.plus(-1, *c)
	}
	return *c
}

// around returns the class of a closed walk, and whether it keeps to the edges so far.
func (h *homology) around(walk []int32) (sum class, ok bool) {
	for i, a := range walk {
		b := walk[(i+1)%len(walk)]
		if a == b {
			continue
		}
		if number := int(h.number[int(a)*h.marks.count+int(b)]); number == 0 || number > len(h.classes) {
			return nil, false
		}
		sum = sum.plus(1, h.step(a, b))
	}
	return sum, true
}

// onePerPiece appends a point from each connected piece of a lune, which it empties.
func onePerPiece(dst []int32, lune bitset, joins []bitset) []int32 {
	var room [128]int32
	for w := range lune {
		for lune[w] != 0 {
			first := int32(64*w + bits.TrailingZeros64(lune[w]))
			lune.unset(first)
			dst = append(dst, first)
			for stack := append(room[:0], first); len(stack) > 0; {
				row, left := joins[stack[len(stack)-1]], uint64(0)
				for k := w; k < len(lune); k++ {
					left |= lune[k] &^ row[k]
				}
				if left == 0 {
					clear(lune)
					return dst
				}
				stack = stack[:len(stack)-1]
				for k := w; k < len(lune); k++ {
					for m := lune[k] & row[k]; m != 0; m &= m - 1 {
						stack = append(stack, int32(64*k+bits.TrailingZeros64(m)))
					}
					lune[k] &^= row[k]
				}
			}
		}
	}
	return dst
}

// pieces is a union-find structure.
type pieces []int32

func newPieces(n int) pieces {
	p := make(pieces, n)
	for v := range p {
		p[v] = int32(v)
	}
	return p
}

func (p pieces) find(v int32) int32 {
	for ; p[v] != v; v = p[v] {
		p[v] = p[p[v]]
	}
	return v
}

// join reports whether two points were in different pieces. The lower root stays one.
func (p pieces) join(a, b int32) bool {
	a, b = p.find(a), p.find(b)
	p[max(a, b)] = min(a, b)
	return a != b
}
