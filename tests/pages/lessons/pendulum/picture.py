"""What the pendulum's picture and its script must show, from the textbook's formulas."""

from types import SimpleNamespace

import control
import numpy as np
from pytest import approx
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline
from scipy.linalg import expm
from scipy.special import ellipk

from pages.kit.drawing import Arrow, Dot, Line, Trail
from pages.kit.text import Text
from pages.lessons.pendulum.scene import SCENE
from tests.pages.picture_support import (
    assert_curves,
    assert_in_sight,
    assert_same,
    assert_same_angle,
    assert_to_scale,
    curves,
    hand_force,
    panel,
    shapes,
    terms,
)

VARIED = {"m": 1.7, "L": 0.8, "g": 3.7, "c": 0.3, "tau": 0.4, "theta0": -75, "omega0": 1.5, "duration": 3}


def closed_forms(v, run):
    """The textbook's quantities along the run's angles and angular velocities."""
    q = np.radians(run.columns["theta (deg)"])
    qd = run.columns["omega (rad/s)"]
    lc, M = (v.L / 2, v.m * v.L**2 / 3) if v.body == "rod" else (v.L, v.m * v.L**2)
    G = v.m * v.g * lc * np.sin(q)
    friction = v.c * M * qd
    force = hand_force(run)
    by_hand = v.L * (force[:, 0] * np.cos(q) + force[:, 1] * np.sin(q))
    return SimpleNamespace(
        q=q,
        qd=qd,
        qdd=(v.tau + by_hand - friction - G) / M,
        by_hand=by_hand,
        M=M,
        G=G,
        friction=friction,
        lc=lc,
        omega=np.sqrt(v.m * v.g * lc / M),
        T=M * qd**2 / 2,
        V=v.m * v.g * lc * (1 - np.cos(q)),
        N=v.m * (v.g * np.cos(q) + lc * qd**2) + force[:, 0] * np.sin(q) - force[:, 1] * np.cos(q),
        along=np.c_[np.sin(q), -np.cos(q)],
    )


def check_drawing(v, run, true):
    tip = v.L * true.along
    assert_same(shapes(run, Dot, handle="bob")[0].at, tip)
    assert_same(shapes(run, Trail)[0].points, tip)
    assert_same(shapes(run, Line, name="")[-1].points, np.stack([0 * tip, tip], axis=1))
    assert_in_sight(run, tip)
    (weight,) = shapes(run, Arrow, name="weight")
    (pull,) = shapes(run, Arrow, name="tension")
    assert_same(weight.at, true.lc * true.along)
    assert_same(pull.at, 0 if v.body == "rod" else tip)
    assert_to_scale((weight, [0, -v.m * v.g]), (pull, -true.N[:, None] * true.along))


