//go:build !purego

package vec

//go:noescape
func combineAVX2(dst *float32, tiles int, src *float32, stride int, weights *float32, count int)

//go:noescape
func dotAVX2(a *float32, tiles int, b *float32) float32

//go:noescape
func productAVX2(dst *float32, tiles int, a, b *float32)

//go:noescape
func bellAVX2(dst *float32, tiles int, u *float32)
