import numpy as np
import pytest
from clouds import blobs, cloud
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import toporegimes as tr

B = tr.bifiltration(blobs(600)[0])


def test_a_line_meets_each_slice_where_it_crosses_it():
    line = B.line(start=(20, 0.1), end=(60, 0.3))
    for s in list(B)[:-1]:
        r = 0.1 + (s.threshold - 20) * 0.005 - 1e-9
        for ours, theirs in ((line.h0, s.h0), (line.h1, s.h1)):
            assert len({((bars[:, 0] <= r) & (r < bars[:, 1])).sum() for bars in (ours, theirs)}) == 1
    assert line.h0[0].tolist() == [0, np.inf]
    np.testing.assert_allclose(line.h1_thresholds, np.minimum(200 * line.h1, 100))
    assert B.line(start=(0, 0.2), end=(100, 0.3)).h0[0, 0] == 0.2
    with pytest.raises(ValueError, match="positive slope"):
        B.line(start=(20, 0.3), end=(60, 0.3))


def test_the_later_born_dies_whatever_its_size():
    s = tr.persistence([0, 5, 5.1, 5.2], entry=[0.5, 1, 1, 1])
    assert s.h0.tolist() == [[0.5, np.inf], [1, 5]]
    assert [c.members.tolist() for c in s.components] == [[0], [1, 2, 3]]


def parts(rows, distance):
    return connected_components(cdist(B.points[rows], B.points[rows]) <= distance)[1]


def test_betti_numbers():
    counts = B.betti(0)
    assert counts.sizes == {"threshold": 100, "distance": 200}
    for p, k in ((7, 3), (55, 20), (100, 9)):
        assert counts.sel(threshold=p)[k] == parts(B.ranking[: 6 * p], float(counts.distance[k])).max() + 1
    assert B.betti(0, thresholds=70, distances=0.4, min_size=20).item() == 3
    ring = tr.bifiltration(cloud(np.random.default_rng(0), "ring", 500, 2))
    assert ring.betti(1, min_lifespan=0.5).sel(threshold=100).max() == 1


@pytest.mark.parametrize("distance", [0, 0.1, 0.3, np.inf])
def test_the_cluster_tree_has_the_components_of_each_slice(distance):
    tree = B.cluster_tree(distance=distance, min_size=5)
    for s in B:
        rows = np.sort(s.rows)
        part = parts(rows, distance)
        want = {tuple(rows[part == k]) for k in np.flatnonzero(np.bincount(part) >= 5)}
        assert {tuple(node.members) for node in tree.nodes if node.threshold == s.threshold} == want
    for node in tree.nodes:
        assert node.threshold == 100 or np.isin(node.members, tree.nodes[node.parent].members).all()


def test_the_cluster_tree_takes_any_number_of_stray_rows():
    b = tr.bifiltration(blobs(36_000)[0])
    tree = b.cluster_tree()
    assert (b[100].h0[:, 1] > tree.distance).sum() > 1000
    assert len(tree.leaves) == 3


@pytest.mark.parametrize("distance", [-1, np.nan])
def test_the_cluster_tree_needs_a_length(distance):
    with pytest.raises(ValueError, match="a length of 0 or more"):
        B.cluster_tree(distance=distance)


def test_jetlat_splits_in_two(jetlat):
    assert [leaf.size for leaf in tr.bifiltration(jetlat).cluster_tree().leaves[-2:]] == [873, 108]


def test_a_degree_may_be_any_number_equal_to_0_or_1():
    b = tr.bifiltration(cloud(np.random.default_rng(0), "ring", 200, 2))
    for degree, same in [(1, 1.0), (1, True), (0, np.float32(0))]:
        assert b.betti(same, thresholds=[50, 90]).identical(b.betti(degree, thresholds=[50, 90]))
    with pytest.raises(ValueError, match="0 for components"):
        b.betti(0.5)


def test_slices_can_be_reversed():
    b = tr.bifiltration(blobs(100)[0], thresholds=[20, 50, 90])
    assert [s.threshold for s in reversed(b)] == [90, 50, 20]
