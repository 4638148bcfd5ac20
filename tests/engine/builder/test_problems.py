"""Problems from courses in mechanics and robotics, each against its closed form."""

import control
import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp

import dynamics as dyn
from dynamics.constraints.assembly import assemble
from dynamics.constraints.motion import simulate_constrained
from dynamics.control.regulator import lqr
from dynamics.systems import linkages, six_axis

g = 9.81
DOWN = (0, -g, 0)
close = np.testing.assert_allclose


def hoop(Omega=8.0):
    spin = dyn.link("R", "z", position="Omega t")
    return dyn.mechanism([spin, dyn.link("R", "y", mass="m", com=(0, 0, "-R"))], Omega=Omega, m=0.1, R=0.3)


def rod(length, **more):
    return dyn.link("R", mass=2 * length, com=(length / 2, 0, 0), inertia=length**3 / 6, **more)


def four_bar(ground=0.4, **crank):
    links = [rod(0.1, **crank), rod(0.35, at=(0.1, 0, 0)), rod(0.3, at=(ground, 0, 0), parent=-1)]
    return dyn.mechanism(links, DOWN, loops=[dyn.pin(1, (0.35, 0, 0), 2, (0.3, 0, 0))])


def test_a_bead_on_a_spinning_hoop():
    model = hoop()
    close(dyn.forward_dynamics(model, [0.7], [2], [0], t=1.3), (64 * np.cos(0.7) - g / 0.3) * np.sin(0.7))
    found = {round(float(np.degrees(each.q[0])), 3): each for each in dyn.equilibria(model)}
    assert {angle: each.stable for angle, each in found.items()} == {0: False, 59.274: True, -59.274: True, 180: False}
    close(found[59.274].frequencies, [6.8769], atol=5e-5)

    run = dyn.simulate(model, [0.3], [0], 3)
    theta, rate = run.q[:, 0], run.qd[:, 0]
    close(run.needed[:, 0], 0.1 * 0.3**2 * 8 * np.sin(2 * theta) * rate, atol=1e-9)  # the rate of its angular momentum
    close(run.works["position1"], run.energy - run.energy[0], atol=1e-8)
    close(run.joints[:, 0], 8 * run.t)


@pytest.mark.parametrize("share, count", [(0.5, 2), (0.999, 2), (1, 2), (1.001, 4), (3, 4)])
def test_the_hoops_equilibria_fork(share, count):
    assert len(dyn.equilibria(hoop(share * np.sqrt(g / 0.3)))) == count


def test_a_driven_mass_resonates():
    mass = dyn.link("P", "x", mass=1, stiffness=100, damping=0.5, torque="F sin(w t)")
    run = dyn.simulate(dyn.mechanism([mass], F=2, w=9), [0], [0], 80)
    close(np.hypot(run.q[-1, 0], run.qd[-1, 0] / 9), 0.10243, atol=5e-6)
    close(run.works["torque1"], run.energy + run.balance.losses, atol=1e-7)


@pytest.mark.parametrize("w, stays", [(90, False), (110, True)])
def test_a_shaken_pivot_holds_a_pendulum_upright(w, stays):
    links = [dyn.link("P", "z", position="a sin(w t)"), dyn.link("R", "y", mass=1, com=(0, 0, 0.2))]
    model = dyn.mechanism(links, a=0.02, w=w)
    assert (np.abs(dyn.simulate(model, [0.01], [0], 5).q).max() < 0.2) == stays
    with pytest.raises(dyn.InputError, match="change with time"):
        dyn.equilibria(model)


def test_a_disc_rolls_down_a_slope():
    slide = dyn.link("P", "x", rpy=(0, 0, "-alpha"))
    disc = dyn.link("R", mass="m", inertia="m r^2/2", position="-q1/r")
    model = dyn.mechanism([slide, disc], DOWN, alpha=0.4, m=2, r=0.1)
    run = dyn.simulate(model, [0], [0], 1)
    close(run.qdd, 2 / 3 * g * np.sin(0.4))
    close(run.needed, -0.1 * 2 * g * np.sin(0.4) / 3)  # friction's moment
    assert str(dyn.equations_of_motion(model).M[0]) == "3*m/2"
    assert dyn.equilibria(model) == []


