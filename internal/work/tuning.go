package work

import "context"

type loopBudgetKey struct{}

// WithLoopBudget sets how many steps a loop may take edge by edge before it moves
// to clusters. No bar depends on it: tests set it to force each path of the engine.
func WithLoopBudget(ctx context.Context, steps int) context.Context {
	return context.WithValue(ctx, loopBudgetKey{}, steps)
}

// LoopBudget returns what WithLoopBudget set, or else zero.
func LoopBudget(ctx context.Context) int {
	steps, _ := ctx.Value(loopBudgetKey{}).(int)
	return steps
}
