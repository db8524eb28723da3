package regimes

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/relief"
)

// A Reason says why a candidate is, or is not, a regime.
type Reason int

const (
	Significant    Reason = iota
	NoDip                 // sampling noise cuts dips as deep in a flat top
	LikeNoise             // the same search finds dips as deep in Gaussian surrogates
	FewTurns              // the flow goes round it fewer than LeastTurns times
	Shadow                // it is a loop, a bend or other regimes, seen from the side
	BetweenRegimes        // it is only the thin ground between regimes
	TooSmall              // it has fewer than LeastSize rows
)

// maxNearMisses bounds the list of candidates.
const maxNearMisses = 5

// A Candidate is a peak or a hole that was tested.
type Candidate struct {
	Degree int // 0 for a component, 1 for a loop
	View   *mat.Dense
	Share  float64 // of all rows: those that it labels or would, or those among which its loop shows
	Dip    float64 // in standard errors
	Depth  float64 // as a part of the density from which it falls
	PValue float64
	Reason Reason
	Turns  float64 // how often the flow goes round a near miss's hole, or NaN
	Rows   []int   // those of a near miss that make up its share
}

func (f Feature) candidate(reason Reason, rows int) Candidate {
	c := Candidate{min(len(f.Parts), 1), f.View, 0, f.Dip, f.Depth, f.PValue, reason, math.NaN(), slices.Concat(f.Members, f.Support)}
	c.Share = float64(len(c.Rows)) / float64(rows)
	slices.Sort(c.Rows)
	return c
}

// candidates lists the regimes, and then the best near misses that are not those again.
func (e *Examination) candidates(v *Verdict, misses []Candidate) (list []Candidate) {
	n := e.Spread.N
	for k, f := range slices.Concat(v.Components, v.Loops) {
		c := f.candidate(Significant, n)
		if c.Rows = nil; k < len(v.regimes()) {
			c.Share = float64(count(v.Labels, k)) / float64(n)
		}
		list = append(list, c)
	}
	slices.SortStableFunc(list, func(a, b Candidate) int { return cmp.Compare(b.Dip, a.Dip) })

	if holes := allDips(e.reported(), relief.Hole); len(holes) > 0 {
		known := func(f Feature) bool { return e.encloses(f.Parts[0], holes[0]) }
		listed := holes[0].score > e.viewBar() && slices.ContainsFunc(misses, func(c Candidate) bool { return c.Reason == BetweenRegimes })
		if !listed && !slices.ContainsFunc(v.Loops, known) {
			misses = append(misses, e.missedHole(holes[0]))
		}
	}
	for _, s := range e.reported() {
		// A survey's best peak that is no regime. The highest peak stands for all that are.
		for _, d := range allDips([]*survey{s}, relief.Peak) {
			c := e.missedPeak(d)
			if !slices.ContainsFunc(v.Components, func(f Feature) bool { return 2*overlap(f.Members, c.Rows) > len(f.Members) }) {
				misses = append(misses, c)
				break
			}
		}
	}
	first := func(c Candidate) float64 { // a cycle that is too short says the most
		if c.Reason == FewTurns {
			return -1
		}
		return c.PValue
	}
	slices.SortStableFunc(misses, func(a, b Candidate) int { return cmp.Or(cmp.Compare(first(a), first(b)), cmp.Compare(b.Dip, a.Dip)) })
	regimes := len(list)
	for _, c := range misses {
		same := func(other Candidate) bool {
			return other.Degree == c.Degree && 2*overlap(other.Rows, c.Rows) > max(len(c.Rows), len(other.Rows))
		}
		if len(list) < regimes+maxNearMisses && len(c.Rows) > 0 && !slices.ContainsFunc(list, same) {
			list = append(list, c)
		}
	}
	return list
}

// miss describes a dip of a view that is no regime. The reason is for one that passes both bars.
func (e *Examination) miss(d dip, rows []int, reason Reason) Candidate {
	if flat, noise := e.flat.pValue(d.score), e.noise.pValue(d.score); d.score <= e.viewBar() {
		if reason = NoDip; noise > flat {
			reason = LikeNoise
		}
	}
	return Candidate{int(d.kind()), d.view, float64(len(rows)) / float64(e.Spread.N), d.Errors, d.depth(), e.viewP(d.score), reason, math.NaN(), rows}
}

func (e *Examination) missedPeak(d dip) Candidate {
	f := d.field()
	owners, _ := f.Share([]int{f.Top(), d.High})
	cells, heights := d.locate(e.record, f, nil)
	var rows, core []int
	for row, cell := range cells {
		if owners[cell] == 1 {
			if rows = append(rows, row); heights[row] > f.Heights[d.Low] {
				core = append(core, row)
			}
		}
	}
	if len(core) >= LeastSize(len(cells)) {
		return e.miss(d, rows, Shadow)
	}
	return e.miss(d, rows, TooSmall)
}

func (e *Examination) missedHole(d dip) Candidate {
	f := d.field()
	_, heights := d.locate(e.record, f, nil)
	c := e.miss(d, rowsAbove(heights, f.Heights[d.High]), TooSmall)
	if c.Turns = e.circuits(d.eye()); c.Turns < LeastTurns-0.5 {
		c.Reason = FewTurns
	}
	return c
}

func count(labels []int, label int) (n int) {
	for _, l := range labels {
		if l == label {
			n++
		}
	}
	return n
}

// overlap counts the rows of a that are in an ascending list.
func overlap(a, ascending []int) (n int) {
	for _, row := range a {
		if holds(ascending, row) {
			n++
		}
	}
	return n
}
