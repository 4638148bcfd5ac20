"""What the quadrotor's page must draw, worked out from the flight's states with SciPy, Pinocchio and closed forms."""

from types import SimpleNamespace

import numpy as np
import pinocchio as pin
from scipy.spatial.transform import Rotation

from dynamics.flight.manoeuvres import START
from dynamics.flight.simpler_models import fly_shortcut
from dynamics.systems.quadrotor import VEHICLES
from pages.kit.drawing import Arrow, Dot, Line, Solid
from pages.lessons.quadrotor.model import flown_with
from tests.pages.picture_support import (
    assert_curves,
    assert_in_sight,
    assert_same,
    assert_same_angle,
    assert_to_scale,
    curves,
    shapes,
    terms,
)

CORNERS = np.array([[1, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0]]) / np.sqrt(2)  # PX4's rotors 1 to 4, in FRD
CLOCKWISE = np.array([-1, -1, 1, 1])
DOWN = np.array([0.0, 0.0, 1.0])
FLIP = np.array([1, -1, -1])  # NED to the picture's axes, and FRD to FLU
ENU = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
ANGLES = ("roll", "pitch", "yaw")
STATE = {
    "position": ("position", ("north", "east", "down")),
    "w": ("rates", "pqr"),
    "rotors": ("rotors", ("rotor1", "rotor2", "rotor3", "rotor4")),
}


def _state_shown(v, run):
    """A frame of Hands on has no flight to look up, so its state is read from the picture. All else must follow."""
    y = curves(run)
    newton, euler, *_ = ({term.name: term.value for term in equation.parts[::2]} for equation in run.equations)
    state = {name: np.transpose([y[plot, part] for part in parts]) for name, (plot, parts) in STATE.items()}
    state["quaternion"] = np.transpose([run.columns[f"quaternion_ned.{part} (1)"] for part in "wxyz"])
    state["v"] = terms(run.equations[3])[2]
    state["commanded"] = y.get(("velocity", "commanded"), run.t)[:, None]
    size = np.linalg.norm(VEHICLES[v.vehicle].hubs[0])
    size *= 1 if v.true_size else round(1 / size)
    state["blowing"] = np.linalg.norm(shapes(run, Arrow, name="wind")[0].vector, axis=1) * max(10, v.gust / 1.5) / size
    return newton | euler | state


def _physics(v, run):
    """The loads and the twelve equations' terms, in NED and FRD."""
    own = VEHICLES[v.vehicle]
    arm = np.linalg.norm(own.hubs[0])
    body = pin.Inertia(v.mass, np.zeros(3), np.diag([v.Ixx, v.Iyy, v.Izz]))
    hook = v.offset / 100 * CORNERS[0] + DOWN / 2
    body += pin.Inertia(v.mass * v.payload / 100, arm * hook, np.zeros((3, 3)))

    flight, flown = (None, _state_shown(v, run)) if v.live else flown_with(v)
    f = SimpleNamespace(flight=flight, t=run.t, m=body.mass, I=body.inertia, hook=hook, arm=arm)
    f.position, f.w, f.v, f.rotors = (flown[name] for name in ("position", "w", "v", "rotors"))
    f.turn = Rotation.from_quat(np.roll(flown["quaternion"], -1, axis=1))
    f.velocity = f.turn.apply(f.v)
    f.commanded = flown["commanded"]
    f.balance = run.balance if v.live else flown.balance

    bearing = np.radians(v.gust_from)
    blowing = v.gust * np.sin(np.pi * np.clip((f.t - 0.5) / 3, 0, 1)) ** 2 if v.manoeuvre == "gust" else 0 * f.t
    blowing = flown["blowing"] if v.live else blowing
    f.wind = -np.outer(blowing, [np.cos(bearing), np.sin(bearing), 0])
    f.air = f.turn.inv().apply(f.velocity - f.wind)
    f.airspeed = np.linalg.norm(f.air, axis=1)

    thrusts = -own.kT * f.rotors[:, :, None] ** 2 * DOWN
    f.thrust = thrusts.sum(axis=1)
    f.drag = -1.225 / 2 * v.CdA * f.airspeed[:, None] * f.air
    f.weight = f.turn.inv().apply(f.m * 9.81 * DOWN)
    f.moments = {
        "differential": np.cross(arm * CORNERS - body.lever, thrusts).sum(axis=1),
        "reaction": flown["reaction"],  # it needs the pilot's commands: the script and the formulas' test check it
        "gyroscopic": -np.cross(f.w, np.outer(own.rotor_inertia * f.rotors @ CLOCKWISE, DOWN)),
        "coupling": -np.cross(f.w, f.w @ f.I),
    }
    f.ground = [flown["ground"]] if v.live else []  # the test of a landing checks it
    if v.live:
        f.moments["ground_moment"] = flown["ground_moment"]
    return f


