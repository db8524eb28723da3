package regimes_test

import (
	"context"
	"fmt"

	"toporegimes/regimes"
	"toporegimes/systems"
)

func ExampleFind() {
	ctx := context.Background()
	data, _ := systems.Gaussian(ctx, 1000, 2, 0)
	for i := 0; i < 1000; i++ {
		if data.At(i, 1) > 0 {
			data.Set(i, 0, data.At(i, 0)+8)
		}
	}
	_, verdict, err := regimes.Find(ctx, data, regimes.Method{}, regimes.Test{Alpha: 0.05}, 19)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(verdict.Components), "components and", len(verdict.Loops), "loops")
	// Output: 2 components and 0 loops
}
