package ph

import (
	"math"
	"slices"

	"toporegimes/internal/kdtree"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
)

// tiers put the points in the order in which they come in: by the smallest slice
// that has them, or by entry time, and then by number. Each edge is sought from its
// later end, so one search from each point serves every slice.
type tiers struct {
	rows    []int32      // by point: the size of its smallest slice
	ofPoint []float64    // its place in the order, as a number that kernels can compare
	ofFan   []vec.Vector // by fan and lane: the least place there
	boxes   [][]float64  // by fan: its boxes, shrunk to the points that have come in
}

// newTiers takes the sizes of the slices. The whole cloud is always one.
func (f *filtration) newTiers(sizes []int) *tiers {
	t := &tiers{rows: make([]int32, f.N), ofPoint: make([]float64, len(f.Nodes)+vec.Lanes)}
	sizes = slices.Sorted(slices.Values(append(slices.Clip(sizes), len(f.PointOf))))
	for v, row := range f.Rows {
		tier, _ := slices.BinarySearch(sizes, int(row)+1)
		t.rows[v], t.ofPoint[v] = int32(sizes[tier]), float64(tier*f.N+v)
	}
	if f.entry.given() {
		for place, v := range order.Ascending(f.entry.ofNode[:f.N], nil) {
			t.ofPoint[v] = float64(place)
		}
	}
	kdtree.Least(f.Tree, t.ofPoint)
	t.ofFan = f.ByFan(t.ofPoint)
	return t
}

// each lets in the points of one slice after another, and calls visit with them.
func (t *tiers) each(f *filtration, visit func(points []int32)) {
	points := make([]int32, f.N)
	for v := range points {
		points[v] = int32(v)
	}
	if slices.Min(t.rows) < int32(len(f.PointOf)) {
		points = order.Ascending(t.ofPoint[:f.N], nil)
	}
	for len(points) > 0 {
		rows := t.rows[points[0]]
		count := slices.IndexFunc(points, func(v int32) bool { return t.rows[v] != rows })
		if count < 0 {
			t.boxes, count = nil, len(points) // the last slice has the tree's own
		} else {
			t.boxes = f.Enclose(t.boxes, points[:count])
		}
		visit(points[:count])
		points = points[count:]
	}
}

// boxesOf returns the boxes of a fan. They hold every point that has come in.
func (t *tiers) boxesOf(fan *kdtree.Fan) []float64 {
	if t.boxes == nil {
		return fan.Boxes
	}
	return t.boxes[fan.Number]
}

// earlierInFan returns the lanes that have a point which comes in before a.
func (t *tiers) earlierInFan(fan *kdtree.Fan, a int32) vec.Mask {
	return vec.AtMost(&t.ofFan[fan.Number], t.ofPoint[a]-1)
}

// earlierInLeaf is the same for a leaf, and may add lanes that it does not use.
func (t *tiers) earlierInLeaf(leaf kdtree.Branch, a int32) vec.Mask {
	return vec.AtMost((*vec.Vector)(t.ofPoint[leaf.From:]), t.ofPoint[a]-1)
}

// A span is an edge that is critical in some slices: from the first that has both its
// ends, to the last that has no point of its lune.
type span struct {
	edge
	rows int32 // the first row in its lune, and so the most rows that such a slice has
}

// always is the rows of a span whose lune is empty in the whole cloud.
const always = math.MaxInt32
