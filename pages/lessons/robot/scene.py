"""The scene: from the controls' values to all that the stage shows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dynamics.inertia import Inertia
from dynamics.model import Model
from dynamics.robots.motion import can_fall, freedoms, let_go, loads, mass_block, out_and_back, released, with_stops
from dynamics.robots.robot import Robot, carrying
from dynamics.systems.catalogue import DH_TABLES, built_in
from dynamics.tracing import Array
from pages.kit.controls import Choice, Control, Slider, Toggle, Values
from pages.kit.drawing import Run
from pages.kit.scene import Scene, Settings
from pages.kit.text import Text
from pages.lessons.robot import view as picture
from pages.lessons.robot.controls import CONTROLS, MOVING, POSES
from pages.lessons.robot.report import Report, short

SHOWN_JOINTS = 20  # in the heat map and the plots at one time
_MAIN_JOINTS = 4


def robot_of(v: Values) -> Robot:
    if v.robot != "upload":
        return built_in(v.robot, v.get("rotors", True))
    return v.upload if v.upload.model.nv else released(v.upload)


def _per_unit(slides: bool) -> float:
    """Sliders are in millimetres and degrees."""
    return 1000.0 if slides else 180 / np.pi


def more_controls(v: Values) -> list[Control]:
    """A slider for each joint, over its travel."""
    parts = freedoms(robot_of(v))
    bend, sweep = (25.0, 45) if len(parts) <= SHOWN_JOINTS else (2.0, 5)  # or a long chain would coil up
    controls: list[Control] = []
    for i, part in enumerate(part for part in parts if part.position is not None):
        low, high = (round(end * _per_unit(part.slides), 3) for end in part.travel)
        step = 10.0 ** min(np.floor(np.log10(max(high - low, 1e-3) / 50)), 0)
        low, high = (round(float(snap(end / step) * step), 6) for snap, end in ((np.ceil, low), (np.floor, high)))
        if v.robot in POSES:
            default, label = float(POSES[v.robot][i]), None if v.robot != "cart_pole" else ("x", "θ")[i]
        else:  # a little bent, since the zero pose is often singular, or balanced on end
            default, label = 0.0 if part.slides else bend, f"{i + 1} · {short(part.name, 22)}"
            default = default if low <= default <= high else round((low + high) / 2 / step) * step
        unit = "mm" if part.slides else "°"
        controls.append(Slider(f"q{i + 1}", low, high, default, step, unit, main=i < _MAIN_JOINTS, label=label))
    controls.append(Slider("sweep", 5, 120, sweep, 1, "°", when=MOVING))
    if len(parts) > SHOWN_JOINTS:
        controls.append(Slider("first", 1, len(parts) - SHOWN_JOINTS + 1, 1, 1, whole=True))
    if v.robot in DH_TABLES:
        controls.append(Choice("frames", ("none", "standard", "modified")))
    if v.robot == "puma":
        controls.append(Toggle("rotors", True))
    return controls


def posed(v: Values) -> tuple[Robot, Array]:
    """The robot with its payload, a point mass at the tool, and its q."""
    robot = robot_of(v)
    q = robot.model.neutral()
    for i, part in enumerate(part for part in freedoms(robot) if part.position is not None):
        q[part.position] = v[f"q{i + 1}"] / _per_unit(part.slides)
    if v.payload:
        tool = robot.tool
        robot = replace(robot, model=carrying(robot.model, tool.body, Inertia(v.payload, picture.grip(tool))))
    return robot, q


def _fall_time(model: Model) -> float:
    return 0.6 if model.nq > model.nv or model.nv > 40 else 1.5 if model.nv > 10 else 2.0


def run(v: Values, text: Text) -> Run:
    (robot, q), notes = posed(v), []
    model, first = robot.model, v.get("first", 1) - 1
    samples = 241 if model.nv <= 4 else 141 if model.nv <= 8 else 61
    if falls := v.motion == "fall" and can_fall(model, q):
        model = with_stops(robot, q)
        motion = let_go(model, q, _fall_time(model), samples)
    elif v.motion == "move":
        motion = out_and_back(robot, q, np.radians(v.sweep), v.speed, samples)
    else:
        motion = out_and_back(robot, q, 0.0, 1.0, 5)

    rows = slice(first, first + SHOWN_JOINTS)
    report = Report(freedoms(robot), motion, loads(model, motion), mass_block(model, motion.q, rows), rows, falls, text)
    mass = sum(body.inertia.mass for body in model.bodies)
    if not mass:
        notes.append(text("notes.massless"))
    elif v.motion == "fall":
        notes.append(text("notes.falling" if falls else "notes.cannot_fall"))
    elif model.nq > model.nv:
        notes.append(text("notes.floating" if v.upload.model.nv else "notes.one_body"))
    else:
        notes += report.verdict()

    table, convention = DH_TABLES.get(v.robot), v.get("frames", "none")
    slots, facts = report.panels(), report.facts() | {"mass": mass}
    if table and convention != "none":
        slots[0].insert(0, picture.dh_panel(table, convention, motion.q, text))
        lengths = [row.a for row in picture.in_convention(table, convention)]
        facts |= {"upper_arm": 1000 * max(lengths), "upper_arm_row": int(np.argmax(lengths)) + 1}
    view = picture.view(robot, motion.q, v.payload, table, convention)
    return Run(
        motion.t,
        [view],
        slots,
        report.equations(),
        report.readouts(mass),
        notes,
        motion.balance,
        facts,
        report.columns(),
    )


class _RobotScene(Scene):
    """While the visitor has a file, it is one more robot to choose, and the first."""

    def settings(self, raw: Mapping[str, Any], upload: Any = None) -> Settings:
        choice = Choice("robot", ("upload", *POSES) if upload else tuple(POSES), main=True)
        return Scene.settings(replace(self, controls=(choice, *CONTROLS[1:])), raw, upload)


SCENE = _RobotScene("robot", CONTROLS, run, more_controls=more_controls)
