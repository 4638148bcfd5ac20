"""An aircraft in three gimbal rings, posed by its Euler angles and turning at constant body rates."""

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.rigid_body import frames
from dynamics.rigid_body.attitude import peak_rate_ratio, quaternion_of, rate_matrix
from dynamics.rigid_body.spinning import Spin, nearest_to_lock, spin
from dynamics.rotations import from_euler
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import ClosedForm, Curve, Equation, Line, Plot, Readout, Run, Shape, Table, Term, View, circle
from pages.kit.for_scenes.aircraft import axes_shapes, quadrotor_shapes
from pages.kit.palette import AXIS_COLOURS
from pages.kit.text import Text

DURATION = 6.0
ANGLES = ("roll", "pitch", "yaw")
_CAMERA = (-55.0, 24.0)
_RING = circle(1.0, (0, 0, 0))
_NEAR_LOCK = 5.0  # degrees from the vertical
_AT_LOCK = 1e-6
_FASTEST_PLOTTED = 1e4  # °/s


def turned(v: Values) -> Spin:
    """With the same inertia about every axis, a free body keeps its rates."""
    start = numeric(quaternion_of)(np.radians([v.roll, v.pitch, v.yaw]))
    return spin(np.eye(3), [v.p, v.q, v.r], DURATION, 60, start)


def _gimbals(angles: Array) -> list[Shape]:
    """Each ring turns on two pins in the ring outside it: yaw outermost, then pitch, then roll."""
    shapes: list[Shape] = []
    rings = ((0, 0.7, (0, 2, 1)), (1, 0.85, (0, 1, 2)), (2, 1.0, (2, 0, 1)))
    for i, radius, plane in rings:
        R = frames.rotation_to_display(numeric(from_euler)(angles * (np.arange(3) >= i)))
        pins = np.outer([radius, radius + 0.15, -radius, -radius - 0.15], np.eye(3)[i])
        shapes.append(Line(radius * _RING[:, plane], 3, R=R, colour=AXIS_COLOURS[i], name=ANGLES[i]))
        shapes.append(Line(pins, 7, run=2, R=R, colour=AXIS_COLOURS[i], name=ANGLES[i]))
    return shapes


def _views(v: Values, R: Array, angles: Array, naive: Array) -> list[View]:
    centre = np.zeros((len(R), 3))
    aircraft = quadrotor_shapes(R, centre, 0.4)
    if v.naive:
        aircraft = quadrotor_shapes(numeric(from_euler)(naive), centre, 0.4, "compared", 0.7, "naive") + aircraft

    def view(world: str, body: str, R_world: Array, R_body: Array, rings: list[Shape]) -> View:
        fixed = axes_shapes(R_world, (-0.8, 0.55, -1.05) if rings else (0, 0, -0.95), 0.3, tuple(world), "guide")
        own = axes_shapes(R_body, (0, 0, 0), 0.58, tuple(body), "ink")
        return View(
            [*fixed, *rings, *aircraft, *own], 1.35 if rings else (0.66, 1.4), camera=_CAMERA, title=f"{world} / {body}"
        )

    if not v.enu:
        return [view("NED", "FRD", np.eye(3), R, _gimbals(angles))]
    return [view("NED", "FRD", np.eye(3), R, []), view("ENU", "FLU", frames.R_ENU_NED, R @ frames.R_FLU_FRD, [])]


def _curves(rows: Array, wrap: float = 0) -> list[Curve]:
    return [Curve(name, y, hue, wrap=wrap) for name, y, hue in zip(ANGLES, rows.round(7).T, AXIS_COLOURS, strict=True)]


def _lock_notes(when: float, miss: float, text: Text) -> list[str]:
    if miss > _NEAR_LOCK:
        return []
    if miss > _AT_LOCK:
        return [text("notes.near_lock", gap=miss)]
    return [text("notes.through_lock", t=when) if when > 0 else text("notes.locked")]


def run(v: Values, text: Text) -> Run:
    turning = turned(v)
    t = turning.motion.t
    quaternion = turning.motion.q
    w = turning.motion.qd
    R = turning.attitude["R"]
    naive = np.radians([v.roll, v.pitch, v.yaw]) + t[:, None] * w
    # At rest the sliders' own angles are shown, since at lock the matrix cannot tell roll from yaw.
    angles = turning.attitude["angles"] if w.any() else naive
    inverse = numeric(rate_matrix)(angles)
    rates = inverse @ w[0]
    degrees = np.degrees(angles)
    in_enu = np.degrees(frames.swap_euler(angles))
    when, miss = nearest_to_lock(R[0], w[0], DURATION)

    history = Plot("angles", "°", _curves(degrees, 360))
    if v.naive:
        summed = zip("pqr", panels.wrapped(np.degrees(naive)).T, AXIS_COLOURS, strict=True)
        history.curves += [Curve(f"summed_{rate}", y, hue, "dash", wrap=360) for rate, y, hue in summed]
    headings = [text(f"labels.{angle}") for angle in ANGLES]
    both = Table("conventions", "°", np.stack([degrees, in_enu], axis=1), ["NED/FRD", "ENU/FLU"], headings)
    matrix = Table("matrix", "", R, list("NED"), list("FRD"), heat=True)
    four = Table("four_numbers", "", quaternion[:, None], columns=list("wxyz"), heat=True)
    parts = zip("wxyz", quaternion.round(9).T, ("ink", *AXIS_COLOURS), strict=True)
    plotted = np.degrees(rates).clip(-_FASTEST_PLOTTED, _FASTEST_PLOTTED)
    slots: list[list[Plot | Table]] = [
        [history, both],
        [Plot("angle_rates", "°/s", _curves(plotted)), matrix],
        [Plot("quaternion", "", [Curve(part, y, hue, label=part) for part, y, hue in parts]), four],
    ]

    missed = Rotation.from_matrix(R[-1].T @ numeric(from_euler)(naive[-1])).magnitude()
    facts = {
        "steepest": 90 - np.degrees(miss),
        "peak_angle_rate": np.degrees(np.abs(rates).max()),
        "naive_miss": np.degrees(missed),
        "body_rate": np.degrees(np.linalg.norm(w[0])),
        "peak_quaternion_rate": np.linalg.norm(np.diff(quaternion, axis=0), axis=1).max() / t[1],
    }
    for i, angle in enumerate(ANGLES):
        facts |= {f"{angle}_rate": rates[0, i], f"enu_{angle}": in_enu[0, i]}
    peak = [Readout("peak_angle_rate", facts["peak_angle_rate"], "°/s", 3)] if w.any() else []
    exact = []
    if v.pitch == v.p == v.r == 0 and 0 < when < DURATION and _AT_LOCK < np.degrees(miss):  # a loop over the top
        exact = [ClosedForm("exact", facts["body_rate"] * peak_rate_ratio(np.array([miss]))[0], measure=peak[0].name)]
    posed = [Term("R = R_z(ψ) R_y(θ) R_x(φ)", R, "inertial"), Term(text("words.quaternion"), quaternion, "ink")]
    return Run(
        t,
        _views(v, R, angles, naive),
        slots if w.any() else [slot[::-1] for slot in slots],  # at rest, tables say more than level curves
        [
            Equation("attitude", [posed[0], "⇔", posed[1]]),
            Equation("kinematics", [Term("η̇", rates), "=", Term("W⁻¹(η)", inverse), "·", Term("ω", w)], "rad/s"),
        ],
        [Readout("determinant", np.cos(angles[:, 1]), digits=3), *peak],
        _lock_notes(when, np.degrees(miss), text),
        facts=facts,
        closed_forms=exact,
    )
