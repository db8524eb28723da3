// Package kdtree is a k-d tree with two faces.
//
// As a binary tree it goes down to single points, and its nodes are the
// clusters on which large loops are followed. Points are renumbered so that
// every node is a range of them.
//
// For searches, the same nodes are grouped sixteen to a block: a leaf is a block
// of points, a fan is a block of boxes, and one kernel call tests either.
//
// Boxes prune nothing in wide data, so they cover the leading columns only, and
// where it is small enough a table holds every distance.
package kdtree
