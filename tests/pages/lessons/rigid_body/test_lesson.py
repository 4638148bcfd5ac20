"""The rigid-body page: its claims, its formulas and its script, against the engine."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from dynamics import InputError
from dynamics.inertia import Inertia
from dynamics.rigid_body import solids
from dynamics.rigid_body.attitude import describe, gimbal_axes, peak_rate_ratio, quaternion_of
from dynamics.rigid_body.spinning import flip_interval
from dynamics.rotations import quaternion_rate
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.for_tabs import attitude as symbolic
from pages.kit.for_tabs.symbolic import with_numbers
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.rigid_body import derivation
from pages.lessons.rigid_body import tabs as lesson
from pages.lessons.rigid_body.model import ChosenBody, typed_values
from pages.lessons.rigid_body.scene import SCENE
from tests.pages.drawn import assert_along, curves, named, placed, table
from tests.support import REFERENCE, assert_close

REFUSALS = ("tensor_not_positive", "tensor_triangle", "moment_too_large", "product_too_large")
FLIP = REFERENCE["torque_free_body"]["cases"][0]


def near(facts, names, expected, tolerance=1e-6):
    return np.allclose([facts[name] for name in names.split()], expected, rtol=0, atol=tolerance)


CLAIMS = {
    "products": lambda f: (
        near(f, "Ixz", -0.4 * 0.15 * 0.05) and f["apart"] > 5 and near(f, "shaft_moment", 0.003 * (np.pi / 4) ** 2)
    ),
    "turn": lambda f: near(f, "Ixy new_Ixy trace", [0, 0.005 * np.sqrt(3) / 4, 0.028]),
    "shift": lambda f: near(f, "new_Ixx new_Iyy new_Izz", [0.005, 0.01 + 0.027, 0.013 + 0.027]),
    "flip": lambda f: (
        near(f, "first_flip flip_interval", [FLIP["first_flip_time"], FLIP["flip_interval"]], 1e-4)
        and near(f, "momentum_drift ghost_wander", 0)
    ),
    "euler": lambda f: near(f, "first_dwy ghost_wander", [-3.85, 0], 0.005) and f["gap"] > 30,
    "rates": lambda f: (
        near(f, "roll_rate pitch_rate yaw_rate", [0.459808, 0.023205, 0.508845]) and f["naive_miss"] > 30
    ),
    "lock": lambda f: (
        f["peak_angle_rate"] > 25 * f["body_rate"] and near(f, "peak_quaternion_rate steepest", [0.25, 88], 0.02)
    ),
    "conventions": lambda f: near(f, "enu_roll enu_pitch enu_yaw", [5, 10, 60]),
}


def value(expression, *pairs):
    given = {symbol: x for symbols, row in pairs for symbol, x in symbolic.assign(symbols, row).items()}
    return np.array(with_numbers(sp.Matrix(expression), given), dtype=float).squeeze()


def test_a_turned_and_shifted_frame_sees_what_a_sum_over_particles_gives():
    raw = {"mode": "frame", "axis": "y", "turn": 40, "shift_x": 0.1, "shift_z": -0.2, "extra": 0.6, "extra_y": 0.1}
    corners = np.stack(np.meshgrid(*[[-1, 1]] * 3), -1).reshape(8, 3) * (0.15, 0.1, 0.05) / np.sqrt(3)
    points, masses = np.vstack([corners, (0.15, 0.1, 0.05)]), np.r_[np.full(8, 0.15), 0.6]
    c, s = np.cos(np.radians(40)), np.sin(np.radians(40))
    r = (points - masses @ points / 1.8 - (0.1, 0, -0.2)) @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]).T
    second = r.T * masses @ r
    assert_close(SCENE.play(**raw).panels[0][0].values, np.trace(second) * np.eye(3) - second)


@pytest.mark.parametrize("size", [1e-9, 1e-3, 1, 999.9])
def test_a_pasted_tensor_reaches_the_stage_unchanged(size):
    tensor = size * np.array([[2, -0.5, 0.25], [-0.5, 3, 0.125], [0.25, 0.125, 4]])
    values, _, problems = SCENE.settings(typed_values(tensor) | {"body": "typed"})
    assert not problems
    assert_close(ChosenBody(values).tensor / size, tensor / size)


def test_what_cannot_be_shown_is_refused_with_its_reason():
    with pytest.raises(InputError, match="too large or too small"):
        typed_values(1e7 * np.eye(3))
    with pytest.raises(InputError, match="triangle"):
        SCENE.play(body="typed", Izz=40)


@pytest.mark.parametrize("raw", [{"pitch": 90}, {"pitch": -90, "r": 1}, {"roll": 0, "pitch": 90, "q": 1}])
def test_gimbal_lock_itself_is_named_and_finite(raw):
    run = SCENE.play(mode="attitude", **raw)
    assert "Gimbal lock" in run.notes[0] and np.isfinite(list(measures(run).values())).all()


def test_the_peak_rate_near_lock_is_that_of_a_run():
    facts = measures(SCENE.play(mode="attitude", roll=5, pitch=0, q=0.5))
    assert facts["peak_angle_rate"] / facts["body_rate"] == pytest.approx(peak_rate_ratio(np.radians([5]))[0], rel=0.01)


@pytest.mark.parametrize(("axis", "flips"), [("wx", False), ("wy", True), ("wz", False)])
def test_only_a_spin_about_the_middle_axis_is_said_to_flip(axis, flips):
    run = SCENE.play(**{"wx": 0.1, "wy": 0.1, "wz": 0.1} | {axis: 5})
    assert ("first_flip" in measures(run)) == flips


def test_the_formulas_for_inertia_are_the_engines():
    f, point = derivation, np.array([0.3, -0.2, 0.5])
    assert_close(value(f.particle(), (f.POINT, point)), Inertia(1, point).tensor_about(np.zeros(3)))
    sizes = ((f.m, f.a, f.b, f.c, f.radius, f.length), (2, 0.3, 0.2, 0.1, 0.05, 0.4))
    box, cylinder = solids.box(2, (0.3, 0.2, 0.1)).tensor, solids.cylinder(2, 0.05, 0.4).tensor
    assert_close([value(diagonal, sizes) for diagonal in f.uniform_solids()], [box.diagonal(), cylinder.diagonal()])

    # A wobble changes sign every π / |λ|, and a nudge e times smaller delays each flip by 2 / λ.
    rates = np.sqrt(value(f.growth_squared(), ((*f.MOMENTS, f.SPIN), (*box.diagonal(), 5))) * (-1, 1, -1))
    delay = flip_interval(box, (1e-4 / np.e, 5, 0)) - flip_interval(box, (1e-4, 5, 0))
    intervals = [flip_interval(box, (5, 1e-4, 0)), delay, flip_interval(box, (0, 1e-4, 5))]
    assert_close(intervals, (np.pi, 2, np.pi) / rates, 1e-6)


def test_the_formulas_for_attitude_are_the_engines():
    angles, w = np.array([0.5, -0.8, 2.0]), np.array([0.1, 0.2, 0.3])
    quaternion = numeric(quaternion_of)(angles)
    found, (R, doubled) = numeric(describe)(quaternion, w), derivation.quaternion_forms()
    given = (symbolic.ANGLES, angles), (symbolic.RATES, w), (derivation.QUATERNION, quaternion)
    assert_close([value(symbolic.rotation(), *given), value(R, *given)], [found["R"]] * 2)
    assert_close(value(symbolic.gimbal_axes(), *given), numeric(gimbal_axes)(angles))
    assert_close(value(symbolic.rate_matrix(), *given), found["rate_matrix"])
    assert_close(value(doubled, *given) @ quaternion / 2, numeric(quaternion_rate)(quaternion, w))


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ({"Ixx": 1}, "Izz = 22 exceeds Ixx + Iyy = 14"),
        ({"Ixx": 1, "Iyy": 2, "Izz": 2.5}, "Ixz must lie within ±0.6614, and it is −2"),
    ],
)
def test_an_impossible_tensor_names_the_entry_to_change(raw, words):
    with pytest.raises(InputError) as refusal:
        SCENE.play(body="typed", **raw)
    assert words in Text("rigid_body", "en").error(refusal.value)


def test_an_impossible_tensor_does_not_hold_up_the_tabs_of_the_attitude_scene():
    values = SCENE.settings({"mode": "attitude", "body": "typed", "Izz": 40}).values
    assert derivation.derivation(Context(Text("rigid_body", "en"), values, 0.0))["attitude"]
    assert "to_euler" in lesson.script(values)


@pytest.mark.parametrize(
    ("roll", "q", "words"),
    [(0, 0.5, "Gimbal lock at 3.14 s"), (0, -1.5, "Gimbal lock at 1.05 s"), (0.1, 0.5, "within 0.1°")],
)
def test_the_nearest_approach_to_lock_is_found_between_samples(roll, q, words):
    assert words in SCENE.play(mode="attitude", roll=roll, pitch=0, q=q).notes[0]


def test_a_wrong_sign_for_the_products_changes_the_principal_moments():
    products = 0.4 * (np.ones((3, 3)) - np.eye(3))
    assert_close(solids.principal(2 * np.eye(3) + products).moments, [1.6, 1.6, 2.8])
    assert_close(solids.principal(2 * np.eye(3) - products).moments, [1.2, 2.4, 2.4])


ENTRIES = {f"I{a}{b}": ("xyz".index(a), "xyz".index(b)) for a, b in ("xx", "yy", "zz", "xy", "xz", "yz")}
SWAP = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])  # NED to ENU
FLIP_AXES = np.diag([1, -1, -1])  # FRD to FLU


def point_tensor(r):
    return r @ r * np.eye(3) - np.outer(r, r)


def body_of(v):
    """The mass, the tensor, and where the added mass is from the centre of mass, from the textbook's derivation."""
    if v.body == "typed":
        rows = [[v.Ixx, v.Ixy, v.Ixz], [v.Ixy, v.Iyy, v.Iyz], [v.Ixz, v.Iyz, v.Izz]]
        return v.typed_mass, np.array(rows) * 10.0**v.exponent, None
    across = 3 * v.radius**2 + v.length**2
    box = [v.b**2 + v.c**2, v.a**2 + v.c**2, v.a**2 + v.b**2]
    bare = v.mass / 12 * np.diag(box if v.body == "box" else [across, across, 6 * v.radius**2])
    r = np.array([v.extra_x, v.extra_y, v.extra_z])
    share = v.mass / (v.mass + v.extra)
    return v.mass + v.extra, bare + share * v.extra * point_tensor(r), share * r if v.extra else None


