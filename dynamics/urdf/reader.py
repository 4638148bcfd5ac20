"""From a URDF file to a model: links become bodies, and those joined by fixed joints are welded into one.

Joints are numbered depth first from the root, and branches by joint name, so the order of the file does not matter.
docs/urdf.md lists what is read and what is refused.
"""

import warnings
from collections import defaultdict
from dataclasses import replace
from io import BytesIO
from itertools import accumulate
from math import inf
from os import PathLike, fspath

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError, three_numbers
from dynamics.forces import Damper, Friction
from dynamics.inertia import Inertia
from dynamics.joints import Fixed, Free, Joint, Prismatic, Revolute
from dynamics.model import GRAVITY, WORLD, Body, Coupling, Element, Frame, Model
from dynamics.rigid_body.validity import why_impossible
from dynamics.robots.robot import Limits, Robot, RobotLink
from dynamics.tracing import Array
from dynamics.urdf.elements import MAX_BYTES, XmlNode, parse
from dynamics.urdf.unread import unread

MAX_FREEDOMS = 120  # a floating joint has six, and a mimic joint counts as one
MAX_LINKS = 1000
JOINT_TYPES = ("revolute", "continuous", "prismatic", "fixed", "floating")
_ZERO = (0.0, 0.0, 0.0)


