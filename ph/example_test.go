package ph_test

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"toporegimes/ph"
)

func ExamplePersistence() {
	rectangle := mat.NewDense(4, 2, []float64{0, 0, 3, 0, 3, 4, 0, 4})
	s, err := ph.Persistence(context.Background(), rectangle, ph.Options{Top: 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(s.H1, len(s.Loops[0].Parts[0]))
	// Output: [{4 5}] 4
}
