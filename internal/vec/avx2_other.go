//go:build !amd64 || purego

package vec

const hasAVX2 = false

// These are never called; they let kernels.go compile.
var (
	distancesAVX2 func(*Vector, *float64, int, *float64, float64) Mask
	gapsAVX2      func(*Vector, *float64, *float64, int, *float64, float64) Mask
	atMostAVX2    func(*Vector, float64) Mask
	shorterAVX2   func(float64, *Vector, *Vector) Mask
	lessAVX2      func(*Vector, *Vector) Mask
	exposedAVX2   func(Mask, *float64, int, *float64, int, *float64, *Vector, *Vector) Mask
	gaussiansAVX2 func(*float64, Mask, *float64, int, *float64) float64
	spreadAVX2    func(*float64, int, *float64, int, *Vector, float64)
	collectAVX2   func(*float64, int, *float64, int, *Vector) float64
)
