package ph

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// budgets force the quotient, two mixtures with the column, and the edge-by-edge path.
var budgets = []int{1, 30, 250, unlimited}

// trials cuts a count down under -short, which the slow race detector uses.
func trials(n int) int {
	if testing.Short() {
		return n / 4
	}
	return n
}

func compute(t testing.TB, c cloud.Cloud, opts Options) *Slice {
	t.Helper()
	return computeWithin(t, 0, c, opts)
}

// within returns a context that sets a loop's budget; zero is the tuned one.
func within(budget int) context.Context { return work.WithLoopBudget(context.Background(), budget) }

func computeWithin(t testing.TB, budget int, c cloud.Cloud, opts Options) *Slice {
	t.Helper()
	s, err := Persistence(within(budget), c.Dense(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func sameBars(s *Slice, h0, h1 []Bar) bool {
	return slices.Equal(sorted(s.H0), sorted(h0)) && slices.Equal(sorted(s.H1), sorted(h1))
}

func checkAgainstNaive(t *testing.T, c cloud.Cloud, entry []float64) {
	t.Helper()
	want := reduceNaively(c, entry)
	for _, budget := range budgets {
		checkSlice(t, computeWithin(t, budget, c, Options{Top: 12, Entry: entry}), want)
	}
}

// checkSlice compares the bars, and checks that each loop represents its own.
func checkSlice(t *testing.T, got *Slice, want *naive) {
	t.Helper()
	if !sameBars(got, want.h0, want.h1) {
		t.Fatalf("cloud %v:\ngot  %v\nwant %v", want.Cloud, sorted(got.H1), sorted(want.h1))
	}
	for i, component := range got.Components {
		if len(component.Members) != got.Sizes[i] {
			t.Fatalf("cloud %v: %v does not have size %d", want.Cloud, component, got.Sizes[i])
		}
	}
	for _, loop := range got.Loops {
		longest := 0.0
		for _, part := range loop.Parts {
			for i, a := range part {
				longest = max(longest, want.length(a, part[(i+1)%len(part)]))
			}
		}
		if death := want.death(loop.Parts...); longest != loop.Birth || death != loop.Death {
			t.Fatalf("cloud %v: %v lives from %v to %v", want.Cloud, loop, longest, death)
		}
	}
}

func TestAgainstNaiveReduction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range trials(700) {
		dim := []int{1, 2, 2, 3, 3, 4, 6, 10, 20, 40}[rng.IntN(10)]
		checkAgainstNaive(t, shaped(rng, i%shapes, 1+rng.IntN(45), dim), nil)
	}
}

// entryTimes are random or rise across the cloud, and half the time have ties.
func entryTimes(rng *rand.Rand, c cloud.Cloud) []float64 {
	times, span, sloped, tied := make([]float64, c.N), 2*rng.Float64(), rng.IntN(2) == 0, rng.IntN(2) == 0
	for i := range times {
		if times[i] = span * rng.Float64(); sloped {
			times[i] = span * math.Abs(c.Row(i)[0])
		}
		if tied {
			times[i] = math.Floor(2*times[i]) / 2
		}
	}
	return times
}

func TestEntryTimesAgainstNaiveReduction(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for i := range trials(700) {
		c := shaped(rng, i%shapes, 1+rng.IntN(45), []int{1, 2, 2, 3, 3, 6, 40}[rng.IntN(7)])
		checkAgainstNaive(t, c, entryTimes(rng, c))
	}
}

func TestPathsAgreeOnLargerClouds(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range trials(4 * shapes) {
		c := shaped(rng, i%shapes, 200+rng.IntN(300), []int{2, 3, 5, 36}[i%4])
		var entry []float64
		if i%3 == 0 {
			entry = entryTimes(rng, c)
		}
		want := computeWithin(t, unlimited, c, Options{Entry: entry})
		for _, budget := range []int{0, 1, 30, 250} {
			if !sameBars(computeWithin(t, budget, c, Options{Entry: entry}), want.H0, want.H1) {
				t.Errorf("shape %d, budget %d: the barcodes differ", i%shapes, budget)
			}
		}
	}
}

func TestSlicesEqualTheirOwnPersistence(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for i := range trials(20 * shapes) {
		c := shaped(rng, i%shapes, 20+rng.IntN(300), []int{2, 3, 5, 36}[i%4])
		ranking := rng.Perm(c.N)
		if i%3 > 0 { // peel the cloud from one side, as a density does
			slices.SortFunc(ranking, func(a, b int) int { return cmp.Compare(c.Row(a)[0], c.Row(b)[0]) })
		}
		sizes := []int{c.N, c.N, 1}
		for range 8 {
			sizes = append(sizes, 1+rng.IntN(c.N))
		}
		got, err := Bifiltration(within(budgets[i/3%len(budgets)]), c.Dense(), ranking, sizes, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for k, size := range sizes {
			if want := compute(t, cloud.Take(c, ranking[:size]), Options{}); !sameBars(got[k], want.H0, want.H1) {
				t.Fatalf("cloud %d: the slice of %d rows differs", i, size)
			}
		}
	}
}

// Thinning a ring moves the gap at which it closes, so slices adopt its cocycle.
func TestLoopsOfThinnedSlicesRepresentTheirBars(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	ranking, sizes := make([]int, 48), []int{48, 44, 40, 36, 32, 28}
	for i := range ranking {
		ranking[i] = i
	}
	for i := range trials(48) {
		c := shaped(rng, []int{1, 6, 2}[i%3], len(ranking), 2+i%5)
		got, err := Bifiltration(within(budgets[i%2]), c.Dense(), ranking, sizes, Options{Top: 4})
		if err != nil {
			t.Fatal(err)
		}
		for k, size := range sizes {
			checkSlice(t, got[k], reduceNaively(cloud.Take(c, ranking[:size]), nil))
		}
	}
}

// shorterWalk tries every simple cycle through the birth edge.
func shorterWalk(r *naive, loop Loop, walk []int, goal int, allowance float64) bool {
	at := walk[len(walk)-1]
	if at == goal {
		return r.death(walk) == loop.Death
	}
	for v := range r.N {
		step := r.length(at, v)
		if step < loop.Birth && step+r.length(v, goal) < allowance && !slices.Contains(walk, v) &&
			shorterWalk(r, loop, append(walk, v), goal, allowance-step) {
			return true
		}
	}
	return false
}

func TestCyclesAreShortest(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	checked := 0
	for range 400 {
		c := shaped(rng, 0, 15+rng.IntN(15), 2+rng.IntN(4))
		r := reduceNaively(c, nil)
		for _, loop := range compute(t, c, Options{Top: MaxElders + 1}).Loops {
			walk, length := loop.Parts[0], 0.0
			for i, a := range walk[1:] {
				length += r.length(a, walk[i])
			}
			if loop.IsShortest {
				checked++
				if shorterWalk(r, loop, walk[:1:1], walk[len(walk)-1], length-1e-9) {
					t.Fatalf("cloud %v: a walk is shorter than %v", c, loop)
				}
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d cycles were checked", checked)
	}
}

func TestABarThatNeedsTwoRings(t *testing.T) {
	c := cloud.New(12, 3)
	for i := range 12 {
		radius, angle := 1+0.1*float64(i/6), float64(i)*math.Pi/3
		copy(c.Row(i), []float64{radius * math.Cos(angle), radius * math.Sin(angle), 1.2 * float64(i/6)})
	}
	checkAgainstNaive(t, c, nil)
	if loop := compute(t, c, Options{Top: 2}).Loops[1]; len(loop.Parts) != 2 || loop.IsShortest {
		t.Errorf("got %v, want both hexagons", loop)
	}
}

func TestTraceTellsTwoRingsAndTheirSum(t *testing.T) {
	c := shaped(rand.New(rand.NewPCG(8, 8)), 6, 600, 2)
	loops := compute(t, c, Options{Top: 2}).Loops
	trace := [][][]int{loops[0].Parts, loops[1].Parts, slices.Concat(loops[0].Parts, loops[1].Parts), {{0, 0}}}
	got := compute(t, c, Options{Top: 2, Trace: trace}).Loops
	if !slices.Equal(got[0].Traced, []bool{true, false, true, false}) || !slices.Equal(got[1].Traced, []bool{false, true, true, false}) {
		t.Errorf("got %v and %v", got[0].Traced, got[1].Traced)
	}
}

func TestMembers(t *testing.T) {
	c := cloud.Cloud{Data: []float64{10, 0, 0, 1, 12, 0, 30}, N: 7, Dim: 1}
	s := compute(t, c, Options{Top: 3, Splits: 1, LeastSide: func(rows int) int { return rows - 5 }})
	want := []Component{{Bar{0, math.Inf(1)}, []int{0, 1, 2, 3, 4, 5}}, {Bar{0, 18}, []int{6}}, {Bar{0, 9}, []int{0, 4}}}
	if !reflect.DeepEqual(s.Components, want) || !slices.Equal(s.Sizes, []int{6, 1, 2, 1, 1}) {
		t.Errorf("got %v with sizes %v", s.Components, s.Sizes)
	}
	if !reflect.DeepEqual(s.Splits, []Split{{want[2], []int{1, 2, 3, 5}}}) {
		t.Errorf("got the splits %v", s.Splits)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for shape := range shapes {
		c := shaped(rng, shape, 1500, 3)
		var results [2][]*Slice
		ranking := rng.Perm(c.N)
		for i, workers := range []int{1, 3} {
			ctx, _ := work.With(context.Background(), workers, 0)
			var err error
			if results[i], err = Bifiltration(ctx, c.Dense(), ranking, []int{300, 1500}, Options{Top: 5}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Errorf("shape %d: the results differ", shape)
		}
	}
}

func TestCancelAndBudget(t *testing.T) {
	points := shaped(rand.New(rand.NewPCG(5, 5)), 0, 5000, 3).Dense()
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Persistence(ctx, points, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	ctx, _ = work.With(context.Background(), 0, 1<<20)
	if _, err := Persistence(ctx, points, Options{}); !errors.As(err, new(*work.MemoryError)) {
		t.Errorf("got %v with a megabyte", err)
	}
}
