//go:build !amd64 || purego

package vec

// These are never called; they let series.go compile.
var (
	combineAVX2 func(*float32, int, *float32, int, *float32, int)
	dotAVX2     func(*float32, int, *float32) float32
	productAVX2 func(*float32, int, *float32, *float32)
	bellAVX2    func(*float32, int, *float32)
)
