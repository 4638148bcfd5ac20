"""The robot's tree, its terms against speed, and its Denavit-Hartenberg tables."""

from collections import Counter

import numpy as np
import streamlit as st

from dynamics.model import WORLD
from dynamics.robots.motion import TERMS, freedoms, loads, out_and_back, scaled_terms
from dynamics.robots.robot import Robot
from dynamics.systems.catalogue import DH_TABLES
from pages.kit import fields
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.text import Text, literal
from pages.lessons.robot.report import COLOURS, DASHES
from pages.lessons.robot.scene import posed, robot_of
from pages.lessons.robot.view import dh_numbers


def outline(robot: Robot, text: Text) -> str:
    """A line for each link. Only a branch indents, so that a long chain stays narrow."""
    children = Counter(link.parent for link in robot.links)
    left = children.copy()
    below = {WORLD: ""}
    names = robot.model.joint_names
    lines = []
    for i, link in enumerate(robot.links):
        left[link.parent] -= 1
        if children[link.parent] == 1:
            first, rest = "", ""
        elif left[link.parent]:
            first, rest = "├─ ", "│  "
        else:
            first, rest = "└─ ", "   "
        below[i] = below[link.parent] + rest
        role = f"q{names.index(link.joint) + 1}" if link.joint in names else text("study.mimic")
        joint = f"{link.joint} ({link.kind}, {role})" if link.kind != "fixed" else f"{link.joint} (fixed)".strip()
        mass = f"{link.mass:.4g} kg" if link.mass else ""
        lines.append((below[link.parent] + first + link.name, mass, joint if link.parent != WORLD else ""))
    width = min(max(len(name) for name, _, _ in lines), 60)
    return "\n".join(f"{name:{width}}  {mass:>10}  {joint}".rstrip() for name, mass, joint in lines)


def _tree(context: Context) -> None:
    text = context.text
    robot = robot_of(context.values)
    parents = [body.parent for body in robot.model.bodies]
    kind = "chain" if len(set(parents)) == len(parents) else "tree"
    summary = text(f"study.{kind}", links=len(robot.links), freedoms=robot.model.nv)
    st.markdown(literal(f"{summary} {text('study.tool', name=robot.tool.name)}"))
    st.code(outline(robot, text), None, height=480 if len(robot.links) > 22 else "content")
    if robot.warnings:
        st.warning("\n".join(f"- {literal(text.error(doubt))}" for doubt in robot.warnings))
    else:
        st.caption(text("study.published" if context.values.robot == "puma" else "study.possible"))


def _speed(context: Context) -> None:
    text = context.text
    v = context.values
    robot, q = posed(v)
    parts = freedoms(robot)
    if not (joints := [i for i, part in enumerate(parts) if part.position is not None]):
        st.caption(text("study.no_joint"))
        return
    labels = {i: f"{i + 1} · {parts[i].name}".removesuffix(f" · q{i + 1}") for i in joints}
    key, second = f"speed-joint-{hash(tuple(labels.values()))}", min(1, len(joints) - 1)
    joint = fields.one_of(st.selectbox, text("study.joint"), joints, key, labels.get, second, width=320)
    terms = loads(robot.model, out_and_back(robot, q, np.radians(v.sweep), 1.0, 81))
    speeds = np.geomspace(0.1, 10, 200)
    scaled = scaled_terms({name: terms[name][:, joint] for name in TERMS}, speeds)
    peaks = {name: np.abs(torque).max(axis=1) for name, torque in scaled.items()}

    shown = [name for name in peaks if peaks[name][-1] > 1e-9 * max(peaks["total"][-1], 1)]
    curves = [Curve(n, peaks[n], COLOURS.get(n, ""), DASHES.get(n, "solid"), speeds) for n in shown]
    if np.isfinite(effort := parts[joint].limits.effort):
        curves.append(Curve("limit", [effort] * 2, "guide", "dash", speeds[[0, -1]]))
    unit = "N" if parts[joint].slides else "N·m"
    context.chart(Plot("peaks", unit, curves, text("labels.speed_axis"), log_x=True, log_y=True), 380)
    over = peaks["total"] > effort
    verdict = "too_heavy" if over[0] else "top_speed" if over.any() else "never"
    st.markdown(text(f"study.{verdict}", speed=speeds[over.argmax()]))


def _dh(context: Context) -> None:
    text = context.text
    name = context.values.robot
    if name not in DH_TABLES:
        st.info(text("study.no_dh"))
        context.button(text("study.puma_dh"), {"robot": "puma", "motion": "hold", "frames": "standard"}, ["dh"])
        return
    table = DH_TABLES[name]
    for column, convention in zip(st.columns(2, gap="large"), ("standard", "modified"), strict=True):
        numbers, headings = dh_numbers(table, convention, np.zeros(len(table)))
        rows = []
        for i, row in enumerate(table):
            cells = {heading: f"{x:g}" for heading, x in zip(headings, numbers[i], strict=True)}
            moving = "dᵢ" if row.slides else "θᵢ"
            cells[moving] = f"$q_{i + 1}$" + ("" if cells[moving] == "0" else f" {float(cells[moving]):+g}")
            rows.append({"i": str(i + 1), **cells})
        with column:
            st.markdown(f"**{text(f'options.frames.{convention}')}**")
            st.table(rows, hide_index=True)
            values = {"robot": name, "motion": "hold", "frames": convention}
            context.button(text("study.show_frames", name=text(f"options.frames.{convention}")), values, ["dh"])


EXPERIMENTS = {"tree": _tree, "speed": _speed, "dh": _dh}
