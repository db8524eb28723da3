// Package order sorts by floating-point keys in linear time.
package order
