package systems

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// A System is an ordinary differential equation. Implement it to integrate your own.
type System interface {
	// Equations is called once a run, and takes any random numbers from rng.
	Equations(rng *rand.Rand) (Equations, error)
}

// Equations are a system made ready for one run.
type Equations struct {
	Tendency Tendency
	Start    []float64 // the first state, best near the attractor
	Hidden   int       // how many of the last variables are left out of the samples
}

// A Tendency sets dst to the rate of change of state x, which it must not alter.
type Tendency func(dst, x []float64)

// A Run says how to integrate and sample a system. Times are in its own units.
type Run struct {
	Samples  int
	Interval float64 // between samples
	Step     float64 // the longest step; it is shortened to divide the interval
	SpinUp   float64 // discarded before the first sample
	Euler    bool    // forward Euler, as in the paper, in place of RK4
	Seed     uint64
}

// Integrate returns one row for each sample of a system.
func Integrate(ctx context.Context, system System, run Run) (*mat.Dense, error) {
	return work.Run(ctx, func(pool *work.Pool) *mat.Dense {
		e, err := system.Equations(rand.New(rand.NewPCG(run.Seed, 0)))
		pool.Fail(err)
		if e.Tendency == nil || len(e.Start) == 0 {
			pool.Fail(cloud.Invalid("the system's equations need a tendency and a state to start from"))
		}
		pool.Fail(cloud.CheckRange("the number of hidden variables", e.Hidden, 0, len(e.Start)-1))
		f, x := e.Tendency, slices.Clone(e.Start)
		steps := math.Ceil(run.Interval / run.Step * (1 - 1e-12))
		dt := run.Interval / steps
		if !(run.Interval > 0 && run.Step > 0 && run.SpinUp >= 0 && steps*float64(run.Samples)+run.SpinUp/dt < 1e12) {
			pool.Fail(cloud.Invalid("the interval and the step must be positive, the spin-up not negative, and the run under 1e12 steps"))
		}
		out := allocate(pool, run.Samples, len(x)-e.Hidden)
		step := rungeKutta(f, x, dt)
		if run.Euler {
			step = euler(f, x, dt)
		}
		advance := func(steps float64) {
			for i := range int64(steps) {
				if i%256 == 0 {
					pool.Check()
				}
				step()
			}
			if sum := floats.Sum(x); sum-sum != 0 {
				pool.Fail(cloud.Invalid("the integration blew up with a step of %g; take a smaller step or other parameters", dt))
			}
		}
		pool.Expect(out.N)
		advance(run.SpinUp / dt)
		for i := range out.N {
			advance(steps)
			copy(out.Row(i), x)
			pool.Advance(1)
		}
		return out.Dense()
	})
}

// Gaussian returns independent standard normal values.
func Gaussian(ctx context.Context, rows, columns int, seed uint64) (*mat.Dense, error) {
	return work.Run(ctx, func(pool *work.Pool) *mat.Dense {
		out, rng := allocate(pool, rows, columns), rand.New(rand.NewPCG(seed, 0))
		for i := range out.Data {
			if i%(1<<16) == 0 {
				pool.Check()
			}
			out.Data[i] = rng.NormFloat64()
		}
		return out.Dense()
	})
}

func allocate(pool *work.Pool, rows, columns int) cloud.Cloud {
	pool.Fail(cloud.CheckShape(rows, columns))
	pool.Account().Charge(16 * rows * columns) // the result, and the caller's copy
	return cloud.New(rows, columns)
}

func euler(f Tendency, x []float64, dt float64) func() {
	k := make([]float64, len(x))
	return func() {
		f(k, x)
		floats.AddScaledTo(x, x, dt, k)
	}
}

func rungeKutta(f Tendency, x []float64, dt float64) func() {
	k, trial, sum := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	return func() {
		f(sum, x)
		floats.AddScaledTo(trial, x, dt/2, sum)
		for _, reach := range [2]float64{dt / 2, dt} {
			f(k, trial)
			floats.AddScaledTo(sum, sum, 2, k)
			floats.AddScaledTo(trial, x, reach, k)
		}
		f(k, trial)
		floats.AddScaledTo(sum, sum, 1, k)
		floats.AddScaledTo(x, x, dt/6, sum)
	}
}
