// Capi is the C interface, built with -buildmode=c-shared and described in
// toporegimes.h. It converts arguments and results, and computes nothing.
//
// To add a starter, declare it in the header with the names of its results. Export
// a function that reads its arguments with a decoder and passes the work to start,
// which it ends by putting results. A new field goes at the end of its struct, is
// eight bytes wide or a view, and has zero as its default.
package main

func main() {}