def test_two_weights_over_a_pulley():
    first = dyn.link("P", "-z", mass=3)
    second = dyn.link("P", "-z", mass=2, parent=-1, position="-r q3")
    pulley = dyn.link("R", "y", inertia=0.02, parent=-1, position="q1/r")
    close(dyn.forward_dynamics(dyn.mechanism([first, second, pulley], r=0.1), 0, 0, 0), g / 7)


def test_a_planetary_gear():
    arm = dyn.link("R", mass="m1", com=("(R + r)/2", 0, 0), inertia="m1 (R + r)^2/12", torque="M")
    gear = dyn.link("R", at=("R + r", 0, 0), mass="m2", inertia="m2 r^2/2", position="R q1/r")
    model = dyn.mechanism([arm, gear], m1=1.5, m2=2, R=0.3, r=0.1, M=0.7)
    close(dyn.forward_dynamics(model, 1, 2, 0), 6 * 0.7 / (21 * 0.16))
    m1, m2, R, r = sp.symbols("m1 m2 R r")
    assert sp.expand(dyn.equations_of_motion(model).M[0] - (2 * m1 + 9 * m2) * (R + r) ** 2 / 6) == 0


def test_a_ladder_leaves_the_wall():
    links = [dyn.link("P", "x", position="l sin(q3)/2"), dyn.link("P", "y", position="l cos(q3)/2")]
    model = dyn.mechanism([*links, dyn.link("R", mass="m", inertia="m l^2/12")], DOWN, m=4, l=2)
    run = dyn.simulate(model, [0.3], [0], 0.8)
    close(run.qdd[:, 0], 3 * g * np.sin(run.q[:, 0]) / 4)
    cos = np.cos(run.q[:, 0])
    close(run.needed[:, 0], 0.75 * 4 * g * np.sin(run.q[:, 0]) * (3 * cos - 2 * np.cos(0.3)), atol=1e-7)
    found = dyn.equations_of_motion(model)
    assert (str(found.M[0]), found.C[0], str(found.q[0])) == ("l**2*m/3", 0, "q3")


def test_two_pendulums_with_a_spring():
    pendulums = [dyn.link("R", at=(x, 0, 0), mass=1, com=(0, -1, 0), parent=-1) for x in (0, 0.5)]
    model = dyn.mechanism(pendulums, DOWN, [dyn.spring(0, (0, -1, 0), 1, (0, -1, 0), 3, rest=0.5)])
    hanging = dyn.equilibria(model)[0]
    assert hanging.stable and not hanging.q.any()
    close(hanging.frequencies, np.sqrt([g, g + 6]))
    close(hanging.modes, [[1, 1], [1, -1]], atol=1e-8)


def test_a_damper_between_points_that_meet_still_damps():
    model = dyn.mechanism([dyn.link("P", "x", mass=2)], forces=[dyn.spring(0, (0, 0, 0), -1, (0, 0, 0), 8, damping=1)])
    close(dyn.linearize(model, [0])[0], [[0, 1], [-4, -0.5]])
    assert dyn.simulate(model, [0], [1], 3).balance.error < 1e-8


def test_a_four_bar_moves_as_on_the_constraints_page():
    reference = linkages.four_bar()
    q, v = assemble(reference, linkages.four_bar_guess((0.1, 0.35, 0.3, 0.4), 1.0), (5, 0, 0), hold=[0])
    run = dyn.simulate(four_bar(), [1.0, -0.3, 1.5], [5, 0, 0], 3)
    expected = simulate_constrained(reference, q, v, run.t)
    close(run.q @ [[1, 1, 0], [0, 1, 0], [0, 0, 1]], expected.q, atol=1e-6)
    close(run.pin_forces[:, 0, :2], expected.lam, atol=1e-4)
    assert np.abs(run.gaps).max() < 1e-9


