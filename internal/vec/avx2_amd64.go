//go:build !purego

package vec

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasAVX2, hasAVX512 = cpu.X86.HasAVX2 && cpu.X86.HasFMA, cpu.X86.HasAVX512F

// exp2Table holds the constants of gaussiansAVX2, four copies of each: the
// cutoff, the number whose last bit is worth one, and the Taylor series of 2^x.
//
//lint:ignore U1000 the assembly reads it
var exp2Table = func() (table [12][4]float64) {
	values := []float64{cutoff, 3 << 51}
	for k, term := 1.0, 1.0; len(values) < len(table); k, term = k+1, term*math.Ln2/k {
		values = append(values, term)
	}
	for i, x := range values {
		table[i] = [4]float64{x, x, x, x}
	}
	return table
}()

// wideExp2Table is the same for AVX-512: 2^(i/16) for each i, the cutoff, the number
// whose last bit is worth a sixteenth, and the Taylor series of 2^-x.
//
//lint:ignore U1000 the assembly reads it
var wideExp2Table = func() (table [24]float64) {
	for i := range 16 {
		table[i] = math.Exp2(float64(i) / 16)
	}
	table[16], table[17], table[18] = cutoff, 3<<47, 1
	for k := 1; k <= 5; k++ {
		table[18+k] = -table[17+k] * math.Ln2 / float64(k)
	}
	return table
}()

//go:noescape
func distancesAVX2(dst *Vector, p *float64, dim int, block *float64, limit float64) Mask

//go:noescape
func gapsAVX2(dst *Vector, lo, hi *float64, dim int, boxes *float64, limit float64) Mask

//go:noescape
func atMostAVX2(v *Vector, limit float64) Mask

//go:noescape
func shorterAVX2(start float64, squares, best *Vector) Mask

//go:noescape
func lessAVX2(a, b *Vector) Mask

//go:noescape
func exposedAVX2(live Mask, origin *float64, dim int, planes *float64, length int, boxes *float64, near, sizes *Vector) Mask

//go:noescape
func gaussiansAVX2(sums *float64, live Mask, p *float64, dim int, blocks *float64) float64

//go:noescape
func spreadAVX2(grid *float64, stride int, rows *float64, n int, columns *Vector, scale float64)

//go:noescape
func collectAVX2(grid *float64, stride int, rows *float64, n int, columns *Vector) float64