def load_urdf(path: str | PathLike[str] | bytes, gravity: ArrayLike = (0.0, 0.0, -GRAVITY)) -> Model:
    """The mechanism in a URDF file, from a path or bytes, with its root link fixed. `gravity` is in that link's axes.

    `model.joint_names` gives the order of q. A physically impossible inertia is used as written, with a warning.
    """
    try:
        with BytesIO(path) if isinstance(path, bytes) else open(fspath(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"cannot open the URDF file: {error}", code="urdf_unreadable") from None
    if not data:
        raise InputError("the file is empty", code="file_empty")
    robot = read_urdf(data)
    for doubt in robot.warnings:
        warnings.warn(str(doubt), stacklevel=2)
    return replace(robot.model, gravity=three_numbers("gravity", gravity))


def read_urdf(data: bytes) -> Robot:
    """A file's mechanism together with its links, its limits and the warnings."""
    root = parse(data)
    if root.tag != "robot" or not root.all("link"):
        message = f"line {root.line}: a URDF is a <robot> with at least one <link>, and this <{root.tag[:40]}> is not"
        raise InputError(message, code="urdf_not_robot", line=root.line, tag=root.tag[:40])
    if max(len(root.all("link")), len(root.all("joint"))) > MAX_LINKS:
        raise InputError(f"a URDF may have {MAX_LINKS} links at most", code="urdf_links", limit=MAX_LINKS)
    links, joints = _by_name(root, "link"), _by_name(root, "joint")
    if any(joint.one("parent").text("link") == "world" for joint in joints.values()):
        links.setdefault("world", XmlNode("link", {}, root.line))

    inertias = {name: _inertia(name, link) for name, link in links.items()}
    bodies, parts, frames = _assemble(_tree(links, joints), inertias)
    moving = [joints[body.joint_name] for body in bodies if body.joint.nv]
    model = Model(tuple(bodies), elements=_losses(moving), coupling=_mimics(bodies, joints), frames=tuple(frames))
    limits = {name: _limits(joints[name]) for name in model.joint_names}
    doubts = [doubt for link in parts if (doubt := _impossible(link.name, inertias[link.name]))]
    doubts += unread(root)
    return Robot(root.attributes.get("name", "")[:80], model, tuple(parts), limits, tuple(doubts))


def _by_name(root: XmlNode, tag: str) -> dict[str, XmlNode]:
    found: dict[str, XmlNode] = {}
    for node in root.all(tag):
        if found.setdefault(name := node.text("name"), node) is not node:
            message = f"line {node.line}: a second {tag} is called {name!r}"
            raise InputError(message, code="urdf_duplicate", line=node.line, tag=tag, name=name)
    return found


def _tree(links: dict[str, XmlNode], joints: dict[str, XmlNode]) -> list[tuple[str, XmlNode | None]]:
    """Every link with the joint that carries it, depth first from the root."""
    carrier: dict[str, XmlNode] = {}
    children = defaultdict(list)
    for name, joint in sorted(joints.items()):
        parent, child = joint.one("parent").text("link"), joint.one("child").text("link")
        for link in (parent, child):
            if link not in links:
                message = f"line {joint.line}: joint {name!r} names link {link!r}, which is missing"
                raise InputError(message, code="urdf_no_link", line=joint.line, joint=name, link=link)
        if carrier.setdefault(child, joint) is not joint:
            raise _cycle(joint)
        children[parent].append(child)

    roots = [name for name in links if name not in carrier]
    if "world" in roots and not children["world"] and len(roots) > 1:
        roots.remove("world")  # declared out of habit, and never used
    if len(roots) > 1:
        message = f"line {links[roots[1]].line}: no joint connects link {roots[1]!r} to link {roots[0]!r}"
        raise InputError(message, code="urdf_roots", line=links[roots[1]].line, link=roots[1], root=roots[0])
    order, waiting = [], roots
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(children[order[-1]])
    if lost := sorted(set(carrier) - set(order)):
        link = lost[0]
        for _ in lost:  # climbing this far from a link that the root never reached ends on the loop itself
            link = carrier[link].one("parent").text("link")
        raise _cycle(carrier[link])
    return [(name, carrier.get(name)) for name in order]


def _cycle(joint: XmlNode) -> InputError:
    name, link = joint.text("name"), joint.one("child").text("link")
    message = f"line {joint.line}: joint {name!r} closes a cycle at link {link!r}, and a URDF must be a tree"
    return InputError(message, code="urdf_cycle", line=joint.line, joint=name, link=link)


def _assemble(
    tree: list[tuple[str, XmlNode | None]], inertias: dict[str, Inertia]
) -> tuple[list[Body], list[RobotLink], list[Frame]]:
    bodies: list[Body] = []
    parts: list[RobotLink] = []
    placed: dict[str, tuple[int, int, Array, Array]] = {}  # a link's index, its body, and its pose in that body
    grounded = Inertia()
    for name, node in tree:
        parent, body, R, p, joint_name, kind = WORLD, WORLD, np.eye(3), np.zeros(3), "", "fixed"
        if node:
            parent, body, R, p = placed[node.one("parent").text("link")]
            turn, shift = _origin(node)
            R, p, joint_name, kind = R @ turn, p + R @ shift, node.text("name"), node.text("type")
            if (joint := _joint(node)).nv:
                bodies.append(Body(name, body, joint, origin=p, rotation=R, joint_name=joint_name))
                body, R, p = len(bodies) - 1, np.eye(3), np.zeros(3)
        placed[name] = (len(parts), body, R, p)
        inertia = inertias[name].moved(R, p)
        parts.append(RobotLink(name, parent, joint_name, kind, body, p, inertia.com, inertia.mass))
        if body == WORLD:
            grounded += inertia
        else:
            bodies[body] = replace(bodies[body], inertia=bodies[body].inertia + inertia)
    if (count := sum(body.joint.nv for body in bodies)) > MAX_FREEDOMS:
        message = f"the joints have {count} degrees of freedom, and the limit is {MAX_FREEDOMS}"
        raise InputError(message, code="urdf_joints", count=count, limit=MAX_FREEDOMS)
    frames = [Frame(name, body, R, p) for name, (_, body, R, p) in placed.items()]
    return bodies or [Body(parts[0].name, WORLD, Fixed(), grounded)], parts, frames


def _origin(node: XmlNode) -> tuple[Array, Array]:
    """Roll, pitch and yaw turn about the fixed x, y and z. Right angles leave exact zeros, which cost nothing."""
    origin = node.one("origin")
    rpy = origin.numbers("rpy", 3, _ZERO)
    R = Rotation.from_euler("xyz", rpy).as_matrix() if any(rpy) else np.eye(3)
    if "quat_xyzw" in origin.attributes:
        quaternion = origin.numbers("quat_xyzw", 4)
        if np.linalg.norm(quaternion) < 1e-9 or not np.allclose(R, np.eye(3)):
            message = f"line {origin.line}: quat_xyzw must not be zero, and cannot be given together with rpy"
            raise InputError(message, code="urdf_quaternion", line=origin.line)
        R = Rotation.from_quat(quaternion).as_matrix()
    return np.where(np.abs(R - R.round()) < 1e-15, R.round(), R), np.array(origin.numbers("xyz", 3, _ZERO))


def _joint(node: XmlNode) -> Joint:
    name, kind = node.text("name"), node.text("type")
    if kind not in JOINT_TYPES:
        message = f"line {node.line}: joint {name!r} has the unsupported type {kind!r}. Use {', '.join(JOINT_TYPES)}"
        raise InputError(message, code="urdf_joint_type", line=node.line, joint=name, kind=kind)
    if kind in ("fixed", "floating"):
        return Fixed() if kind == "fixed" else Free()
    axis = node.one("axis").numbers("xyz", 3, (1.0, 0.0, 0.0))
    if np.linalg.norm(axis) < 1e-9:
        line = node.one("axis").line
        raise InputError(f"line {line}: joint {name!r} has a zero axis", code="urdf_axis", line=line, joint=name)
    return Prismatic(axis) if kind == "prismatic" else Revolute(axis)


def _not_negative(owner: str, node: XmlNode, name: str, default: float | None = None) -> float:
    if (value := node.number(name, default)) < 0:
        what = node.tag if name == "value" else name
        message = f"line {node.line}: {owner!r} has a negative {what}, {value:g}, which is physically impossible"
        raise InputError(message, code="urdf_negative", line=node.line, owner=owner, name=what, value=value)
    return value


def _inertia(name: str, link: XmlNode) -> Inertia:
    """In the link's frame. The file's tensor is about the centre of mass, in the axes of <inertial>'s own origin."""
    inertial = link.one("inertial")
    if not inertial.children:
        return Inertia()
    mass, entries = _not_negative(name, inertial.one("mass"), "value"), inertial.one("inertia")
    moment = None if entries.attributes else 0.0  # with no <inertia> at all, it is a point mass
    xx, yy, zz = (entries.number(key, moment) for key in ("ixx", "iyy", "izz"))
    xy, xz, yz = (entries.number(key, 0.0) for key in ("ixy", "ixz", "iyz"))
    return Inertia(mass, _ZERO, [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]).moved(*_origin(inertial))


def _impossible(link: str, inertia: Inertia) -> InputError | None:
    if not (reason := why_impossible(inertia.mass, inertia.tensor)):
        return None
    start = f"link {link!r} has a physically impossible inertia"
    if reason == "massless":
        return InputError(f"{start}: it has moments but no mass", code="urdf_no_mass", link=link)
    moments = ", ".join(f"{moment:.4g}" for moment in np.linalg.eigvalsh(inertia.tensor))
    if reason == "triangle_inequality":
        message = f"{start}: its principal moments ({moments}) break the triangle inequality"
        return InputError(message, code="urdf_triangle", link=link, moments=moments)
    message = f"{start}: a principal moment is negative ({moments})"
    return InputError(message, code="urdf_negative_moment", link=link, moments=moments)


def _limits(joint: XmlNode) -> Limits:
    """Exporters write zeros for limits that nobody filled in."""
    limit = joint.one("limit")
    lower, upper, effort = (limit.number(key, 0.0, big=True) for key in ("lower", "upper", "effort"))
    travel = (lower, upper) if lower < upper and joint.text("type") != "continuous" else (-inf, inf)
    return Limits(*travel, effort if effort > 1e-12 else inf)


def _losses(moving: list[XmlNode]) -> tuple[Element, ...]:
    elements: list[Element] = []
    for body, joint in enumerate(moving):
        for key, element in (("damping", Damper), ("friction", Friction)):
            if (level := _not_negative(joint.text("name"), joint.one("dynamics"), key, 0.0)) > 0:
                elements.append(element(body, level))
    return tuple(elements)


def _mimics(bodies: list[Body], joints: dict[str, XmlNode]) -> Coupling | None:
    """A mimic joint sits at multiplier × its leader + offset, and is no coordinate of the model."""
    single = {body.joint_name for body in bodies if body.joint.nv == 1}
    followers = {name: joints[name].one("mimic") for name in single if joints[name].all("mimic")}
    if not followers:
        return None
    names = [body.joint_name for body in bodies]
    leaders, gains, offsets = {}, {}, dict.fromkeys(names, 0.0)
    for name in sorted(followers):
        leader, gain, seen = name, 1.0, set()
        while mimic := followers.get(leader):
            seen.add(leader)
            offsets[name] += gain * mimic.number("offset", 0.0)
            leader, gain = mimic.text("joint"), gain * mimic.number("multiplier", 1.0)
            if leader not in single or leader in seen or abs(gain) > 1e12:
                message = f"line {mimic.line}: joint {name!r} cannot mimic {leader!r}, which must be a revolute, "
                message += "continuous or prismatic joint that does not follow it in turn"
                raise InputError(message, code="urdf_mimic", line=mimic.line, joint=name, leader=leader)
        leaders[name], gains[name] = leader, gain

    def matrix(sizes: list[int]) -> Array:
        """The identity, with each follower's row pointing to its leader, and without the followers' columns."""
        place, A = dict(zip(names, accumulate(sizes, initial=0), strict=False)), np.eye(sum(sizes))
        for name, leader in leaders.items():
            A[place[name], place[leader]] = gains[name]
        return np.delete(A, [place[name] for name in leaders], axis=1)

    nq, nv = [body.joint.nq for body in bodies], [body.joint.nv for body in bodies]
    free = tuple(name for name in names if name not in followers)
    return Coupling(matrix(nv), np.repeat(list(offsets.values()), nq), free, matrix(nq) if nq != nv else None)
