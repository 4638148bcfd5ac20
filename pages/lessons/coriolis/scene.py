"""The scene: one picture of the motion, for a clip and for Hands on."""

import numpy as np

from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import ClosedForm, Facts, Readout, Run, Summary
from pages.kit.for_scenes.arm import reach_for
from pages.kit.mechanism import Samples
from pages.kit.scene import Point, Scene
from pages.kit.simulation import Conditions
from pages.kit.text import Text
from pages.lessons.coriolis import model, plots
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.view import arm_view, carrier_views

_WITHIN_REACH = 0.2  # m from the thrower
_BRIEF_RUN = 0.5  # s: anything shorter is hard to follow at full speed


def _arm_picture(p: Spinning, text: Text, samples: Samples, note: str) -> Run:
    motion = samples.motion
    split = model.velocity_split(p, motion)
    shoulder, elbow = np.degrees(motion.q).T
    return Run(
        motion.t,
        [arm_view(p, text, samples, split)],
        plots.arm_slots(p, samples, split),
        plots.arm_equations(p, text, samples, split),
        [
            *when(p.live, Readout("shoulder_rate", motion.qd[:, 0], "rad/s", 3)),
            Readout("elbow_angle", panels.wrapped(elbow), "°"),
            *samples.hand_readout(),
        ],
        [note],
        motion.balance,
        columns={"q1 (deg)": shoulder, "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
    )


def _carrier_picture(p: Spinning, text: Text, samples: Samples, note: str) -> Run:
    motion = samples.motion
    seen = model.seen_by_rider(p, samples)
    x, y = seen["position"].T
    speed = np.linalg.norm(motion.qd[:, 1:], axis=1)
    return Run(
        motion.t,
        carrier_views(p, text, samples, seen),
        plots.carrier_slots(p, text, samples, seen),
        plots.carrier_equations(p, samples, seen),
        [
            *when(p.live, Readout("Omega", motion.qd[:, 0], "rad/s", 3), Readout("speed", speed, "m/s", 3)),
            *when(not p.on_table, Readout("rod_force", seen["rod_force"][:, 1], "N", 3)),
        ],
        [note],
        motion.balance,
        columns={"x_rotating (m)": x, "y_rotating (m)": y},
    )


def picture(p: Spinning, text: Text, samples: Samples) -> Run:
    note = text(f"notes.live_{p.system}" if p.live else f"notes.{p.system}")
    return (_arm_picture if p.system == "arm" else _carrier_picture)(p, text, samples, note)


def _peak_torques(p: Spinning) -> list[ClosedForm]:
    """Every velocity term has the factor m₂ l₁ l_c2 sin q₂. Its peak is known if the elbow makes half a turn."""
    if p.system != "arm" or p.elbow != "driven":
        return []
    size = p.m2 * p.l1 * p.l2 / 2
    peaks = {
        "torque.product": 2 * size * abs(p.qd1 * p.qd2),
        "torque.second_squared": size * p.qd2**2,
        "elbow_torque.first_squared": size * p.qd1**2,
    }
    forms = [ClosedForm("formula", peak, measure=f"peak.{curve}") for curve, peak in peaks.items()]
    return when(abs(p.qd2) * model.duration_of(p) >= np.pi, *forms)


def _facts(p: Spinning, samples: Samples) -> dict[str, float]:
    if p.system != "arm":
        return {}
    split = model.velocity_split(p, samples.motion)
    net_force = sum(split[f"{name}_force"] for name in model.PARTS)
    return {"net_force": np.linalg.norm(net_force, axis=1).max()}


def summary(p: Spinning, text: Text, samples: Samples) -> Summary:
    end = samples.motion.t[-1]
    brief = [] if p.system == "arm" else when(end < _BRIEF_RUN, text("notes.brief", t=end))
    return Summary(notes=brief, facts=Facts(_facts, p, samples), closed_forms=_peak_torques(p))


def challenges(system: model.ArmOrCarrier, state: model.ThrowState) -> Conditions:
    p, turning = system.p, abs(state.qd[0])
    if p.system == "arm":
        straight = abs(np.degrees(state.q[1])) < 20
        return {"straighten": {"free": system.hand.holds("tip") == 0, "fast": turning > 1.5, "straight": straight}}
    if not p.on_table:
        return {}

    puck, home = state.q[1:], model.home_of(p)
    return {
        "ring": {
            "turning": turning > 0.95,
            "sliding": state.sliding > 0.4,
            "inside": np.linalg.norm(puck - model.RING) < model.RING_RADIUS,
        },
        "boomerang": {
            "thrown": np.linalg.norm(state.thrown_from - home) < _WITHIN_REACH,
            "away": state.farthest > 0.6,
            "back": (np.linalg.norm(puck - home) < _WITHIN_REACH) & (state.farthest > 0.6),
        },
    }


def pose(p: Spinning, handle: str, point: Point) -> dict[str, float]:
    x, y = point
    if handle == "aim":
        return model.aimed_at(p, x, y)
    if handle == "puck":
        return {"x0": x, "y0": y} if p.on_table else {"r0": x}
    q1, q2 = reach_for(p.l1, p.l2, point, p.q2)
    return {"q1": q1, "q2": q2}


SCENE = Scene(
    "coriolis",
    Spinning,
    picture,
    pose,
    traced_for=("system", "elbow"),
    system=model.ArmOrCarrier,
    summary=summary,
    challenges=challenges,
)
