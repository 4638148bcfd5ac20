"""Tensors of solids, the free spin and attitude, against closed forms, Pinocchio and SciPy."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.spatial.transform import Rotation

from dynamics import InputError
from dynamics.inertia import Inertia
from dynamics.measured.tensor import read_tensor
from dynamics.rigid_body import solids
from dynamics.rigid_body.attitude import describe, gimbal_axes, quaternion_of, rate_matrix
from dynamics.rigid_body.spinning import flip_interval, flip_times, spin
from dynamics.tracing import numeric
from tests.support import REFERENCE, assert_close

BLOCK = REFERENCE["torque_free_body"]
BOX = solids.box(1.2, (0.3, 0.2, 0.1)).tensor
TURNS = Rotation.random(20, random_state=1)
FULL = np.array([[2, -0.5, 0.25], [-0.5, 3, 0.125], [0.25, 0.125, 4]])


def test_solids_agree_with_the_reference_and_pinocchio():
    assert_close(BOX, np.diag(BLOCK["principal_inertia"]))
    assert_close(solids.cylinder(2, 0.1, 0.5).tensor, pin.Inertia.FromCylinder(2, 0.1, 0.5).inertia)


def test_a_body_turned_30_degrees_about_z():
    R = Rotation.from_euler("z", 30, degrees=True).as_matrix()
    assert_close(Inertia(1, tensor=(1, 2, 2.5)).moved(R, np.zeros(3)).tensor[0, 1], -0.433013, 1e-6)


def test_principal_axes_and_the_equivalent_box_recover_a_turned_box():
    for R in TURNS.as_matrix():
        moments, axes = solids.principal(R @ BOX @ R.T)
        assert_close([np.abs(axes.T @ R), np.linalg.det(axes) * np.eye(3)], [np.eye(3)] * 2)
        assert_close(solids.equivalent_box(1.2, moments), (0.3, 0.2, 0.1))


@pytest.mark.parametrize("case", BLOCK["cases"])
@pytest.mark.parametrize("R", [np.eye(3), TURNS[0].as_matrix()], ids=["principal axes", "with products"])
def test_the_middle_axis_flip(case, R):
    tensor, w0 = R @ BOX @ R.T, R @ case["omega0"]
    run = spin(tensor, w0, 16.0, 250)
    flips = flip_times(run)
    assert_close([flips[0], *np.diff(flips)[:2]], [case["first_flip_time"]] + 2 * [case["flip_interval"]], 1e-7)
    assert_close(flip_interval(tensor, w0), case["flip_interval"])
    assert_close(run.motion.energy, case["kinetic_energy"])
    assert_close(run.in_space(run.momentum) - tensor @ w0, 0)
    assert_close(np.linalg.norm(run.momentum, axis=1), case["angular_momentum"])
    assert_close(spin(tensor, w0, case["omega_period"], 10).motion.qd[-1], w0, 1e-6)


@pytest.mark.parametrize("w0", [(3, 2, 0.5), (0.5, 2, 3)])
def test_the_elliptic_solution_holds_on_both_sides_of_the_separatrix(w0):
    assert_close(np.diff(flip_times(spin(BOX, w0, 8.0, 250))), flip_interval(BOX, w0), 1e-6)


def test_an_exact_spin_about_the_middle_axis_never_flips():
    assert flip_interval(BOX, (0, 5, 0)) == flip_interval(BOX, (0, 0, 0)) == np.inf


def test_euler_angle_rates_are_not_body_rates():
    assert_close(numeric(rate_matrix)(np.radians([30, 45, 0])) @ (0.1, 0.2, 0.3), (0.459808, 0.023205, 0.508845), 1e-6)


def test_attitude_agrees_with_scipy():
    angles, w, h = TURNS.as_euler("xyz"), np.array([0.3, -0.7, 0.5]), 1e-6
    found = numeric(describe)(numeric(quaternion_of)(angles), w)
    later, earlier = ((TURNS * Rotation.from_rotvec(step * w)).as_euler("xyz") for step in (h, -h))
    assert_close(found["R"], TURNS.as_matrix())
    assert_close(found["angles"], angles)
    assert_close(found["angle_rates"], (later - earlier) / (2 * h), 1e-6)
    assert_close(numeric(gimbal_axes)(angles) @ found["rate_matrix"] - np.eye(3), 0)


@pytest.mark.parametrize("pitch", [np.pi / 2, -np.pi / 2])
def test_gimbal_lock_gives_numbers_that_still_describe_the_attitude(pitch):
    found = numeric(describe)(numeric(quaternion_of)([0.4, pitch, 1.0]), [0.1, 0.2, 0.3])
    assert all(np.isfinite(value).all() for value in found.values())
    assert_close(Rotation.from_euler("xyz", found["angles"]).as_matrix(), found["R"])


@pytest.mark.parametrize(
    "text",
    [
        "2 -0.5 0.25\n-0.5 3 0.125\n0.25 0.125 4",
        "[[2, −.5, 2.5e-1], [−.5, 3., 0.125], [0.25, 0.125, 4]]",
        "Moments of inertia: ( grams * square millimeters )\nLxx = 2.00\tLxy = -0.50\tLxz = 0.25\n"
        "Lyx = -0.50\tLyy = 3.00\tLyz = 0.125\nLzx = 0.25\tLzy = 0.125\tLzz = 4.00",
        "Ixx 2 kg m^2\nIyx -0.5 kg m^2 Iyy 3.0E+00 kg m^2\nIzx 0.25, Izy 0.125,Izz 4",
        "惯性张量 Ｉｘｘ：２，I_yy：3，Izz：4，Ixy：－0.5，Ixz：0.25，Iyz：0.125",
    ],
)
def test_a_tensor_is_read_in_the_layouts_that_programs_write(text):
    assert_close(read_tensor(text), FULL)
    assert_close(read_tensor(text, "g·mm²", "integrals") * 1e9, 2 * np.diag(FULL.diagonal()) - FULL)


@pytest.mark.parametrize("form", ["<inertia {}/>", '<inertial><mass value="1"/><inertia\n{}/></inertial>', "{}"])
def test_urdf_is_in_si_units_and_tensor_entries_whatever_is_chosen(form):
    text = form.format('ixx="2" ixy="-0.5" ixz="0.25" iyy="3" iyz="0.125" izz="4"')
    assert_close(read_tensor(text), FULL)
    assert_close(read_tensor(text, "g·mm²", "integrals"), FULL)


def test_no_entry_of_a_real_body_is_blamed():
    for cloud in np.random.default_rng(0).normal(size=(50, 2, 3)):  # two particles and the origin: a flat body
        tensor = (cloud**2).sum() * np.eye(3) - cloud.T @ cloud
        solids.blame_entry(tensor)
        with pytest.raises(InputError, match="Izz"):
            solids.blame_entry(tensor + np.diag([0, 0, np.trace(tensor)]))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "tensor_count"),
        ("1 2 3 4 5 6", "tensor_count"),
        ("1,5 2,5 3,5", "tensor_count"),
        ("1 nan 1", "tensor_bad_word"),
        ("1 1e999 1", "tensor_too_large"),
        ("1 " * 3000, "tensor_too_long"),
        ("Ixx = 1 Iyy = 1", "tensor_missing"),
        *(
            (f"Ixx = 2 Iyy = 2 Izz = 2 Ixy = {entry}", "tensor_bad_entry")
            for entry in ("", "abc", "0,5", "1,234.5", "1 234", "1.2.3", "1 × 10^-3", "1/12", "1e", "1.0D-3")
        ),
        ("Lxx = 1 Lyy = 1 Lzz = 1 Ixx = 1 Iyy = 2 Izz = 2", "tensor_twice"),
        ("Ixx = 1 Iyy = 1 Izz = 1 Ixx = 2", "tensor_twice"),
        ("Ixx = 2 Iyy = 2 Izz = 2 Ixy = 0.5 Iyx = -0.5", "tensor_not_symmetric"),
        ("1 2 0 2 1 0 0 0 1", "tensor_not_positive"),
        ("0 0 0", "tensor_not_positive"),
        ("0 1 1", "tensor_not_positive"),
        ("1 1 3", "tensor_triangle"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_tensor_gets_its_reason(text, code):
    with pytest.raises(InputError) as refusal:
        solids.checked_tensor(read_tensor(text))
    assert refusal.value.code == code
