package cloud

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// The limits on input. They keep every index within 32 bits.
const (
	MaxRows    = 1 << 24
	MaxColumns = 1 << 22
)

// An InputError says what is wrong with the caller's data or settings. The place
// is kept apart from the words, so that a caller can give it the user's own name.
type InputError struct {
	Row, Column int    // of the data at fault, or Nowhere
	Problem     string // the rest of the message, whose subject is the place if there is one
}

// Nowhere is the Row or Column of an InputError that is not about one.
const Nowhere = -1

func (e *InputError) Error() string {
	switch {
	case e.Row != Nowhere && e.Column != Nowhere:
		return fmt.Sprintf("row %d, column %d %s", e.Row, e.Column, e.Problem)
	case e.Row != Nowhere:
		return fmt.Sprintf("row %d %s", e.Row, e.Problem)
	case e.Column != Nowhere:
		return fmt.Sprintf("column %d %s", e.Column, e.Problem)
	}
	return e.Problem
}

// Invalid formats an InputError. Callers in Go, C and Python all read it, so it
// names settings in words, and in the syntax of no language.
func Invalid(format string, args ...any) error { return InvalidAt(Nowhere, Nowhere, format, args...) }

// InvalidAt formats an InputError about a row, a column or both, as in "is constant".
func InvalidAt(row, column int, format string, args ...any) error {
	return &InputError{row, column, fmt.Sprintf(format, args...)}
}

// CheckRange refuses a setting that is out of range.
func CheckRange(what string, value, least, most int) error {
	if value < least || value > most {
		return Invalid("%s is %d; it must be from %d to %d", what, value, least, most)
	}
	return nil
}

// A Cloud is N points of Dim coordinates each, row by row.
type Cloud struct {
	Data   []float64
	N, Dim int
}

// New returns a cloud of zeros.
func New(n, dim int) Cloud { return Cloud{make([]float64, n*dim), n, dim} }

// CheckShape refuses a shape that is empty or past the limits.
func CheckShape(n, dim int) error {
	if n < 1 || dim < 1 {
		return Invalid("there are no points (%d rows, %d columns); pass at least one row and one column", n, dim)
	}
	if n > MaxRows || dim > MaxColumns {
		return Invalid("%d rows by %d columns is past the limit of %d rows and %d columns; thin the data", n, dim, MaxRows, MaxColumns)
	}
	return nil
}

// From checks m and views it as a cloud, without a copy if it is contiguous.
func From(m *mat.Dense) (Cloud, error) {
	if m == nil {
		return Cloud{}, CheckShape(0, 0)
	}
	raw := m.RawMatrix()
	if err := CheckShape(raw.Rows, raw.Cols); err != nil {
		return Cloud{}, err
	}
	if raw.Stride != raw.Cols {
		raw = mat.DenseCopyOf(m).RawMatrix()
	}
	c := Cloud{raw.Data[:raw.Rows*raw.Cols], raw.Rows, raw.Cols}
	for i, x := range c.Data {
		if x-x != 0 {
			what := "infinity"
			if math.IsNaN(x) {
				what = "NaN"
			}
			return Cloud{}, InvalidAt(i/c.Dim, i%c.Dim, "is %s; drop or fill such values", what)
		}
	}
	return c, nil
}

// Dense views the cloud as a matrix.
func (c Cloud) Dense() *mat.Dense { return mat.NewDense(c.N, c.Dim, c.Data) }

// Row returns point i.
func (c Cloud) Row(i int) []float64 { return c.Data[i*c.Dim : (i+1)*c.Dim] }

// Head returns the first n points.
func (c Cloud) Head(n int) Cloud { return Cloud{c.Data[:n*c.Dim], n, c.Dim} }

// Take copies the given rows.
func Take[Row int | int32](c Cloud, rows []Row) Cloud {
	out := New(len(rows), c.Dim)
	for i, row := range rows {
		copy(out.Row(i), c.Row(int(row)))
	}
	return out
}

// Rescale multiplies the cloud in place by the power of two that brings its
// largest magnitude just under 2^target, and returns that power's exponent.
// This is exact, and keeps squares clear of overflow and underflow.
func (c Cloud) Rescale(target int) int {
	largest := uint64(0)
	for _, x := range c.Data {
		largest = max(largest, math.Float64bits(x)<<1)
	}
	_, exponent := math.Frexp(math.Float64frombits(largest >> 1))
	shift := target - exponent
	a, b := math.Ldexp(1, shift/2), math.Ldexp(1, shift-shift/2) // 2^shift itself may overflow
	for i, x := range c.Data {
		c.Data[i] = x * a * b
	}
	return shift
}

// Distinct returns the first row of each set of equal points, and for every row
// the position of its set in that list.
func (c Cloud) Distinct() (firsts, set []int32) {
	width := bits.Len(uint(c.N)) + 1
	table := make([]int32, 1<<width) // open addressing; a set's position plus one
	firsts, set = make([]int32, 0, c.N), make([]int32, c.N)
	for i := range c.N {
		row, hash := c.Row(i), uint64(0)
		for _, x := range row {
			hash = (bits.RotateLeft64(hash, 29) ^ math.Float64bits(x+0)) * 0x9e3779b97f4a7c15
		}
		at := (hash ^ hash>>32) * 0x9e3779b97f4a7c15 >> (64 - width)
		for table[at] != 0 && !slices.Equal(row, c.Row(int(firsts[table[at]-1]))) {
			at = (at + 1) & (1<<width - 1)
		}
		if table[at] == 0 {
			firsts = append(firsts, int32(i))
			table[at] = int32(len(firsts))
		}
		set[i] = table[at] - 1
	}
	return firsts, set
}

// Runs returns the bounds of the runs into which n rows are cut before each of
// the given rows: run i is from bounds[i] up to bounds[i+1].
func Runs(cuts []int, n int) (bounds []int, err error) {
	bounds = append([]int{0, n}, cuts...)
	slices.Sort(bounds)
	if bounds[0] < 0 || bounds[len(bounds)-1] > n {
		return nil, Invalid("a gap or a member starts outside the %d rows", n)
	}
	return slices.Compact(bounds), nil
}
