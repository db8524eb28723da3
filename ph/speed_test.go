package ph

import (
	"context"
	"math/rand/v2"
	"testing"

	"toporegimes/internal/work"
)

// started returns a stage whose critical edges are known.
func started(shape, n, dim int) *stage {
	_, pool := work.With(context.Background(), 1, 0)
	return newStage(pool, shaped(rand.New(rand.NewPCG(1, 1)), shape, n, dim), nil)
}

var benchmarks = []struct {
	name          string
	shape, n, dim int
}{{"noise3", 0, 20000, 3}, {"noise10", 0, 3000, 10}, {"rings", 6, 20000, 3}, {"torus", 2, 5000, 3}}

func BenchmarkGraph(b *testing.B) {
	for _, c := range benchmarks {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				started(c.shape, c.n, c.dim)
			}
		})
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, c := range benchmarks {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s := started(c.shape, c.n, c.dim)
				b.StartTimer()
				s.finish(tunedBudget)
			}
		})
	}
}

func TestHotLoopsDoNotAllocate(t *testing.T) {
	s := started(0, 5000, 3)
	scout := &scout{filtration: s.filtration, tiers: s.newTiers(nil), found: make([]span, 0, 10*s.N)}
	local := newLocal(&reduction{filtration: s.filtration, births: s.births, cocycles: s.cocycles, budget: tunedBudget})
	for name, pass := range map[string]func(){
		"search": func() {
			for v := range int32(s.N) {
				scout.search(v)
			}
		},
		"extend": func() {
			for loop := range int32(len(s.births)) {
				local.extend(loop)
			}
		},
	} {
		if count := testing.AllocsPerRun(2, pass); count > 10 {
			t.Errorf("thousands of calls to %s made %v allocations", name, count)
		}
	}
}
