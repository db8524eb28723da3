"""Any loop of any slice has a phase."""

import itertools

import numpy as np
import pytest
from cycles import CURVES, agreement, curve, flow, steps, winding

import toporegimes as tr


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("bunching", [0, 0.5])
def test_the_phase_is_true(name, bunching):
    rng = np.random.default_rng(0)
    angle = rng.uniform(0, 2 * np.pi, 1500)
    angle += bunching * np.sin(angle)
    assert agreement(tr.persistence(curve(name, angle, rng)).phase(0), angle) >= 0.98


def test_a_torus_has_two_independent_phases():
    rng = np.random.default_rng(1)
    u, v = rng.uniform(0, 2 * np.pi, (2, 2000))
    s = tr.persistence(
        np.c_[np.cos(u), np.sin(u), np.cos(v), np.sin(v)] + rng.normal(0, 0.05, (2000, 4)), top=2
    )
    phases = [s.phase(0), s.phase(1)]
    assert np.abs([[winding(p, loop.cycle) for loop in s.loops] for p in phases]).tolist() == [[1, 0], [0, 1]]
    assert agreement(*phases) < 0.1
    for phase in phases:  # each is a true coordinate of the torus
        assert (
            max(agreement(phase, j * u + k * v) for j, k in itertools.product(range(3), range(-2, 3))) > 0.98
        )


def test_the_slices_and_lines_of_a_reopened_bifiltration_have_phases_over_their_rows():
    x, angle = flow(800, -31.3, np.random.default_rng(2), "bent")
    x[[3, 400]] = np.nan
    fresh = tr.bifiltration(x, thresholds=[80])
    b = tr.open(fresh.to_dataset())
    assert np.array_equal(b[80].phase(), fresh[80].phase())
    for s in (b[80], b.line(start=(50, 0), end=(100, 2))):
        everywhere = s.predict_phase(b.points)
        assert np.array_equal(everywhere[s.rows], s.phase())
        assert agreement(s.phase(), angle[s.rows]) >= 0.98
        assert np.nanmean(steps(everywhere)) == pytest.approx(1 / 31.3, rel=0.02)


def test_a_slice_keeps_its_own_points():
    x = curve("ring", np.arange(200.0), np.random.default_rng(3))
    s = tr.persistence(x)
    before, x[:] = s.phase(), 0
    assert np.array_equal(s.phase(), before)
    with pytest.raises(ValueError, match="3 columns but the loop was found in 2"):
        s.predict_phase(np.eye(3))


def test_a_loop_with_no_integer_lift_is_refused():
    x, y, z = (sphere := np.random.default_rng(4).normal(size=(3, 600))) / np.linalg.norm(sphere, axis=0)
    projective_plane = np.c_[x * x, y * y, z * z, 2**0.5 * np.c_[x * y, y * z, z * x]]
    with pytest.raises(ValueError, match="no integer lift"):
        tr.persistence(projective_plane).phase(0)
