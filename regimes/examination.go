package regimes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/pursuit"
	"toporegimes/internal/work"
	"toporegimes/ph"
)

// An Examination is the first half of a test: the bifiltration, and all that the views show.
type Examination struct {
	*Bifiltration
	// NeedsNoise says that Judge needs the lifespans of surrogates, from Noise.
	NeedsNoise bool

	*record
	surrogates int
	thresholds []float64
	byDensity  bool // the ranking is by density, densest first
	paths      *skeleton
	gaussianP  float64

	surveys       []*survey
	flat, noise   reference // the deepest dips of plateaus, and of Gaussian surrogates
	basins        []basin
	basinOf       []int // by row; all 0 if there are no basins
	basinsAreReal bool  // the full space has those peaks too; known only beside a hollow
	basinViews    []*mat.Dense
	holes         []viewLoop
	live          []liveLoop
	vouched       *fullSpace // what stands for the full space if no noise is needed; it may be nil
}

// Examine runs the method on data, and tests its views against so many surrogates.
func Examine(ctx context.Context, data *mat.Dense, m Method, t Test, surrogates int) (*Examination, error) {
	return work.Run(ctx, func(pool *work.Pool) *Examination {
		pool.Fail(t.CheckCount(surrogates))
		pool.Fail(cloud.CheckRange("top", m.Top, 0, ph.MaxTop))
		t.NoViews = t.NoViews || t.Null == Paper
		opts := ph.Options{Top: max(m.Top, screenedBars), Splits: screenedBars, LeastSide: t.leastSize}
		e := &Examination{surrogates: surrogates, thresholds: m.thresholds(), byDensity: m.ranksByDensity(), gaussianP: math.NaN()}
		e.Bifiltration = m.bifiltrate(ctx, pool, points(pool, data), opts)
		account := pool.Account()
		defer account.Close()
		e.record = t.newRecord(pool, account, points(pool, e.Points), t.Origin.of(pool, data, e.Projection))
		e.paths = newSkeleton(pool, e.Spread)
		frame, found := e.search()
		if t.Null != Paper {
			e.surveys = e.surveyFound(frame, found)
			e.flat = e.plateaus(e.surveys, bestScore(e.surveys), surrogates)
			e.drawNoise(ctx, account, append(scores{depthScore: bestScore(e.surveys)}, shape(frame, found)...))
			e.basins, e.basinViews = e.partition(e.surveys)
		}
		if !t.NoViews {
			e.holes = e.findHoles(work.Quiet(ctx, pool))
		}
		e.basinOf = basinLabels(e.basins, e.Spread.N)
		e.NeedsNoise = e.screen(ctx)
		for _, s := range e.Slices {
			s.Components, s.Loops, s.Splits = s.Components[:min(m.Top, len(s.Components))], s.Loops[:min(m.Top, len(s.Loops))], nil
		}
		return e
	})
}

// of returns the origin of a projection's points, given that of the data.
func (o Origin) of(pool *work.Pool, data *mat.Dense, p *Projection) Origin {
	rows, columns := data.Dims()
	if o.Table != nil {
		n, width := o.Table.Dims()
		if o.Loadings == nil || n != rows || o.Loadings.RawMatrix().Rows != columns || o.Loadings.RawMatrix().Cols != width {
			pool.Fail(cloud.Invalid("the origin needs the data's rows, and a row of loadings for each of its columns"))
		}
	}
	var loadings mat.Dense
	switch {
	case o.Table == nil && (p.Basis == nil || columns > MaxOriginColumns):
		return o
	case o.Table == nil:
		o.Table = data
		loadings.CloneFrom(p.Basis)
	case p.Basis == nil:
		loadings.CloneFrom(o.Loadings)
	default:
		loadings.Mul(p.Basis, o.Loadings)
	}
	loadings.Apply(func(k, _ int, x float64) float64 { return x / p.Scale[k] }, &loadings)
	return Origin{o.Table, &loadings}
}

// search pursues the data's views, and cuts its blocks to suit their memory.
func (r *record) search() (pursuit.Frame, pursuit.Found) {
	frame := pursuit.NewFrame(r.pool, r.white)
	found := pursuit.Search(r.pool, frame)
	series := [][]float32{frame.Along(frame.Unit(0)), frame.Along(found.Lines[0])}
	for _, axis := range found.Plane {
		series = append(series, frame.Along(axis))
	}
	r.blocks = cutBlocks(r.runs, series)
	return frame, found
}

// drawNoise puts Gaussian surrogates through the same search, until they can change nothing.
func (e *Examination) drawNoise(ctx context.Context, account *work.Account, own scores) {
	var s, shapeOnly statistic = depth{e.record, false}, depth{e.record, true}
	draw := e.Test.surrogates(e.pool, account, e.white)
	account.Charge(e.pool.Workers() * e.white.N * (12*e.white.Dim + 100))
	shapes := func(runs []scores) (scale, float64) {
		var noise []scores
		for _, run := range runs {
			noise = append(noise, run[shapeScores:])
		}
		s := standardRule{e.Test}.calibrate(noise, own[shapeScores:])
		return s, s.largest(own[shapeScores:])
	}
	// If no dip beats the plateaus, those of one batch of surrogates are enough to describe the noise.
	settled := e.NoViews || own[depthScore] <= e.flatBar()
	e.pool.Expect(e.surrogates)
	runs := drawUntil(e.pool, e.surrogates, func(_, i int) scores {
		defer e.pool.Advance(1)
		if i >= drawBatch && settled {
			return shapeOnly.measure(ctx, e.pool, draw(i))
		}
		return s.measure(ctx, e.pool, draw(i))
	}, func(runs []scores) bool {
		scale, score := shapes(runs)
		return e.hopeless(scale.reference, score, e.surrogates) && (settled || e.hopeless(pick(runs, depthScore), own[depthScore], e.surrogates))
	})
	e.pool.Advance(e.surrogates - len(runs))
	scale, score := shapes(runs)
	e.noise, e.gaussianP = slices.DeleteFunc(pick(runs, depthScore), math.IsNaN), scale.pValue(score)
}

// reported returns the surveys whose dips may be features. Without views they only vouch for splits.
func (e *Examination) reported() []*survey {
	if e.NoViews {
		return nil
	}
	return e.surveys
}

// flatBar is the score that a dip must exceed to be more than a plateau's.
func (e *Examination) flatBar() float64 { return e.bar(e.flat) }

// viewBar is the score that a dip in a view must exceed to be significant.
func (e *Examination) viewBar() float64 { return max(e.flatBar(), e.bar(e.noise)) }

func (e *Examination) viewP(score float64) float64 {
	return max(e.flat.pValue(score), e.noise.pValue(score))
}
