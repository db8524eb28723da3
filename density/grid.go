package density

import (
	"math"
	"slices"
	"sync/atomic"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// A Gaussian is the convolution of two narrower ones, and the trapezoid rule
// does that integral almost exactly. In kernel deviations, along one axis,
//
//	exp(-(x-y)²/2) = c Σ exp(-(x-g)²) exp(-(g-y)²)
//
// over nodes g that are a spacing apart. So each point is spread over the nodes
// near it, at most 16 an axis, and then collects from them. Every term is positive,
// so the error is relative even at outliers: 2exp(-π²/2spacing²) = 2e-5 an axis.
//
// The nodes left out matter most to a lone point at √(2 log n) from all n others,
// which then weigh as much as its own kernel. Their terms lie round the midpoint,
// with a deviation of 1/2, so a point must reach a margin beyond half that distance.
//
// Only the last two axes are ever held as a grid. The others are visited one
// node at a time, with the points in reach of it, so memory stays small.
const (
	spacing  = 0.65
	margin   = 2
	maxPlane = 1 << 23 // nodes
)

// A lattice holds the points in the order in which they are visited.
type lattice struct {
	pool    *work.Pool
	outer   int             // the number of axes before the plane
	first   [][4]int32      // by point and axis: its first node
	weights [4][]vec.Vector // by axis and point: its weights from that node on
	stride  int
	least   float64   // the weight at the end of a point's reach
	skips   [64]uint8 // by a weight's negated binary exponent: the rows out of reach at each end
}

// A term is a point with the product of its weights on the outer axes so far.
type term struct {
	point  int32
	corner int32 // its first node in the plane
	weight float64
}

// griddedSums approximates pairwiseSums for up to four columns. It returns nil if
// the kernel is so narrow that the plane would be too large.
func griddedSums(pool *work.Pool, account *work.Account, c cloud.Cloud) []float64 {
	dim := max(c.Dim, 2) // a line gets a second axis, on which all points are at 0
	account.Charge(c.N * (200 + 128*dim))
	first, offset := make([][4]int32, c.N), make([][4]float64, c.N)
	var extent [4]int
	pool.For(dim, func(_, axis int) { extent[axis] = placeOnAxis(c, axis, first, offset) })
	l := lattice{pool: pool, outer: dim - 2, stride: extent[dim-1]}
	plane := extent[dim-2] * l.stride
	if plane > maxPlane {
		return nil
	}
	keys := make([]float64, c.N)
	for i := range keys {
		for axis := range dim {
			keys[i] = keys[i]*float64(extent[axis]) + float64(first[i][axis])
		}
	}
	rows := order.Ascending(keys, nil)
	l.first = order.Gather(first, rows)
	l.setReach(math.Sqrt(math.Log(float64(c.N))/2) + margin)
	for axis := range dim {
		l.weights[axis] = make([]vec.Vector, c.N)
	}
	all := make([]term, c.N)
	pool.Chunks(c.N, 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			all[i] = term{int32(i), l.first[i][dim-2]*int32(l.stride) + l.first[i][dim-1], 1}
			for axis := range dim {
				weights(&l.weights[axis][i], offset[rows[i]][axis])
			}
		}
	})

	// Each sum is rounded to a fixed point before it is added to a total, so that
	// the order in which the tasks finish makes no difference.
	const unit = 1 << 30
	totals := make([]atomic.Int64, c.N)
	grids := make([][]float64, pool.Workers())
	nodes := 1
	if l.outer > 0 {
		nodes = extent[0]
	}
	pool.For(nodes, func(worker, node int) {
		if grids[worker] == nil {
			account.Charge(8*plane + 40*c.N)
			grids[worker] = make([]float64, plane)
		}
		terms := all
		if l.outer > 0 {
			terms = l.reach(nil, all, 0, node)
		}
		if len(terms) == 0 {
			return
		}
		from := int(terms[0].point)
		sums := make([]float64, int(terms[len(terms)-1].point)+1-from)
		l.visit(grids[worker], terms, func(point int32, sum float64) { sums[int(point)-from] += sum })
		for i, sum := range sums {
			totals[from+i].Add(int64(sum*unit + 0.5))
		}
	})
	sums, scale := make([]float64, c.N), math.Pow(spacing*math.Sqrt(2/math.Pi), float64(dim))/unit
	for i, row := range rows {
		sums[row] = scale * float64(totals[i].Load())
	}
	return sums
}