def free_spin(I, w0, t):
    """R and ω at these times."""

    def rate(_, x):
        R, w = x[:9].reshape(3, 3), x[9:]
        return np.r_[np.cross(R, w).ravel(), np.linalg.solve(I, np.cross(I @ w, w))]

    x = solve_ivp(rate, (0, t[-1]), np.r_[np.eye(3).ravel(), w0], "DOP853", t, rtol=1e-10, atol=1e-10).y.T
    return x[:, :9].reshape(-1, 3, 3), x[:, 9:]


def check_body(v, run, R):
    _, I, extra = body_of(v)
    view = run.views[0]
    for i, arrow in enumerate(named(view, "body_axes")):
        assert_along(arrow.vector, R[..., i])
    edges = next(shape for shape in view.shapes[1:] if getattr(shape, "run", 0) == 2 and not shape.name)
    assert_close(edges.R, R, 1e-5)
    if v.body != "typed":
        assert_close(
            np.ptp(edges.points, axis=0), [v.a, v.b, v.c] if v.body == "box" else [2 * v.radius] * 2 + [v.length]
        )
    if extra is not None:
        assert_close(named(view, "extra")[0].at, R @ extra, 1e-5)
    size = np.abs(I).max()
    assert_close(table(run, "tensor") / size, I / size)
    moments, axes = np.split(table(run, "principal"), [1], axis=1)
    assert_close(axes.T @ (moments * axes) / size, I / size)


