package regimes_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"toporegimes/ph"
	"toporegimes/regimes"
	"toporegimes/systems"
)

const wholeTurn = 2 * math.Pi

type closedCurve func(angle float64) []float64

func unitRing(u float64) []float64 { return []float64{math.Cos(u), math.Sin(u)} }

var closedCurves = map[string]closedCurve{
	"ring":    unitRing,
	"ellipse": func(u float64) []float64 { return []float64{2.5 * math.Cos(u), math.Sin(u)} },
	"trefoil": func(u float64) []float64 {
		return []float64{math.Sin(u) + 2*math.Sin(2*u), math.Cos(u) - 2*math.Cos(2*u), -math.Sin(3 * u)}
	},
	// Its two leading EOFs show a circle that is gone round twice.
	"bent": func(u float64) []float64 {
		p := make([]float64, 20)
		for k := range p {
			v := wholeTurn * float64(k) / 20
			p[k] = (math.Cos(u-v) + 1.2*math.Cos(2*(u-v)) + 0.3*math.Sin(3*(u-v))) / math.Sqrt(10)
		}
		return p
	},
}

func (c closedCurve) sample(rng *rand.Rand, angles []float64, noise float64) *mat.Dense {
	var data []float64
	for _, u := range angles {
		for _, x := range c(u) {
			data = append(data, x+noise*rng.NormFloat64())
		}
	}
	return mat.NewDense(len(angles), len(data)/len(angles), data)
}

// randomAngles have a density in proportion to exp(bunching × cos).
func randomAngles(rng *rand.Rand, n int, bunching float64) (angles []float64) {
	for len(angles) < n {
		if u := wholeTurn * rng.Float64(); rng.Float64() < math.Exp(bunching*(math.Cos(u)-1)) {
			angles = append(angles, u)
		}
	}
	return angles
}

func phaseLoopsOf(t testing.TB, x *mat.Dense, opts ph.Options) (loops []regimes.PhaseLoop) {
	t.Helper()
	s, err := ph.Persistence(context.Background(), x, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range s.Loops {
		loops = append(loops, regimes.PhaseLoop{Points: x, Entry: opts.Entry, Loop: l})
	}
	return loops
}

// longestLoopAmong returns the longest loop of the slice that has some rows of x.
func longestLoopAmong(t testing.TB, x *mat.Dense, keep func(row int) bool) regimes.PhaseLoop {
	var rows []int
	var data []float64
	for row := range x.RawMatrix().Rows {
		if keep(row) {
			rows, data = append(rows, row), append(data, x.RawRowView(row)...)
		}
	}
	l := phaseLoopsOf(t, mat.NewDense(len(rows), len(data)/len(rows), data), ph.Options{Top: 1})[0]
	for k, row := range l.Parts[0] {
		l.Parts[0][k] = rows[row]
	}
	l.Points, l.Rows = x, rows
	return l
}

func phasesOf(t testing.TB, loops []regimes.PhaseLoop, wanted []int, timeline *regimes.Timeline) []regimes.LoopPhase {
	t.Helper()
	phases, err := regimes.Phases(context.Background(), loops, wanted, timeline)
	if err != nil {
		t.Fatal(err)
	}
	return phases
}

// meanResultant is the length of the mean of exp(i(a - times × b)).
func meanResultant(a, b []float64, times float64) float64 {
	var sum complex128
	for i := range a {
		sum += cmplx.Rect(1, a[i]-times*b[i])
	}
	return cmplx.Abs(sum) / float64(len(a))
}

func phaseAgreement(a, b []float64) float64 {
	return max(meanResultant(a, b, 1), meanResultant(a, b, -1))
}

func turnsAlong(angles []float64, cycle []int) int {
	total := 0.0
	for k, row := range cycle {
		total += math.Remainder(angles[cycle[(k+1)%len(cycle)]]-angles[row], wholeTurn)
	}
	return int(math.Round(total / wholeTurn))
}

func checkWindings(t *testing.T, phases []regimes.LoopPhase) {
	t.Helper()
	for i, p := range phases {
		for j, q := range phases {
			if got := turnsAlong(p.Angles, q.Cycle); i == j && got != 1 || i != j && got != 0 {
				t.Errorf("phase %d goes %d times round cycle %d", i, got, j)
			}
		}
	}
}

func TestPhaseFollowsACurve(t *testing.T) {
	for name, curve := range closedCurves {
		for _, bunching := range []float64{0, 1.2} {
			rng := rand.New(rand.NewPCG(1, 1))
			truth, unseen := randomAngles(rng, 1500, bunching), randomAngles(rng, 300, 0)
			loops := phaseLoopsOf(t, curve.sample(rng, truth, 0.1), ph.Options{Top: 1})
			loops[0].New = curve.sample(rng, unseen, 0.1)
			p := phasesOf(t, loops, nil, nil)
			checkWindings(t, p)
			if r := phaseAgreement(slices.Concat(p[0].Angles, p[0].Predicted), slices.Concat(truth, unseen)); r < 0.98 {
				t.Errorf("%s, bunched by %g: the mean resultant is %.4f", name, bunching, r)
			}
			if slices.Min(p[0].Angles) < 0 || slices.Max(p[0].Angles) >= wholeTurn {
				t.Errorf("%s: angles out of range", name)
			}
		}
	}
}

func TestPhaseFollowsAKnotWhoseStrandsTouch(t *testing.T) {
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(100, seed))
		truth := randomAngles(rng, 3000, 0)
		p := phasesOf(t, phaseLoopsOf(t, closedCurves["trefoil"].sample(rng, truth, 0.15), ph.Options{Top: 4}), []int{0}, nil)[0]
		if r := phaseAgreement(p.Angles, truth); r < 0.98 {
			t.Errorf("seed %d: the mean resultant is %.4f", seed, r)
		}
	}
}