// placeOnAxis finds each point's first node and returns the number of nodes.
// Stretches that no point reaches are cut out, so outliers cost little.
func placeOnAxis(c cloud.Cloud, axis int, first [][4]int32, offset [][4]float64) int {
	xs := make([]float64, c.N)
	for i := 0; i < c.N && axis < c.Dim; i++ {
		xs[i] = c.Row(i)[axis] / spacing
	}
	node, last := -vec.Lanes, math.Inf(-1)
	for _, i := range order.Ascending(xs, nil) {
		cell := math.Floor(xs[i])
		node, last = node+int(min(cell-last, vec.Lanes)), cell
		first[i][axis], offset[i][axis] = int32(node), spacing*(xs[i]-cell+vec.Lanes/2-1)
	}
	return node + vec.Lanes
}

// weights sets w[i] to exp(-(offset-i*spacing)²), by a recurrence on the ratios.
func weights(w *vec.Vector, offset float64) {
	value, ratio := math.Exp(-offset*offset), math.Exp(spacing*(2*offset-spacing))
	for i := range w {
		w[i], value, ratio = value, value*ratio, ratio*ratioStep
	}
}

var ratioStep = math.Exp(-2 * spacing * spacing)

func (l *lattice) setReach(radius float64) {
	l.least = math.Exp(-radius * radius)
	for i := range l.skips {
		rest := math.Sqrt(max(0, radius*radius-float64(i-1)*math.Ln2))
		l.skips[i] = uint8(max(0, vec.Lanes/2-1-int(rest/spacing)))
	}
}

// reach appends the terms that reach a node of an outer axis, by which they must
// be sorted.
func (l *lattice) reach(dst, terms []term, axis, node int) []term {
	search := func(node int) int {
		i, _ := slices.BinarySearchFunc(terms, node, func(t term, node int) int { return int(l.first[t.point][axis]) - node })
		return i
	}
	terms = terms[search(node-vec.Lanes+1):search(node+1)]
	dst = slices.Grow(dst, len(terms))
	for _, t := range terms {
		if t.weight *= l.weights[axis][t.point][node-int(l.first[t.point][axis])]; t.weight > l.least {
			dst = append(dst, t)
		}
	}
	return dst
}

// visit sums over the nodes that remain once the first outer axis is fixed.
func (l *lattice) visit(grid []float64, terms []term, add func(int32, float64)) {
	if l.outer < 2 {
		l.convolve(grid, terms, add)
		return
	}
	keys := make([]float64, len(terms))
	for i, t := range terms {
		keys[i] = float64(l.first[t.point][1])
	}
	terms = order.Gather(terms, order.Ascending(keys, nil))
	var near []term
	for node := l.first[terms[0].point][1]; node < l.first[terms[len(terms)-1].point][1]+vec.Lanes; node++ {
		near = l.reach(near[:0], terms, 1, int(node))
		l.convolve(grid, near, add)
	}
}

// convolve spreads terms over the plane, collects them, and leaves it zero again.
func (l *lattice) convolve(grid []float64, terms []term, add func(int32, float64)) {
	byRow, byColumn := l.weights[l.outer], l.weights[l.outer+1]
	window := func(i int, t term) (corner []float64, rows []float64) {
		if i%(1<<16) == 0 {
			l.pool.Check()
		}
		skip := int(l.skips[1023-math.Float64bits(t.weight)>>52])
		return grid[int(t.corner)+skip*l.stride:], byRow[t.point][skip : vec.Lanes-skip]
	}
	for i, t := range terms {
		corner, rows := window(i, t)
		vec.Spread(corner, l.stride, rows, &byColumn[t.point], t.weight)
	}
	for i, t := range terms {
		corner, rows := window(i, t)
		add(t.point, t.weight*vec.Collect(corner, l.stride, rows, &byColumn[t.point]))
	}
	if len(terms)*vec.Lanes*vec.Lanes > len(grid) {
		clear(grid)
		return
	}
	for i, t := range terms {
		corner, rows := window(i, t)
		for row := range rows {
			clear(corner[row*l.stride:][:vec.Lanes])
		}
	}
}
