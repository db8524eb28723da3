package ph

import (
	"math/bits"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/vec"
)

// These affect speed alone.
const (
	// Nodes of more points than this look for cancellation as they are split.
	checkedPoints = 64
	// A node's sides are too short to matter when they fall short of the longest by
	// so much that the squared slack, over the squared scale, is this many times the
	// largest node's squared diagonal.
	slackFactor = 36
)

// The urge to split a node is its squared diagonal, or else one of these.
const (
	splitLast  = -1 // its sides are too short to matter
	splitNever = -2 // it is a leaf
)

// firstEdge returns the first edge between two nodes, or any that does not come after now.
func (f *filtration) firstEdge(a, b int32, now edge) edge {
	first := never
	f.approach(a, b, f.bound(a, b), now, &first)
	return first
}

// approach is branch and bound on two nodes, given their bound.
func (f *filtration) approach(a, b int32, bound, now edge, first *edge) {
	if !bound.before(*first) || !now.before(*first) {
		return
	}
	x, y := &f.Nodes[a], &f.Nodes[b]
	if x.Leaf() && y.Leaf() {
		if x.To-x.From > y.To-y.From {
			x, y = y, x
		}
		var d vec.Vector
		leaf, lanes := f.Within(y)
		for v := x.From; v < x.To && now.before(*first); v++ {
			for m := f.Distances(&d, v, leaf, first.value) & lanes; m != 0; m &= m - 1 {
				lane := bits.TrailingZeros32(m) % vec.Lanes
				if e := f.place(d[lane], v, leaf.From+int32(lane)); e.before(*first) {
					*first = e
				}
			}
		}
		return
	}
	if x.Leaf() || !y.Leaf() && y.Size > x.Size {
		x, b = y, a
	}
	if x.To-x.From > checkedPoints {
		f.pool.Check()
	}
	near, far, nearBound, farBound := x.Left, x.Right, f.bound(x.Left, b), f.bound(x.Right, b)
	if farBound.before(nearBound) {
		near, far, nearBound, farBound = far, near, farBound, nearBound
	}
	f.approach(near, b, nearBound, now, first)
	f.approach(far, b, farBound, now, first)
}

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
	x, y, z := &f.Nodes[a], &f.Nodes[b], &f.Nodes[c]
	if x.Leaf() && y.Leaf() && z.Leaf() {
		return f.firstAmongLeaves(x, y, z, first)
	}
	if max(x.To-x.From, y.To-y.From, z.To-z.From) > checkedPoints {
		f.pool.Check()
	}
	// Split the largest node, but leave to the end one whose sides are too short
	// to matter. Among near-copies of three points, that saves a factor of n.
	urge := func(n *kdtree.Node, sides float64) float64 {
		if n.Leaf() {
			return splitNever
		} else if slack := last.value - sides; slack > 0 && slack*(slack/last.value) > slackFactor*max(x.Size, y.Size, z.Size) {
			return splitLast
		}
		return n.Size
	}
	if p, q, r := urge(x, max(ab.value, ac.value)), urge(y, max(ab.value, bc.value)), urge(z, max(ac.value, bc.value)); q > p && q > r {
		a, b, bc, ac = b, a, ac, bc
	} else if r > p {
		a, c, bc, ab = c, a, ab, bc
	}
	left, right := f.Nodes[a].Left, f.Nodes[a].Right
	lc, lb, rc, rb := f.bound(left, c), f.bound(left, b), f.bound(right, c), f.bound(right, b)
	if later(rc, rb).before(later(lc, lb)) {
		left, lc, lb, right, rc, rb = right, rc, rb, left, lc, lb
	}
	found := f.narrow(left, b, c, bc, lc, lb, first)
	return f.narrow(right, b, c, bc, rc, rb, first) || found
}

// firstAmongLeaves is narrow by brute force, for nodes of a block or less.
func (f *filtration) firstAmongLeaves(x, y, z *kdtree.Node, first *edge) (found bool) {
	var ab, ac, d vec.Vector
	var reach [vec.Lanes]vec.Mask // by point of y: the points of z within reach
	var known vec.Mask
	yLeaf, yLanes := f.Within(y)
	zLeaf, zLanes := f.Within(z)
	for a := x.From; a < x.To; a++ {
		bs := f.Distances(&ab, a, yLeaf, first.value) & yLanes
		if bs == 0 {
			continue
		}
		cs := f.Distances(&ac, a, zLeaf, first.value) & zLanes
		for ; bs != 0 && cs != 0; bs &= bs - 1 {
			i := bits.TrailingZeros32(bs) % vec.Lanes
			b := yLeaf.From + int32(i)
			if known>>i&1 == 0 {
				reach[i], known = f.Distances(&d, b, zLeaf, first.value), known|1<<i
			}
			for m := cs & reach[i]; m != 0 && f.place(ab[i], a, b).before(*first); m &= m - 1 {
				j := bits.TrailingZeros32(m) % vec.Lanes
				c := zLeaf.From + int32(j)
				if last := later(f.place(ab[i], a, b), later(f.place(ac[j], a, c), f.edge(b, c))); last.before(*first) {
					*first, found = last, true
				}
			}
		}
	}
	return found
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
