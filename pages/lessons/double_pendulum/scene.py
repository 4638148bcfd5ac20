"""The scene: one picture of the motion, for a clip and for Hands on."""

import numpy as np

from dynamics.analysis import oscillation
from dynamics.simulation import Motion
from dynamics.tracing import where
from pages.kit import panels
from pages.kit.branching import either, when
from pages.kit.drawing import Curve, Facts, Plot, Readout, Run, Summary
from pages.kit.for_scenes.hanging import angle_of, hanging
from pages.kit.scene import Point, Scene
from pages.kit.simulation import Conditions
from pages.kit.text import Text
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import DoublePendulum, Twins, TwinState, model_of
from pages.lessons.double_pendulum.view import angle_curves, view

PARTED = 30.0  # degrees: a gap that anyone can see
_SMALL = 30.0  # degrees: a larger swing is far from a sum of two modes


def picture(p: Params, text: Text, twins: Twins) -> Run:
    motion, shown = twins.motion, twins.shown
    angles = angle_curves(p, shown.motion.q)
    angle = [Plot("angle", "°", angles)]
    separation = when(p.twin, Plot("separation", "°", [Curve("gap", twins.gap, "compared")], log_y=True))
    kinds = ("inertial", "coriolis", "centrifugal", "gravity", "friction")
    readouts = [Readout(curve.name, curve.y, "°", label=curve.label) for curve in angles] + shown.hand_readout()
    if twins.slow_share is not None:
        readouts += when(twins.swing < _SMALL, Readout("slow_share", 100 * twins.slow_share, "%", 3))
    return Run(
        motion.t,
        [view(p, twins)],
        [
            [*angle, *separation] if p.live else [*separation, *angle],
            [panels.energy_plot(motion.balance, lean=True)],
            [panels.mass_plot(shown.terms["M"])],
            [panels.torque_plot(name, shown.terms, i, kinds) for i, name in enumerate(("torque", "torque2"))],
        ],
        [panels.motion_equation(shown.terms, shown.motion.qdd, ("friction",))],
        readouts,
        when(p.live, either(p.twin, text("notes.live_twin"), text("notes.live"))),
        balance=motion.balance,
        columns={f"theta{i + 1} (deg)": np.degrees(motion.q[:, i]) for i in range(2)}
        | {f"omega{i + 1} (rad/s)": motion.qd[:, i] for i in range(2)},
    )


def _facts(motion: Motion, slow: float, fast: float) -> dict[str, float]:
    """`slow` and `fast` are the modes' angular frequencies."""
    beat = 2 * np.pi / (fast - slow)
    quiet = np.abs(motion.t - min(beat / 2, motion.t[-1])) < np.pi / fast  # one swing, half a beat in
    return {
        "freedoms": motion.q.shape[1],
        "period": oscillation.measured_period(motion),
        "beat_period": beat,
        "upper_at_half_beat": np.degrees(np.abs(motion.q[quiet, 0]).max(initial=0)),
        "upper_kick": motion.qdd[0, 0],
        "lower_kick": motion.qdd[0, 1],
        "residual": motion.balance.error,
    }


def summary(p: Params, text: Text, twins: Twins) -> Summary:
    slow, fast = oscillation.normal_modes(model_of(p)).omega
    periods = [Readout("slow_period", 2 * np.pi / slow, "s"), Readout("fast_period", 2 * np.pi / fast, "s")]
    flips = oscillation.flip_time(twins.motion)
    parts = np.where(twins.gap > PARTED, twins.motion.t, np.inf).min()
    parted = text("notes.parted", offset=p.offset, parted=parts)
    together = text("notes.together", offset=p.offset, widest_gap=twins.gap.max())
    return Summary(
        [
            *when(np.isfinite(flips), Readout("flip_time", flips, "s", 3)),
            *when(p.twin, *when(np.isfinite(parts), Readout("parting_time", parts, "s", 3))),
            *when(np.logical_not(p.twin), *periods),
        ],
        when(p.twin, either(twins.gap.max() > PARTED, parted, together)),
        Facts(_facts, twins.motion, slow, fast),
    )


def challenges(system: DoublePendulum, state: TwinState) -> Conditions:
    share = oscillation.slow_share(system.model(), state.q, state.qd)
    swing = np.degrees(state.upper_peak)
    swinging = {"free": state.hands_off, "small": (swing > 3) & (swing < _SMALL)}
    return {
        "slow": swinging | {"share": share > 0.99},
        "fast": swinging | {"share": share < 0.02},
        "flip": {
            "released": np.cos(state.released).min() > 0,
            "alone": state.left_alone,
            "upper": swing < 90,
            "lower": abs(np.degrees(state.q[1])) > 170,
        },
    }


def pose(p: Params, handle: str, point: Point) -> dict[str, float]:
    """The upper bob turns its own link. The lower one pulls both links after it, and the knee keeps its side."""
    at_rest = {"omega1": 0.0, "omega2": 0.0}
    if handle == "upper":
        return at_rest | {"theta1": angle_of(*point)}
    distance = np.maximum(np.hypot(*point), 1e-9)
    opening = np.arccos(np.clip((p.L1**2 + distance**2 - p.L2**2) / (2 * p.L1 * distance), -1, 1))
    side = where(np.sin(np.radians(p.theta1 - p.theta2)) >= 0, 1, -1)
    knee = hanging(np.radians(angle_of(*point)) + side * opening, p.L1)
    return at_rest | {"theta1": angle_of(*knee), "theta2": angle_of(*(point - knee))}


SCENE = Scene(
    "double_pendulum",
    Params,
    picture,
    pose,
    traced_for=("angles", "body"),
    system=DoublePendulum,
    summary=summary,
    challenges=challenges,
)
