"""The scene: from the controls' values to all that the stage shows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dynamics import InputError
from dynamics.kinematics import frames
from dynamics.model import Model
from dynamics.robots.motion import (
    Freedom,
    can_fall,
    freedoms,
    let_go,
    loads,
    mass_block,
    out_and_back,
    released,
    with_stops,
)
from dynamics.robots.redundancy import null_space, self_motion
from dynamics.robots.robot import Robot, with_payload
from dynamics.simulation import Motion
from dynamics.systems.catalogue import DH_TABLES, built_in
from dynamics.tracing import Array
from pages.kit.controls import Choice, Control, Slider, Toggle, Values
from pages.kit.drawing import Run
from pages.kit.scene import Scene, Settings
from pages.kit.text import Text
from pages.lessons.robot import view as picture
from pages.lessons.robot.controls import CONTROLS, FALLING, POSES
from pages.lessons.robot.report import Report, short

SHOWN_JOINTS = 20  # in the heat map and the plots at one time
_MAIN_JOINTS = 4
_FARTHEST = 10_000  # degrees or millimetres that can be typed for a joint without limits
_LONGEST_FALL = 30  # s
SELF_MOTION = 4.0  # s
_SWEEPING = {"motion": ("move", "self")}


def robot_of(v: Values) -> Robot:
    if v.robot != "upload":
        return built_in(v.robot, v.get("rotors", True))
    return v.upload if v.upload.model.nv else released(v.upload)


def _per_unit(slides: bool) -> float:
    """Sliders are in millimetres and degrees."""
    return 1000.0 if slides else 180 / np.pi


def _joint_slider(v: Values, i: int, part: Freedom, bend: float) -> Slider:
    """Over the joint's travel, in round steps. A typed value may go right up to its limits."""
    scale = _per_unit(part.slides)
    low, high = (round(end * scale, 3) for end in part.travel)
    limits = (
        low if np.isfinite(part.limits.lower) else min(low, -_FARTHEST),
        high if np.isfinite(part.limits.upper) else max(high, _FARTHEST),
    )
    step = 10.0 ** min(np.floor(np.log10(max(high - low, 1e-3) / 50)), 0)
    low = round(float(np.ceil(low / step) * step), 6)
    high = round(float(np.floor(high / step) * step), 6)
    limits = (min(limits[0], low), max(limits[1], high))
    if v.robot in POSES:
        default = float(POSES[v.robot][i])
        label = ("x", "θ")[i] if v.robot == "cart_pole" else None
    else:
        default = 0.0 if part.slides else bend
        label = f"{i + 1} · {short(part.name, 22)}"
        if not low <= default <= high:
            default = round(round((low + high) / 2 / step) * step, 6)
    unit = "mm" if part.slides else "°"
    main = i < _MAIN_JOINTS
    return Slider(
        f"q{i + 1}", low, high, default, step, unit, main=main, label=label, limits=limits, resets_with=("robot",)
    )


def _fall_time(model: Model) -> float:
    """Short where a fall costs much, or never ends."""
    if model.nq > model.nv or model.nv > 40:
        return 0.6
    return 1.5 if model.nv > 10 else 2.0


def more_controls(v: Values) -> list[Control]:
    """A slider for each joint, and whatever else depends on the robot."""
    robot = robot_of(v)
    parts = freedoms(robot)
    many = len(parts) > SHOWN_JOINTS
    # A file opens a little bent, since the zero pose is often singular, or balanced on end. A long chain would coil up.
    bend = 2.0 if many else 25.0
    joints = [part for part in parts if part.position is not None]
    fall = _fall_time(robot.model)
    controls: list[Control] = [
        Slider("duration", 0.5, 10, fall, 0.1, "s", main=True, when=FALLING, limits=(0.01, _LONGEST_FALL)),
        *(_joint_slider(v, i, part, bend) for i, part in enumerate(joints)),
        Slider("sweep", 5, 120, 5 if many else 45, 1, "°", when=_SWEEPING, comes_forward=True, limits=(0.01, 360)),
    ]
    if many:
        controls.append(Slider("first", 1, len(parts) - SHOWN_JOINTS + 1, 1, 1, whole=True))
    if v.robot in DH_TABLES:
        controls.append(Choice("frames", ("none", "standard", "modified")))
    if v.robot == "puma":
        controls.append(Toggle("rotors", True))
    return controls


