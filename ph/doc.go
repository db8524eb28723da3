// Package ph computes exact Vietoris-Rips persistence in degrees 0 and 1, over
// Z/2, in any dimension and with no maximum edge. Scale is edge length.
//
// # Idea
//
// A Rips complex has n² edges, but almost none of them matters. Order the edges
// totally, and call the points joined to both ends of an edge by earlier edges
// its lune. An edge with a point in its lune forms an apparent pair with a
// triangle, and changes nothing. The rest, the critical edges, are the relative
// neighbourhood graph, which has O(n) edges in low dimensions. Each one merges two
// components or gives birth to a loop.
//
// A loop is followed by a cocycle: a label, 0 or 1, on each edge, such that every
// triangle so far sums to 0. It starts as 1 on the birth edge alone. When edge ab
// arrives, each lune point c votes label(ac)+label(cb), and a unanimous vote is
// the label. A split vote is an obstruction, named by a triangle, the pivot. If a
// younger loop has the same pivot, adding its cocycle clears the obstruction.
// Otherwise the loop dies there. This is the usual reduction of the coboundary
// matrix, with no triangle ever stored.
//
// # Outline
//
//   - edge.go and filtration.go order the edges; neighbours.go lists them at each
//     point; entry.go changes the order where points have entry times.
//   - lune.go finds the critical edges, for all slices at once in the order of
//     tiers.go; components.go runs Kruskal over them.
//   - reduce.go pairs births with pivots, in parallel and deterministically.
//   - local.go extends a small cocycle edge by edge.
//   - column.go extends a thin one triangle by triangle, where points are crowded.
//   - quotient.go and sweep.go extend a large one on clusters of points, and
//     triangle.go finds where that labelling really fails.
//     coarsen.go merges its clusters again as the scale grows.
//   - stage.go derives a slice from a larger one, reworking only its rim;
//     orphan.go finds a new birth for a cocycle that has lost its own.
//   - loop.go and walk.go draw the shortest cycle of a bar.
//   - circle.go turns a loop into an angle, with landmarks.go, lift.go, lattice.go,
//     harmonic.go and ruler.go.
//
// Each tuned constant says whether it affects speed or the answer.
// docs/algorithm.md credits the prior work.
//
// # Cost
//
// In low intrinsic dimension the time is near-linear: nearly every loop dies
// within a few edges, and a large one needs some hundreds of clusters. In high
// dimension it is quadratic, with a vector kernel as the inner loop.
package ph
