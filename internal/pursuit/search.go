package pursuit

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// These trade time against the chance of finding a faint view, so they affect the answer.
const (
	lines        = 3    // how many lines are pursued
	randomLines  = 24   // starts, beside the columns and the slow directions
	randomPlanes = 4    // starts, beside pairs of lines
	scoutRows    = 3000 // the most rows on which every start is tried
	climbRows    = 30_000
	scoutSteps   = 6
	finalists    = 4
	climbSteps   = 10
)

// Found are the views that a search found.
type Found struct {
	Lines      []Axis  // orthonormal, the best first
	Plane      []Axis  // two orthonormal axes; nil for a single column
	LineIndex  float64 // that of the best line
	LastIndex  float64 // and of the last
	PlaneIndex float64
}

// A trail is a view on its way up, with its index.
type trail struct {
	view  []Axis
	value float32
}

// Search pursues lines and a plane. The same frame always gives the same views.
func Search(pool *work.Pool, f Frame) (found Found) {
	rng := rand.New(rand.NewPCG(0, 0))
	random := func() Axis {
		a := make(Axis, f.Dim)
		for k := range a {
			a[k] = float32(rng.NormFloat64())
		}
		return a
	}
	scouts, climbers := f.thinned(scoutRows), f.thinned(climbRows)
	slow, skewed := f.slowest(pool), scouts.mostSkewed()

	var trails []trail
	starts := slices.Concat(slow, skewed)
	for k := range f.Dim {
		starts = append(starts, f.Unit(k))
	}
	for range min(randomLines, 2*f.Dim) {
		starts = append(starts, random())
	}
	for _, start := range starts {
		trails = append(trails, trail{view: []Axis{slices.Clone(start)}})
	}
	scout, climber := lineIndex.on(scouts), lineIndex.on(climbers)
	for k := range min(lines, f.Dim) {
		// Later lines go on from where the first search stopped.
		trails = scout.climb(pool, trails, found.Lines, max(2, scoutSteps>>k))
		best := trail{view: []Axis{random()}}
		if top := climber.climb(pool, append(leaders(trails), best), found.Lines, climbSteps); len(top) > 0 {
			found.Lines = append(found.Lines, top[0].view[0])
			found.LineIndex, found.LastIndex = max(found.LineIndex, float64(top[0].value)), float64(top[0].value)
		}
	}
	if f.Dim < 2 {
		return found
	}

	trails = nil
	plane := func(u, v Axis) { trails = append(trails, trail{view: []Axis{slices.Clone(u), slices.Clone(v)}}) }
	plane(f.Unit(0), f.Unit(1))
	if f.Dim > 2 {
		plane(slow[0], slow[1])
		plane(skewed[0], skewed[1])
		for i, u := range found.Lines {
			for _, v := range found.Lines[:i] {
				plane(u, v)
			}
			plane(u, random())
		}
		for range randomPlanes {
			plane(random(), random())
		}
	}
	trails = planeIndex.on(scouts).climb(pool, trails, nil, scoutSteps)
	best := planeIndex.on(climbers).climb(pool, leaders(trails)[:min(2, len(trails))], nil, climbSteps)[0]
	found.Plane, found.PlaneIndex = best.view, float64(best.value)
	return found
}

// leaders returns copies of the first few trails.
func leaders(trails []trail) (out []trail) {
	for _, t := range trails[:min(finalists, len(trails))] {
		view := make([]Axis, len(t.view))
		for a := range view {
			view[a] = slices.Clone(t.view[a])
		}
		out = append(out, trail{view: view})
	}
	return out
}

// climb takes each trail up for some steps, at right angles to the axes in avoid. It
// returns those that have room to, the highest first.
func (g *gauge) climb(pool *work.Pool, trails []trail, avoid []Axis, steps int) (climbed []trail) {
	for _, t := range trails {
		pool.Check()
		valid := orthonormalise(t.view, avoid)
		for step := 0; valid; step++ {
			if t.value = g.measure(t.view); step == steps || !g.step(t, avoid) {
				climbed = append(climbed, t)
				break
			}
			valid = orthonormalise(t.view, avoid)
		}
	}
	slices.SortStableFunc(climbed, func(a, b trail) int { return cmp.Compare(b.value, a.value) })
	return climbed
}

// step moves a view along its gradient, unless it has settled. A term grows as the
// third or fourth power of a view's overlap with the best one, which gives the
// curvature for a Newton step. It is damped, and turns an axis by under a radian.
func (g *gauge) step(t trail, avoid []Axis) (moved bool) {
	const damping, order, settled = 0.8, 4, 0.003
	for _, ascent := range g.gradient[:g.axes] {
		ascent.clearOf(avoid)
		ascent.clearOf(t.view)
	}
	for a, ascent := range g.gradient[:g.axes] {
		length := root(ascent.dot(ascent))
		if rate := damping / (order*t.value/float32(g.axes) + length); rate*length > settled {
			t.view[a].add(rate, ascent)
			moved = true
		}
	}
	return moved
}

func orthonormalise(view, avoid []Axis) bool {
	for a, axis := range view {
		axis.clearOf(avoid)
		if axis.clearOf(view[:a]); !axis.normalise() {
			return false
		}
	}
	return true
}

// slowest returns the directions that change least from one row to the next. Regimes
// persist, so they often lie along them.
func (f Frame) slowest(pool *work.Pool) []Axis {
	lagged, later := mat.NewSymDense(f.Dim, nil), f.series()
	for j := range f.Dim {
		pool.Check()
		copy(later, f.column(j)[1:])
		for k := range f.Dim {
			lagged.SetSym(j, k, lagged.At(j, k)+float64(f.mean(later, f.column(k))))
		}
		lagged.SetSym(j, j, 2*lagged.At(j, j))
	}
	return leading(lagged)
}

// mostSkewed returns the directions that have the most part in the third moments. Three
// regimes make a plane that is skewed every way, which few single starts would find.
func (f Frame) mostSkewed() []Axis {
	const tails = 2 // a row's weight falls off beyond this many times the usual length
	weights, pair := f.series(), f.series()
	for i := range f.N {
		square := float32(0)
		for k := range f.Dim {
			square += float32(f.data[k*f.stride+i] * f.data[k*f.stride+i])
		}
		weights[i] = min(1, float32(tails*f.Dim)/square)
	}
	gram, moments, weighted := mat.NewSymDense(f.Dim, nil), mat.NewVecDense(f.Dim, nil), f.series()
	for i := range f.Dim {
		vec.Product(weighted, weights, f.column(i))
		for j := range i + 1 {
			vec.Product(pair, weighted, f.column(j))
			for k := range f.Dim {
				moments.SetVec(k, float64(f.mean(pair, f.column(k))))
			}
			if i == j {
				gram.SymRankOne(gram, 0.5, moments)
			} else {
				gram.SymRankOne(gram, 1, moments)
			}
		}
	}
	return leading(gram)
}

// leading returns the eigenvectors of the two largest eigenvalues.
func leading(m *mat.SymDense) (axes []Axis) {
	var eigen mat.EigenSym
	dim, converged := m.SymmetricDim(), eigen.Factorize(m, true)
	for j := dim - 1; j >= max(0, dim-2); j-- {
		axis := make(Axis, dim)
		for k := 0; converged && k < dim; k++ {
			axis[k] = float32(eigen.RawQ().At(k, j))
		}
		axes = append(axes, axis)
	}
	return axes
}
