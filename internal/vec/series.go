package vec

// Tile is the unit of a series: a run of float32 values, such as one column of a
// cloud or the cells of a grid. Every series has a whole number of tiles.
const Tile = 32

// Tiled rounds a length up to a whole number of tiles.
func Tiled(length int) int { return (length + Tile - 1) / Tile * Tile }

// Combine sets dst to a weighted sum of the series that start stride apart in src.
// They may overlap, which makes it a convolution.
func Combine(dst, src []float32, stride int, weights []float32) {
	if hasAVX2 {
		combineAVX2(&dst[0], tiles(dst), &src[:(len(weights)-1)*stride+len(dst)][0], stride, &weights[0], len(weights))
		return
	}
	combinePlain(dst, src, stride, weights)
}

// Dot returns the sum of the products of two series.
func Dot(a, b []float32) float32 {
	if hasAVX2 {
		return dotAVX2(&a[0], tiles(a), &b[:len(a)][0])
	}
	return dotPlain(a, b)
}

// Product sets dst to the products of two series.
func Product(dst, a, b []float32) {
	if hasAVX2 {
		productAVX2(&dst[0], tiles(dst), &a[:len(dst)][0], &b[:len(dst)][0])
		return
	}
	productPlain(dst, a, b)
}

// Bell multiplies dst by exp(-u²/2), taken as (1 - u²/512)^256, which is within 0.0011.
func Bell(dst, u []float32) {
	if hasAVX2 {
		bellAVX2(&dst[0], tiles(dst), &u[:len(dst)][0])
		return
	}
	bellPlain(dst, u)
}

func tiles(series []float32) int {
	if len(series)%Tile != 0 {
		panic("vec: a series is not a whole number of tiles")
	}
	return len(series) / Tile
}

func combinePlain(dst, src []float32, stride int, weights []float32) {
	clear(dst)
	for k, w := range weights {
		for i, x := range src[k*stride:][:len(dst)] {
			dst[i] += float32(w * x)
		}
	}
}

// dotPlain adds in the order of the assembly: lane by lane, then by halves.
func dotPlain(a, b []float32) float32 {
	var sums [Tile]float32
	for i, x := range a {
		sums[i%Tile] += float32(x * b[i])
	}
	for half := Tile / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[half+i]
		}
	}
	return sums[0]
}

func productPlain(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// bellFloor keeps the power, and the product of two of them, clear of subnormal
// numbers, which are slow.
const bellFloor = 0.875

func bellPlain(dst, u []float32) {
	for i := range dst {
		x := max(1-float32(float32(u[i]*u[i])/512), bellFloor)
		for range 8 {
			x *= x
		}
		dst[i] *= x
	}
}
