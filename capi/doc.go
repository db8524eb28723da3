// Capi is the C interface, built with -buildmode=c-shared and described in
// toporegimes.h. It converts arguments and results, and computes nothing.
package main

func main() {}