def _gimbal_axes(roll, pitch):
    W = np.zeros((len(roll), 3, 3))
    W[:, 0, 0] = 1
    W[:, :, 1] = np.c_[0 * roll, np.cos(roll), -np.sin(roll)]
    W[:, :, 2] = np.c_[-np.sin(pitch), np.sin(roll) * np.cos(pitch), np.cos(roll) * np.cos(pitch)]
    return W


def _air_angles(f):
    alpha = np.arctan2(f.air[:, 2], f.air[:, 0])
    beta = np.arcsin(f.air[:, 1] / np.maximum(f.airspeed, 0.1))
    return np.where(f.airspeed < 0.1, 0, np.degrees([alpha, beta]))


def _check_plots(v, run, f):
    enu = v.frame == "enu"
    to_world = ENU if enu else np.eye(3)
    to_body = np.diag(FLIP) if enu else np.eye(3)
    directions = ("east", "north", "up") if enu else ("north", "east", "down")
    y = curves(run)

    angles = np.radians([y["attitude", name] for name in ANGLES])
    assert_same(Rotation.from_euler("xyz", angles.T).as_matrix(), to_world @ f.turn.as_matrix() @ to_body, 1e-6)
    assert np.abs(angles[1]).max() <= np.pi / 2
    assert_same_angle([y["airflow", "alpha"], y["airflow", "beta"]], _air_angles(f), 1e-4)

    expected = {
        ("rotors", "limit"): v.rotor_limit,
        ("energy", "kinetic"): (f.m * (f.v**2).sum(axis=1) + (f.w @ f.I * f.w).sum(axis=1)) / 2,
        ("energy", "potential"): -f.m * 9.81 * f.position[:, 2],
        ("energy", "losses"): f.balance.losses,
        ("energy", "work"): f.balance.work,
        ("velocity", "commanded"): (f.commanded @ to_world)[:, 2] if v.manoeuvre == "climb" else f.commanded[:, 0],
    }
    if v.live:
        expected["energy", "changes"] = 0
    expected["energy", "energy"] = expected["energy", "kinetic"] + expected["energy", "potential"]
    expected |= {("rotors", f"rotor{i + 1}"): f.rotors[:, i] for i in range(4)}
    W = _gimbal_axes(*angles[:2])
    M = W.swapaxes(1, 2) @ to_body @ f.I @ to_body @ W
    moments = f.moments | {"total": sum(f.moments.values())}
    for i, plot in enumerate(("torque_roll", "torque", "torque_yaw")):
        expected |= {(plot, name): (moment @ to_body)[:, i] for name, moment in moments.items()}
        expected |= {("mass", f"M_{ANGLES[i]}_{ANGLES[j]}"): M[:, i, j] for j in range(3)}
        expected["gyroscopic", ANGLES[i]] = (moments["gyroscopic"] @ to_body)[:, i]
        expected["rates", "pqr"[i]] = (f.w @ to_body)[:, i]
        expected["velocity", directions[i]] = (f.velocity @ to_world)[:, i]
        expected["position", directions[i]] = (f.position @ to_world)[:, i]
    assert_curves(run, expected, ("attitude", "airflow", "gap_position", "gap_attitude"))

    alpha, beta = _air_angles(f)
    readouts = {"airspeed": f.airspeed, "pitch": np.degrees(angles[1]), "alpha": alpha, "beta": beta}
    readouts["thrust_ratio"] = -f.thrust[:, 2] / (f.m * 9.81)
    readouts["speed"] = np.linalg.norm(f.v, axis=1)
    readouts["height"] = np.maximum(-f.position[:, 2] - f.arm / 2, 0)
    readouts["to_mark"] = np.hypot(f.position[:, 0] - 4, f.position[:, 1] - 2)
    if v.manoeuvre == "tune":
        readouts["overshoot"] = round(100 * max(f.position[:, 0].max() / v.step_north - 1, 0), 2)
        readouts["settling"] = run.t[np.abs(f.position[:, 0] / v.step_north - 1) > 0.02].max() - START
    for readout in run.readouts:
        assert_same(readout.value, readouts[readout.name], 1e-6, readout.name)

    if v.shortcut != "none":
        ghost = fly_shortcut(f.flight, v.shortcut, f.t)
        rows = slice(len(ghost.position))
        gap = np.transpose([y["gap_position", name] for name in directions])
        assert_same(gap, (ghost.position - f.position[rows]) @ to_world, 1e-4)
        if ghost.R is None:
            assert_same(shapes(run, Dot, name="ghost")[0].at, ghost.position * FLIP)
            return
        drawn = shapes(run, Line, name="ghost")[0]
        assert_same(drawn.origin, ghost.position * FLIP)
        assert_same(drawn.R, np.diag(FLIP) @ ghost.R)
        error = Rotation.from_rotvec(np.radians([y["gap_attitude", name] for name in ANGLES]).T @ to_body)
        assert_same((f.turn[rows] * error).as_matrix(), ghost.R, 1e-4)


