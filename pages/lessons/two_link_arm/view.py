"""The arm as shapes."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics.analysis.task_space import ArmPose, inertia_ellipse, pose_of
from dynamics.tracing import Array, as_array
from pages.kit.branching import branches, either, when
from pages.kit.drawing import Arrow, Dot, Line, Shape, Trail, View, circle, through
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.arm import SHOULDER, links, workspace_edge
from pages.kit.for_scenes.framing import box_around, room_for
from pages.kit.for_scenes.plane import heading
from pages.kit.mechanism import hand_arrow
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAWS, Params, law_of
from pages.lessons.two_link_arm.model import Trial, circle_of, estimated_force, gravity_of, payload_of, tip_of
from pages.lessons.two_link_arm.system import FLAG, goal_tip

_SHORTEST, _LONGEST = 0.4, 1.5  # m: both links at their least; and one at its most, with the other at its default
_WIDEST_TURN = 3.6  # rad
_WIDEST_TIP = 44  # pixels
_ESTIMATE: dict[str, Any] = {"colour": "compared", "name": "estimate", "text": "", "width": 3}


def turning_arrow(centre: ArrayLike, amount: Array, largest: float, radius: float, start: float = 0.0) -> Array:
    """A curved arrow as one line. It sweeps farther for a larger `amount`, counter-clockwise if that is positive."""
    share = np.round(amount[:, None] / np.maximum(largest, 1e-3), 4)
    sweep = _WIDEST_TURN * np.sign(share) * np.sqrt(np.abs(share))  # the root keeps small amounts in sight
    arc = heading(start + sweep * np.linspace(0, 1, 9))
    back = np.clip(sweep, -0.4, 0.4)
    barb = heading(start + sweep - back)
    spread = 0.55 * np.abs(back)[..., None]
    line = np.hstack([arc, barb * (1 + spread), arc[:, -1:], barb * (1 - spread)])
    size = np.where(share == 0, 0, radius)  # nothing leaves no speck beside the joint
    return as_array(centre)[..., None, :] + size[..., None] * line


def _room(p: Params) -> float:
    return room_for(p.l1 + p.l2, _SHORTEST, _LONGEST)


def tip_dot(p: Params, pose: ArmPose) -> Dot:
    size = np.minimum(14 + 13 * payload_of(p) ** (1 / 3), _WIDEST_TIP)
    return Dot(pose.tip, size, colour="second", handle="tip")


def _force_scale(p: Params, trial: Trial) -> float:
    """Metres for each newton."""
    if p.live:
        return 0.03 * (p.l1 + p.l2) / (p.m1 + p.m2)
    largest = np.linalg.norm(trial.force, axis=-1).max()
    return (p.l1 + p.l2) * 0.35 / np.maximum(largest, 17.5)


def estimate_arrow(p: Params, trial: Trial, scale: float) -> Arrow:
    """It starts a little beside the tip, so that it does not hide the true force."""
    beside = trial.pose.tip + as_array([0.04 * (p.l1 + p.l2), 0])
    return replace(hand_arrow(beside, estimated_force(p, trial.motion), scale, 0.45 * (p.l1 + p.l2)), **_ESTIMATE)


def _target(p: Params, trial: Trial) -> list[Shape]:
    """Where the arm is meant to go."""
    shapes: list[Shape] = []
    if p.motion == "circle":
        path = circle_of(p)
        centre = path.distance * heading(path.bearing)
        shapes.append(Line(circle(path.radius, centre), 1.5, "dash", colour="faint"))
    if p.motion == "move":
        goal = pose_of(trial.arm, tip_of(p), np.radians(as_array([p.q1_goal, p.q2_goal])))
        shapes.append(Line(through(SHOULDER, goal.elbow, goal.tip), 1.5, "dot", colour="faint"))
        shapes.append(Dot(goal.tip, 16, "circle-open", colour="compared", handle="goal", name="goal"))
    if p.motion == "reach":
        tip = trial.pose.tip
        mirrored = 2 * heading(np.radians(p.bearing)) * (trial.pose.elbow @ heading(np.radians(p.bearing)))[:, None]
        other = through(SHOULDER, mirrored - trial.pose.elbow, tip)
        shapes.append(Line(other, 7, markers=10, colour="compared", opacity=0.4, name="other_branch"))
    for _, chosen in branches(law_of(p), ["observer"]):
        shapes += when(chosen, estimate_arrow(p, trial, _force_scale(p, trial)))
    if p.live or law_of(p) in (*LAWS, "off", "servo"):
        desired = through(SHOULDER, trial.desired.elbow, trial.desired.tip)
        shapes.append(Line(desired, 7, markers=10, colour="compared", opacity=0.5, name="desired"))
    if p.live:
        tip = goal_tip(p)
        flag = tip + (p.l1 + p.l2) * FLAG
        shapes.append(Line(through(tip, flag), 2, colour="compared"))
        shapes.append(Dot(tip, 24, "circle-open", colour="compared", name="goal"))
        shapes.append(Dot(flag, 16, "triangle-right", colour="compared", handle="goal"))
    return shapes


def _weights(p: Params, trial: Trial) -> Array:
    """The length of each link's arrow."""
    masses = as_array([body.inertia.mass for body in trial.arm.bodies])
    return _room(p) * np.minimum(0.08, 0.27 / masses.max()) * masses


