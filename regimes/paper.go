package regimes

import "slices"

// paperRule is the test of Strommen et al.: a feature must outlive every one of the
// surrogates', at any threshold and in either degree. It is not calibrated.
type paperRule struct{}

func (paperRule) calibrate(noise []scores, own scores) scale {
	s := scale{mean: make(scores, len(own)), spread: slices.Repeat(scores{1}, len(own))}
	for _, run := range noise {
		s.reference = append(s.reference, slices.Max(run))
	}
	s.bar = slices.Max(s.reference)
	return s
}
