package kdtree

import (
	"math"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// None stands for a node of which no point remains.
const None = -1

// Restrict returns the tree of the cloud's first rows, and the new number of
// every node. Points keep their order, and distances their last bit.
func (t *Tree) Restrict(pool *work.Pool, account *work.Account, rows int) (r *Tree, nodeOf []int32) {
	account.Charge(Footprint(rows, t.Dim))
	nodeOf = make([]int32, len(t.Nodes))
	kept := make([]int32, 0, rows)
	for v, row := range t.Rows {
		if nodeOf[v] = None; int(row) < rows {
			nodeOf[v], kept = int32(len(kept)), append(kept, int32(v))
		}
	}
	n := len(kept)
	r = &Tree{
		Cloud: cloud.New(n, t.Dim), Rows: make([]int32, n), Copies: make([]int32, n), PointOf: make([]int32, rows),
		Nodes: make([]Node, 2*n), BoxDim: t.BoxDim, Shift: t.Shift, boxes: make([]float64, 2*n*t.BoxDim),
	}
	for v, old := range kept {
		r.Rows[v], r.Nodes[v] = t.Rows[old], Node{Branch: Branch{From: int32(v), To: int32(v + 1)}}
		copy(r.Row(v), t.Row(int(old)))
	}
	for row := range r.PointOf {
		r.PointOf[row] = nodeOf[t.PointOf[row]]
		r.Copies[r.PointOf[row]]++
	}
	pool.Check()
	r.Root = r.prune(t, t.Root, nodeOf)
	if t.table != nil {
		account.Charge(8 * n * n)
		r.table = make([]float64, n*n+vec.Lanes)
		pool.For(n, func(_, v int) {
			from, to := t.table[int(kept[v])*t.N:], r.table[v*n:]
			for w, old := range kept {
				to[w] = from[old]
			}
		})
	}
	r.group(pool, account)
	return r, nodeOf
}

// Enclose grows a second set of boxes for the fans, to hold some more points. Nil starts
// a set whose boxes are all empty.
func (t *Tree) Enclose(boxes [][]float64, points []int32) [][]float64 {
	upper := vec.Lanes * t.BoxDim
	if boxes == nil {
		empty := slices.Concat(slices.Repeat([]float64{math.Inf(1)}, upper), slices.Repeat([]float64{math.Inf(-1)}, upper))
		boxes = slices.Collect(slices.Chunk(slices.Repeat(empty, len(t.fans)), 2*upper))
	}
	for _, v := range points {
		for node := t.Trunk(); !node.Leaf(); {
			fan, lane := t.Fan(node), 0
			for !fan.Branches[lane].Holds(v) {
				lane++
			}
			box := boxes[fan.Number][lane:]
			for k, x := range t.Row(int(v))[:t.BoxDim] {
				box[vec.Lanes*k], box[upper+vec.Lanes*k] = min(box[vec.Lanes*k], x), max(box[upper+vec.Lanes*k], x)
			}
			node = fan.Branches[lane]
		}
	}
	return boxes
}

// prune copies a subtree of full, less the nodes that are left with one child.
func (t *Tree) prune(full *Tree, old int32, nodeOf []int32) int32 {
	if int(old) < full.N {
		return nodeOf[old]
	}
	left, right := t.prune(full, full.Nodes[old].Left, nodeOf), t.prune(full, full.Nodes[old].Right, nodeOf)
	if left == None || right == None {
		nodeOf[old] = max(left, right)
		return nodeOf[old]
	}
	id := int32(t.N) + t.Nodes[right].From
	lo, hi := t.Box(id)
	leftLo, leftHi := t.Box(left)
	rightLo, rightHi := t.Box(right)
	for k := range lo {
		lo[k], hi[k] = min(leftLo[k], rightLo[k]), max(leftHi[k], rightHi[k])
	}
	t.Nodes[id] = Node{Branch{From: t.Nodes[left].From, To: t.Nodes[right].To}, left, right, vec.Distance(lo, hi)}
	nodeOf[old] = id
	return id
}