def check_comparison(v, run, true):
    """The second pendulum, and the second curve of the phase portrait."""
    other = panel(run, "phase").curves[1]
    if other.name == "separatrix":
        assert_same(np.abs(other.y), 2 * true.omega * np.cos(np.radians(other.x) / 2))
    if v.live:
        return
    name = "small_angle" if v.method == "adaptive" else "accurate"
    assert (("angle", name) in curves(run)) == v.ghost
    if not v.ghost:
        return
    angle = curves(run)["angle", name]
    (bob,) = shapes(run, Dot, name=name)
    assert_same(bob.at, v.L * np.c_[np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
    if v.method == "adaptive":
        A = np.array([[0, 1, 0], [-(true.omega**2), -v.c, v.tau / true.M], [0, 0, 0]])
        linear = [expm(A * t)[0] @ [true.q[0], v.omega0, 1] for t in run.t[::20]]
        assert_same_angle(angle[::20], np.degrees(linear), 1e-4)
    else:
        adaptive = SCENE.play(**v | {"method": "adaptive"})
        theta, speed = adaptive.columns.values()
        assert_same_angle(angle, CubicSpline(adaptive.t, theta)(run.t[: len(angle)]), 0.5)
        assert_same_angle(other.x, theta)
        assert_same(other.y, speed)


def check_swing_up(v, run):
    true = closed_forms(v, run)
    y = curves(run)
    assert_same_angle(y["angle", "from_top"], np.degrees(true.q) - 180)
    assert_same(y["energy", "energy"], true.T + true.V)
    assert_same(y["torque", "gravity"], true.G)
    assert np.abs(y["torque", "motors" if v.live else "total"]).max() <= v.limit + 1e-9

    A, B = np.array([[0, 1], [true.omega**2, -v.c]]), np.array([[0], [1 / true.M]])
    K, _, poles = control.lqr(A, B, np.diag([v.Q_angle, v.Q_velocity]), v.R)
    for shown, matrix in zip(terms(run.equations[1]), (A, B, K), strict=True):
        assert_same(shown[0], matrix, 1e-6)
    for curve, expected in zip(panel(run, "poles").curves, (np.linalg.eigvals(A), poles), strict=True):
        assert_same(np.sort_complex(curve.x + 1j * curve.y), np.sort_complex(expected), 1e-4)


def check_picture(v, run):
    if v.control == "swing_up":
        check_swing_up(v, run)
        return
    true = closed_forms(v, run)
    y = curves(run)
    check_drawing(v, run, true)
    check_comparison(v, run, true)

    assert_same_angle(y["angle", "theta"], np.degrees(true.q))
    assert_same_angle(panel(run, "phase").curves[0].x, np.degrees(true.q))
    expected = {
        ("phase", "state"): true.qd,
        ("energy", "kinetic"): true.T,
        ("energy", "potential"): true.V,
        ("energy", "energy"): true.T + true.V,
        ("mass", "M11"): true.M,
        ("tension", "tension"): true.N,
        ("torque", "inertial"): true.M * true.qdd,
        ("torque", "gravity"): true.G,
        ("torque", "friction"): true.friction,
        ("torque", "total"): v.tau,
        ("torque", "motors"): v.tau,
        ("torque", "hand"): true.by_hand,
        ("energy", "changes"): 0,
    }
    if ("angle", "envelope") in y:
        amplitude = np.hypot(true.q[0], (v.omega0 + v.c * true.q[0] / 2) / np.sqrt(true.omega**2 - v.c**2 / 4))
        expected["angle", "envelope"] = np.degrees(amplitude) * np.exp(-v.c * run.t / 2)
    compared = [(plot, name) for plot in ("angle", "phase") for name in ("small_angle", "accurate", "separatrix")]
    assert_curves(
        run,
        expected,
        [*compared, ("angle", "theta"), ("energy", "work"), ("energy", "losses"), ("energy", "hand_work"), "drift"],
    )

    sides = [true.M, true.qdd, 0, true.G, true.friction, v.tau, *([true.by_hand] if v.live else [])]
    for shown, side in zip(terms(run.equations[0]), sides, strict=True):
        assert_same(np.ravel(shown), side)
    readouts = {readout.name: readout.value for readout in run.readouts}
    assert readouts["small_period"] == approx(2 * np.pi / true.omega)
    if not v.live:
        check_whole_clip(v, run, true, readouts)


def check_whole_clip(v, run, true, readouts):
    y = curves(run)
    assert_same_angle(np.degrees(true.q[0]), v.theta0)
    assert true.qd[0] == v.omega0
    table = panel(run, "table")
    rows = [np.abs(run.t - float(heading.split()[0])).argmin() for heading in table.columns]
    assert_same_angle(table.values[0], np.degrees(true.q[rows]))

    work = y.get(("energy", "work"), 0)
    losses = y.get(("energy", "losses"), 0)
    if v.method == "adaptive":
        assert_same(work, v.tau * (true.q - true.q[0]))
        assert_same(losses, cumulative_trapezoid(true.friction * true.qd, run.t, initial=0), 0.05)
        assert y["drift", "drift"].max() < 1e-6
    else:
        residual = np.abs(true.T + true.V - true.T[0] - true.V[0] - work + losses)
        assert_same(y["drift", "drift"] * SCENE.play(**v | {"method": "adaptive"}).balance.scale, residual)

    assert_same(readouts["tension"], true.N)
    if not (v.tau or v.omega0) and abs(v.theta0) != 180:
        assert readouts["exact_period"] == approx(4 * ellipk(np.sin(true.q[0] / 2) ** 2) / true.omega)


def check_script(v, run, namespace, printed):
    """Fixed steps must be the very same. SciPy's adaptive method must be close.

    On the separatrix the top magnifies any error without limit, so there only the climb is compared.
    """
    if v.control == "swing_up":
        assert_same(namespace["K"], terms(run.equations[1])[2][0], 1e-6)
        true = closed_forms(v, run)
        assert_same(
            [namespace["motor"](*x) for x in zip(true.q, true.qd, strict=True)], curves(run)["torque", "total"], 1e-6
        )
        return
    if v.method == "adaptive":
        states = namespace["motion"](run.t).T
    else:
        states = np.array(namespace["states"])[np.round(run.t / namespace["h"]).astype(int)]
    true = closed_forms(v, run)
    on_separatrix = true.T[0] + true.V[0] == approx(namespace["energy"](np.pi, 0), rel=1e-6)
    rows = run.t < (8 / true.omega if on_separatrix else np.inf)
    assert_same(states[rows], np.c_[true.q, true.qd][rows], 1e-4 if v.method == "adaptive" else 1e-7)
    t, theta, speed, energy = np.loadtxt(printed.splitlines()[1:])[-1]
    q, qd = states[-1] if v.method == "adaptive" else namespace["states"][round(t / namespace["h"])]
    assert_same([theta, speed, energy], [np.degrees(q), qd, namespace["energy"](q, qd)], 1e-4)
    assert_same(namespace["energy"](true.q, true.qd), true.T + true.V)


def preset(name):
    return next(entry["values"] for entry in Text("pendulum", "en").get("presets") if entry["id"] == name)