// The three strands merge while the loop lives, and it is then three times the hole between them.
func TestPhaseGoesOnceRoundAnOrbitOfPeriodThree(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	truth := randomAngles(rng, 2500, 0)
	x := closedCurve(func(u float64) []float64 {
		return []float64{(2 + 0.4*math.Cos(u)) * math.Cos(3*u), (2 + 0.4*math.Cos(u)) * math.Sin(3*u), 0.4 * math.Sin(u)}
	}).sample(rng, truth, 0.01)
	if r := phaseAgreement(phasesOf(t, phaseLoopsOf(t, x, ph.Options{Top: 1}), nil, nil)[0].Angles, truth); r < 0.98 {
		t.Errorf("the mean resultant is %.4f", r)
	}
}

func TestPhaseOnACircleIsThePolarAngleAtAnyScale(t *testing.T) {
	for _, n := range []int{4, 7, 5000} {
		for _, scale := range []float64{1, -1, 1e-200, 1e200} {
			truth, rows := make([]float64, n), make([]int, n)
			for i := range truth {
				truth[i], rows[i] = wholeTurn*float64(i)/float64(n), i
			}
			x := closedCurve(unitRing).sample(rand.New(rand.NewPCG(1, 1)), truth, 0)
			x.Scale(scale, x)
			// Persistence is slow on a large regular polygon, whose loop is known.
			loop := regimes.PhaseLoop{Points: x, Loop: ph.Loop{Bar: ph.Bar{Death: 1.7 * math.Abs(scale)}, Parts: [][]int{rows}}}
			if n < 100 {
				loop = phaseLoopsOf(t, x, ph.Options{Top: 1})[0]
			}
			for i, got := range phasesOf(t, []regimes.PhaseLoop{loop}, nil, nil)[0].Angles {
				if want := math.Atan2(x.At(i, 1), x.At(i, 0)); !(math.Abs(math.Remainder(got-want, wholeTurn)) < 0.03) {
					t.Fatalf("%d points at scale %g: row %d has phase %g, not %g", n, scale, i, got, want)
				}
			}
		}
	}
}

func TestPhasesOfATorusAreIndependent(t *testing.T) {
	for name, place := range map[string]func(u, v float64) []float64{
		"flat": func(u, v float64) []float64 { return append(unitRing(u), unitRing(v)...) },
		"doughnut": func(u, v float64) []float64 {
			return []float64{(2.5 + math.Cos(v)) * math.Cos(u), (2.5 + math.Cos(v)) * math.Sin(u), math.Sin(v)}
		},
	} {
		rng := rand.New(rand.NewPCG(2, 2))
		x := closedCurve(func(u float64) []float64 { return place(u, wholeTurn*rng.Float64()) }).sample(rng, randomAngles(rng, 2000, 0), 0.03)
		p := phasesOf(t, phaseLoopsOf(t, x, ph.Options{Top: 2}), nil, nil)
		checkWindings(t, p)
		for _, times := range []float64{-2, -1, 1, 2} {
			if r := max(meanResultant(p[0].Angles, p[1].Angles, times), meanResultant(p[1].Angles, p[0].Angles, times)); r > 0.15 {
				t.Errorf("%s: the phases agree by %.2f at a ratio of %g", name, r, times)
			}
		}
	}
}

