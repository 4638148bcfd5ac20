"""The double pendulum, with a twin released from a slightly different angle, in absolute or relative angles."""

from dataclasses import replace
from typing import Any

import numpy as np

from dynamics import chaos, oscillation
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.simulation import Motion, simulate
from dynamics.systems.double_pendulum import ABSOLUTE, two_links
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Choice, Slider, Toggle, Values
from pages.kit.drawing import Arrow, Curve, Dot, Line, Plot, Readout, Run, Shape, Table, Trail, View, through
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.scenes._hanging import FULL_TURN, angle_of, bob_size, check_length, energy_plot, hanging, protractor

CONTROLS = (
    Slider("theta1", -180, 180, 120, 1, "°", main=True, limits=FULL_TURN),
    Slider("theta2", -180, 180, -10, 1, "°", main=True, limits=FULL_TURN),
    Slider("m1", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 1000)),
    Slider("m2", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 1000)),
    Slider("L1", 0.2, 2, 1, 0.01, "m", main=True, limits=(0.01, 100)),
    Slider("L2", 0.2, 2, 1, 0.01, "m", main=True, limits=(0.01, 100)),
    Choice("angles", ("absolute", "relative"), main=True),
    Choice("body", ("point", "rod")),
    Slider("omega1", -10, 10, 0, 0.05, "rad/s", limits=(-100, 100)),
    Slider("omega2", -10, 10, 0, 0.05, "rad/s", limits=(-100, 100)),
    Slider("b", 0, 1, 0, 0.01, "N·m·s", limits=(0, 100)),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", limits=(0.001, 1000)),
    Slider("duration", 2, 30, 8, 1, "s", limits=(0.1, 200)),
    Toggle("twin", True),
    Slider("offset_power", -6, 0, 0, 1, whole=True, when={"twin": (True,)}, limits=(-6, 1)),
    Toggle("forces"),
)
SAMPLE_RATE = 40.0
PARTED = 30.0  # degrees: a gap that anyone can see
ROUNDING = 1e-14


def model_of(v: Values, angles: str = "absolute") -> Model:
    return two_links(v.m1, v.m2, v.L1, v.L2, v.g, angles, v.b, v.body == "rod")


def start_of(v: Values) -> tuple[Array, Array]:
    """Absolute angles and speeds."""
    return np.radians([v.theta1, v.theta2]), np.array([v.omega1, v.omega2])


def release(v: Values, duration: float) -> Motion:
    """Always in absolute angles: chaos would blow the rounding errors of other coordinates up into another motion."""
    pace = np.sqrt(v.g / (9.81 * min(v.L1, v.L2)))  # short links swing faster
    fastest_start = max(abs(v.omega1), abs(v.omega2))
    wanted = max(SAMPLE_RATE * np.clip(pace, 1, 2), SAMPLE_RATE * pace / 2, 4 * fastest_start)
    rate = 10 * round(wanted / 10)
    check_length(duration, rate)
    return simulate(model_of(v), *start_of(v), duration, rate=rate)


def in_relative_angles(motion: Motion) -> Motion:
    return replace(motion, **{name: getattr(motion, name) @ ABSOLUTE.A.T for name in ("q", "qd", "qdd")})


def twin_of(v: Values, motion: Motion, offset: float) -> tuple[Array, Array]:
    """Its angles, and its gap. The offset and the gap are in degrees; a log axis needs a gap above zero."""
    q, gap = chaos.twin(model_of(v), motion, np.radians(offset), np.sqrt(v.L1 / v.g))
    return q, np.maximum(np.degrees(gap), ROUNDING)


def _joints(v: Values, q: Array) -> tuple[Array, Array]:
    knee = hanging(q[..., 0], v.L1)
    return knee, knee + hanging(q[..., 1], v.L2)


def _view(v: Values, motion: Motion, twin: Array | None) -> View:
    knee, tip = _joints(v, motion.q)
    rods = v.body == "rod"
    span = v.L1 + v.L2
    sizes = [12 if rods else bob_size(m, 24) for m in (v.m1, v.m2)]
    shapes: list[Shape] = protractor(span)
    if twin is not None:
        other_knee, other_tip = _joints(v, twin)
        style: dict[str, Any] = {"colour": "orange", "opacity": 0.7, "name": "twin"}
        shapes += [
            Trail(other_tip, 2.5, **style),
            Line(through((0, 0), other_knee, other_tip), width=7 if rods else 2, markers=9, **style),
            Dot(other_tip, sizes[1], **style),
        ]
    shapes.append(Trail(tip, 2.5, width=2, colour="sky"))
    shapes.append(Line(through((0, 0), knee, tip), width=9 if rods else 3, colour="blue" if rods else "ink"))
    if v.forces:
        centres = (knee / 2, (knee + tip) / 2) if rods else (knee, tip)
        for at, m in zip(centres, (v.m1, v.m2), strict=True):
            shapes.append(Arrow(at, (0, -0.18 * span * m / max(v.m1, v.m2)), colour="gravity", name="weight"))
    shapes += [
        Dot((0, 0), 10),
        Dot(knee, sizes[0], colour="purple", handle="upper"),
        Dot(tip, sizes[1], colour="blue", handle="lower"),
    ]
    return View(shapes, reach=(1.18 if v.forces else 1.06) * span, centre=(0, 0))


