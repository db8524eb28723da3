// Package regimes says whether data has regimes, which they are, and how sure that is.
//
// [Bifiltrate] is the method of Strommen, Chantry, Dorrington and Otter: scale the data, rank
// it by density, and compute the persistence of the densest 10, 20 ... 100 %. [Find] adds a
// calibrated test, and [Phases] turns a loop into a coordinate.
//
// # The test
//
// Each column of noise adds to every distance, so the full space hides what a line or a plane
// shows plainly. The test looks at both. In a view, a regime is a peak or a hole whose dip is
// deeper than the same search finds in Gaussian surrogates, and than sampling noise would cut
// in a plateau. In the full space it is a bar that outlives the surrogates', and has such a dip.
//
//   - record.go takes out rounding and wild values; blocks.go cuts time into blocks.
//   - null.go, with spectra.go, autoregression.go and embedding.go, draws surrogates.
//   - depth.go and lifespans.go are the statistics; rule.go and paper.go turn them into p-values.
//   - survey.go measures the data's views, and plateau.go guards them.
//   - peaks.go and holes.go make regimes of the views' dips.
//   - screen.go says if the full space can add anything. Then fullspace.go judges its bars:
//     section.go, pass.go and hollow.go guard them, and register.go reports each once.
//   - examination.go and verdict.go are the two halves of [Find]. They can be called apart, as
//     [Examine] and [Examination.Judge], with the costly [Noise] between them spread elsewhere.
//   - phase.go, winding.go and circulation.go give each loop a phase and a period.
//
// # Cost
//
// A surrogate's views take time linear in the rows. Its bifiltration costs far more, and is
// run only if the full space has a bar with a dip that the views have not explained.
package regimes
