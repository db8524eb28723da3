// Package density ranks the points of a cloud: by a Gaussian kernel estimate,
// by counts in bins, by distance to measure, or by speed in phase space.
//
// Every estimator gives one value a row, larger for denser, and equal for equal
// rows unless it depends on time. No value depends on the number of cores.
package density