def _facts(model: Model, motion: Motion, terms: dict[str, Array]) -> dict[str, Any]:
    modes = oscillation.normal_modes(model)
    theta = np.degrees(motion.q)
    slow, fast = 2 * np.pi / modes.omega
    beat = 2 * np.pi / (modes.omega[1] - modes.omega[0])
    quiet = np.abs(motion.t - min(beat / 2, motion.t[-1])) < fast / 2  # one swing, half a beat in
    return {
        "freedoms": len(modes.omega),
        "slow_period": slow,
        "fast_period": fast,
        "beat_period": beat,
        "upper_at_half_beat": np.abs(theta[quiet, 0]).max(initial=0),
        "upper_late": np.abs(theta[len(theta) // 3 :, 0]).max(),
        "lower_peak": np.abs(theta[:, 1]).max(),
        "lower_kick": motion.qdd[0, 1],
        "upper_kick": motion.qdd[0, 0],
        "coupling": terms["M"][0, 0, 1],
        "coriolis": np.abs(terms["coriolis"]).max(),
        "coriolis_lower": np.abs(terms["coriolis"][:, 1]).max(),
        "final_angles": theta[-1],
        "residual": motion.balance.error,
    }


def run(v: Values, text: Text) -> Run:
    motion = release(v, v.duration)
    offset = 10.0**v.offset_power
    twin, gap = twin_of(v, motion, offset) if v.twin else (None, None)
    shown = in_relative_angles(motion) if v.angles == "relative" else motion
    model = model_of(v, v.angles)
    terms = numeric(torque_terms, model)(shown.q, shown.qd, shown.qdd)
    facts = _facts(model, motion, terms)

    q = panels.wrapped(np.degrees(shown.q)).T
    second = "θ₂" if v.angles == "absolute" else "θ₂ − θ₁"
    angles = [Curve("q1", q[0], "purple", label="q₁ = θ₁", wrap=360)]
    angles.append(Curve("q2", q[1], "blue", label=f"q₂ = {second}", wrap=360))
    first: list[Plot | Table] = [Plot("angle", "°", angles)]
    readouts = [Readout(curve.name, curve.y, "°", label=curve.label) for curve in angles]
    notes = []
    if gap is not None:
        facts |= {"offset": offset, "widest_gap": gap.max()}
        if gap.max() > PARTED:
            facts["parted"] = motion.t[np.argmax(gap > PARTED)]
        first.insert(0, Plot("separation", "°", [Curve("gap", gap, "orange")], log_y=True))
        notes = [text("notes.parted" if "parted" in facts else "notes.together", **facts)]
    else:
        facts["period"] = oscillation.measured_period(motion)
        readouts += [Readout(name, facts[name], "s") for name in ("slow_period", "fast_period")]

    damped = ("friction",) if v.b else ()
    kinds = ("inertial", "coriolis", "centrifugal", "gravity", *damped)
    return Run(
        motion.t,
        [_view(v, motion, twin)],
        [
            first,
            [energy_plot(model, motion.balance)],
            [panels.mass_plot(terms["M"])],
            [panels.torque_plot(name, terms, i, kinds) for i, name in enumerate(("torque", "torque2"))],
        ],
        [panels.motion_equation(terms, shown.qdd, damped)],
        readouts,
        notes,
        balance=motion.balance,
        facts=facts,
        columns={f"theta{i + 1} (deg)": np.degrees(motion.q[:, i]) for i in range(2)}
        | {f"omega{i + 1} (rad/s)": motion.qd[:, i] for i in range(2)},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    """The upper bob turns its own link. The lower one pulls both links after it, and the knee keeps its side."""
    at_rest = {"omega1": 0.0, "omega2": 0.0}
    if handle == "upper":
        return at_rest | {"theta1": angle_of(*point)}
    distance = max(float(np.hypot(*point)), 1e-9)
    opening = np.arccos(np.clip((v.L1**2 + distance**2 - v.L2**2) / (2 * v.L1 * distance), -1, 1))
    side = 1 if np.sin(np.radians(v.theta1 - v.theta2)) >= 0 else -1
    knee = hanging(np.radians(angle_of(*point)) + side * opening, v.L1)
    return at_rest | {"theta1": angle_of(*knee), "theta2": angle_of(*(point - knee))}


SCENE = Scene("double_pendulum", CONTROLS, run, pose)
