"""Which inertias a real body can have."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dynamics.rigid_body.validity import why_impossible

TURN = Rotation.from_rotvec([0.4, -0.9, 0.3]).as_matrix()


@pytest.mark.parametrize("points", [1, 2, 3, 20])
@pytest.mark.parametrize("size", [1e-4, 1, 1e3])
def test_any_cloud_of_masses_is_possible(points, size):
    cloud = size * np.random.default_rng(points).normal(size=(points, 3))
    cloud -= cloud.mean(axis=0)
    assert why_impossible(points, (cloud**2).sum() * np.eye(3) - cloud.T @ cloud) is None


def test_a_plate_rounded_to_four_digits_is_possible():
    assert why_impossible(1, [0.3333, 0.6666, 1.0]) is None


@pytest.mark.parametrize(
    ("mass", "tensor", "reason"),
    [
        (1, [1, np.nan, 1], "not_finite"),
        (-1, [1, 1, 1], "negative_mass"),
        (0, [1, 1, 1], "massless"),
        (0, [0, 0, 0], None),
        (1, [[2, 0.5, 0], [0, 2, 0], [0, 0, 2]], "not_symmetric"),
        (1, [[1, 2, 0], [2, 1, 0], [0, 0, 1]], "not_positive_definite"),
        (1, [-1, -1, -1], "not_positive_definite"),
        (1, 1e-9 * TURN @ np.diag([1, 2, 3.1]) @ TURN.T, "triangle_inequality"),
    ],
)
def test_the_reason_is_named(mass, tensor, reason):
    assert why_impossible(mass, tensor) == reason
