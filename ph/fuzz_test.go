package ph

import (
	"math"
	"math/rand/v2"
	"testing"

	"toporegimes/internal/cloud"
)

// decode reads a cloud from bytes. Few distinct values make ties, and the jitter
// makes near-duplicates.
func decode(data []byte, shape uint8) (c cloud.Cloud, ok bool) {
	dim := []int{1, 2, 2, 3, 3, 4, 6, 33}[shape%8]
	c = cloud.New(min(len(data)/min(dim, 6), 40), dim)
	for i := range c.Data {
		b := data[i%len(data)]
		c.Data[i] = [4]float64{float64(b), float64(b % 5), float64(b%4) + 1e-15*float64(b/4), math.Sin(float64(b) * math.Pi / 8)}[shape/8%4]
	}
	return c, c.N > 0
}

func addSeeds(f *testing.F) {
	rng := rand.NewChaCha8([32]byte{1})
	for shape := range 64 {
		data := make([]byte, 100)
		_, _ = rng.Read(data)
		f.Add(data, uint8(shape))
	}
}

func FuzzPersistence(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte, shape uint8) {
		if c, ok := decode(data, shape); ok {
			var entry []float64
			for i := 0; i < c.N && shape&32 != 0; i++ {
				entry = append(entry, float64(data[len(data)-1-i]%8)*math.Abs(c.Data[0])/4)
			}
			checkAgainstNaive(t, c, entry)
		}
	})
}

func FuzzBifiltration(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte, shape uint8) {
		c, ok := decode(data, shape)
		if !ok {
			return
		}
		var ranking, sizes []int
		for row := range c.N {
			if ranking = append(ranking, row); (c.N-1-row)%5 == 0 {
				sizes = append(sizes, row+1)
			}
		}
		got, err := Bifiltration(within(budgets[int(shape/32)%len(budgets)]), c.Dense(), ranking, sizes, Options{Top: 3})
		if err != nil {
			t.Fatal(err)
		}
		for i, size := range sizes {
			checkSlice(t, got[i], reduceNaively(c.Head(size), nil))
		}
	})
}
