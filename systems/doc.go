// Package systems generates the paper's test data: three chaotic systems with
// known regimes, and Gaussian noise, which has none. The same seed gives the
// same samples. [Integrate] also takes a [System] of your own.
package systems
