package regimes

import (
	"toporegimes/internal/relief"
	"toporegimes/internal/vec"
)

// These affect the answer. Longer blocks are safer, and more of them give more power.
const (
	memoriesPerBlock       = 4
	leastBlocks, maxBlocks = 10, 128
	// A record of this many unbroken stretches, or more, is taken to be in seasons.
	// One of up to a year of days is then never cut.
	leastSeasons, longestSeason = 25, 366
)

// cutBlocks cuts runs of rows into blocks that outlast the memory of each of some series.
func cutBlocks(runs []int, series [][]float32) relief.Blocks {
	n := runs[len(runs)-1]
	length := n / maxBlocks
	for _, u := range series {
		length = max(length, memoryBlock(u, n/leastBlocks))
	}
	length = max(1, min(length, n/leastBlocks))

	var blocks relief.Blocks
	last := 0
	for k, from := range runs[:len(runs)-1] {
		rows := runs[k+1] - from
		pieces := max(1, (rows+length/2)/length)
		if len(runs) > leastSeasons && rows <= longestSeason {
			pieces = 1
		}
		for piece := range pieces {
			// Short pieces join the next, and a short remainder joins the last.
			if end := from + rows*(piece+1)/pieces; end == n || min(end-last, n-end) >= (2*length+2)/3 {
				blocks.Ends, blocks.Shares = append(blocks.Ends, end), append(blocks.Shares, float64(end-last)/float64(n))
				last = end
			}
		}
	}
	return blocks
}

// memoryBlock returns the first lag, up to about the limit, that spans several memories
// of a standardised series. Its memory is the sum of its squared autocorrelations up to
// that lag, which is long for a cycle too.
func memoryBlock(u []float32, limit int) int {
	padded := append(make([]float32, 0, vec.Tiled(len(u))+limit), u...)
	padded = padded[:cap(padded)]
	memory, lag := 1.0, 1
	for lag < limit && float64(lag) < memoriesPerBlock*memory {
		correlation, step := float64(vec.Dot(padded[:vec.Tiled(len(u))], padded[lag:]))/float64(len(u)), 1+lag/16
		memory, lag = memory+float64(2*step)*correlation*correlation, lag+step
	}
	return lag
}