def posed(v: Values) -> tuple[Robot, Array]:
    """The robot with its payload, and its q."""
    robot = robot_of(v)
    q = robot.model.neutral()
    for i, part in enumerate(part for part in freedoms(robot) if part.position is not None):
        q[part.position] = v[f"q{i + 1}"] / _per_unit(part.slides)
    return with_payload(robot, v.payload), q


def samples(model: Model) -> int:
    """Fewer for a larger robot, each of whose samples holds more numbers."""
    if model.nv <= 4:
        return 241
    return 141 if model.nv <= 8 else 61


def _notes(v: Values, report: Report, model: Model, mass: float, text: Text) -> list[str]:
    if not mass:
        return [text("notes.massless")]
    if v.motion == "fall":
        return [text("notes.falling" if report.falls else "notes.cannot_fall")]
    if model.nq > model.nv:
        return [text("notes.floating" if v.upload.model.nv else "notes.one_body")]
    return report.verdict()


def _self_motion_facts(robot: Robot, motion: Motion) -> dict[str, float]:
    tool, found = robot.tool, frames(robot.model, motion.q)
    path = found["origin"][:, tool.body] + found["R"][:, tool.body] @ tool.grip
    return {
        "nullity": null_space(robot.model, tool.body, tool.grip, motion.q[0])[1],
        "tool_travel": 1000 * np.linalg.norm(path - path[0], axis=1).max(),
        "elbow_travel": 1000 * np.linalg.norm(found["origin"] - found["origin"][0], axis=2).max(),
    }


def run(v: Values, text: Text) -> Run:
    robot, q = posed(v)
    model = robot.model
    falls = v.motion == "fall" and can_fall(model, q)
    if falls:
        model = with_stops(robot, q)
        longer = np.clip(v.duration / _fall_time(model), 1, 5)
        motion = let_go(model, q, v.duration, round(longer * (samples(model) - 1)) + 1)
    elif v.motion == "move":
        motion = out_and_back(robot, q, np.radians(v.sweep), v.speed, samples(model))
    elif v.motion == "self":
        motion = self_motion(
            model, robot.tool.body, robot.tool.grip, q, np.radians(v.sweep), SELF_MOTION, samples(model)
        )
    else:
        motion = out_and_back(robot, q, 0.0, 1.0, 5)

    first = v.get("first", 1) - 1
    rows = slice(first, first + SHOWN_JOINTS)
    report = Report(freedoms(robot), motion, loads(model, motion), mass_block(model, motion.q, rows), rows, falls, text)
    mass = sum(body.inertia.mass for body in model.bodies)
    slots = report.panels()
    facts = report.facts() | {"mass": mass}

    table = DH_TABLES.get(v.robot)
    convention = v.get("frames", "none")
    if table and convention != "none":
        slots[0].insert(0, picture.dh_panel(table, convention, motion.q, text))
        lengths = [row.a for row in picture.in_convention(table, convention)]
        facts |= {"upper_arm": 1000 * max(lengths), "upper_arm_row": int(np.argmax(lengths)) + 1}
    notes = _notes(v, report, model, mass, text)
    if v.motion == "self":
        facts |= _self_motion_facts(robot, motion)
        notes = [text("notes.self_motion" if facts["nullity"] else "notes.no_null_space", **facts)]
    title = ""
    if v.upload and v.robot != "upload":
        title = text("labels.not_yours", name=text(f"options.robot.{v.robot}"))
    return Run(
        motion.t,
        [picture.view(robot, motion.q, v.payload, table, convention, title)],
        slots,
        report.equations(),
        report.readouts(mass),
        notes,
        motion.balance,
        facts,
        report.columns(),
    )


class _RobotSettings(Settings):
    @property
    def changes(self) -> dict[str, Any]:
        """A link says that its pose is a file's, so that no other robot is put in that pose."""
        return super().changes | ({"robot": "upload"} if self.values.robot == "upload" else {})


class _RobotScene(Scene):
    """While the visitor has a file, it is one more robot to choose, and the first."""

    def settings(self, raw: Mapping[str, Any], upload: Any = None) -> Settings:
        missing = []
        if raw.get("robot") == "upload" and not upload:
            missing.append(InputError("the link needs a file", code="robot_not_here", name="robot"))
            raw = {control.name: raw[control.name] for control in CONTROLS[1:] if control.name in raw}
        choice = Choice("robot", ("upload", *POSES) if upload else tuple(POSES), main=True)
        values, controls, problems = Scene.settings(replace(self, parameters=(choice, *CONTROLS[1:])), raw, upload)
        return _RobotSettings(values, controls, missing + problems)


SCENE = _RobotScene("robot", CONTROLS, run, more_controls=more_controls)
