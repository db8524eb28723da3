package ph

import "slices"

// A merge is the death of one component into another.
type merge struct {
	edge
	dies, lives chain
}

// A chain is the points of a component, linked in the forest.
type chain struct{ first, last, rows int32 }

// A forest records how the components merge.
type forest struct {
	merges []merge // in order
	next   []int32 // chains every component's points, the survivor's first
}

// kruskal splits the critical edges into merges and the births of loops. The
// smaller component dies, or of two equal ones that with the later first row.
func (f *filtration) kruskal(critical []edge) (t forest, births []edge) {
	type set struct{ parent, last, rows, row int32 }
	sets := make([]set, f.N)
	for v := range sets {
		sets[v] = set{int32(v), int32(v), f.Copies[v], f.Rows[v]}
	}
	find := func(v int32) int32 {
		for sets[v].parent != v {
			sets[v].parent = sets[sets[v].parent].parent
			v = sets[v].parent
		}
		return v
	}
	t = forest{merges: make([]merge, 0, f.N-1), next: make([]int32, f.N)}
	births = make([]edge, 0, len(critical)-(f.N-1))
	for _, e := range critical {
		a, b := e.points()
		if a, b = find(a), find(b); a == b {
			births = append(births, e)
			continue
		}
		if sets[a].rows < sets[b].rows || sets[a].rows == sets[b].rows && sets[a].row > sets[b].row {
			a, b = b, a
		}
		lives, dies := &sets[a], &sets[b]
		t.merges = append(t.merges, merge{e, chain{b, dies.last, dies.rows}, chain{a, lives.last, lives.rows}})
		t.next[lives.last] = b
		*lives, dies.parent = set{a, dies.last, lives.rows + dies.rows, min(lives.row, dies.row)}, a
	}
	return t, births
}

// components fills in the degree-0 part of s.
func (f *filtration) components(s *Slice, t forest, opts Options) {
	s.H0, s.Sizes = make([]Bar, 0, f.N), make([]int, 0, f.N)
	add := func(m merge) {
		bar := Bar{Death: f.length(m.edge)}
		if bar.Lifespan() == 0 {
			return
		}
		s.H0, s.Sizes = append(s.H0, bar), append(s.Sizes, int(m.dies.rows))
		if len(s.Components) < opts.Top {
			c := Component{Bar: bar, Members: f.members(t, m.dies)}
			if opts.Partners && m.edge != never {
				c.Partners = f.members(t, m.lives)
			}
			s.Components = append(s.Components, c)
		}
	}
	// The component that never dies is given as it was before the last merge.
	whole := chain{rows: int32(len(f.PointOf))}
	if n := len(t.merges); n > 0 {
		whole = t.merges[n-1].lives
	}
	add(merge{edge: never, dies: whole})
	for _, m := range slices.Backward(t.merges) {
		add(m)
	}
}

func (f *filtration) members(t forest, m chain) []int {
	f.pool.Check()
	f.account.Charge(8 * int(m.rows))
	inside := make([]bool, f.N)
	for v := m.first; !inside[m.last]; v = t.next[v] {
		inside[v] = true
	}
	rows := make([]int, 0, m.rows)
	for row, v := range f.PointOf {
		if inside[v] {
			rows = append(rows, row)
		}
	}
	return rows
}