def check_spin(v, run):
    I, w0 = body_of(v)[1], [v.wx, v.wy, v.wz]
    R, w = free_spin(I, w0, run.t)
    L, size = w @ I, np.linalg.norm(I @ w0)
    check_body(v, run, R)
    assert_along(named(run.views[0], "momentum")[0].vector, L[0])
    assert_along(named(run.views[0], "spin")[-1].vector, np.einsum("nij,nj->ni", R, w))
    assert_close(curves(run, "rates", "wx wy wz"), w, 1e-5)
    assert_close(curves(run, "momentum_body", "Lx Ly Lz") / size, L / size, 1e-5)
    assert_close(curves(run, "momentum", "Lx Ly Lz size") / size - np.r_[L[0] / size, 1], 0, 1e-5)
    energies = np.c_[w * L, (w * L).sum(axis=1)] / 2
    assert_close(curves(run, "energy", "Tx Ty Tz kinetic") / size, energies / size, 1e-5)
    if v.shortcut != "none":
        R_simple, w_simple = free_spin(np.eye(3) if v.shortcut == "scalar" else np.diag(I.diagonal()), w0, run.t)
        assert_close(named(run.views[0], "ghost")[0].R, R_simple, 1e-5)
        assert_close(curves(run, "rates", "ghost_wx ghost_wy ghost_wz"), w_simple, 1e-5)
        gap = (Rotation.from_matrix(R).inv() * Rotation.from_matrix(R_simple)).magnitude()
        assert_close(curves(run, "gap", "ghost")[:, 0], np.degrees(gap), 1e-3)


