package ph

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
)

// naive is the textbook reduction of the boundary matrix of every triangle.
type naive struct {
	cloud.Cloud
	entry   []float64
	edges   [][2]int // by length
	index   [][]int  // the place of each pair in edges
	reduced map[int]*big.Int
	filled  map[int]float64 // when the column with each pivot arrived
	h0, h1  []Bar
}

func (r *naive) length(a, b int) float64 {
	return max(math.Sqrt(vec.Distance(r.Row(a), r.Row(b))), r.entry[a], r.entry[b])
}

func reduceNaively(c cloud.Cloud, entry []float64) *naive {
	if entry == nil {
		entry = make([]float64, c.N)
	}
	r := &naive{Cloud: c, entry: entry, reduced: map[int]*big.Int{}, filled: map[int]float64{}, h0: []Bar{{slices.Min(entry), math.Inf(1)}}}
	component := make([]int, c.N)
	for a := range c.N {
		component[a], r.index = a, append(r.index, make([]int, c.N))
		for b := range a {
			r.edges = append(r.edges, [2]int{a, b})
		}
	}
	value := func(i int) float64 { return r.length(r.edges[i][0], r.edges[i][1]) }
	slices.SortStableFunc(r.edges, func(e, f [2]int) int { return cmp.Compare(r.length(e[0], e[1]), r.length(f[0], f[1])) })
	for i, e := range r.edges {
		r.index[e[0]][e[1]], r.index[e[1]][e[0]] = i, i
	}
	for i, e := range r.edges {
		if keep, drop := component[e[0]], component[e[1]]; keep != drop {
			if entry[keep] > entry[drop] {
				keep, drop = drop, keep
			}
			r.h0 = append(r.h0, Bar{entry[drop], value(i)})
			for v := range component {
				if component[v] == drop {
					component[v] = keep
				}
			}
		}
		for v := range c.N {
			if v == e[0] || v == e[1] || max(r.index[v][e[0]], r.index[v][e[1]]) > i {
				continue
			}
			column := r.chain([]int{e[0], e[1], v})
			for column.Sign() != 0 && r.reduced[column.BitLen()-1] != nil {
				column.Xor(column, r.reduced[column.BitLen()-1])
			}
			if pivot := column.BitLen() - 1; pivot >= 0 {
				r.reduced[pivot], r.filled[pivot] = column, value(i)
				r.h1 = append(r.h1, Bar{value(pivot), value(i)})
			}
		}
	}
	return r
}

// chain sums the edges of some closed walks.
func (r *naive) chain(walks ...[]int) *big.Int {
	sum := new(big.Int)
	for _, walk := range walks {
		for i, a := range walk {
			e := r.index[a][walk[(i+1)%len(walk)]]
			sum.SetBit(sum, e, sum.Bit(e)^1)
		}
	}
	return sum
}

// death is the first scale at which a cycle is a boundary.
func (r *naive) death(walks ...[]int) (scale float64) {
	for z := r.chain(walks...); z.Sign() != 0; z.Xor(z, r.reduced[z.BitLen()-1]) {
		scale = max(scale, r.filled[z.BitLen()-1])
	}
	return scale
}

// sorted drops the empty bars and puts the rest in a canonical order.
func sorted(bars []Bar) []Bar {
	bars = slices.DeleteFunc(slices.Clone(bars), func(b Bar) bool { return b.Lifespan() == 0 })
	slices.SortFunc(bars, func(a, b Bar) int { return cmp.Or(cmp.Compare(a.Birth, b.Birth), cmp.Compare(a.Death, b.Death)) })
	return bars
}