@pytest.mark.parametrize("torque", [None, lambda t, q, qd: [0.05 * np.sin(t), 0]])
def test_a_slider_crank_with_a_massless_rod_and_a_prescribed_crank(torque):
    crank = dyn.link("R", position="w t")
    links = [crank, dyn.link("R", at=("r", 0, 0)), dyn.link("P", "x", mass=2, parent=-1)]
    model = dyn.mechanism(links, DOWN, loops=[dyn.pin(1, ("l", 0, 0), 2, (0, 0, 0))], w=7, r=0.1, l=0.35)
    run = dyn.simulate(model, [0, 0.4], [0, 0], 2, torque)
    close(run.q[:, 1], 0.1 * np.cos(7 * run.t) + np.sqrt(0.35**2 - (0.1 * np.sin(7 * run.t)) ** 2), atol=1e-9)
    close(run.pin_forces[:, 0, 0], -2 * run.qdd[:, 1], atol=1e-7)
    assert run.balance.error < 1e-7


def test_a_four_bar_swings_at_its_natural_frequency():
    model = four_bar()
    found = dyn.equilibria(model)
    assert {each.stable for each in found} == {True, False}
    rest = next(each for each in found if each.stable)
    (w,) = rest.frequencies
    run = dyn.simulate(model, rest.q + 1e-5 * rest.modes[:, 0], np.zeros(3), 2)
    close(run.q - rest.q, 1e-5 * np.outer(np.cos(w * run.t), rest.modes[:, 0]), atol=1e-8)


def test_a_governors_loop_stays_closed_while_its_plane_turns():
    links = [dyn.link("R", "z", position="6 t"), dyn.link("R", "y", mass=1, com=(0, 0, -0.4))]
    links += [dyn.link("R", "y", at=(0, 0, -0.4)), dyn.link("P", "-z", mass=0.1, parent=0)]
    model = dyn.mechanism(links, loops=[dyn.pin(2, (0, 0, -0.5), 3, (0, 0, 0))])
    run = dyn.simulate(model, [0.6, -1, 0.8], np.zeros(3), 3)
    assert np.abs(run.gaps).max() < 1e-9 and run.balance.error < 1e-7


UNDERACTUATED = {
    "cart": ([dyn.link("P", "x", mass=1), dyn.link("R", "y", mass=0.2, com=(0, 0, 0.5))], 0),
    "acrobot": (
        [dyn.link("R", "y", mass=1, com=(0, 0, 0.5)), dyn.link("R", "y", at=(0, 0, 0.5), mass=1, com=(0, 0, 1))],
        1,
    ),
    "furuta": ([dyn.link("R", inertia=0.01), dyn.link("R", "x", at=(0.2, 0, 0), mass=0.1, com=(0, 0, 0.3))], 0),
}


@pytest.mark.parametrize("name", UNDERACTUATED)
def test_lqr_has_python_controls_gains_and_balances(name):
    links, motor = UNDERACTUATED[name]
    model = dyn.mechanism(links)
    upright = dyn.equilibria(model)[0]
    assert not upright.stable and not upright.q.any()
    if name == "cart":
        close(upright.poles, [4.8522, 0, 0, -4.8522], atol=5e-5)
    A, B = dyn.linearize(model, upright.q)
    K = lqr(A, B[:, [motor]], np.array([10, 5, 1, 2]), 0.1)
    close(K, control.lqr(A, B[:, [motor]], np.diag([10, 5, 1, 2]), 0.1)[0], rtol=1e-6)
    run = dyn.simulate(model, [0.01, 0], [0, 0], 10, lambda t, q, qd: -np.eye(2)[motor] * (K @ np.r_[q, qd]))
    assert np.abs(run.q[-1]).max() < 1e-4


def test_a_cart_cannot_be_steered_by_its_poles_motor():
    A, B = dyn.linearize(dyn.mechanism(UNDERACTUATED["cart"][0]), [0, 0])
    with pytest.raises(dyn.InputError, match="not controllable: the motors reach 2 of its 4"):
        lqr(A, B[:, [1]], np.ones(4), 1)


