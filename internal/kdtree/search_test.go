package kdtree

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

func build(c cloud.Cloud, rows int) *Tree {
	_, pool := work.With(context.Background(), 0, 0)
	t, _ := New(pool, pool.Account(), c).Restrict(pool, pool.Account(), rows)
	return t
}

func TestSearchesEqualBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		c := cloud.New(2+rng.IntN(500), []int{1, 2, 3, 8, 40}[trial%5])
		for i := range c.Data {
			if c.Data[i] = 3 * rng.NormFloat64(); trial%2 == 0 {
				c.Data[i] = math.Round(c.Data[i])
			}
		}
		rows := 1 + rng.IntN(c.N)
		s := Searcher{Tree: build(c, rows)}
		for v := range int32(s.N) {
			var want []Neighbour
			for w := range int32(s.N) {
				if w != v {
					want = append(want, Neighbour{vec.Distance(s.Row(int(v)), s.Row(int(w))), w})
				}
			}
			slices.SortStableFunc(want, func(a, b Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
			if got := s.Nearest(v, 5, 12); len(got) < min(5, s.N-1) || len(got) > 12 || !slices.Equal(got, want[:len(got)]) {
				t.Fatalf("trial %d, point %d: got %v", trial, v, got)
			}
		}
		p, among, want := c.Row(c.N-1), 1+rng.IntN(rows), 0
		for row := range among {
			if vec.Distance(p, c.Row(row)) < vec.Distance(p, c.Row(want)) {
				want = row
			}
		}
		if got := s.Locator().Nearest(p, among); got != want {
			t.Fatalf("trial %d: the nearest row is %d, not %d", trial, want, got)
		}
	}
}

func ExampleSearcher_Nearest() {
	s := Searcher{Tree: build(cloud.Cloud{Data: []float64{0, 10, 3}, N: 3, Dim: 1}, 3)}
	nearest := s.Nearest(s.PointOf[1], 1, 1)[0]
	fmt.Println(s.Rows[nearest.Point], s.Length(nearest.Distance))
	// Output: 2 7
}
