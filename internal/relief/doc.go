// Package relief measures the peaks and holes of a density along a line or in a plane.
//
// The density is a kernel sum on a grid. As a level falls through it, each peak
// appears and then joins a higher one at a pass; each hole is enclosed at the lowest
// point of its rim and then fills. That is persistence in density, where package ph
// takes it in distance. A dip is the fall from a peak to its pass, or from a rim to
// the floor of its hole, and is measured in standard errors.
//
//   - grid.go bins the rows, and smooths the counts into a field.
//   - basins.go pairs peaks with passes; dip.go measures the falls.
//   - flood.go shares the cells out among chosen peaks.
//   - plateau.go levels the dips, and draws the ones that sampling noise would cut.
//
// After one pass over the rows to bin them, the cost is linear in the cells, and each
// dip that could matter takes another pass.
package relief
