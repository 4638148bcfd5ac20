"""The quadrotor against reference values, Pinocchio, MuJoCo and the conservation laws."""

from dataclasses import replace

import mujoco
import numpy as np
import pinocchio as pin
import pytest
from scipy.spatial.transform import Rotation

from dynamics.flight import manoeuvres
from dynamics.flight.autopilot import OpenLoop, cascade, open_loop
from dynamics.flight.simpler_models import fly_shortcut, gap_between
from dynamics.flight.simulator import Flight, fly
from dynamics.flight.trim import max_thrust, top_speed, trim
from dynamics.systems.quadrotor import SPIN, VEHICLES, quadrotor, with_payload
from dynamics.tracing import numeric
from tests.support import REFERENCE, assert_close, to_pinocchio

BLOCK = REFERENCE["quadrotor"]
GIVEN = BLOCK["params"]
PLAIN = quadrotor(
    GIVEN["m"],
    GIVEN["inertia_diag"],
    np.hypot(0.16, 0.16),
    **{name: GIVEN[name] for name in ("kT", "kQ", "CdA")},
    lag=0.02,
    max_speed=900,
    rotor_inertia=0,
)
X500 = VEHICLES["x500"]
LOADED = with_payload(X500, 0.4, 0.5)


def holding(vehicle, speeds):
    speeds = tuple(map(float, speeds))
    return Flight(vehicle, OpenLoop(speeds, speeds, vehicle.kT))


def sample(vehicle, speeds, quaternion=(1, 0, 0, 0), w=(0, 0, 0), v=(0, 0, 0)):
    return numeric(Flight.sample, holding(vehicle, speeds))([0.0], np.r_[0, 0, 0, quaternion, w, v, speeds, 0, 0])


def test_the_layout_is_the_reference_one():
    assert_close(PLAIN.hubs, GIVEN["rotor_positions"])
    assert list(SPIN) == GIVEN["spin"]


def test_the_x500_is_its_frame_and_its_rotors_together():
    """The links of x500_base/model.sdf in PX4-gazebo-models, with each blade's inertia averaged over a turn."""
    whole = pin.Inertia(2.0, np.zeros(3), np.diag([0.0216667, 0.0216667, 0.04]))
    across = (3.8465e-7 + 2.6116e-5) / 2
    for x, y in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        whole += pin.Inertia(0.0160769, np.array([0.174 * x, 0.174 * y, 0.06]), np.diag([across, across, 2.6499e-5]))
    assert X500.inertia.mass == pytest.approx(whole.mass, rel=1e-3)
    assert X500.inertia.tensor == pytest.approx(whole.inertia, rel=1e-3)


def test_the_hummingbird_has_rotorpys_sideways_drag():
    assert trim(VEHICLES["hummingbird"], 10.0).drag == pytest.approx(0.005 * 10**2, rel=0.03)


@pytest.mark.parametrize("case", BLOCK["sign_tests_level_at_rest"], ids=lambda case: case["case"])
def test_signs_of_the_moments(case):
    now = sample(PLAIN, case["rotor_speeds"])
    assert_close(now["differential"] + now["reaction"], case["moment"])
    assert_close(now["dw"], case["pqr_dot"])


@pytest.mark.parametrize("row", BLOCK["trim"]["rows"])
def test_trim_is_the_reference_and_is_an_equilibrium(row):
    speed, drag, pitch, thrust, rotor, _, u, w = row
    found = trim(PLAIN, speed)
    assert_close(
        [found.drag, np.degrees(found.pitch), found.thrust, *found.rotors], [drag, pitch, thrust] + 4 * [rotor]
    )
    now = sample(PLAIN, found.rotors, (np.cos(found.pitch / 2), 0, np.sin(found.pitch / 2), 0), v=(u, 0, w))
    assert_close([now["dv"], now["dw"], now["velocity"]], [[0, 0, 0], [0, 0, 0], [speed, 0, 0]])
    assert_close(now["air_angles"], [found.pitch, 0])


