package regimes

import (
	"context"

	"toporegimes/internal/cloud"
	"toporegimes/internal/work"
)

// The largest data that any package of this module takes.
const (
	MaxRows    = cloud.MaxRows
	MaxColumns = cloud.MaxColumns
	// MaxEOFColumns is the most columns whose EOFs can be found.
	MaxEOFColumns = cloud.MaxEOFColumns
)

// MinMembers is the fewest rows that count as a component, however small the slice.
const MinMembers = 4

// LeastSize is the fewest members with which a component of a slice of so many
// rows may be a regime: 1 % of them, and at least MinMembers.
func LeastSize(rows int) int { return max(MinMembers, (rows-1)/100+1) }

// Limits bound what a computation may use. A field that is not positive sets no bound.
type Limits struct {
	Workers int   // cores; by default GOMAXPROCS
	Memory  int64 // bytes of live data; garbage comes on top
}

// WithLimits returns a context that holds every function of this module to the
// limits, those of ph, density and systems too. It serves any number of calls.
// Calls that run at once share the memory, and the workers beyond their own goroutines.
func WithLimits(ctx context.Context, limits Limits) context.Context {
	return work.Limit(ctx, limits.Workers, limits.Memory)
}

// An InputError, returned as a pointer, says what is wrong with the data or the
// settings. Its fields Row and Column locate the fault, or are -1, and Problem is
// the message without them.
type InputError = cloud.InputError

// A MemoryError, returned as a pointer, stops a call before it exceeds
// Limits.Memory. Its fields Needed and Budget are in bytes; Needed is a lower bound.
type MemoryError = work.MemoryError