def _check_equations(run, f):
    newton, euler, turning, moving = map(terms, run.equations)
    forces = [f.thrust, f.weight, f.drag, *f.ground, -f.m * np.cross(f.w, f.v)]
    assert_same(newton, [sum(forces), *forces])
    assert_same(euler, [sum(f.moments.values()), *f.moments.values()])
    assert_same(turning[2], f.w)
    assert_same(turning[0], np.einsum("nij,nj->ni", turning[1], f.w))
    for shown, true in zip(moving, (f.velocity, f.turn.as_matrix(), f.v), strict=True):
        assert_same(shown, true)


def _check_aircraft(v, run, f):
    size = f.arm * (1 if v.true_size else round(1 / f.arm))
    at = f.position * FLIP

    def in_body(points):
        """Drawn points (N, 3), in the true aircraft's axes and in arm lengths."""
        return f.turn.inv().apply((points - at) * FLIP) / size

    assert_in_sight(run, at)
    assert_same(run.views[0].centre[:, :2], at[:, :2])
    if v.live:
        (mark,) = shapes(run, Line, name="mark")
        assert_same(mark.points[:-1].mean(axis=0), [4, -2, -(size - f.arm) / 2])
    else:
        assert_same(run.views[0].centre, at)
    parts = [line for line in shapes(run, Line, name="") if line.R is not None]
    for part in parts:
        assert_same(part.origin, at)
        assert_same(part.R, np.diag(FLIP) @ f.turn.as_matrix())
        if part.fill:  # the discs: only the front pair is red
            assert (np.sign(np.asarray(part.points)[:, 0]) == (1 if part.colour == "body" else -1)).all()
    blades = [blade for blade in shapes(run, Solid, name="") if blade.spin]
    assert_same([np.mean(blade.points, axis=0)[:2] / size for blade in blades], CORNERS[:, :2])
    assert_same([np.sign(blade.spin) for blade in blades], CLOCKWISE)
    heads = np.vstack([part.points for part in parts[-2:]]).reshape(4, 3, 3) / size
    for i, corner in enumerate(CORNERS):
        (number,) = shapes(run, Dot, text=str(i + 1))
        assert_same(in_body(number.at)[:, :2], 1.72 * corner[:2])
        barb, tip, other_barb = min(heads, key=lambda head: np.linalg.norm(head[1] - corner))
        assert np.sign(np.cross(tip - corner, 2 * tip - barb - other_barb)[2]) == CLOCKWISE[i]
    if v.payload:
        assert_same(in_body(shapes(run, Dot, name="payload")[0].at), f.hook)


def _check_arrows(v, run, f):
    if f.wind.any():
        assert_to_scale((*shapes(run, Arrow, name="wind"), f.wind * FLIP))
    if v.arrows == "forces":
        forces = {"weight": f.weight, "thrust": f.thrust, "drag": f.drag}
        pairs = [(*shapes(run, Arrow, name=name), f.turn.apply(force) * FLIP) for name, force in forces.items()]
        assert_to_scale(*pairs)
        assert_same([arrow.at for arrow, _ in pairs], f.position * FLIP)
        return
    enu = v.frame == "enu"
    body_axes = [f.turn.apply(axis) * FLIP for axis in (np.diag(FLIP) if enu else np.eye(3))]
    assert_to_scale(*zip(shapes(run, Arrow, name="body_axes"), body_axes, strict=True))
    compass = {"N": (1, 0, 0), "E": (0, -1, 0), "D": (0, 0, -1), "U": (0, 0, 1)}
    assert_to_scale(*[(arrow, compass[arrow.text]) for arrow in shapes(run, Arrow, name="inertial")])
    moving = f.airspeed >= 0.1
    along = shapes(run, Arrow, text="x_w")[0].vector[moving]
    if moving.any():
        assert_same(along / np.linalg.norm(along[0]), ((f.velocity - f.wind) * FLIP)[moving] / f.airspeed[moving, None])


def check_picture(values, run):
    physics = _physics(values, run)
    _check_plots(values, run, physics)
    _check_equations(run, physics)
    _check_aircraft(values, run, physics)
    _check_arrows(values, run, physics)