def test_the_autopilot_settles_at_the_reference_trim():
    speed, _, pitch, _, rotor, _, u, w = BLOCK["trim"]["rows"][-1]
    flown = fly(Flight(PLAIN, cascade(PLAIN, manoeuvres.forward(float(speed), 2.0))), 16.0, 10)
    assert_close([np.degrees(flown["angles"][-1, 1]), *flown["v"][-1]], [pitch, u, 0, w], 1e-5)
    assert_close(flown["rotors"][-1], rotor, 1e-6)


def test_asked_for_too_much_it_keeps_its_height_at_the_top_speed():
    flown = fly(Flight(X500, cascade(X500, manoeuvres.forward(30.0, 2.0))), 16.0, 10)
    assert_close([*flown["velocity"][-1], flown["position"][-1, 2]], [top_speed(X500), 0, 0, 0], 1e-4)
    assert flown["rotors"].max() == pytest.approx(X500.max_speed, rel=1e-5)
    assert trim(LOADED, top_speed(LOADED)).rotors.max() == pytest.approx(LOADED.max_speed)
    assert max_thrust(VEHICLES["crazyflie"]) == pytest.approx(2.25 * 0.027 * 9.81)


@pytest.mark.parametrize("seed", range(4))
def test_the_twelve_equations_add_up_and_agree_with_pinocchio(seed):
    rng = np.random.default_rng(seed)
    turn, w, v = Rotation.random(random_state=rng), 3 * rng.normal(size=3), 5 * rng.normal(size=3)
    now = sample(LOADED, rng.uniform(500, 1000, 4), np.roll(turn.as_quat(), 1), w, v)
    force, moment = now["thrust"] + now["drag"], now["differential"] + now["reaction"] + now["gyroscopic"]
    twin, _ = to_pinocchio(LOADED.airframe)
    expected = pin.aba(twin, twin.createData(), np.r_[0, 0, 0, turn.as_quat()], np.r_[v, w], np.r_[force, moment])
    assert np.abs(LOADED.inertia.tensor[np.triu_indices(3, 1)]).min() > 1e-3
    assert_close(np.r_[now["dv"], now["dw"]], expected, 1e-10)
    assert_close(LOADED.inertia.mass * now["dv"], force + now["weight"] + now["transport"])
    assert_close(LOADED.inertia.tensor @ now["dw"], moment + now["coupling"])
    assert_close(now["angle_rates"] @ now["M"] @ now["angle_rates"], w @ LOADED.inertia.tensor @ w)
    assert_close(now["wind_axes"][:, 0] * now["airspeed"], now["velocity"])
    assert_close([np.linalg.det(now["wind_axes"]), now["wind_axes"][:, 2] @ now["R"][:, 1]], [1, 0])


