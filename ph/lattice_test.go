package ph

import (
	"math/rand/v2"
	"testing"
)

// In three generators, the cocycles that are 0 on two relations are the multiples of
// their cross product, over its content.
func TestLatticeAgreesWithTheCrossProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var l lattice
		basis := [3]class{l.newGenerator(), l.newGenerator(), l.newGenerator()}
		draw := func() (v [3]int, c class) {
			for k := range v {
				v[k] = rng.IntN(13) - 6
				c = c.plus(v[k], basis[k])
			}
			return v, c
		}
		p, first := draw()
		q, second := draw()
		r, cycle := draw()
		normal := [3]int{p[1]*q[2] - p[2]*q[1], p[2]*q[0] - p[0]*q[2], p[0]*q[1] - p[1]*q[0]}
		content := gcd(normal[0], gcd(normal[1], normal[2]))
		if content == 0 {
			continue
		}
		want := gcd(0, normal[0]*r[0]+normal[1]*r[1]+normal[2]*r[2]) / content
		l.impose(first)
		foreseen := l.reduce(cycle).contentWithout(l.reduce(second))
		l.impose(l.reduce(second))
		if got := l.reduce(cycle).content(); got != want || foreseen != want || len(l.reduce(first.plus(1, second))) > 0 {
			t.Fatalf("%v without %v and %v has content %d, foreseen as %d, not %d", r, p, q, got, foreseen, want)
		}
	}
}
