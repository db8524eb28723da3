package pursuit

import (
	"math"

	"toporegimes/internal/cloud"
	"toporegimes/internal/vec"
	"toporegimes/internal/work"
)

// An Axis is a direction: one weight for each column of a frame.
type Axis []float32

// A Frame is whitened rows: its columns have mean 0 and variance 1, and are
// uncorrelated. So has the view along any orthonormal axes.
type Frame struct {
	N, Dim int
	stride int       // the length of a column, which is padded with zeros
	data   []float32 // the columns, and then one of ones
}

func blank(n, dim int) Frame {
	f := Frame{n, dim, vec.Tiled(n), make([]float32, vec.Tiled(n)*(dim+1))}
	for i := range n {
		f.ones()[i] = 1
	}
	return f
}

// NewFrame takes rows that are white already, or nearly so, and makes that exact
// by Gram and Schmidt's process.
func NewFrame(pool *work.Pool, c cloud.Cloud) Frame {
	f := blank(c.N, c.Dim)
	for i := range c.N {
		for k, x := range c.Row(i) {
			f.data[k*f.stride+i] = float32(x)
		}
	}
	f.whiten(pool)
	return f
}

func (f Frame) whiten(pool *work.Pool) {
	weights, rest := make([]float32, f.Dim+1), f.series()
	for k := range f.Dim {
		pool.Check()
		column := f.column(k)
		clear(weights)
		for j := range k {
			weights[j] = -f.mean(column, f.column(j))
		}
		weights[k], weights[f.Dim] = 1, -f.mean(column, f.ones())
		vec.Combine(rest, f.data, f.stride, weights)
		vec.Combine(column, rest, 0, []float32{1 / max(root(f.mean(rest, rest)), 1e-6)})
	}
}

func (f Frame) column(k int) []float32 { return f.data[k*f.stride:][:f.stride] }

func (f Frame) ones() []float32 { return f.column(f.Dim) }

func (f Frame) series() []float32 { return make([]float32, f.stride) }

// mean is the mean over the rows of the product of two series.
func (f Frame) mean(a, b []float32) float32 { return vec.Dot(a, b) / float32(f.N) }

// Along returns each row's coordinate along an axis.
func (f Frame) Along(a Axis) []float32 {
	u := f.series()
	vec.Combine(u, f.data, f.stride, a)
	return u[:f.N]
}

// Unit returns the axis of one column.
func (f Frame) Unit(k int) Axis {
	a := make(Axis, f.Dim)
	a[k] = 1
	return a
}

// thinned returns at most the given number of rows, evenly spaced. They are not
// whitened again, so that an axis means the same in both frames.
func (f Frame) thinned(rows int) Frame {
	if f.N <= rows {
		return f
	}
	out := blank(rows, f.Dim)
	for k := range f.Dim {
		for i, from := 0, f.column(k); i < rows; i++ {
			out.data[k*out.stride+i] = from[i*f.N/rows]
		}
	}
	return out
}

// Tails returns the mean log of the rows' squared lengths, each increased by one.
// It is low where the tails are heavy, and high where they are light.
func (f Frame) Tails() (mean float64) {
	squares := make([]float32, f.N)
	for k := range f.Dim {
		for i, x := range f.column(k)[:f.N] {
			squares[i] += float32(x * x)
		}
	}
	for _, s := range squares {
		mean += math.Log(1 + float64(s))
	}
	return mean / float64(f.N)
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func (a Axis) dot(b Axis) (sum float32) {
	for k, x := range a {
		sum += float32(x * b[k])
	}
	return sum
}

func (a Axis) add(scale float32, b Axis) {
	for k, x := range b {
		a[k] += float32(scale * x)
	}
}

// clearOf removes the parts along orthonormal axes.
func (a Axis) clearOf(others []Axis) {
	for _, b := range others {
		a.add(-a.dot(b), b)
	}
}

// normalise gives the axis unit length, and reports whether it had a direction.
func (a Axis) normalise() bool {
	length := root(a.dot(a))
	if length < 1e-3 {
		return false
	}
	for k := range a {
		a[k] /= length
	}
	return true
}
