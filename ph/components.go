package ph

import (
	"slices"

	"toporegimes/internal/order"
)

// A merge is the death of one component into another.
type merge struct {
	edge
	born        float64 // the entry of the one that dies
	dies, lives chain
}

// A chain is the points of a component, linked in the forest.
type chain struct{ first, last, rows int32 }

// A forest records how the components merge.
type forest struct {
	merges []merge // those that end a bar of some length, in order
	whole  merge   // the component that never dies
	next   []int32 // chains every component's points, the survivor's first
}

// Kruskal looks for cancellation once in this many edges. It affects speed alone.
const edgesPerCheck = 1 << 16

// kruskal splits the critical edges into merges and the births of loops. Of two
// components the later-born dies, or else the smaller, or else that with the
// later first row.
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
	born := func(int32) float64 { return 0 }
	var late []int32 // the rows that enter after an equal row, in order
	if f.entry.given() {
		born = func(v int32) float64 { return f.entry.ofNode[v] }
		for _, row := range order.Ascending(f.entry.ofRow, nil) {
			if v := f.PointOf[row]; f.entry.ofRow[row] > born(v) {
				late, sets[v].rows = append(late, row), sets[v].rows-1
			}
		}
	}

	t = forest{merges: make([]merge, 0, f.N), next: make([]int32, f.N)}
	births = make([]edge, 0, len(critical)-(f.N-1))
	for i, e := range critical {
		if i%edgesPerCheck == 0 {
			f.pool.Check()
		}
		for ; len(late) > 0 && f.entry.ofRow[late[0]] < e.value; late = late[1:] {
			sets[find(f.PointOf[late[0]])].rows++
		}
		a, b := e.points()
		if a, b = find(a), find(b); a == b {
			births = append(births, e)
			continue
		}
		if x, y := &sets[a], &sets[b]; born(a) > born(b) || born(a) == born(b) && (x.rows < y.rows || x.rows == y.rows && x.row > y.row) {
			a, b = b, a
		}
		lives, dies := &sets[a], &sets[b]
		if e.value > born(b) {
			t.merges = append(t.merges, merge{e, born(b), chain{b, dies.last, dies.rows}, chain{a, lives.last, lives.rows}})
		}
		t.next[lives.last] = b
		*lives, dies.parent = set{a, dies.last, lives.rows + dies.rows, min(lives.row, dies.row)}, a
	}

	// The component that never dies is given as it was before its last merge.
	root := find(0)
	t.whole = merge{edge: never, born: born(root), dies: chain{root, sets[root].last, int32(len(f.PointOf))}}
	for _, m := range slices.Backward(t.merges) {
		if m.lives.first == root {
			t.whole.edge, t.whole.dies = m.edge, m.lives
			break
		}
	}
	return t, births
}

// components fills in the degree-0 part of s.
func (f *filtration) components(s *Slice, t forest, opts Options) {
	bar := func(m merge) Bar { return Bar{f.Length(m.born), f.length(m.edge)} }
	merges := t.merges
	if f.entry.given() {
		keys := make([]float64, len(merges))
		for i, m := range merges {
			keys[i] = bar(m).Lifespan()
		}
		merges = order.Gather(merges, order.Ascending(keys, nil))
	}
	s.H0, s.Sizes = make([]Bar, 0, len(merges)+1), make([]int, 0, len(merges)+1)
	leastSide := 0
	if opts.LeastSide != nil {
		leastSide = opts.LeastSide(len(f.PointOf))
	}
	add := func(m merge, bar Bar) {
		s.H0, s.Sizes = append(s.H0, bar), append(s.Sizes, int(m.dies.rows))
		if len(s.Components) < opts.Top {
			s.Components = append(s.Components, Component{bar, f.members(t, m.dies, m.edge)})
		}
		if len(s.Splits) < opts.Splits && m.lives.rows > 0 && int(m.dies.rows) >= leastSide {
			s.Splits = append(s.Splits, Split{Component{bar, f.members(t, m.dies, m.edge)}, f.members(t, m.lives, m.edge)})
		}
	}
	add(t.whole, Bar{f.Length(t.whole.born), never.value})
	for _, m := range slices.Backward(merges) {
		if b := bar(m); b.Lifespan() > 0 {
			add(m, b)
		}
	}
}

// clusters numbers the rows by their components at a length. Each is one run of the
// whole chain, so it is enough to mark where the runs begin.
func (f *filtration) clusters(t forest, length float64) []int {
	f.account.Charge(8 * (f.N + len(f.PointOf)))
	numbers := make([]int, f.N)
	for _, m := range t.merges {
		if f.length(m.edge) > length {
			numbers[m.dies.first] = 1
		}
	}
	v := t.whole.dies.first
	for range f.N - 1 {
		numbers[t.next[v]] += numbers[v]
		v = t.next[v]
	}
	return order.Gather(numbers, f.PointOf)
}

// members lists the rows of a component just before an edge.
func (f *filtration) members(t forest, c chain, until edge) []int {
	f.pool.Check()
	f.account.Charge(8 * int(c.rows))
	inside := make([]bool, f.N)
	for v := c.first; !inside[c.last]; v = t.next[v] {
		inside[v] = true
	}
	rows := make([]int, 0, c.rows)
	for row, v := range f.PointOf {
		if inside[v] && (!f.entry.given() || f.entry.ofRow[row] < until.value || f.entry.ofRow[row] == f.entry.ofNode[v]) {
			rows = append(rows, row)
		}
	}
	return rows
}