def check_shape(v, run):
    I, w = body_of(v)[1], np.array([0, 0, np.pi / 4])
    R, size = Rotation.from_rotvec(np.outer(run.t, w)).as_matrix(), np.abs(I).max()
    check_body(v, run, R)
    assert_along(named(run.views[0], "spin")[0].vector, w)
    assert_along(named(run.views[0], "momentum")[0].vector, R @ I @ w)
    labels = named(run.views[0], "principal")[1:]
    assert [label.text for label in labels] == ["I_1", "I_2", "I_3"]
    for label, moment in zip(labels, np.linalg.eigvalsh(I), strict=True):
        assert_close(I @ label.at[0] / size, moment * label.at[0] / size)
    in_space = R @ I @ R.swapaxes(1, 2)
    for name, (i, j) in ENTRIES.items():
        assert_close(curves(run, "in_room", name)[:, 0] / size, in_space[:, i, j] / size)
    L_rate = np.gradient(in_space @ w, run.t, axis=0)
    assert_close(curves(run, "shaft", "about_x about_y")[1:-1] / size, L_rate[1:-1, :2] / size, 1e-3)


def check_frame(v, run):
    mass, I, _ = body_of(v)
    shift = np.array([v.shift_x, v.shift_y, v.shift_z])
    moved = I + mass * point_tensor(shift)
    axes, size = Rotation.from_euler(v.axis, v.turn, degrees=True).as_matrix(), np.abs(moved).max()
    check_body(v, run, np.eye(3))
    for i, arrow in enumerate(named(run.views[0], "new_frame")):
        assert_along(arrow.vector, axes[:, i])
        assert_close(arrow.at, shift)
    assert_close(table(run, "new_tensor") / size, axes.T @ moved @ axes / size)
    every = Rotation.from_euler(v.axis, np.linspace(-180, 180, 121)[:, None], degrees=True).as_matrix()
    for name, (i, j) in ENTRIES.items():
        assert_close(
            curves(run, "against_turn", name)[:, 0] / size, (every.swapaxes(1, 2) @ moved @ every)[:, i, j] / size
        )


def from_angles(degrees):
    return Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()


