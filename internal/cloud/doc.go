// Package cloud holds a set of points as the rows of a flat array.
package cloud
