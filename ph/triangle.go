package ph

// firstTriangle looks for the first triangle with a point in each of three
// nodes. If its last edge comes before *first, it stores that and reports true.
func (f *filtration) firstTriangle(nodes [3]int32, first *edge) bool {
	a, b, c := nodes[0], nodes[1], nodes[2]
	return f.narrow(a, b, c, f.bound(b, c), f.bound(a, c), f.bound(a, b), first)
}

// narrow is branch and bound on three nodes, given the bound opposite each.
func (f *filtration) narrow(a, b, c int32, bc, ac, ab edge, first *edge) bool {
	last := later(bc, later(ac, ab))
	if !last.before(*first) {
		return false
	}
	if f.isPoint(max(a, b, c)) {
		*first = last
		return true
	}
	if f.isPoint(a) || f.Nodes[b].Size > f.Nodes[a].Size {
		a, b, bc, ac = b, a, ac, bc
	}
	if f.isPoint(a) || f.Nodes[c].Size > f.Nodes[a].Size {
		a, c, bc, ab = c, a, ab, bc
	}
	if n := &f.Nodes[a]; n.To-n.From > 64 {
		f.pool.Check()
	}
	left, right := f.Nodes[a].Left, f.Nodes[a].Right
	lc, lb, rc, rb := f.bound(left, c), f.bound(left, b), f.bound(right, c), f.bound(right, b)
	if later(rc, rb).before(later(lc, lb)) {
		left, lc, lb, right, rc, rb = right, rc, rb, left, lc, lb
	}
	found := f.narrow(left, b, c, bc, lc, lb, first)
	return f.narrow(right, b, c, bc, rc, rb, first) || found
}

// firstInLune lowers *first to the node's first point in the lune of e, if any.
func (f *filtration) firstInLune(e edge, node int32, first *int32) {
	a, b := e.points()
	n := &f.Nodes[node]
	if n.From >= *first || !f.bound(a, node).before(e) || !f.bound(b, node).before(e) {
		return
	}
	if f.isPoint(node) {
		*first = node
		return
	}
	f.firstInLune(e, n.Left, first)
	f.firstInLune(e, n.Right, first)
}