func TestEachWingOfLorenzHasItsOwnPhase(t *testing.T) {
	x, err := systems.Integrate(context.Background(), systems.Lorenz63{Sigma: 10, Rho: 28, Beta: 8. / 3},
		systems.Run{Samples: 10000, Interval: 0.03, Step: 0.01, SpinUp: 20, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	wing := func(row int) int { return int(math.Float64bits(x.At(row, 0)) >> 63) }
	var peaks []int // of z: each circuit has one
	var circuits [2]float64
	for row := 1; row < 9999; row++ {
		if x.At(row, 2) > max(x.At(row-1, 2), x.At(row+1, 2)) {
			peaks = append(peaks, row)
			circuits[wing(row)]++
		}
	}
	phases := phasesOf(t, phaseLoopsOf(t, x, ph.Options{Top: 2}), nil, &regimes.Timeline{})
	checkWindings(t, phases)
	var seen [2]bool
	for _, p := range phases {
		own := wing(slices.MaxFunc(p.Cycle, func(a, b int) int { return cmp.Compare(math.Abs(x.At(a, 0)), math.Abs(x.At(b, 0))) }))
		seen[own] = true
		var gains, laps [2]float64 // from one peak to the next on the same wing
		for k, from := range peaks[:len(peaks)-1] {
			if w := wing(from); w == wing(peaks[k+1]) {
				laps[w]++
				for row := from; row < peaks[k+1]; row++ {
					gains[w] += math.Remainder(p.Angles[row+1]-p.Angles[row], wholeTurn) / wholeTurn
				}
			}
		}
		if !(math.Abs(p.Turns/circuits[own]-1) < 0.05 && math.Abs(gains[own]/laps[own]-1) < 0.05 && math.Abs(gains[1-own]/laps[1-own]) < 0.05) {
			t.Errorf("wing %d: %.1f turns in circuits %v; it gains %.1f in laps %v", own, p.Turns, circuits, gains, laps)
		}
	}
	if seen != [2]bool{true, true} {
		t.Error("both phases belong to one wing")
	}
}

// The inner ring's slice has none of the outer ring, whose rows take their angles from it.
func TestPhasesOfDifferentSlicesKeepToTheirOwnLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	truth := randomAngles(rng, 1200, 0)
	x := closedCurve(unitRing).sample(rng, truth, 0.02)
	outer := x.Slice(600, 1200, 0, 2).(*mat.Dense)
	outer.Scale(4, outer)
	loops := []regimes.PhaseLoop{longestLoopAmong(t, x, func(row int) bool { return row < 600 }), phaseLoopsOf(t, x, ph.Options{Top: 1})[0]}
	loops[0].New, loops[1].New = x, x
	p := phasesOf(t, loops, nil, nil)
	checkWindings(t, p)
	if r := min(phaseAgreement(p[0].Angles[:600], truth[:600]), phaseAgreement(p[1].Angles[600:], truth[600:])); r < 0.98 {
		t.Errorf("the mean resultant is %.3f", r)
	}
	if !slices.Equal(p[0].Angles, p[0].Predicted) {
		t.Error("the same rows, given as new, have other phases")
	}
	if twice := phasesOf(t, []regimes.PhaseLoop{loops[1], loops[1]}, []int{0}, nil)[0]; !slices.Equal(twice.AlsoRound, []int{1}) {
		t.Errorf("a loop given twice also goes round %v", twice.AlsoRound)
	}
}

func TestPhasesOfUnrelatedViewsDoNotMix(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var truths [][]float64
	var loops []regimes.PhaseLoop
	for range 4 {
		truth := randomAngles(rng, 600, 0)
		truths, loops = append(truths, truth), append(loops, longestLoopAmong(t, closedCurve(unitRing).sample(rng, truth, 0.1), func(row int) bool { return row%2 == 0 }))
	}
	for i, p := range phasesOf(t, loops, nil, nil) {
		if r := phaseAgreement(p.Angles, truths[i]); r < 0.98 || p.AlsoRound != nil {
			t.Errorf("view %d: the mean resultant is %.3f, and it also goes round %v", i, r, p.AlsoRound)
		}
	}
}

func TestPhaseIgnoresRowsThatEnterLate(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	truth, entry := randomAngles(rng, 900, 0), make([]float64, 900)
	x := closedCurve(unitRing).sample(rng, truth, 0.05)
	for row := 600; row < 900; row++ { // these fill the hole
		x.SetRow(row, []float64{rng.NormFloat64() / 2, rng.NormFloat64() / 2})
		entry[row] = 1
	}
	p := phasesOf(t, phaseLoopsOf(t, x, ph.Options{Top: 1, Entry: entry}), nil, nil)[0]
	if r := phaseAgreement(p.Angles[:600], truth[:600]); r < 0.98 {
		t.Errorf("the mean resultant is %.3f", r)
	}
}

func TestAProjectivePlaneHasNoPhase(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	x := closedCurve(func(u float64) []float64 {
		z := rng.Float64()
		x, y := math.Sqrt(1-z*z)*math.Cos(u), math.Sqrt(1-z*z)*math.Sin(u)
		return []float64{x * x, y * y, z * z, math.Sqrt2 * x * y, math.Sqrt2 * x * z, math.Sqrt2 * y * z}
	}).sample(rng, randomAngles(rng, 500, 0), 0)
	p := phasesOf(t, phaseLoopsOf(t, x, ph.Options{Top: 2}), nil, nil)
	if !errors.Is(p[0].Err, ph.ErrNoLift) || p[0].Angles != nil || p[1].Err != nil {
		t.Errorf("the errors are %v and %v", p[0].Err, p[1].Err)
	}
}

func TestPhasesKeepToTheJob(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	loops := phaseLoopsOf(t, closedCurve(unitRing).sample(rng, noisyRotation(rng, 20000, 40, 0.05), 0.1), ph.Options{Top: 3})
	run := func(ctx context.Context, workers int, budget int64) (string, error) {
		ctx = regimes.WithLimits(ctx, regimes.Limits{Workers: workers, Memory: budget})
		p, err := regimes.Phases(ctx, loops, nil, &regimes.Timeline{})
		return fmt.Sprint(p), err
	}
	one, _ := run(context.Background(), 1, 0)
	if three, err := run(context.Background(), 3, 0); err != nil || one != three {
		t.Errorf("three workers differ from one; the error is %v", err)
	}
	var tooMuch *regimes.MemoryError
	if _, err := run(context.Background(), 1, 1e6); !errors.As(err, &tooMuch) {
		t.Errorf("a small budget gave %v", err)
	}
	cancelled, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := run(cancelled, 1, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

func TestPhasesRefuseBadLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	good := phaseLoopsOf(t, closedCurve(unitRing).sample(rng, randomAngles(rng, 100, 0), 0.05), ph.Options{Top: 1})[0]
	for name, spoil := range map[string]func(*regimes.PhaseLoop){
		"no points":     func(l *regimes.PhaseLoop) { l.Points = nil },
		"no cycle":      func(l *regimes.PhaseLoop) { l.Parts = nil },
		"one row":       func(l *regimes.PhaseLoop) { l.Parts = [][]int{{1, 1, 1, 1}} },
		"stray row":     func(l *regimes.PhaseLoop) { l.Rows = []int{100} },
		"early death":   func(l *regimes.PhaseLoop) { l.Death = l.Birth / 2 },
		"no death":      func(l *regimes.PhaseLoop) { l.Death = math.NaN() },
		"short entry":   func(l *regimes.PhaseLoop) { l.Entry = []float64{0} },
		"other columns": func(l *regimes.PhaseLoop) { l.New = mat.NewDense(1, 3, nil) },
		"missing value": func(l *regimes.PhaseLoop) { l.New = mat.NewDense(1, 2, []float64{0, math.NaN()}) },
	} {
		l := good
		spoil(&l)
		var bad *regimes.InputError
		if _, err := regimes.Phases(context.Background(), []regimes.PhaseLoop{l}, nil, nil); !errors.As(err, &bad) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

// BenchmarkPhases reports the time of both wings' phases over that of the bifiltration.
func BenchmarkPhases(b *testing.B) {
	x, err := systems.Integrate(context.Background(), systems.Lorenz63{Sigma: 10, Rho: 28, Beta: 8. / 3},
		systems.Run{Samples: 1e6, Interval: 0.02, Step: 0.01, SpinUp: 20})
	if err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	bifiltration, err := regimes.Bifiltrate(context.Background(), x, regimes.Method{Top: 2})
	if err != nil {
		b.Fatal(err)
	}
	whole := time.Since(start)
	var loops []regimes.PhaseLoop
	for _, l := range bifiltration.Slices[7].Loops {
		loops = append(loops, regimes.PhaseLoop{Points: bifiltration.Points, Rows: bifiltration.Ranking[:bifiltration.Sizes[7]], Loop: l})
	}
	for b.Loop() {
		phasesOf(b, loops, nil, &regimes.Timeline{})
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/whole.Seconds(), "bifiltrations")
}

func ExamplePhases() {
	// An orbit that goes clockwise, once in 25.3 steps.
	x := mat.NewDense(500, 2, nil)
	for row := range 500 {
		x.SetRow(row, unitRing(-wholeTurn*float64(row)/25.3))
	}
	s, _ := ph.Persistence(context.Background(), x, ph.Options{Top: 1})
	phases, _ := regimes.Phases(context.Background(), []regimes.PhaseLoop{{Points: x, Loop: s.Loops[0]}}, nil, &regimes.Timeline{})
	fmt.Printf("%.1f turns of %.1f steps; row 6 is at %.1f\n", phases[0].Turns, phases[0].Period, phases[0].Angles[6])
	// Output: 19.7 turns of 25.3 steps; row 6 is at 1.5
}
