// Package grain takes out of a cloud what comes from the way that it was recorded, and
// would otherwise pass for regimes: rounding, point masses and wild values.
//
// Rounding cuts a smooth density into teeth with perfect gaps between them. Each value
// is therefore spread at random over its step, which restores a density and leaves real
// gaps open.
//
//   - stray.go replaces wild values and point masses, such as the zeros of rainfall.
//   - ladder.go spreads tied values, on steps that may be uneven.
//   - comb.go finds rounding whose ties were broken later, by a trend or a seasonal cycle.
//   - lattice.go finds rounding whose columns were mixed later.
//
// The constants of all four affect the answer. The cost is a sort of each column.
package grain
