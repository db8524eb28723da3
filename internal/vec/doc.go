// Package vec holds the vector kernels. Each works on blocks of 16 points or
// boxes, one to a lane: coordinate k of lane i is at block[16*k+i].
//
// Every kernel has a plain twin, used where the processor lacks AVX2 or the
// build has the purego tag. The geometric kernels never fuse a multiply with an
// add and sum the coordinates in order, so that one edge has one length, to the
// last bit, however and wherever it is computed.
package vec
