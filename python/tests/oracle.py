"""Barcodes by Gudhi, to compare ours with."""

import gudhi
import numpy as np
from scipy.spatial.distance import cdist


def by_gudhi(points, entry=None):
    entry = np.zeros(len(points)) if entry is None else entry
    values = np.maximum(cdist(points, points), np.maximum.outer(entry, entry))
    tree = gudhi.SimplexTree.create_from_array(values)
    tree.expansion(2)
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    return [tree.persistence_intervals_in_dimension(k).reshape(-1, 2) for k in (0, 1)]


def assert_same(got, want):
    for ours, theirs in zip(got, want, strict=True):
        ours, theirs = (b[b[:, 1] - b[:, 0] > 1e-12] for b in (ours, theirs))
        ours, theirs = (b[np.lexsort(b.T[::-1])] for b in (ours, theirs))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
