package regimes

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"toporegimes/density"
)

// twoStates has regimes along the sum of its first two columns, and the state of each row.
func twoStates(rows, columns int) (*mat.Dense, []int) {
	rng, data, states := rand.New(rand.NewPCG(5, 5)), mat.NewDense(rows, columns, nil), make([]int, rows)
	fillNormal(data.RawMatrix().Data, rng)
	for i := range states {
		states[i] = rng.IntN(3) / 2
		data.RawRowView(i)[0] += 5 * float64(states[i])
		data.RawRowView(i)[1] += 5 * float64(states[i])
	}
	return data, states
}

func TestFindLabelsTheStatesWithAnyWorkers(t *testing.T) {
	data, states := twoStates(600, 8)
	var verdicts []*Verdict
	for _, workers := range []int{1, 3} {
		_, v, err := Find(WithLimits(context.Background(), Limits{Workers: workers}), data, Method{EOFs: 5}, Test{Alpha: 0.05}, 19)
		if err != nil {
			t.Fatal(err)
		}
		verdicts = append(verdicts, v)
	}
	v := verdicts[0]
	if !reflect.DeepEqual(v.Labels, states) || len(v.Components) != 2 || v.Components[0].View == nil || v.Levels != nil {
		t.Errorf("there are %d components, and the labels are %v", len(v.Components), v.Labels)
	}
	if other := verdicts[1]; !reflect.DeepEqual(v.Components, other.Components) || v.Bar != other.Bar || v.GaussianP != other.GaussianP {
		t.Error("the verdict depends on the workers")
	}
}

func TestFindRefusesWhatItCannotTest(t *testing.T) {
	data, _ := twoStates(100, 2)
	for name, settings := range map[string]struct {
		Method
		Test
	}{
		"fixed densities": {Method{Density: make(density.Given, 100)}, Test{Alpha: 0.05}},
		"too small alpha": {Method{}, Test{Alpha: 0.01}},
		"an unknown null": {Method{}, Test{Alpha: 0.05, Null: 9}},
		"half an origin":  {Method{}, Test{Alpha: 0.05, Origin: Origin{Table: data}}},
	} {
		if _, _, err := Find(context.Background(), data, settings.Method, settings.Test, 19); !errors.As(err, new(*InputError)) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestBlocksOutlastTheMemoryAndKeepSeasonsWhole(t *testing.T) {
	rng, white, slow := rand.New(rand.NewPCG(6, 6)), make([]float32, 2700), make([]float32, 2700)
	for i := 1; i < len(white); i++ {
		white[i] = float32(rng.NormFloat64())
		slow[i] = 0.95*slow[i-1] + 0.312*white[i]
	}
	unbroken, winters := []int{0, 2700}, []int{}
	for start := 0; start <= 2700; start += 90 {
		winters = append(winters, start)
	}
	if fine, coarse := cutBlocks(unbroken, [][]float32{white}), cutBlocks(unbroken, [][]float32{white, slow}); len(fine.Ends) < 100 || coarse.Ends[0] < 50 {
		t.Errorf("white noise has %d blocks, and red noise blocks of %d rows", len(fine.Ends), coarse.Ends[0])
	}
	if got := cutBlocks(winters, [][]float32{white}).Ends; !reflect.DeepEqual(got, winters[1:]) {
		t.Errorf("winters are cut at %v", got)
	}
}