def check_attitude(v, run):
    w, start = np.array([v.p, v.q, v.r]), [v.roll, v.pitch, v.yaw]
    R = from_angles(start) @ Rotation.from_rotvec(np.outer(run.t, w)).as_matrix()
    angles = curves(run, "angles", "roll pitch yaw")
    assert_close(table(run, "matrix"), R, 1e-7)
    assert_close(from_angles(angles), R, 1e-7)
    assert_close(from_angles(table(run, "conventions")[:, 1]), SWAP @ R @ FLIP_AXES, 1e-7)
    assert_close(Rotation.from_quat(curves(run, "quaternion", "x y z w")).as_matrix(), R, 1e-7)
    (roll, pitch, _), (d_roll, d_pitch, d_yaw) = np.radians(angles).T, curves(run, "angle_rates", "roll pitch yaw").T
    level = np.cos(pitch) * d_yaw
    p_q_r = d_roll - np.sin(pitch) * d_yaw, np.cos(roll) * d_pitch + np.sin(roll) * level
    p_q_r += (np.cos(roll) * level - np.sin(roll) * d_pitch,)
    assert_close(np.radians(p_q_r).T - w, 0, 1e-5)
    assert (
        0 <= measures(run)["steepest"] - np.abs(angles[:, 1]).max() + 1e-6 < np.degrees(np.linalg.norm(w)) / 60 + 1e-5
    )
    if v.naive:
        summed = from_angles(curves(run, "angles", "summed_p summed_q summed_r"))
        assert_close(summed, from_angles(start + np.degrees(np.outer(run.t, w))))
    for view in run.views:
        axes = {shape.text: shape.vector for shape in view.shapes if getattr(shape, "text", "")}
        north = axes["N"] / np.linalg.norm(axes["N"])
        to_screen = np.c_[north, np.cross([0, 0, -1], north), [0, 0, -1]]
        assert_along(axes["E"], to_screen[:, 1])
        assert_along(axes["F"], R[:, :, 0] @ to_screen.T)
        assert_along(axes["R"] if "R" in axes else -axes["L"], R[:, :, 1] @ to_screen.T)
        nose = next(shape for shape in view.shapes if hasattr(shape, "spin") and shape.colour == "body")
        assert_along(placed(nose)[:, 1], R[:, :, 0] @ to_screen.T)


def check_picture(v, run):
    {"spin": check_spin, "shape": check_shape, "frame": check_frame, "attitude": check_attitude}[v.mode](v, run)


def check_script(v, run, namespace, printed):
    lines = printed.splitlines()
    if v.mode == "spin":
        rows, seconds = np.loadtxt(lines[2:12]), slice(48, None, 48)
        size = measures(run)["size"]
        assert_close(rows[:, 1:4], curves(run, "rates", "wx wy wz")[seconds], 1e-3)
        assert_close(rows[:, 4:7] / size, curves(run, "momentum", "Lx Ly Lz")[seconds] / size, 1e-4)
        if v.shortcut != "none":
            assert_close(
                np.loadtxt(lines[13:])[:, 1:], curves(run, "rates", "ghost_wx ghost_wy ghost_wz")[seconds], 1e-3
            )
    elif v.mode == "shape":
        size = measures(run)["I3"]
        assert_close(namespace["moments"] / size, table(run, "principal")[:, 0] / size)
        assert_close(namespace["shaft"][:2] / size, curves(run, "shaft", "about_x about_y")[0] / size)
    elif v.mode == "frame":
        assert_close(namespace["I_new"] / measures(run)["trace"], table(run, "new_tensor") / measures(run)["trace"])
    else:
        rows = np.loadtxt(lines[1:])
        assert_close(from_angles(rows[:, 1:4]), table(run, "matrix")[::60], 1e-4)
        assert_close(from_angles(rows[:, 4:7]), from_angles(table(run, "conventions")[::60, 1]), 1e-4)


@pytest.mark.parametrize("mode", ["spin", "shape", "frame", "attitude"])
def test_each_modes_picture_and_script_follow_its_controls(mode, capsys):
    raw = {"mode": mode, "extra": 0.5, "extra_y": 0.1, "shortcut": "diagonal", "axis": "y", "shift_z": 0.2}
    raw |= {"p": 0.3, "q": -1, "r": 0.4, "naive": True}
    values, run, namespace = SCENE.settings(raw).values, SCENE.play(**raw), {}
    source = lesson.script(values)
    assert "dynamics" not in source
    exec(source, namespace)
    check_picture(values, run)
    check_script(values, run, namespace, capsys.readouterr().out)
