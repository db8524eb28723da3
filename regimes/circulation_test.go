package regimes_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"toporegimes/ph"
	"toporegimes/regimes"
)

// noisyRotation returns angles that advance with a period, and diffuse.
func noisyRotation(rng *rand.Rand, n int, period, diffusion float64) []float64 {
	angles := []float64{wholeTurn * rng.Float64()}
	for len(angles) < n {
		angles = append(angles, angles[len(angles)-1]+wholeTurn/period+diffusion*rng.NormFloat64())
	}
	return angles
}

func ringPhase(t testing.TB, rng *rand.Rand, angles []float64, timeline regimes.Timeline) regimes.LoopPhase {
	loops := phaseLoopsOf(t, closedCurve(unitRing).sample(rng, angles, 0.08), ph.Options{Top: 1})
	return phasesOf(t, loops, nil, &timeline)[0]
}

func TestPhaseRisesEvenlyWithTime(t *testing.T) {
	for _, period := range []float64{37.3, -37.3, 3.3} {
		rng := rand.New(rand.NewPCG(1, 2))
		clock := noisyRotation(rng, 2000, period, 0.01)
		angles := slices.Clone(clock)
		for i, u := range angles {
			angles[i] += 0.7 * math.Sin(u) // nearly six times as fast on one side
		}
		p := ringPhase(t, rng, angles, regimes.Timeline{})
		if r := meanResultant(p.Angles, clock, math.Copysign(1, period)); r < 0.98 {
			t.Errorf("period %g: the phase follows time by %.3f", period, r)
		}
		if !p.GoesRound || math.Abs(p.Period/math.Abs(period)-1) > 0.01 || math.Abs(p.Turns*p.Period-1999) > 1e-6 {
			t.Errorf("period %g: %+v", period, p.Circulation)
		}
		if travel := turnsAlong(angles, p.Cycle); float64(travel) != math.Copysign(1, period) || turnsAlong(p.Angles, p.Cycle) != 1 {
			t.Errorf("period %g: the cycle runs against the flow", period)
		}
	}
}

// Each run starts 0.4 turns on from where the last ended, which would shorten the period by half.
func TestNoTurnIsCountedAcrossAGapOrMember(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	var timeline regimes.Timeline
	angles := noisyRotation(rng, 1500, 50, 0)
	for row := range angles {
		angles[row] += 0.413 * wholeTurn * float64(row/15)
		if row%30 == 0 {
			timeline.Members = append(timeline.Members, row)
		} else if row%15 == 0 {
			timeline.Gaps = append(timeline.Gaps, row)
		}
	}
	if p := ringPhase(t, rng, angles, timeline); !(math.Abs(p.Period-50) < 1.5 && math.Abs(p.Turns-28) < 1) {
		t.Errorf("%+v", p.Circulation)
	}
}

var aimlessFlows = map[string]func(rng *rand.Rand, n int) []float64{
	"independent": func(rng *rand.Rand, n int) []float64 { return randomAngles(rng, n, 0.5) },
	"random walk": func(rng *rand.Rand, n int) []float64 { return noisyRotation(rng, n, math.Inf(1), 0.7) },
	"with momentum": func(rng *rand.Rand, n int) []float64 {
		angles, speed := make([]float64, n), 0.0
		for i := 1; i < n; i++ {
			speed = 0.8*speed + 0.24*rng.NormFloat64()
			angles[i] = angles[i-1] + speed
		}
		return angles
	},
	"three clusters": func(rng *rand.Rand, n int) (angles []float64) {
		for at := 0; len(angles) < n; angles = append(angles, wholeTurn*float64(at)/3+0.4*rng.NormFloat64()) {
			if rng.Float64() < 0.2 {
				at += 1 + rng.IntN(2)
			}
		}
		return angles
	},
}

func TestAFlowWithNoDirectionHasNoPeriod(t *testing.T) {
	for name, flow := range aimlessFlows {
		rng, alarms := rand.New(rand.NewPCG(3, 4)), 0
		for range 60 {
			p := ringPhase(t, rng, flow(rng, 200), regimes.Timeline{})
			if p.GoesRound {
				alarms++
			} else if !math.IsNaN(p.Period) || !math.IsNaN(p.Turns) || len(p.Angles) != 200 {
				t.Fatalf("%s: %+v", name, p.Circulation)
			}
		}
		if alarms > 3 { // at 1 %, more has a chance of 0.003
			t.Errorf("%s goes round in %d of 60 draws", name, alarms)
		}
	}
}

func TestThePeriodsIntervalHoldsIt(t *testing.T) {
	rng, held := rand.New(rand.NewPCG(4, 5)), 0
	for range 100 {
		p := ringPhase(t, rng, noisyRotation(rng, 200, 15, 0.2), regimes.Timeline{})
		if p.Interval[0] < 15 && 15 < p.Interval[1] && p.Interval[1]-p.Interval[0] < 5 {
			held++
		}
	}
	if held < 88 { // at 95 %, fewer has a chance of 0.002
		t.Errorf("a narrow interval held the period in %d of 100 draws", held)
	}
}