def test_a_typed_control_law_is_the_same_as_one_in_python():
    laws = [
        "kp (A sin(w t) - q1) + kd (A w cos(w t) - qd1) + g (1.25 cos(q1) + 0.3 cos(q1 + q2))",
        "-kp q2 - kd qd2 + 0.3 g cos(q1 + q2)",
    ]
    upper = dyn.link("R", mass=2, com=(0.25, 0, 0), inertia=2 * 0.5**2 / 12, torque=laws[0])
    fore = dyn.link("R", at=(0.5, 0, 0), mass=1.5, com=(0.2, 0, 0), inertia=1.5 * 0.4**2 / 12, torque=laws[1])
    typed = dyn.mechanism([upper, fore], (0, "-g", 0), kp=100, kd=20, A=0.5, w=2, g=g)
    arm = dyn.two_link_arm()

    def law(t, q, qd):
        return 100 * ([0.5 * np.sin(2 * t), 0] - q) + 20 * ([np.cos(2 * t), 0] - qd) + dyn.gravity_torque(arm, q)

    close(dyn.simulate(typed, [0, 1], [0, 0], 2).q, dyn.simulate(arm, [0, 1], [0, 0], 2, law).q, atol=1e-7)


def test_a_heavy_top_precesses():
    top = dyn.link("R", mass=0.5, com=(0, 0, 0.05), inertia=(0.0005, 0.0005, 0.001))
    model = dyn.mechanism([dyn.link("R"), dyn.link("R", "x"), top])
    close(dyn.simulate(model, [0, 0.5, 0], [0, 0, 300], 4).q[-1, 0] / 4, 0.5 * g * 0.05 / 0.3, rtol=0.01)


def test_rotors_and_dry_friction_in_a_dh_table():
    rows = [{"a": 0.5, "mass": 2}, {"a": 0.4, "alpha": "90°", "mass": 1}]
    bare, geared = dyn.from_dh(rows), dyn.from_dh([row | {"rotor": 0.4, "friction": 0.1} for row in rows])
    close(dyn.mass_matrix(geared, [1, 2]) - dyn.mass_matrix(bare, [1, 2]), 0.4 * np.eye(2), atol=1e-12)
    state = ([1, 2], [1, -1], [0, 0])
    close(dyn.inverse_dynamics(geared, *state) - dyn.inverse_dynamics(bare, *state), [0.1, -0.1])
    with pytest.raises(dyn.InputError, match="not 'rotors'"):
        dyn.from_dh([{"rotors": 1}])


def test_the_puma_with_its_motors_has_the_robot_pages_mass_matrix():
    rotors = six_axis.GEAR**2 * six_axis.MOTOR_INERTIA
    rows = [
        {"d": row.d, "a": row.a, "alpha": row.alpha, "mass": body.mass, "com": body.com, "inertia": body.tensor}
        for row, body in zip(six_axis.TABLE, six_axis.INERTIAS, strict=True)
    ]
    puma = dyn.from_dh([row | {"rotor": rotor} for row, rotor in zip(rows, rotors, strict=True)])
    q = np.random.default_rng(0).normal(size=(3, 6))
    close(dyn.mass_matrix(puma, q), dyn.mass_matrix(six_axis.six_axis_arm(), q), atol=1e-12)


def test_a_steady_spin_splits_the_frequencies():
    """A mass on springs, on a turntable, swings at ω ± Ω as the table sees it."""
    links = [dyn.link("R", position="2 t"), dyn.link("P", "x", stiffness=25), dyn.link("P", "y", mass=1, stiffness=25)]
    (centre,) = dyn.equilibria(dyn.mechanism(links))
    close(centre.frequencies, [3, 7])
    close(centre.modes, [[1, 1], [-1j, 1j]], atol=1e-7)


def test_a_force_at_a_point_in_sympy():
    F, w, t, q1 = sp.symbols("F w t q1")
    push = dyn.point_force(0, (0, -sp.Symbol("l"), 0), (F * sp.cos(w * t) * sp.exp(-sp.Abs(q1)), 0, 0))
    model = dyn.mechanism([dyn.link("R", mass=1, com=(0, "-l", 0))], DOWN, [push], F=3, w=2, l=0.5)
    run = dyn.simulate(model, [0.2], [0], 2)

    def rate(t, x):
        return [x[1], (3 * np.cos(2 * t) * np.exp(-abs(x[0])) * np.cos(x[0]) - g * np.sin(x[0])) / 0.5]

    close(run.q[-1, 0], solve_ivp(rate, (0, 2), [0.2, 0], rtol=1e-11, atol=1e-11).y[0, -1], atol=1e-7)
    close(run.works["force1"], run.energy - run.energy[0], atol=1e-7)


