package regimes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/grain"
	"toporegimes/internal/order"
	"toporegimes/internal/pursuit"
	"toporegimes/internal/relief"
	"toporegimes/internal/work"
)

// Views are sought among at most this many leading EOFs, and one for every ten rows.
// With more, a search would find dips in any noise. Both affect the answer.
const maxViewColumns, rowsPerViewColumn = 40, 10

// A record is the data as the test sees it: without grain, and in blocks of time.
type record struct {
	Test
	grain.Smoothed // in the coordinates of the bifiltration's points
	pool           *work.Pool
	surveyors      []relief.Surveyor // by worker
	runs           []int             // the bounds of the stretches without a gap
	blocks         relief.Blocks
	step           float64 // rounding alone leaves gaps up to this wide

	white     cloud.Cloud    // Spread along its leading EOFs, each with unit variance
	whitening *mat.Dense     // one row an EOF, over the points
	columns   []pursuit.Axis // in white, each column of the points; nil if it lies outside, or they are too many
}

// newRecord prepares points, which may have been made from the table of an origin.
func (t Test) newRecord(pool *work.Pool, account *work.Account, c cloud.Cloud, origin Origin) *record {
	r := &record{Test: t, runs: runs(pool, c.N, t.Gaps, t.Members)}
	r.attach(pool)
	if origin.Table == nil {
		r.Smoothed = t.smooth(pool, account, c)
	} else {
		table := points(pool, origin.Table)
		s := t.smooth(pool, account, table)
		r.Spread, r.Centres = grain.Shift(pool, c, table, s.Spread, origin.Loadings), grain.Shift(pool, c, table, s.Centres, origin.Loadings)
		r.Notes = s.Notes
	}
	account.Charge(40 * len(c.Data))
	moves := make([]float64, c.N)
	for i := range moves {
		moves[i] = floats.Distance(r.Spread.Row(i), r.Centres.Row(i), math.Inf(1))
	}
	// Half the rows are spread by under a quarter of a step.
	r.step = 1.4 * 4 * moves[order.Ascending(moves, nil)[c.N/2]]
	if !slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Kind == Rounded }) {
		r.step = 0
	}
	r.whiten()
	return r
}

// attach lets a record, which may outlast the job that made it, work in a pool.
func (r *record) attach(pool *work.Pool) {
	r.pool, r.surveyors = pool, make([]relief.Surveyor, pool.Workers())
}

func (r *record) whiten() {
	mean, spread, _ := r.Spread.Moments()
	for k, s := range spread {
		if s <= 1e-15*math.Abs(mean[k]) {
			spread[k] = math.Inf(1) // a constant column counts for nothing
		}
		// Scaled principal components all tie. This hair's breadth keeps them in their order.
		spread[k] *= 1 + 1e-4*float64(k)/float64(len(spread))
	}
	z := r.Spread.Standardise(mean, spread)
	r.whitening = leadingEOFs(r.pool, z, min(maxViewColumns, max(2, z.N/rowsPerViewColumn)))
	origin := make([]float64, z.Dim)
	_, deviations, _ := z.Project(r.pool, origin, r.whitening).Moments()
	kept := floats.Count(func(s float64) bool { return s > 1e-4*deviations[0] }, deviations)
	r.whitening = mat.DenseCopyOf(r.whitening.Slice(0, kept, 0, z.Dim))
	r.columns = make([]pursuit.Axis, z.Dim)
	for j := range r.columns {
		loadings := floats.MulTo(make([]float64, kept), mat.Col(nil, j, r.whitening), deviations[:kept])
		if length := floats.Norm(loadings, 2); length > 0.998 && z.Dim <= maxViewColumns {
			for _, x := range loadings {
				r.columns[j] = append(r.columns[j], float32(x/length))
			}
		}
	}
	for k := range kept {
		floats.Scale(1/deviations[k], r.whitening.RawRowView(k))
		floats.Div(r.whitening.RawRowView(k), spread)
	}
	r.white = r.Spread.Project(r.pool, mean, r.whitening)
}

// leadingEOFs returns up to count EOFs of a centred cloud, as rows. One too wide to
// decompose is first reduced by subspace iteration, which is close enough for views.
func leadingEOFs(pool *work.Pool, z cloud.Cloud, count int) *mat.Dense {
	if z.Dim <= cloud.MaxEOFColumns {
		_, basis := z.Principal(pool)
		return mat.DenseCopyOf(basis.Slice(0, min(count, basis.RawMatrix().Rows), 0, z.Dim))
	}
	span, origin := cloud.New(count, z.Dim), make([]float64, z.Dim)
	fillNormal(span.Data, stream(0, forGrain, 0))
	for range 3 {
		along := z.Project(pool, origin, span.Dense())
		clear(span.Data)
		pool.For(count, func(_, k int) {
			for i := range z.N {
				floats.AddScaled(span.Row(k), along.Row(i)[k], z.Row(i))
			}
		})
		for k := range count {
			for j := range k {
				floats.AddScaled(span.Row(k), -floats.Dot(span.Row(k), span.Row(j)), span.Row(j))
			}
			floats.Scale(1/max(floats.Norm(span.Row(k), 2), 1e-300), span.Row(k))
		}
	}
	var basis mat.Dense
	basis.Mul(leadingEOFs(pool, z.Project(pool, origin, span.Dense()), count), span.Dense())
	return &basis
}

// overPoints returns axes of the whitened rows as rows of weights on the points.
func (r *record) overPoints(axes []pursuit.Axis) *mat.Dense {
	out := mat.NewDense(len(axes), r.Spread.Dim, nil)
	for a, axis := range axes {
		for k, weight := range axis {
			floats.AddScaled(out.RawRowView(a), float64(weight), r.whitening.RawRowView(k))
		}
	}
	return out
}

// blocksOf returns the record's blocks for some of its rows, ascending. Nil is all of them.
func (r *record) blocksOf(rows []int) relief.Blocks {
	if rows == nil {
		return r.blocks
	}
	blocks := relief.Blocks{Shares: r.blocks.Shares}
	for _, end := range r.blocks.Ends {
		before, _ := slices.BinarySearch(rows, end)
		blocks.Ends = append(blocks.Ends, before)
	}
	return blocks
}
