package relief

import (
	"math"

	"toporegimes/internal/vec"
)

// A grid's geometry by the number of its axes, in standard deviations of the view.
// These affect the answer only if a kernel is narrower than a cell.
var geometry = [...]struct{ step, reach float32 }{1: {1.0 / 20, 12}, 2: {1.0 / 6, 4}}

// kernelReach is where the kernel is cut off, in its own deviations.
const kernelReach = 3.5

// Blocks cut rows that are in order of time into stretches that are nearly independent.
type Blocks struct {
	Ends   []int     // block b is the rows from the end of the one before up to Ends[b]
	Shares []float64 // the part of the record's time that each takes
}

// A Grid counts the rows of a view in cells. Each line of cells has an empty cell at
// both ends, which with the first and last line of a plane make up the border.
type Grid struct {
	Axes   int
	Cells  []uint16 // by row; a row that is out of reach is in the border
	Blocks Blocks

	low    [2]float32 // where cell 0 starts
	size   [2]int     // the cells along each axis
	inner  []int32    // the cells that are not in the border
	around []int32    // from a cell to its neighbours, which triangulate a plane
	counts []float32
}

// NewGrid bins rows, given by their coordinates along one or two axes of about unit variance.
func NewGrid(coordinates [][]float32, blocks Blocks) *Grid {
	g := &Grid{Axes: len(coordinates), Cells: make([]uint16, len(coordinates[0])), Blocks: blocks, size: [2]int{1, 1}}
	step, reach := geometry[g.Axes].step, geometry[g.Axes].reach
	for a, u := range coordinates {
		var low, high float32
		for _, x := range u {
			if x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		low, high = max(low, -reach), min(high, reach)
		g.low[a], g.size[a] = low-1.5*step, int((high-low)/step+0.5)+3
	}
	width := int32(g.size[0])
	g.around = []int32{-1, 1, -width, width, -width - 1, width + 1}[:4*g.Axes-2]
	g.inner = make([]int32, 0, g.size[0]*g.size[1])
	for line := g.Axes - 1; line <= g.size[1]-g.Axes; line++ {
		for x := range width - 2 {
			g.inner = append(g.inner, int32(line)*width+x+1)
		}
	}
	stride := 1
	for a, u := range coordinates {
		low, last := g.low[a], float32(g.size[a]-1)
		for i, x := range u {
			at := (x - low) * (1 / step)
			if !(at > 0) {
				at = 0
			} else if at > last {
				at = last
			}
			g.Cells[i] += uint16(int(at) * stride)
		}
		stride = g.size[0]
	}
	g.counts = g.tally(nil)
	return g
}

// tally counts the rows in the inner cells, each with the weight of its block if there are any.
func (g *Grid) tally(weights []float32) []float32 {
	counts, from := make([]float32, g.size[0]*g.size[1]), 0
	for b, to := range g.Blocks.Ends {
		weight := float32(1)
		if weights != nil {
			weight = weights[b]
		}
		for _, cell := range g.Cells[from:to] {
			counts[cell] += weight
		}
		from = to
	}
	g.setBorder(counts, 0)
	return counts
}

func (g *Grid) setBorder(values []float32, to float32) {
	width := g.size[0]
	for at := 0; at < len(values); at += width {
		values[at], values[at+width-1] = to, to
	}
	for x := 0; g.Axes == 2 && x < width; x++ {
		values[x], values[len(values)-1-x] = to, to
	}
}

// Cell returns the inner cell that is nearest to a place, and whether the place is on the grid.
func (g *Grid) Cell(place []float64) (cell int, onGrid bool) {
	stride, onGrid := 1, true
	for a, x := range place {
		at := (x - float64(g.low[a])) / float64(geometry[g.Axes].step)
		cell, stride = cell+int(min(max(at, 1), float64(g.size[a]-2)))*stride, g.size[0]
		onGrid = onGrid && at >= 0 && at < float64(g.size[a])
	}
	return cell, onGrid
}

// Place returns the centre of a cell.
func (g *Grid) Place(cell int) []float64 {
	place, at := make([]float64, g.Axes), [2]int{cell % g.size[0], cell / g.size[0]}
	for a := range place {
		place[a] = float64(g.low[a] + (float32(at[a])+0.5)*geometry[g.Axes].step)
	}
	return place
}

// A Field is the density on a grid, at one kernel width. The kernel is 1 at its
// centre, so a height is a number of rows.
type Field struct {
	*Grid
	Width   float64
	Heights []float32
	kernel  []float32 // along one axis
}

// A Surveyor holds the scratch space of one goroutine. The zero value is ready.
type Surveyor struct {
	padded, across, contrast, signed, shaken []float32
	basins
}

// Field smooths a grid with a kernel of the given deviation.
func (s *Surveyor) Field(g *Grid, width float64) Field {
	cells := width / float64(geometry[g.Axes].step)
	reach := int(kernelReach * cells)
	f := Field{Grid: g, Width: width, kernel: make([]float32, 2*reach+1)}
	for k := range f.kernel {
		f.kernel[k] = float32(math.Exp(-float64((k-reach)*(k-reach)) / (2 * cells * cells)))
	}
	f.Heights = s.smooth(nil, f, g.counts)
	return f
}

// smooth convolves counts with the kernel, into dst if it has room. The lines are
// laid out with empty cells between them, so each axis takes one call.
func (s *Surveyor) smooth(dst []float32, f Field, counts []float32) []float32 {
	reach, width, height := len(f.kernel)/2, f.size[0], f.size[1]
	stride := width + reach
	length := vec.Tiled(stride * height)
	s.padded = zeroed(s.padded, length+2*reach)
	for line := range height {
		copy(s.padded[reach+line*stride:], counts[line*width:][:width])
	}
	margin := (f.Axes - 1) * reach * stride
	s.across = zeroed(s.across, length+2*margin)
	smoothed := s.across[margin:][:length]
	vec.Combine(smoothed, s.padded, 1, f.kernel)
	if f.Axes == 2 {
		smoothed = s.padded[:length]
		vec.Combine(smoothed, s.across, stride, f.kernel)
	}
	dst = dst[:0]
	for line := range height {
		dst = append(dst, smoothed[line*stride:][:width]...)
	}
	return dst
}

// zeroed returns n zeros, in the buffer if it has room.
func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }
