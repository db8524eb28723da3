package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// These affect the answer, slightly.
const (
	// A skeleton has at most so many rows, and judges their density by so many neighbours.
	skeletonRows, skeletonNeighbours = 400, 6
	// A straight line is as good as the best way if its middle is under this many times as sparse.
	straightSpacing = 1.4
)

// A skeleton is a tree on a sample of the rows that keeps to dense ground: the minimum
// spanning tree, where no edge counts as shorter than the spacing of rows at its ends.
// The way between two rows in it is the one whose sparsest stretch is densest.
type skeleton struct {
	cloud.Cloud
	rows, parent []int
	reach        []float64 // the squared length that the edge to each parent counts as
}

func newSkeleton(pool *work.Pool, c cloud.Cloud) *skeleton {
	m := min(c.N, skeletonRows)
	s := &skeleton{Cloud: c, parent: make([]int, m), reach: make([]float64, m)}
	for k := range m {
		s.rows = append(s.rows, k*c.N/m)
	}
	distances, spacing := make([][]float64, m), make([]float64, m)
	pool.For(m, func(_, k int) {
		distances[k] = s.distancesFrom(s.Row(s.rows[k]))
		spacing[k] = spacingAmong(distances[k])
	})
	cost, joined := slices.Repeat([]float64{math.MaxFloat64}, m), make([]bool, m)
	for range m {
		k := floats.MinIdx(cost)
		joined[k], cost[k] = true, math.Inf(1)
		for j, d := range distances[k] {
			// The length itself breaks ties, which keeps the way from zigzagging.
			if d = max(d, spacing[j], spacing[k]) + d/100; !joined[j] && d < cost[j] {
				cost[j], s.reach[j], s.parent[j] = d, d, k
			}
		}
	}
	return s
}

func (s *skeleton) distancesFrom(place []float64) []float64 {
	distances := make([]float64, len(s.rows))
	for k, other := range s.rows {
		distances[k] = vec.Distance(place, s.Row(other))
	}
	return distances
}

// spacingAmong returns the least of some distances that has enough neighbours within it.
func spacingAmong(distances []float64) float64 {
	closest := make([]float64, 0, skeletonNeighbours+1)
	for _, d := range distances {
		if len(closest) <= skeletonNeighbours || d < closest[skeletonNeighbours] {
			at, _ := slices.BinarySearch(closest, d)
			closest = slices.Insert(closest[:min(len(closest), skeletonNeighbours)], at, d)
		}
	}
	return closest[len(closest)-1]
}

// between returns two rows and those on the way from one to the other, and whether the
// straight line between them keeps to ground about as dense.
func (s *skeleton) between(a, b int) (way []int, isStraight bool) {
	var toRoot [2][]int
	for side, row := range []int{a, b} {
		k := floats.MinIdx(s.distancesFrom(s.Row(row)))
		for toRoot[side] = []int{k}; k != 0; toRoot[side] = append(toRoot[side], k) {
			k = s.parent[k]
		}
		slices.Reverse(toRoot[side])
	}
	shared := 1
	for shared < min(len(toRoot[0]), len(toRoot[1])) && toRoot[0][shared] == toRoot[1][shared] {
		shared++
	}
	way, sparsest := []int{a, b, s.rows[toRoot[0][shared-1]]}, 0.0
	for _, k := range slices.Concat(toRoot[0][shared:], toRoot[1][shared:]) {
		way, sparsest = append(way, s.rows[k]), max(sparsest, s.reach[k])
	}
	middle := floats.AddTo(make([]float64, s.Dim), s.Row(a), s.Row(b))
	floats.Scale(0.5, middle)
	return way, spacingAmong(s.distancesFrom(middle)) < straightSpacing*straightSpacing*sparsest
}
