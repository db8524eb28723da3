package density

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// A tile is a block of blocks of points, so one kernel call tests all their boxes.
const tile = vec.Lanes * vec.Lanes

// truncation bounds the relative error of truncatedSums. It affects the answer.
const truncation = 9e-4

// truncatedSums is pairwiseSums without the pairs so far apart that all of them together
// could add only a truncation of a row's own kernel.
func truncatedSums(pool *work.Pool, c cloud.Cloud) []float64 {
	rows := make([]int, c.N)
	for i := range rows {
		rows[i] = i
	}
	arrange(pool, c, rows)
	sums := make([]float64, c.N)
	for i, sum := range pairwiseSums(pool, cloud.Take(c, rows), math.Log2(float64(c.N)/truncation)) {
		sums[rows[i]] = sum
	}
	return sums
}

// arrange orders some rows so that each block and each tile is compact, by halving them
// across the column that varies most.
func arrange(pool *work.Pool, c cloud.Cloud, rows []int) {
	if len(rows) <= vec.Lanes {
		return
	}
	means, squares := make([]float64, c.Dim), make([]float64, c.Dim)
	for _, row := range rows {
		for k, x := range c.Row(row) {
			means[k], squares[k] = means[k]+x/float64(len(rows)), squares[k]+x*x/float64(len(rows))
		}
	}
	floats.Mul(means, means)
	floats.Sub(squares, means)
	column, keys := floats.MaxIdx(squares), make([]float64, len(rows))
	for i, row := range rows {
		keys[i] = c.Row(row)[column]
	}
	copy(rows, order.Gather(rows, order.Ascending(keys, nil)))
	unit := vec.Lanes
	if len(rows) > tile {
		unit = tile
	}
	mid := (len(rows) + unit) / (2 * unit) * unit
	halves := [2][]int{rows[:mid], rows[mid:]}
	pool.For(2, func(_, side int) { arrange(pool, c, halves[side]) })
}

// pairwiseSums adds up the kernel over all pairs, computing each pair once. It may leave
// out those whose kernel is under 2^-reach. It overwrites the points.
//
// In round r, tile i meets tile i+r, so no two tasks write to one place, and every sum
// is taken in one fixed order.
func pairwiseSums(pool *work.Pool, c cloud.Cloud, reach float64) []float64 {
	floats.Scale(1/math.Sqrt(2*math.Ln2), c.Data) // the vector kernel is 2^-|x-y|²
	tiles := (c.N + tile - 1) / tile
	blocks := slices.Repeat([]float64{1e100}, tiles*tile*c.Dim) // padding is far from everything
	for i := range c.N {
		vec.Put(blocks[i/vec.Lanes*vec.Lanes*c.Dim:], i%vec.Lanes, c.Row(i))
	}
	boxes := blockBoxes(c, tiles)
	asRow, asColumn := make([]float64, c.N), make([]float64, tiles*tile)
	for round := 0; 2*round <= tiles; round++ {
		tasks := tiles
		if 2*round == tiles {
			tasks /= 2 // opposite tiles would otherwise meet twice
		}
		pool.For(tasks, func(_, i int) {
			var gaps vec.Vector
			j := (i + round) % tiles
			used := vec.Mask(1)<<((min(c.N-j*tile, tile)+vec.Lanes-1)/vec.Lanes) - 1
			for row := i * tile; row < min(c.N, (i+1)*tile); row++ {
				p, live := c.Row(row), used
				if !math.IsInf(reach, 1) {
					live &= vec.Gaps(&gaps, p, p, boxes[j], reach)
				}
				if sum := vec.Gaussians(asColumn[j*tile:], p, blocks[j*tile*c.Dim:], live); round > 0 {
					asRow[row] += sum
				}
			}
		})
	}
	floats.Add(asRow, asColumn[:c.N])
	return asRow
}

// blockBoxes returns, for each tile, the boxes of its blocks as vec.Gaps takes them.
func blockBoxes(c cloud.Cloud, tiles int) [][]float64 {
	upper := vec.Lanes * c.Dim
	boxes := slices.Collect(slices.Chunk(make([]float64, 2*upper*tiles), 2*upper))
	lo, hi := make([]float64, c.Dim), make([]float64, c.Dim)
	for from := 0; from < c.N; from += vec.Lanes {
		vec.Bounds(lo, hi, c.Data[from*c.Dim:min(c.N, from+vec.Lanes)*c.Dim])
		vec.Put(boxes[from/tile], from/vec.Lanes%vec.Lanes, lo)
		vec.Put(boxes[from/tile][upper:], from/vec.Lanes%vec.Lanes, hi)
	}
	return boxes
}