def test_a_tumble_with_products_of_inertia_matches_mujoco():
    """MuJoCo is given the bare airframe, the payload and four thrusters, and finds the centre of mass itself."""
    bare = replace(X500, CdA=0.0, rotor_inertia=0.0)
    vehicle, fractions = with_payload(bare, 0.4, 0.5), np.array([1.03, 0.96, 1.05, 1.0])
    speeds = trim(vehicle, 0.0).rotors * fractions
    flown = fly(holding(vehicle, speeds), 1.5, 40, np.r_[0, 0, 0, 1, np.zeros(9), speeds, 0, 0])

    def words(numbers):
        return " ".join(map(repr, np.asarray(numbers, dtype=float).tolist()))

    sites = "".join(f'<site name="s{i}" pos="{words(hub)}"/>' for i, hub in enumerate(bare.hubs))
    motors = "".join(f'<motor site="s{i}" gear="0 0 -1 0 0 {-spin * 0.016}"/>' for i, spin in enumerate(SPIN))
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><option gravity="0 0 9.81" timestep="2e-4" integrator="RK4"/>
        <worldbody><body><freejoint/><inertial pos="0 0 0" mass="2.064" diaginertia="0.0239 0.0239 0.044"/>{sites}
        <body pos="{words([0.087, 0.087, 0.087 * np.sqrt(2)])}">
        <inertial pos="0 0 0" mass="0.4" diaginertia="1e-12 1e-12 1e-12"/></body>
        </body></worldbody><actuator>{motors}</actuator></mujoco>""")
    data = mujoco.MjData(model)
    data.ctrl[:] = bare.kT * speeds**2
    mujoco.mj_forward(model, data)
    start = data.subtree_com[1].copy()
    mujoco.mj_step(model, data, 7500)
    mujoco.mj_forward(model, data)
    assert np.linalg.norm(flown["w"][-1]) > 3
    assert_close(flown["w"][-1], data.qvel[3:], 1e-6)
    assert_close(flown["R"][-1], data.xmat[1].reshape(3, 3), 1e-6)
    assert_close(flown["position"][-1], data.subtree_com[1] - start, 1e-6)


def test_without_air_the_body_and_its_rotors_keep_their_angular_momentum():
    """This pins the signs of the gyroscopic torque and of the reaction to spinning up."""
    vehicle = replace(LOADED, kT=0.0, kQ=0.0, rotor_inertia=2e-4)
    before, after = (700.0,) * 4, (950.0, 900.0, 300.0, 400.0)
    flight = Flight(vehicle, OpenLoop(before, after, 0.0))
    flown = fly(flight, 2.0, 100, np.r_[0, 0, 0, 1, 0, 0, 0, 2, -1, 0.5, 0, 0, 0, before, 0, 0])
    L_B = flown["w"] @ vehicle.inertia.tensor + np.outer(vehicle.rotor_inertia * flown["rotors"] @ SPIN, [0, 0, 1])
    assert np.abs(flown["gyroscopic"]).max() > 0.1
    assert_close(np.einsum("nij,nj->ni", flown["R"], L_B) - L_B[0], 0, 1e-7)


def test_a_motor_covers_63_percent_of_a_step_in_one_time_constant():
    flown = fly(Flight(X500, open_loop(X500, np.full(4, 1.1))), 0.525, 40)
    assert_close(flown["rotors"][-1] / flown["rotors"][0], 1 + 0.1 * (1 - np.exp(-1)), 1e-6)


def test_a_gust_pushes_downwind_and_the_aircraft_leans_into_it():
    from_the_east = manoeuvres.Gust((0.0, -10.0, 0.0), 0.5, 3.0)
    flown = fly(Flight(X500, cascade(X500, manoeuvres.Manoeuvre()), from_the_east), 2.0, 24)
    assert flown["position"][-1, 1] < -0.1 and flown["angles"][-1, 0] > 0.1 and flown["air_angles"][-1, 1] > 1
    assert flown.balance.error < 1e-8


@pytest.mark.parametrize(("shortcut", "order"), [("small_angles", 2), ("point_mass", 1)])
def test_a_shortcut_errs_at_its_own_order(shortcut, order):
    def miss(speed):
        flight = Flight(X500, cascade(X500, manoeuvres.forward(speed, 2.0)))
        flown = fly(flight, 4.0, 24)
        return np.linalg.norm(gap_between(flown, fly_shortcut(flight, shortcut, flown.t)).position, axis=1).max()

    assert np.log2(miss(0.4) / miss(0.2)) == pytest.approx(order, abs=0.05)


def test_away_from_gimbal_lock_euler_angles_and_the_quaternion_agree():
    flight = Flight(X500, cascade(X500, manoeuvres.yaw(2.0, 0.4)))
    flown = fly(flight, 3.0, 50)
    gap = gap_between(flown, fly_shortcut(flight, "euler_angles", flown.t))
    assert_close(np.r_[gap.position, gap.turn], 0, 1e-6)


def test_a_ghost_that_blows_up_ends_early_and_stays_finite():
    too_quick = replace(X500, lag=0.001)  # for the fixed step
    flight = Flight(too_quick, open_loop(too_quick, np.array([1.01, 1, 1, 1])))
    flown = fly(flight, 1.0, 40)
    gap = gap_between(flown, fly_shortcut(flight, "euler_angles", flown.t))
    assert 1 < len(gap.position) < len(flown.t) and np.isfinite(gap.turn).all()
