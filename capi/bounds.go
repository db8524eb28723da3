package main

// #include "exports.h"
import "C"

import (
	"toporegimes/density"
	"toporegimes/ph"
	"toporegimes/regimes"
)

var bounds = map[string]C.int64_t{
	C.TR_BOUND_ROWS:              regimes.MaxRows,
	C.TR_BOUND_COLUMNS:           regimes.MaxColumns,
	C.TR_BOUND_KDE_COLUMNS:       density.MaxKDEColumns,
	C.TR_BOUND_EOF_COLUMNS:       regimes.MaxEOFColumns,
	C.TR_BOUND_TOP:               ph.MaxTop,
	C.TR_BOUND_THRESHOLDS:        ph.MaxSlices,
	C.TR_BOUND_DRAWS:             regimes.MaxSurrogates,
	C.TR_BOUND_TABLE_COLUMNS:     regimes.MaxOriginColumns,
	C.TR_BOUND_EMBEDDING_COLUMNS: regimes.MaxEmbeddingColumns,
	C.TR_BOUND_TURNS:             regimes.LeastTurns,
	C.TR_BOUND_MEMBERS:           regimes.MinMembers,
}

//export tr_bound
func tr_bound(name *C.char) C.int64_t {
	if bound, ok := bounds[C.GoString(name)]; ok {
		return bound
	}
	return C.TR_INVALID
}

//export tr_least_size
func tr_least_size(rows C.int64_t) C.int64_t { return C.int64_t(regimes.LeastSize(int(rows))) }
