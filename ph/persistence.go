package ph

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/order"
	"toporegimes/internal/work"
)

// MaxTop is the most components and loops that can be listed in full.
const MaxTop = 1000

// MaxSlices is the most slices in a bifiltration.
const MaxSlices = 10000

// Options say what to compute beyond the barcodes.
type Options struct {
	// Top is how many components get their members, and how many loops a cycle.
	Top int
	// Entry, if not nil, is the scale at which each row enters, as along a sloped
	// line through a bifiltration. The later-born of two components then dies.
	// Only Persistence takes it.
	Entry []float64
	// Splits is how many merges are listed with both their sides.
	Splits int
	// LeastSide, if not nil, gives the fewest members that a listed split's dying
	// side may have in a cloud of so many rows.
	LeastSide func(rows int) int
	// Trace lists cycles for Loop.Traced, each as the Parts of a loop. Only
	// Persistence takes it.
	Trace [][][]int
}

// A Bar is the range of edge lengths over which a feature lives.
type Bar struct{ Birth, Death float64 }

// Lifespan is the bar's length.
func (b Bar) Lifespan() float64 { return b.Death - b.Birth }

// A Component is a bar of degree 0.
type Component struct {
	Bar
	// Members are its rows just before it merges into a larger one, ascending.
	// Those of the component that never dies are its side of the last merge.
	Members []int
}

// A Split is a component that dies, with the rows of the one into which it merges.
type Split struct {
	Component
	Partners []int
}

// A Loop is a bar of degree 1.
type Loop struct {
	Bar
	// Parts are closed walks of rows, whose sum is born and dies with the bar.
	// The first runs through the birth edge, and is nearly always the only one.
	Parts [][]int
	// IsShortest says that there is one part, and no shorter walk through the
	// birth edge would do.
	IsShortest bool
	// Filling is the triangle, as three rows, that kills it.
	Filling [3]int
	// Traced says, for each cycle in Options.Trace, whether this loop is a term
	// when that cycle is written as a sum of the listed loops.
	Traced []bool
}

// A Slice is the persistence of one cloud. Every list has the longest-lived
// first, and bars of zero length are left out.
type Slice struct {
	H0, H1     []Bar
	Sizes      []int // the number of members for each bar of H0
	Components []Component
	Splits     []Split
	Loops      []Loop
}

// Footprint is about the least memory, in bytes, that the persistence of a cloud
// takes. Many loops or much crowding add to it.
func Footprint(rows, columns int) int {
	_, most := listLength(columns)
	return kdtree.Footprint(rows, columns) + rows*(bytesPerPoint+bytesPerEdge+32+most*neighbourBytes)
}

// Persistence returns the persistence of the rows of points, as they are given.
func Persistence(ctx context.Context, points *mat.Dense, opts Options) (*Slice, error) {
	return work.Run(ctx, func(pool *work.Pool) *Slice {
		c, err := cloud.From(points)
		pool.Fail(err)
		pool.Fail(opts.check(c.N))
		pool.Expect(c.N)
		s := newStage(pool, c, opts.Entry)
		defer s.account.Close()
		s.finish(loopBudget(ctx))
		return s.slice(opts)
	})
}

// Bifiltration returns, for each size, the persistence of that many rows from
// the start of ranking. Rows in the result are those of points.
func Bifiltration(ctx context.Context, points *mat.Dense, ranking, sizes []int, opts Options) ([]*Slice, error) {
	return work.Run(ctx, func(pool *work.Pool) []*Slice {
		c, err := cloud.From(points)
		pool.Fail(err)
		pool.Fail(opts.check(0))
		if opts.Entry != nil {
			pool.Fail(cloud.Invalid("a bifiltration takes no entry times; use Persistence"))
		}
		pool.Fail(cloud.CheckRange("the number of slices", len(sizes), 1, MaxSlices))
		keys := make([]float64, len(sizes))
		for _, row := range ranking {
			pool.Fail(cloud.CheckRange("a ranked row", row, 0, c.N-1))
		}
		for i, size := range sizes {
			pool.Fail(cloud.CheckRange("the size of a slice", size, 1, len(ranking)))
			pool.Expect(size)
			keys[i] = -float64(size)
		}
		account := pool.Account()
		defer account.Close()
		account.Charge(8 * len(ranking) * c.Dim)
		result, largest := make([]*Slice, len(sizes)), order.Ascending(keys, nil)
		report := func(s *stage, i int32) {
			result[i] = s.slice(opts)
			result[i].renumber(ranking)
			account.Charge(24*len(result[i].H0) + 16*len(result[i].H1))
			for _, rows := range result[i].sides() {
				account.Charge(8 * len(rows))
			}
		}
		whole := newStage(pool, cloud.Take(c, ranking[:sizes[largest[0]]]), nil, sizes...)
		defer whole.close()
		whole.finish(loopBudget(ctx))

		// Each slice derives from a larger one. Two chains of alternate slices keep
		// two cores busy through the serial steps, and more help within each.
		chains := [2]*stage{whole, whole}
		pool.For(len(chains), func(_, chain int) {
			if chain == 1 {
				report(chains[1], largest[0])
			}
			for k := 1 + chain; k < len(largest); k += 2 {
				s := chains[chain].restrict(sizes[largest[k]])
				if k > 2 {
					chains[chain].account.Close()
				}
				chains[chain] = s
				s.finish(loopBudget(ctx))
				report(s, largest[k])
			}
		})
		chains[0].account.Close()
		chains[1].account.Close()
		return result
	})
}

// Clusters numbers each row by its component when the edges of up to the given
// length are in.
func Clusters(ctx context.Context, points *mat.Dense, length float64) ([]int, error) {
	return work.Run(ctx, func(pool *work.Pool) []int {
		c, err := cloud.From(points)
		pool.Fail(err)
		if !(length >= 0) {
			pool.Fail(cloud.Invalid("the distance is %g; give a length of 0 or more", length))
		}
		s := newStage(pool, c, nil)
		defer s.account.Close()
		defer s.neighbours.account.Close()
		return s.clusters(s.forest, length)
	})
}

func loopBudget(ctx context.Context) int {
	return min(cmp.Or(work.LoopBudget(ctx), tunedBudget), math.MaxInt32)
}

// sides returns the lists of rows of the components and splits.
func (s *Slice) sides() (lists [][]int) {
	for _, c := range s.Components {
		lists = append(lists, c.Members)
	}
	for _, split := range s.Splits {
		lists = append(lists, split.Members, split.Partners)
	}
	return lists
}

func (s *Slice) renumber(rows []int) {
	apply := func(list []int) {
		for i, row := range list {
			list[i] = rows[row]
		}
	}
	for _, side := range s.sides() {
		apply(side)
		slices.Sort(side)
	}
	for i, loop := range s.Loops {
		apply(s.Loops[i].Filling[:])
		for _, part := range loop.Parts {
			apply(part)
		}
	}
}

func (o Options) check(rows int) error {
	for _, row := range slices.Concat(slices.Concat(o.Trace...)...) {
		if err := cloud.CheckRange("a traced row", row, 0, rows-1); err != nil {
			return err
		}
	}
	return cloud.CheckRange("top", o.Top, 0, MaxTop)
}
