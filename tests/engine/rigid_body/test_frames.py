"""NED/FRD against ENU/FLU, with SciPy's rotations as the judge."""

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.measured.flight_logs.record import FlightLog, to_matrices
from dynamics.rigid_body import frames
from tests.support import assert_close

TURNS = Rotation.random(50, random_state=0)


def swapped(turns):
    rest = np.zeros((len(turns), 3))
    flight = FlightLog(rest[:, 0], rest, turns.as_quat(scalar_first=True), rest, rest, rest, rest[:, 0] == 0)
    return Rotation.from_matrix(to_matrices(flight.in_other_frames().quaternion))


def test_north_east_down_is_y_x_minus_z():
    assert_close(frames.swap_world([1, 2, 3]), [2, 1, -3])
    assert_close(frames.swap_body([1, 2, 3]), [1, -2, -3])
    assert_close(frames.to_display([1, 2, 3]), [1, -2, -3])


def test_a_vector_points_the_same_way_in_either_convention():
    R, v_B = TURNS.as_matrix(), np.array([0.3, -1.0, 2.0])
    assert_close(swapped(TURNS).as_matrix() @ frames.swap_body(v_B), frames.swap_world(R @ v_B))
    assert_close(frames.rotation_to_display(R) @ v_B, frames.to_display(R @ v_B))


def test_quaternions_and_angles_agree():
    assert_close(frames.swap_euler(TURNS.as_euler("xyz")), swapped(TURNS).as_euler("xyz"))


def test_swapping_twice_changes_nothing():
    angles = TURNS.as_euler("xyz")
    assert_close(swapped(swapped(TURNS)).as_matrix(), TURNS.as_matrix())
    assert_close(frames.swap_euler(frames.swap_euler(angles)), angles)
