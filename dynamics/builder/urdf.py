"""A described mechanism as a URDF file, and what such a file cannot hold.

URDF has no gravity: its readers assume 9.81 m/s² along −z. So the base is turned until gravity points that way.
"""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.crba import crba
from dynamics.forces import Damper, Friction, LineDamper, LineSpring, Spring
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, WORLD, Model
from dynamics.tracing import Array, numeric

_NEGLIGIBLE = 1e-9  # of the mechanism's own mass and inertia
_ENTRIES = {"ixx": (0, 0), "ixy": (0, 1), "ixz": (0, 2), "iyy": (1, 1), "iyz": (1, 2), "izz": (2, 2)}
_UNLIMITED = {"lower": "-1000", "upper": "1000", "effort": "1000000", "velocity": "1000000"}  # a slider needs limits


def _upright(model: Model) -> Model:
    g = np.linalg.norm(model.gravity)
    if not g:
        return model
    R = Rotation.align_vectors([0, 0, -1], model.gravity / g)[0].as_matrix().round(15)
    bodies = [
        replace(body, origin=R @ body.origin, rotation=R @ body.rotation) if body.parent == WORLD else body
        for body in model.bodies
    ]
    return replace(model, bodies=tuple(bodies), gravity=(0, 0, -g))


def _with_inertia(model: Model, index: int, inertia: Inertia) -> Model:
    bodies = list(model.bodies)
    bodies[index] = replace(bodies[index], inertia=inertia)
    return replace(model, bodies=tuple(bodies))


def _is_possible(tensor: Array) -> bool:
    """No moment of a real body exceeds the sum of the other two."""
    least, middle, most = np.linalg.eigvalsh(tensor)
    return bool(most - least - middle <= 1e-12 * most)


def _made_possible(model: Model) -> Model:
    """A table leaves out the moments that play no part. They are filled in, wherever that leaves M as it is."""
    states = np.random.default_rng(0).uniform(-3, 3, (4, model.nv))
    for i, body in enumerate(model.bodies):
        if _is_possible(body.inertia.tensor):
            continue
        (least, middle, most), axes = np.linalg.eigh(body.inertia.tensor)
        lack = most - least - middle
        tensor = axes @ np.diag([least + lack / 2, middle + lack / 2, most]) @ axes.T
        filled = _with_inertia(model, i, replace(body.inertia, tensor=tensor))
        M, other = (numeric(crba, each)(states) for each in (model, filled))
        if np.abs(other - M).max() <= _NEGLIGIBLE * np.abs(M).max():
            model = filled
    return model


def _without_zeros(model: Model) -> Model:
    """MuJoCo refuses a point mass, a thin rod and a body without mass. Each gets a negligible mass and inertia."""
    total = sum(body.inertia.mass for body in model.bodies)
    spread = sum(
        np.trace(body.inertia.tensor_about(np.zeros(3))) + total * body.origin @ body.origin for body in model.bodies
    )
    mass, moment = (max(_NEGLIGIBLE * size, 1e-13) for size in (total, spread))
    for i, body in enumerate(model.bodies):
        least, middle, most = np.linalg.eigvalsh(body.inertia.tensor)
        tensor = body.inertia.tensor + (moment * np.eye(3) if least + middle - most < moment else 0)
        model = _with_inertia(model, i, Inertia(max(body.inertia.mass, mass), body.inertia.com, tensor))
    return model


def shortcomings(model: Model) -> list[str]:
    """Why a reader of the file would not find this mechanism: each is a word, such as "springs"."""
    found = {
        "springs": any(isinstance(element, Spring | LineSpring) and element.k for element in model.elements),
        "forces": any(element.kind == "external" or isinstance(element, LineDamper) for element in model.elements),
        "positions": bool(model.placed),
        "loops": bool(model.loops),
        "rotors": any(body.rotor for body in model.bodies),
        "gravity": not np.isclose(np.linalg.norm(model.gravity), GRAVITY, rtol=1e-6),
        "inertia": not all(_is_possible(body.inertia.tensor) for body in _made_possible(model.tree).bodies),
    }
    return [name for name, holds in found.items() if holds]


def _written(numbers: Iterable[float]) -> str:
    return " ".join(f"{x + 0.0:.15g}" for x in numbers)


def _joint(
    robot: ElementTree.Element, name: str, kind: str, links: tuple[str, str], R: Array, p: Array
) -> ElementTree.Element:
    joint = ElementTree.SubElement(robot, "joint", name=name, type=kind)
    ElementTree.SubElement(joint, "parent", link=links[0])
    ElementTree.SubElement(joint, "child", link=links[1])
    with warnings.catch_warnings(action="ignore"):  # at gimbal lock, any of the many answers will do
        rpy = Rotation.from_matrix(R).as_euler("xyz")
    ElementTree.SubElement(joint, "origin", xyz=_written(p), rpy=_written(rpy))
    return joint


def write_urdf(model: Model, tip: Array) -> bytes:
    """`tip` is a point of the last body."""
    model = _without_zeros(_made_possible(_upright(model.tree)))
    robot = ElementTree.Element("robot", name="mechanism")
    robot.append(ElementTree.Comment(f" gravity: {_written(model.gravity)} "))
    ElementTree.SubElement(robot, "link", name="base")
    joints = []
    for body in model.bodies:
        inertial = ElementTree.SubElement(ElementTree.SubElement(robot, "link", name=body.name), "inertial")
        ElementTree.SubElement(inertial, "origin", xyz=_written(body.inertia.com))
        ElementTree.SubElement(inertial, "mass", value=_written([body.inertia.mass]))
        entries = {name: _written([body.inertia.tensor[place]]) for name, place in _ENTRIES.items()}
        ElementTree.SubElement(inertial, "inertia", entries)

        parent = "base" if body.parent == WORLD else model.bodies[body.parent].name
        kind = "continuous" if isinstance(body.joint, Revolute) else "prismatic"
        joints.append(_joint(robot, body.joint_name, kind, (parent, body.name), body.rotation, body.origin))
        ElementTree.SubElement(joints[-1], "axis", xyz=_written(vars(body.joint)["axis"]))
        if kind == "prismatic":
            ElementTree.SubElement(joints[-1], "limit", _UNLIMITED)
    for i, joint in enumerate(joints):
        damping = sum(each.b for each in model.elements if isinstance(each, Damper) and each.body == i)
        friction = sum(each.level for each in model.elements if isinstance(each, Friction) and each.body == i)
        if damping or friction:
            ElementTree.SubElement(joint, "dynamics", damping=_written([damping]), friction=_written([friction]))
    for element in model.elements:
        if isinstance(element, Spring):
            joints[element.body].append(
                ElementTree.Comment(f" a spring of {element.k:g}, relaxed at {element.rest:g} ")
            )
    ElementTree.SubElement(robot, "link", name="tip")
    _joint(robot, "tip_joint", "fixed", (model.bodies[-1].name, "tip"), model.frames[-1].R, tip)
    ElementTree.indent(robot)
    return ElementTree.tostring(robot, "utf-8", xml_declaration=True)
