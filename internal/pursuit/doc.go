// Package pursuit finds the lines and planes in which a cloud looks least Gaussian.
//
// Each column of noise adds to every distance, so regimes that are plain along one
// line can be invisible in twenty columns. But noise looks Gaussian from every side
// once it is whitened, and regimes do not: they are lopsided or hollow. An index
// measures that, and is climbed from many starts (projection pursuit).
//
//   - frame.go holds whitened rows column by column, for the vector kernels.
//   - index.go defines the indices and their gradients.
//   - search.go chooses the starts and climbs.
//
// A search costs some hundreds of passes over at most a few thousand rows, and a
// few dozen over all of them.
package pursuit
