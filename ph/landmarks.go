package ph

import (
	"math"
	"math/bits"
	"slices"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// These set how finely a Circle is resolved, and so affect its angles slightly and
// its speed. Lengths are parts of the loop's death.
const (
	leastLandmarks, mostLandmarks = 256, 2048
	mostCandidates                = 8192     // landmarks are chosen among this many rows
	fineCover                     = 1.0 / 5  // none is added once every candidate is this near one
	coarseCover                   = 1.0 / 2  // if the most fall short of this, they are kept near the cycle
	leastCycleStep                = 1.0 / 12 // a cycle is thinned to steps of about this
)

// A length within this part of the death may be the death itself, rounded otherwise.
const deathMargin = 1e-12

// Scaled coordinates are clipped to this, so that their squares stay finite.
const farthest = 0x1p400

// landmarks are places laid out for the distance kernel, and scaled by a power of
// two that brings the loop's death near 1.
type landmarks struct {
	dim, count int
	factors    [2]float64 // their product is the scale, which may itself overflow
	blocks     []float64
	onCycle    int     // this many come first, and are the cycle in order
	death      float64 // squared, and less the margin
}

// blank returns an empty set of the same scale.
func (l *landmarks) blank() *landmarks {
	return &landmarks{dim: l.dim, factors: l.factors, death: l.death}
}

func (l *landmarks) scale(dst, row []float64) []float64 {
	for k, x := range row {
		if dst[k] = x * l.factors[0] * l.factors[1]; math.Abs(dst[k]) > farthest {
			dst[k] = math.Copysign(farthest, x)
		}
	}
	return dst
}

func (l *landmarks) block(b int) []float64 { return l.blocks[b*vec.Lanes*l.dim:][:vec.Lanes*l.dim] }

// add appends a scaled place. Unused lanes are infinitely far from everything.
func (l *landmarks) add(place []float64) {
	if l.count%vec.Lanes == 0 {
		l.blocks = append(l.blocks, slices.Repeat([]float64{math.Inf(1)}, vec.Lanes*l.dim)...)
	}
	vec.Put(l.block(l.count/vec.Lanes), l.count%vec.Lanes, place)
	l.count++
}

// get copies out a scaled place.
func (l *landmarks) get(dst []float64, i int) []float64 {
	block := l.block(i / vec.Lanes)
	for k := range dst {
		dst[k] = block[k*vec.Lanes+i%vec.Lanes]
	}
	return dst
}

// A gauge measures from one place to every landmark, for one goroutine.
type gauge struct {
	*landmarks
	place   []float64
	squares []vec.Vector
}

func (l *landmarks) newGauge() *gauge {
	return &gauge{l, make([]float64, l.dim), make([]vec.Vector, (l.count+vec.Lanes-1)/vec.Lanes)}
}

// from is measure for a row in the caller's units.
func (g *gauge) from(row []float64) (nearest int32, least float64) {
	g.scale(g.place, row)
	return g.measure()
}

// measure sets the squared distances from the gauge's place, and returns the nearest landmark.
func (g *gauge) measure() (nearest int32, least float64) {
	least = math.MaxFloat64
	for b := range g.squares {
		for m := vec.Distances(&g.squares[b], g.place, g.block(b), least); m != 0; m &= m - 1 {
			if lane := bits.TrailingZeros32(m) % vec.Lanes; g.squares[b][lane] < least {
				nearest, least = int32(b*vec.Lanes+lane), g.squares[b][lane]
			}
		}
	}
	return nearest, least
}

// nearest returns the nearest landmark to each of some rows.
func (l *landmarks) nearest(c cloud.Cloud, rows []int) []int32 {
	found, g := make([]int32, len(rows)), l.newGauge()
	for i, row := range rows {
		found[i], _ = g.from(c.Row(row))
	}
	return found
}

// chooseLandmarks takes a loop's cycle, and then rows that cover its slice evenly.
// If the slice is too large for that beside the loop, they cover the part near the cycle.
func chooseLandmarks(pool *work.Pool, account *work.Account, c cloud.Cloud, rows []int, loop Loop) *landmarks {
	cycle := loop.Parts[0]
	account.Charge(8 * c.Dim * (3*(len(cycle)+min(len(rows), mostLandmarks)) + min(len(rows), mostCandidates) + 4*vec.Lanes))
	fraction, exponent := math.Frexp(loop.Death)
	units := &landmarks{
		dim: c.Dim, death: fraction * fraction * (1 - deathMargin),
		factors: [2]float64{math.Ldexp(1, -exponent/2), math.Ldexp(1, exponent/2-exponent)},
	}
	path := cloud.Take(c, cycle)
	units.scale(path.Data, path.Data)
	birth := 0.0
	for i := range path.N {
		birth = max(birth, vec.Distance(path.Row(i), path.Row((i+1)%path.N)))
	}
	if birth > units.death*(1+4*deathMargin) {
		pool.Fail(errNoLoop)
	}
	units.death = max(units.death, birth)
	step := leastCycleStep * leastCycleStep * units.death
	ring := units.thin(path, step)
	for ; ring.count > mostLandmarks/2 && 4*step < units.death; ring = units.thin(path, step) {
		step *= 2
	}

	for sorted := false; ; rows, sorted = rows[:len(rows)/4], true {
		marks := *ring
		marks.blocks = slices.Clone(ring.blocks)
		if cover := marks.spread(pool, c, rows); cover <= max(birth, coarseCover*coarseCover*units.death) {
			return &marks
		}
		if !sorted {
			account.Charge(48 * len(rows))
			rows = ring.byDistance(pool, c, rows)
		}
	}
}

// thin returns the points of a cycle, less those within a squared step of the last
// one kept. The triangles that this cuts off are born before the loop dies.
func (l *landmarks) thin(path cloud.Cloud, step float64) *landmarks {
	ring, last := l.blank(), 0
	ring.add(path.Row(0))
	for i := 1; i < path.N; i++ {
		if vec.Distance(path.Row(last), path.Row((i+1)%path.N)) > step {
			ring.add(path.Row(i))
			last = i
		}
	}
	ring.onCycle = ring.count
	return ring
}

// byDistance sorts rows by their distance from the landmarks.
func (l *landmarks) byDistance(pool *work.Pool, c cloud.Cloud, rows []int) []int {
	squares := make([]float64, len(rows))
	pool.Chunks(len(rows), rowsPerTask, func(_, from, to int) {
		g := l.newGauge()
		for i := from; i < to; i++ {
			_, squares[i] = g.from(c.Row(rows[i]))
		}
	})
	return order.Gather(rows, order.Ascending(squares, nil))
}

// spread adds, again and again, the candidate farthest from every landmark. It returns
// the squared distance of the farthest that is left.
func (l *landmarks) spread(pool *work.Pool, c cloud.Cloud, rows []int) (cover float64) {
	candidates, place := l.blank(), make([]float64, l.dim)
	for i := range min(len(rows), mostCandidates) {
		if len(rows) > mostCandidates { // steps of the golden ratio fall in with no period of the data
			_, part := math.Modf(float64(i) * math.Phi)
			i = int(part * float64(len(rows)))
		}
		candidates.add(l.scale(place, c.Row(rows[i])))
	}
	gaps := make([]vec.Vector, (candidates.count+vec.Lanes-1)/vec.Lanes) // from each to its nearest landmark
	widest := slices.Repeat([]float64{math.MaxFloat64}, len(gaps))       // by block
	for i := range candidates.count {
		gaps[i/vec.Lanes][i%vec.Lanes] = math.MaxFloat64
	}
	var d vec.Vector
	for applied := 0; len(gaps) > 0; applied++ {
		pool.Check()
		if applied == l.count {
			cover = greatest(widest)
			fine := l.count >= l.onCycle+leastLandmarks && cover <= fineCover*fineCover*l.death
			if fine || cover == 0 || l.count >= l.onCycle+mostLandmarks {
				break
			}
			b := slices.Index(widest, cover)
			l.add(candidates.get(place, b*vec.Lanes+slices.Index(gaps[b][:], cover)))
		}
		l.get(place, applied)
		for b := range gaps {
			if vec.Distances(&d, place, candidates.block(b), widest[b]) == 0 {
				continue
			}
			if m := vec.Less(&d, &gaps[b]); m != 0 {
				for ; m != 0; m &= m - 1 {
					lane := bits.TrailingZeros32(m) % vec.Lanes
					gaps[b][lane] = d[lane]
				}
				widest[b] = greatest(gaps[b][:])
			}
		}
	}
	return cover
}
