"""The seven joints side by side, and the force elements on a carriage."""

from dataclasses import replace

import mujoco
import numpy as np
import pytest
from scipy.integrate import solve_ivp

import dynamics as dyn
from dynamics.forces import EndStop, ImpactLoss, element_force
from dynamics.kinematics import frames
from dynamics.simulation import simulate
from dynamics.systems.carriage import STOP_STIFFNESS, Shaker, carriage, carriage_forces
from dynamics.systems.joint_gallery import CENTRE, JOINTS, SIZE, gallery, kicked, reactions
from dynamics.tracing import numeric
from tests.support import assert_close

HINGE, SLIDE = '<joint type="hinge" axis="{}"/>', '<joint type="slide" axis="1 0 0"/>'
IN_MUJOCO = {
    "revolute": HINGE.format("1 0 0"),
    "prismatic": SLIDE,
    "cylindrical": HINGE.format("1 0 0") + SLIDE,
    "universal": HINGE.format("1 0 0") + HINGE.format("0 1 0"),
    "spherical": '<joint type="ball"/>',
    "free": "<freejoint/>",
}


def words(numbers):
    return " ".join(map(str, numbers))


@pytest.fixture(scope="module")
def seven():
    model = gallery(list(JOINTS))
    return model, simulate(model, model.neutral(), numeric(kicked, model, 0.8)(model.neutral()), 1.0)


@pytest.mark.parametrize("name", IN_MUJOCO)
def test_each_joint_moves_as_in_mujoco(seven, name):
    model, run = seven
    index, tether = list(JOINTS).index(name), model.elements[0]
    twin = mujoco.MjModel.from_xml_string(f"""<mujoco><option gravity="0 0 0" integrator="RK4" timestep="2e-4"/>
        <worldbody><site name="anchor" pos="{words(tether.other_point)}"/><body>{IN_MUJOCO[name]}
        <geom type="box" mass="1" size="{words(SIZE / 2)}" pos="{words(CENTRE)}"/>
        <site name="centre" pos="{words(CENTRE)}"/></body></worldbody><tendon>
        <spatial stiffness="{tether.k}" springlength="0"><site site="anchor"/><site site="centre"/></spatial>
        </tendon></mujoco>""")
    data, start = mujoco.MjData(twin), sum(body.joint.nv for body in model.bodies[:index])
    data.qvel = np.roll(run.qd[0, start : start + twin.nv], 3 if name == "free" else 0)
    mujoco.mj_step(twin, data, 5000)
    mujoco.mj_kinematics(twin, data)
    ours = frames(model, run.q[-1])
    assert np.abs(data.qvel).max() > 0.01
    assert_close(ours["R"][index].ravel(), data.xmat[1], 1e-5)
    assert_close(ours["com"][index], data.xipos[1], 1e-5)


def test_a_joint_pushes_only_where_it_forbids_motion(seven):
    model, run = seven
    largest = np.abs(numeric(reactions, model)(run.q, run.qd, run.qdd)).max(axis=0)
    allowed = {"revolute": [0], "prismatic": [3], "cylindrical": [0, 3], "spherical": [0, 1, 2], "free": list(range(6))}
    for name, row in zip(JOINTS, largest, strict=True):
        assert (row[allowed.get(name, [])] < 1e-9).all() and (name == "free" or row.max() > 0.1)
    assert run.balance.error < 1e-8


@pytest.mark.parametrize("name", ["spherical", "free"])
def test_quaternion_joints_pass_through_a_pitch_of_ninety_degrees(name):
    model = gallery([name], stiffness=1e-12)
    spin = [0, np.pi / 2, 0, 0, 0, 0][: model.nv]
    R = frames(model, simulate(model, model.neutral(), spin, 4.0, rate=1).q)["R"][:, 0]
    assert_close(R[:, :, 0], [(1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1), (1, 0, 0)])


def test_an_elastic_stop_returns_the_speed_and_yields_as_hertz_says():
    run = simulate(carriage(2.0, 0.0, 0.0, 0.0, 0.1, 0.0), [0], [1.5], 0.3, rate=5000)
    assert_close(run.qd[-1], -1.5, 1e-7)
    assert run.q.max() - 0.1 == pytest.approx((1.25 * 2 * 1.5**2 / STOP_STIFFNESS) ** 0.4, rel=1e-4)


def test_a_stop_never_pulls_however_fast_it_is_left():
    forces = numeric(carriage_forces, carriage(1.0, 0.0, 0.0, 0.0, 0.1, 2.0))
    assert forces([[0.05], [0.11], [0.11]], [[3], [-3], [0]])["contact"][:, 0] == pytest.approx([0, 0, -10])


def test_a_stop_acts_alike_at_both_ends():
    stop = EndStop(0, -1.0, 2.0, k=100.0, n=2)
    model = replace(dyn.pendulum(), elements=(stop, ImpactLoss(stop, 0.5)))
    found = numeric(element_force, model)([[-1.1], [2.1], [-1.1], [2.1], [1.9]], [[-2], [2], [5], [-5], [2]])
    assert_close(found[:, 0], [2, -2, 0, 0, 0])


def test_a_spring_swings_about_its_rest_angle_in_radians():
    rotor = dyn.mechanism([dyn.link("R", inertia=0.5, mass=1, stiffness=8, rest=0.6)])
    run = dyn.simulate(rotor, [0], [0], 1)
    assert_close(run.q[:, 0], 0.6 * (1 - np.cos(4 * run.t)))
    assert_close(run.energy, 8 * 0.6**2 / 2)


def test_the_carriage_obeys_the_equation_written_out():
    def rate(t, x):
        push = STOP_STIFFNESS * max(x[0] - 0.1, 0) ** 1.5 * max(1 + 0.5 * x[1], 0)
        return x[1], (8 * np.sin(2 * np.pi * t) - 30 * x[0] - x[1] - 0.5 * np.tanh(x[1] / 1e-8) - push) / 1.5

    run = simulate(carriage(1.5, 30.0, 1.0, 0.5, 0.1, 0.5), [0], [0], 2.0, Shaker(8.0, 1.0))
    assert_close(run.q[:, 0], solve_ivp(rate, (0, 2), [0, 0], "Radau", run.t, rtol=1e-9, atol=1e-12).y[0], 1e-6)
    assert run.q.max() > 0.1 and run.balance.error < 1e-6
