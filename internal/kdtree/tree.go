package kdtree

import (
	"math"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

const maxBoxDim = 32

// A Branch is the range of points [From, To), and all that a search through fans
// needs of a node. Fans hold copies, which spares a cache miss at every step.
type Branch struct {
	From, To int32
	block    int32 // the number of its leaf or fan, if it is one
}

// A Node is a branch with its two halves. Node i is point i for i below N.
type Node struct {
	Branch
	Left, Right int32
	Size        float64 // the squared diagonal of the box, which covers BoxDim columns
}

// Leaf reports whether the points fit in one block.
func (b Branch) Leaf() bool { return b.To-b.From <= vec.Lanes }

// Holds reports whether v is one of the points.
func (b Branch) Holds(v int32) bool { return b.From <= v && v < b.To }

// Lanes returns the lanes that a leaf's points occupy.
func (b Branch) Lanes() vec.Mask { return 1<<(uint(b.To-b.From)&31) - 1 }

// A Fan is up to sixteen nodes, each a leaf or a fan, in the order of their points.
type Fan struct {
	Number   int // among the tree's fans
	Lanes    vec.Mask
	Boxes    []float64
	Branches [vec.Lanes]Branch
	Nodes    [vec.Lanes]int32
	Sizes    vec.Vector
}

// A Tree indexes the distinct points of a cloud, which it holds in its own order.
// Equal rows are merged because they would tie at every step and defeat pruning.
// The points are rescaled, exactly, so that no squared distance overflows or
// needlessly underflows.
type Tree struct {
	cloud.Cloud
	Rows    []int32 // by point: its first row in the cloud that was given
	Copies  []int32 // by point: how many rows it stands for
	PointOf []int32 // by row
	Nodes   []Node
	Root    int32
	BoxDim  int // the number of leading columns that boxes cover
	Shift   int // the tree's lengths are the cloud's times 2^Shift
	boxes   []float64
	leaves  []float64
	leafOf  []int32 // by point
	fans    []Fan
	table   []float64
}

// New builds the tree of c.
func New(pool *work.Pool, account *work.Account, c cloud.Cloud) *Tree {
	dim := min(c.Dim, maxBoxDim)
	account.Charge(Footprint(c.N, c.Dim))
	rows, set := c.Distinct()
	n := len(rows)
	t := &Tree{Rows: rows, Copies: make([]int32, n), PointOf: set, Nodes: make([]Node, 2*n), BoxDim: dim, boxes: make([]float64, 2*n*dim)}
	t.Cloud = cloud.New(n, dim) // while splitting, only the columns that boxes cover
	for i, row := range rows {
		copy(t.Row(i), c.Row(int(row)))
	}
	const exponent = 480
	t.Shift = t.Rescale(exponent)
	t.Root = t.split(pool, 0, int32(n))
	if dim < c.Dim {
		t.Cloud = cloud.Take(c, rows)
		narrow := t.Shift
		t.Shift = t.Rescale(exponent)
		for i, x := range t.boxes {
			t.boxes[i] = math.Ldexp(x, t.Shift-narrow)
		}
		for i := range t.Nodes {
			t.Nodes[i].Size = math.Ldexp(t.Nodes[i].Size, 2*(t.Shift-narrow))
		}
	}
	if c.Dim > 16 && n <= max(6000, 16*c.Dim) {
		account.Charge(8 * n * n)
		t.tabulate(pool)
	}
	t.group(pool, account)
	pointOfSet := make([]int32, n)
	for v, row := range rows {
		pointOfSet[set[row]] = int32(v)
	}
	for row, s := range set {
		t.PointOf[row] = pointOfSet[s]
		t.Copies[pointOfSet[s]]++
	}
	return t
}

// Footprint is about how many bytes a tree takes, without a table.
func Footprint(n, dim int) int { return n * (110 + 22*dim + 28*min(dim, maxBoxDim)) }

// Length converts one of the tree's squared distances to a length in the cloud.
func (t *Tree) Length(squared float64) float64 { return math.Ldexp(math.Sqrt(squared), -t.Shift) }

// Box returns the corners of a node's box.
func (t *Tree) Box(node int32) (lo, hi []float64) {
	if int(node) < t.N {
		p := t.Data[int(node)*t.Dim:][:t.BoxDim]
		return p, p
	}
	box := t.boxes[2*(int(node)-t.N)*t.BoxDim:][:2*t.BoxDim]
	return box[:t.BoxDim], box[t.BoxDim:]
}

// Trunk is where a search through fans starts.
func (t *Tree) Trunk() Branch { return t.Nodes[t.Root].Branch }

// Fan returns the fan of a branch that was reached through fans and is no leaf.
func (t *Tree) Fan(b Branch) *Fan { return &t.fans[b.block] }

// Fans counts the fans.
func (t *Tree) Fans() int { return len(t.fans) }

// ByFan lays out values that are given by node as the fans have them.
func (t *Tree) ByFan(values []float64) []vec.Vector {
	vectors := make([]vec.Vector, len(t.fans))
	for i := range vectors {
		for lane, node := range t.fans[i].Nodes {
			vectors[i][lane] = values[node]
		}
	}
	return vectors
}

// Within returns the leaf that holds a small node, and the node's lanes in it.
func (t *Tree) Within(n *Node) (Branch, vec.Mask) {
	leaf := t.Nodes[t.leafOf[n.From]].Branch
	return leaf, n.Lanes() << uint(n.From-leaf.From)
}

// split builds the subtree of a range of points by halving the box's longest
// side, which keeps boxes round and parts clumps from the space around them.
func (t *Tree) split(pool *work.Pool, from, to int32) int32 {
	if to-from == 1 {
		t.Nodes[from] = Node{Branch: Branch{From: from, To: to}}
		return from
	}
	var corners [2 * maxBoxDim]float64
	lo, hi := corners[:t.Dim], corners[t.Dim:2*t.Dim]
	points := t.Data[int(from)*t.Dim : int(to)*t.Dim]
	vec.Bounds(lo, hi, points)
	axis := 0
	for k := range lo {
		if hi[k]-lo[k] > hi[axis]-lo[axis] {
			axis = k
		}
	}
	mid := from + partition(points, t.Rows[from:to], axis, (lo[axis]+hi[axis])/2, lo[axis])
	if mid == to {
		mid = (from + to) / 2
	}
	if to-from > vec.Lanes && to-from <= vec.Lanes*vec.Lanes {
		mid = from + fill(points, t.Rows[from:to], axis, mid-from)
	}
	id := int32(t.N) + mid // no other node splits at mid
	copy(t.boxes[2*int(mid)*t.Dim:], corners[:2*t.Dim])
	node := &t.Nodes[id]
	*node = Node{Branch: Branch{From: from, To: to}, Size: vec.Distance(lo, hi)}
	if to-from < 2048 {
		node.Left, node.Right = t.split(pool, from, mid), t.split(pool, mid, to)
		return id
	}
	pool.For(2, func(_, side int) {
		if side == 0 {
			node.Left = t.split(pool, from, mid)
		} else {
			node.Right = t.split(pool, mid, to)
		}
	})
	return id
}

// partition moves to the front the points that lie below cut or at least, and
// counts them. It swaps at every step, which is faster than a branch.
func partition(points []float64, rows []int32, axis int, cut, least float64) int32 {
	if cut <= least {
		cut = math.Nextafter(least, math.Inf(1))
	}
	dim, mid := len(points)/len(rows), 0
	for i := range rows {
		p, q := points[i*dim:][:dim], points[mid*dim:][:dim]
		step := 0
		if p[axis] < cut {
			step = 1
		}
		for k := range p {
			p[k], q[k] = q[k], p[k]
		}
		rows[i], rows[mid] = rows[mid], rows[i]
		mid += step
	}
	return int32(mid)
}

// fill moves a partition to the nearest whole number of leaves, so that they come
// out full and a search wastes no lanes.
func fill(points []float64, rows []int32, axis int, mid int32) int32 {
	n := int32(len(rows))
	goal := min(max((mid+vec.Lanes/2)/vec.Lanes, 1), (n-1)/vec.Lanes) * vec.Lanes
	dim, from, to := int32(len(points))/n, int32(0), n
	for mid != goal {
		if mid < goal {
			from = mid
		} else {
			to = mid
		}
		least, most := math.Inf(1), math.Inf(-1)
		for i := from; i < to; i++ {
			least, most = min(least, points[int(i*dim)+axis]), max(most, points[int(i*dim)+axis])
		}
		if least == most {
			break
		}
		mid = from + partition(points[from*dim:to*dim], rows[from:to], axis, (least+most)/2, least)
	}
	return goal
}

// group lays out the leaves and fans. Fans are closed from the bottom up, so
// that the many low ones are nearly full.
func (t *Tree) group(pool *work.Pool, account *work.Account) {
	var leaves, open []int32 // open stacks the nodes that belong to no fan yet
	closeFan := func(id int32, from, to int) {
		if to-from == 1 {
			return
		}
		fan := Fan{Number: len(t.fans), Lanes: 1<<(to-from) - 1, Boxes: make([]float64, 2*vec.Lanes*t.BoxDim)}
		for lane, child := range open[from:to] {
			lo, hi := t.Box(child)
			node := &t.Nodes[child]
			fan.Nodes[lane], fan.Branches[lane], fan.Sizes[lane] = child, node.Branch, node.Size
			vec.Put(fan.Boxes, lane, lo)
			vec.Put(fan.Boxes[vec.Lanes*t.BoxDim:], lane, hi)
		}
		t.Nodes[id].block, t.fans = int32(len(t.fans)), append(t.fans, fan)
		open = slices.Replace(open, from, to, id)
	}
	var visit func(id int32)
	visit = func(id int32) {
		node := &t.Nodes[id]
		if node.Leaf() {
			node.block, leaves, open = int32(len(leaves)), append(leaves, id), append(open, id)
			for range node.To - node.From {
				t.leafOf = append(t.leafOf, id)
			}
			return
		}
		from := len(open)
		visit(node.Left)
		mid := len(open)
		visit(node.Right)
		for len(open)-from > vec.Lanes {
			if mid-from > len(open)-mid {
				closeFan(node.Left, from, mid)
				mid = from + 1
			} else {
				closeFan(node.Right, mid, len(open))
			}
		}
	}
	t.leafOf = make([]int32, 0, t.N)
	visit(t.Root)
	closeFan(t.Root, 0, len(open))
	if t.table != nil {
		return
	}
	account.Charge(max(0, 8*vec.Lanes*len(leaves)-14*t.N) * t.Dim) // Footprint allows for well-filled leaves
	t.leaves = make([]float64, len(leaves)*vec.Lanes*t.Dim)
	pool.Chunks(len(leaves), 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			node := &t.Nodes[leaves[i]]
			for v := node.From; v < node.To; v++ {
				vec.Put(t.leaves[i*vec.Lanes*t.Dim:], int(v-node.From), t.Row(int(v)))
			}
		}
	})
}

// tabulate computes every distance, one block of points against all before it.
func (t *Tree) tabulate(pool *work.Pool) {
	n := t.N
	t.table = make([]float64, n*n+vec.Lanes) // the last leaf may read past its row
	blocks := make([][]float64, pool.Workers())
	count := (n + vec.Lanes - 1) / vec.Lanes
	pool.For(count, func(worker, i int) {
		if blocks[worker] == nil {
			blocks[worker] = make([]float64, vec.Lanes*t.Dim)
		}
		from := (count - 1 - i) * vec.Lanes // the longest tasks first
		to := min(n, from+vec.Lanes)
		for v := from; v < to; v++ {
			vec.Put(blocks[worker], v-from, t.Row(v))
		}
		var d vec.Vector
		for w := range to {
			vec.Distances(&d, t.Row(w), blocks[worker], 0)
			for lane, x := range d[:to-from] {
				t.table[w*n+from+lane], t.table[(from+lane)*n+w] = x, x
			}
		}
	})
}
