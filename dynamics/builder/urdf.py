"""A described mechanism as a URDF file. URDF has no springs and no gravity, so those are noted in comments."""

import warnings
from collections.abc import Iterable
from xml.etree import ElementTree

from scipy.spatial.transform import Rotation

from dynamics.forces import Damper, Spring
from dynamics.joints import Revolute
from dynamics.model import WORLD, Model
from dynamics.tracing import Array

_ENTRIES = {"ixx": (0, 0), "ixy": (0, 1), "ixz": (0, 2), "iyy": (1, 1), "iyz": (1, 2), "izz": (2, 2)}
_UNLIMITED = {"lower": "-1000", "upper": "1000", "effort": "1000000", "velocity": "1000000"}  # a slider needs limits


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
    for element in model.elements:
        if isinstance(element, Damper):
            ElementTree.SubElement(joints[element.body], "dynamics", damping=_written([element.b]))
        if isinstance(element, Spring):
            joints[element.body].append(
                ElementTree.Comment(f" a spring of {element.k:g}, relaxed at {element.rest:g} ")
            )
    ElementTree.SubElement(robot, "link", name="tip")
    _joint(robot, "tip_joint", "fixed", (model.bodies[-1].name, "tip"), model.frames[-1].R, tip)
    ElementTree.indent(robot)
    return ElementTree.tostring(robot, "utf-8", xml_declaration=True)
