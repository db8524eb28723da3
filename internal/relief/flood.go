package relief

import (
	"container/heap"
	"slices"
)

// Top returns the highest cell.
func (f Field) Top() int {
	top := f.inner[0]
	for _, cell := range f.inner {
		if f.Heights[cell] > f.Heights[top] {
			top = cell
		}
	}
	return int(top)
}

// Share gives each inner cell to one of some peaks: the one that it reaches by the
// highest way. It returns each cell's owner, and the highest pass out of each share.
// Along a line, each share is an interval.
func (f Field) Share(peaks []int) (owners []int, passes []float32) {
	owners, levels := f.flood(f.Heights, peaks)
	passes = make([]float32, len(peaks))
	for _, cell := range f.inner {
		for _, step := range f.around {
			if own, other := owners[cell], owners[cell+step]; other >= 0 && other != own {
				passes[own] = max(passes[own], min(levels[cell], levels[cell+step]))
			}
		}
	}
	return owners, passes
}

// Ways returns the lowest height on the highest way between two places, that on the straight
// way, and the lower of their own.
func (f Field) Ways(from, to []float64) (best, straight, ends float32) {
	const steps = 32
	start, _ := f.Cell(from)
	straight, place, end := f.Heights[start], make([]float64, f.Axes), start
	for step := 1.0; step <= steps; step++ {
		for a := range place {
			place[a] = from[a] + (to[a]-from[a])*step/steps
		}
		end, _ = f.Cell(place)
		straight = min(straight, f.Heights[end])
	}
	_, levels := f.flood(f.Heights, []int{start})
	return levels[end], straight, min(f.Heights[start], f.Heights[end])
}

// flood spreads from seeds over the inner cells, always at the highest cell reached.
// It returns the seed that reached each cell, or -1 in the border, and the lowest
// height on the way there. Level ground is crossed at one pace from every side.
func (g *Grid) flood(h []float32, seeds []int) (owners []int, levels []float32) {
	const border, dry = -1, -2
	owners, levels = slices.Repeat([]int{border}, len(h)), slices.Clone(h)
	for _, cell := range g.inner {
		owners[cell] = dry
	}
	var edge shore
	for k, cell := range seeds {
		owners[cell] = k
		edge.add(cell, h[cell])
	}
	for edge.Len() > 0 {
		cell := heap.Pop(&edge).(landing).cell
		for _, step := range g.around {
			if next := cell + int(step); next >= 0 && next < len(h) && owners[next] == dry {
				owners[next], levels[next] = owners[cell], min(h[next], levels[cell])
				edge.add(next, h[next])
			}
		}
	}
	return owners, levels
}

type landing struct {
	height     float32
	cell, turn int
}

// A shore is a heap of cells: the highest first, and of equals the first come.
type shore struct {
	landings []landing
	turns    int
}

func (s *shore) add(cell int, height float32) {
	s.turns++
	heap.Push(s, landing{height, cell, s.turns})
}

func (s *shore) Len() int      { return len(s.landings) }
func (s *shore) Swap(i, j int) { s.landings[i], s.landings[j] = s.landings[j], s.landings[i] }
func (s *shore) Push(x any)    { s.landings = append(s.landings, x.(landing)) }

func (s *shore) Less(i, j int) bool {
	a, b := s.landings[i], s.landings[j]
	return a.height > b.height || a.height == b.height && a.turn < b.turn
}

func (s *shore) Pop() any {
	last := s.landings[len(s.landings)-1]
	s.landings = s.landings[:len(s.landings)-1]
	return last
}
