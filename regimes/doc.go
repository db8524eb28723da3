// Package regimes is the method of Strommen, Chantry, Dorrington and Otter: scale
// the data, rank it by density, and compute the persistence of the densest 10,
// 20 ... 100 %. It adds a calibrated test of which features are real.
//
// [Bifiltrate] is the method itself. [Find] is the test, which has two halves that
// can also be called apart, to spread the work: [Noise] runs the method on
// surrogates, and [Judge] sets the data against them. A feature is a regime if it
// outlives the surrogates' and the density really dips across it.
package regimes