def test_a_mechanism_may_be_wholly_prescribed():
    model = dyn.mechanism([dyn.link("R", mass=2, com=(0.5, 0, 0), position="t^2")], DOWN)
    run = dyn.simulate(model, [], [], 1)
    close(run.needed[:, 0], 1 + g * np.cos(run.t**2))


def weight(**more):
    return dyn.link("P", mass=1, **more)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: dyn.mechanism([weight(position="q2"), weight(position="2 q1"), weight()]), "circular: q"),
        (lambda: dyn.mechanism([weight(position="q1")]), "circular: q1 → q1"),
        (lambda: dyn.mechanism([weight(torque="q2")]), "no joint 2"),
        (lambda: weight(position="qd2"), "cannot depend on a velocity"),
        (lambda: weight(torque="-qdd1"), "qdd1 cannot be used"),
        (lambda: weight(torque="-kq1"), "write k q1"),
        (lambda: weight(torque="Asin(w t)"), "write A sin"),
        (lambda: weight(position="asin(w t)"), "a sin or arcsin"),
        (lambda: dyn.mechanism([weight(torque="t", damping="t")], t=1), "t is the time"),
        (lambda: dyn.mechanism([weight(rotor=-1)]), "negative"),
        (lambda: dyn.point_force(-1, (0, 0, 0), (1, 0, 0)), "world"),
        (lambda: dyn.mechanism([weight()], forces=[dyn.spring(1, (0, 0, 0), -1, (0, 0, 0), 1)]), "no link 1"),
        (lambda: dyn.mechanism([weight()], forces=[dyn.pin(0, (0, 0, 0), -1, (0, 0, 0))]), "forces is a list"),
        (lambda: dyn.simulate(four_bar(ground=2), [0, 0, 0], [0, 0, 0], 1), "cannot close"),
        (
            lambda: dyn.simulate(four_bar(0.6, position="t"), [0.7, 2.5], [0, 0], 5),
            "singular configuration at t = 2.02",
        ),
        (lambda: dyn.simulate(four_bar(0.15), [0, 0, 0], [0, 0, 0], 1), "starts in a singular"),
        (lambda: dyn.mass_matrix(dyn.mechanism([weight(), weight(position="sqrt(q1)")]), -1), "no real value"),
        (lambda: dyn.mass_matrix(hoop(), np.zeros((3, 1)), t=[0, 1]), "one for each row"),
    ],
)
def test_what_cannot_be_done_is_named(call, words):
    with pytest.raises(dyn.InputError, match=words):
        call()


def test_the_crank_of_a_scotch_yoke_bears_its_slider():
    crank = dyn.link("R", position="10 t")
    slider = dyn.link("P", "x", parent=-1, position="0.1 cos q1", mass=2)
    run = dyn.simulate(dyn.mechanism([crank, slider], DOWN), [], [], 1)
    close(run.needed, np.c_[np.sin(20 * run.t), -20 * np.cos(10 * run.t)], atol=1e-9)
    close(run.works["position1"], np.sin(10 * run.t) ** 2, atol=1e-6)
    close(run.works["position2"], 0, atol=1e-9)


def test_a_driven_gear_bears_the_whole_train():
    positions = ["t^2", "-q1/2", "-q2/3"]
    train = dyn.mechanism([dyn.link("R", parent=-1, position=each, inertia=1) for each in positions])
    close(dyn.simulate(train, [], [], 1).needed[-1], [2 * (1 + 1 / 4 + 1 / 36), -(1 + 1 / 9), 1 / 3])


def test_a_state_with_an_entry_for_every_row_is_told_which_joints_it_holds():
    with pytest.raises(dyn.InputError, match=r"left out, so it holds \(q2\)"):
        dyn.simulate(hoop(), [0, 1], [0, 0], 1)
