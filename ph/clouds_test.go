package ph

import (
	"math"
	"math/rand/v2"

	"toporegimes/internal/cloud"
)

const shapes = 9

// shaped returns a seeded cloud of one of the kinds that stress the engine.
func shaped(rng *rand.Rand, shape, n, dim int) cloud.Cloud {
	c := cloud.New(n, dim)
	for i := range n {
		p, u, v := c.Row(i), 2*math.Pi*rng.Float64(), 2*math.Pi*rng.Float64()
		for k := range p {
			p[k] = rng.NormFloat64()
		}
		shrink := func(noise float64, centre ...float64) {
			for k := range p {
				if p[k] *= noise; k < len(centre) {
					p[k] += centre[k]
				}
			}
		}
		switch shape {
		case 1: // a noisy ring
			shrink(0.15, math.Cos(u), math.Sin(u))
		case 2: // a torus
			shrink(0, (2+math.Cos(v))*math.Cos(u), (2+math.Cos(v))*math.Sin(u), math.Sin(v))
		case 3: // a lattice, with ties and duplicates
			for k := range p {
				p[k] = math.Round(1.5 * p[k])
			}
		case 4: // a regular polygon
			u = 2 * math.Pi * float64(i) / float64(n)
			shrink(0, math.Cos(u), math.Sin(u))
		case 5: // an orbit that repeats up to rounding
			u = 2 * math.Pi * float64(i) / 8
			shrink(0, math.Cos(u), math.Sin(3*u), math.Sin(2*u))
		case 6: // two rings side by side
			shrink(0.05, math.Cos(u)+float64(i%2)*2, math.Sin(u)*(1+float64(i%2)/3))
		case 7: // two parallel sheets
			p[0] = float64(2 * (i % 2))
		case 8: // a curve that runs beside itself
			u = 0.1 * float64(i)
			shrink(0, math.Cos(u), math.Sin(u), math.Cos(2*u), math.Sin(2*u), math.Cos(3*u), math.Sin(3*u))
		}
	}
	return c
}
