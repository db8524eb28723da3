package regimes_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"toporegimes/ph"
	"toporegimes/regimes"
	"toporegimes/systems"
)

func ExampleWithLimits() {
	data, _ := systems.Gaussian(context.Background(), 100_000, 3, 0)
	ctx := regimes.WithLimits(context.Background(), regimes.Limits{Workers: 1, Memory: 10e6})

	_, err := regimes.Bifiltrate(ctx, data, regimes.Method{})
	if memory, ok := errors.AsType[*regimes.MemoryError](err); ok {
		fmt.Println("it needs more than", memory.Budget, "bytes")
	}

	data.Set(7, 2, math.NaN())
	_, err = regimes.Bifiltrate(ctx, data, regimes.Method{})
	if input, ok := errors.AsType[*regimes.InputError](err); ok {
		fmt.Println(input.Row, input.Column, input.Problem)
	}
	// Output:
	// it needs more than 10000000 bytes
	// 7 2 is NaN; drop or fill such values
}

func TestADeadlineIsReportedAsOne(t *testing.T) {
	data, _ := systems.Gaussian(context.Background(), 200_000, 8, 0)
	for _, parent := range []context.Context{t.Context(), regimes.WithLimits(t.Context(), regimes.Limits{Workers: 1})} {
		ctx, cancel := context.WithTimeout(parent, 5*time.Millisecond)
		defer cancel()
		if _, err := ph.Persistence(ctx, data, ph.Options{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLeastSize(t *testing.T) {
	for rows, want := range map[int]int{0: 4, 400: 4, 401: 5, 10_000: 100} {
		if got := regimes.LeastSize(rows); got != want {
			t.Errorf("%d rows: got %d, not %d", rows, got, want)
		}
	}
}
