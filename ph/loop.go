package ph

import (
	"slices"
	"sync"

	"toporegimes/internal/order"
)

// MaxElders is the most elders for which the shortest cycle is always sought.
// An elder of a loop is born earlier and dies later, so the k-th longest loop
// has fewer than k. The search grows as two to this power. It affects the answer:
// with more elders a cycle is valid, but may be in several parts.
const MaxElders = 6

// A bar is a loop of positive length, with the cocycle that followed it.
type bar struct {
	birth edge
	*cocycle
	walk  func() []int32 // the shortest cycle through the birth edge, valid or not
	parts [][]int32      // the cycles that represent it
}

// loops fills in the degree-1 part of s.
func (f *filtration) loops(s *Slice, births []edge, cocycles []cocycle, opts Options) {
	var bars []Bar
	var keys []float64
	var loops []int32
	for i, birth := range births {
		if b := (Bar{f.length(birth), f.length(cocycles[i].obstruction)}); b.Lifespan() > 0 {
			bars, keys, loops = append(bars, b), append(keys, -b.Lifespan()), append(loops, int32(i))
		}
	}
	longest := order.Ascending(keys, nil) // equal bars go oldest first, so elders lead
	s.H1 = order.Gather(bars, longest)

	top := make([]bar, min(opts.Top, len(bars)))
	for i := range top {
		birth := births[loops[longest[i]]]
		top[i] = bar{birth: birth, cocycle: &cocycles[loops[longest[i]]], walk: sync.OnceValue(func() []int32 {
			a, b := birth.points()
			return f.shortestWalk(a, b, birth, nil)
		})}
	}
	s.Loops = make([]Loop, len(top))
	f.pool.For(len(top), func(_, i int) {
		parts := f.represent(&top[i], top[:i])
		top[i].parts = parts
		a, b := top[i].obstruction.points()
		filling := [3]int{int(f.Rows[a]), int(f.Rows[b]), int(f.Rows[top[i].pivot().apex])}
		s.Loops[i] = Loop{Bar: s.H1[i], IsShortest: len(parts) == 1, Filling: filling}
		for _, part := range parts {
			rows := make([]int, len(part))
			for k, v := range part {
				rows[k] = int(f.Rows[v])
			}
			s.Loops[i].Parts = append(s.Loops[i].Parts, rows)
		}
	})
	f.trace(s.Loops, top, opts.Trace)
}

// represent returns cycles whose sum is born and dies with b. A cycle of the
// birth edge and earlier edges does so exactly when it crosses no elder's cocycle.
func (f *filtration) represent(b *bar, longer []bar) (parts [][]int32) {
	var elders []*bar
	for i := range longer {
		if e := &longer[i]; e.birth.before(b.birth) && e.obstruction.value > b.obstruction.value {
			elders = append(elders, e)
		}
	}
	if len(elders) > 0 && len(elders) <= MaxElders {
		from, to := b.birth.points()
		if walk := f.shortestWalk(from, to, b.birth, elders); walk != nil {
			return [][]int32{walk}
		}
	}
	// An elder's own walk crosses it, and no younger cocycle. So going from the
	// youngest elder to the oldest clears every crossing.
	slices.SortFunc(elders, youngestFirst)
	parts = [][]int32{b.walk()}
	for _, e := range elders {
		if f.crosses(e.cocycle, parts...) {
			parts = append(parts, e.walk())
		}
	}
	return parts
}

func youngestFirst(x, y *bar) int { return y.birth.compare(x.birth) }

// crosses reports whether z sums to 1 over some closed walks.
func (f *filtration) crosses(z *cocycle, walks ...[]int32) (odd bool) {
	for _, walk := range walks {
		f.pool.Check()
		least, most := slices.Min(walk), slices.Max(walk)
		for _, b := range z.blocks {
			x, y := &f.Nodes[b.a], &f.Nodes[b.b]
			if min(x.To, y.To) <= least || max(x.From, y.From) > most {
				continue
			}
			u := walk[len(walk)-1]
			for _, v := range walk {
				odd = odd != (x.Holds(u) && y.Holds(v) || x.Holds(v) && y.Holds(u))
				u = v
			}
		}
	}
	return odd
}

// trace writes each of the caller's cycles as a sum of the bars' own. A cycle
// that appears only after a bar has died is rerouted to just before that.
func (f *filtration) trace(loops []Loop, bars []bar, cycles [][][]int) {
	byAge := make([]int, len(bars))
	for i := range byAge {
		byAge[i] = i
	}
	slices.SortFunc(byAge, func(i, j int) int { return youngestFirst(&bars[i], &bars[j]) })
	for _, cycle := range cycles {
		var terms []*bar
		for _, i := range byAge {
			b := &bars[i]
			odd := f.crosses(b.cocycle, f.reroute(cycle, b.obstruction)...)
			for _, term := range terms {
				odd = odd != (term.birth.before(b.obstruction) && f.crosses(b.cocycle, term.parts...))
			}
			if loops[i].Traced = append(loops[i].Traced, odd); odd {
				terms = append(terms, b)
			}
		}
	}
}

// reroute turns closed walks of rows into walks of points on edges before limit,
// by replacing each later step with the shortest earlier path. It returns nil if
// some step has none.
func (f *filtration) reroute(cycle [][]int, limit edge) (walks [][]int32) {
	for _, rows := range cycle {
		var walk []int32
		for k, row := range rows {
			u, v := f.PointOf[row], f.PointOf[rows[(k+1)%len(rows)]]
			path := []int32{u}
			if !f.edge(u, v).before(limit) {
				if path = f.shortestWalk(u, v, limit, nil); path == nil {
					return nil
				}
			}
			walk = append(walk, path...)
		}
		if len(walk) > 0 {
			walks = append(walks, walk)
		}
	}
	return walks
}
