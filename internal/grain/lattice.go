package grain

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/order"
)

// Beyond this many columns, rounded rows seldom repeat, and mixing hides their steps.
const latticeColumns = 4

// findLattice undoes a mixing of rounded columns, such as EOFs make. If most rows are
// repeats and lie on a slanting lattice, it returns the lattice's steps, as columns, and
// the whole numbers of them that lead to each row from the commonest.
func findLattice(c cloud.Cloud) (basis *mat.Dense, coordinates cloud.Cloud) {
	if c.Dim < 2 || c.Dim > latticeColumns {
		return nil, c
	}
	firsts, set := c.Distinct()
	distinct := cloud.Take(c, firsts)
	if 4*distinct.N > 3*c.N || 2*len(tally(mat.Col(nil, 0, distinct.Dense()))) < distinct.N {
		return nil, c
	}
	copies, lengths := make([]float64, distinct.N), make([]float64, distinct.N)
	for _, k := range set {
		copies[k]++
	}
	origin := distinct.Row(floats.MaxIdx(copies))
	for k := range lengths {
		lengths[k] = floats.Distance(origin, distinct.Row(k), 2)
	}
	basis = mat.NewDense(c.Dim, c.Dim, nil)
	var across [][]float64 // orthonormal, spanning the steps so far
	for _, k := range order.Ascending(lengths, nil)[1:] {
		step := floats.SubTo(make([]float64, c.Dim), distinct.Row(int(k)), origin)
		basis.SetCol(len(across), step)
		for _, u := range across {
			floats.AddScaled(step, -floats.Dot(step, u), u)
		}
		if rest := floats.Norm(step, 2); rest > 0.1*lengths[k] {
			if across = append(across, floats.ScaleTo(step, 1/rest, step)); len(across) == c.Dim {
				break
			}
		}
	}
	var inverse mat.Dense
	if len(across) < c.Dim || inverse.Inverse(basis) != nil {
		return nil, c
	}
	coordinates, offset := cloud.New(c.N, c.Dim), make([]float64, c.Dim)
	for i := range c.N {
		floats.SubTo(offset, c.Row(i), origin)
		for k := range c.Dim {
			steps := floats.Dot(offset, inverse.RawRowView(k))
			if coordinates.Row(i)[k] = math.Round(steps); math.Abs(steps-math.Round(steps)) > 0.1 {
				return nil, c
			}
		}
	}
	return basis, coordinates
}