def loads(p: Params, trial: Trial) -> list[Shape]:
    reach = p.l1 + p.l2
    pose = trial.pose
    push = _force_scale(p, trial) * trial.force
    shapes: list[Shape] = []
    for i, weight in enumerate(_weights(p, trial)):
        shapes += when(gravity_of(p), Arrow(pose.centres[:, i], (0, -weight), 3, colour="gravity", name="weight"))
    shapes += when(p.force, Arrow(pose.tip, push, 3.5, colour="external", name="tip_force"))
    if trial.held:
        shapes += trial.held.hand_arrow(_force_scale(p, trial), 0.45 * reach)
    tau = trial.terms["total"]
    for joint, amount in zip((SHOULDER, pose.elbow), tau.T, strict=True):
        arc = turning_arrow(joint, amount, np.abs(tau).max(), 0.095 * _room(p))
        shapes.append(Line(arc, 2.5, name="motor_torque"))
    return shapes


def arm_shapes(p: Params, trial: Trial) -> list[Shape]:
    reach = p.l1 + p.l2
    pose = trial.pose
    shapes = [workspace_edge(reach), parts.base(SHOULDER), *_target(p, trial)]
    shapes.append(Trail(pose.tip, 1.2, 2, colour="second", opacity=0.5))
    ellipse = inertia_ellipse(trial.terms["M"], pose.J)
    ellipse = ellipse * (0.25 * reach / np.linalg.norm(ellipse, axis=(1, 2)).max())
    outline = Line(circle(1.0), 2, R=ellipse, origin=pose.tip, colour="inertial", name="inertia_ellipse")
    return [*shapes, *links(pose, (p.m1, p.m2)), *loads(p, trial), *when(p.ellipse, outline), tip_dot(p, pose)]


def arm_view(p: Params, trial: Trial, text: Text) -> View:
    """The view is centred on what the arm sweeps, and has room for either link at its longest."""
    pose, desired = trial.pose, trial.desired
    room = _room(p)
    if p.live:
        ahead = np.array([(-0.3, -0.55), (0.75, 0.55)])
        box = box_around(0.1 * room, (p.l1 + p.l2) * ahead, pose.elbow, pose.tip, goal_tip(p))
        return box.within(box_around(0.1 * room, room * ahead), arm_shapes(p, trial), plane_title(p, text))
    elbow = pose.tip - pose.elbow if p.motion == "reach" else desired.elbow  # about where the other branch's is
    margin = 0.11 * room
    overhang = np.sign(gravity_of(p)) * np.maximum(_weights(p, trial) - margin, 0)  # of a long arrow
    below = [pose.centres[:, i] - as_array([0, overhang[i]]) for i in range(2)]
    box = box_around(margin, SHOULDER, pose.elbow, pose.tip, elbow, desired.tip, *below)
    least = room * (0.75 if p.motion in ("move", "manual") else 0.62)
    return box.view(arm_shapes(p, trial), title=plane_title(p, text), least=least)


def plane_title(p: Params, text: Text) -> str:
    return either(p.plane == "vertical", text("options.plane.vertical"), text("options.plane.horizontal"))
