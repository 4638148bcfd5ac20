"""What a file says that is not read, and could bear on the dynamics: a misspelt name, or an element out of place."""

from collections.abc import Iterator

from dynamics.errors import InputError
from dynamics.urdf.elements import NO_DYNAMICS, XmlNode

_MOST = 10  # names
# Each element that is read, with its attributes and its children. All that is not listed here is named.
_READ = {
    "robot": (None, "link joint"),
    "link": ("name type", "inertial"),
    "inertial": ("", "origin mass inertia"),
    "origin": ("xyz rpy quat_xyzw", ""),
    "mass": ("value", ""),
    "inertia": ("ixx iyy izz ixy ixz iyz", ""),
    "joint": ("name type dont_collapse", "origin parent child axis limit dynamics mimic"),
    "parent": ("link", ""),
    "child": ("link", ""),
    "axis": ("xyz rpy", ""),
    "limit": ("lower upper effort velocity acceleration deceleration jerk", ""),
    "dynamics": ("damping friction D K mu_viscous mu_coulomb", ""),  # the last four are in Franka's files
    "mimic": ("joint multiplier offset", ""),
}
# These bear on the dynamics even inside a part that is only drawn, or is meant for a simulator.
_ALWAYS_MATTERS = ("inertial", "inertia", "mass", "springStiffness", "turnGravityOff", "drake:rotor_inertia")


def _repeats_a_product(node: XmlNode, name: str) -> bool:
    """As iyx does, if it equals ixy."""
    return name in ("iyx", "izx", "izy") and node.number(name, 0.0) == node.number(f"i{name[2]}{name[1]}", 0.0)


def _in_what_is_read(node: XmlNode) -> Iterator[tuple[int, str]]:
    attributes, children = _READ[node.tag]
    for name in node.attributes:
        if attributes is not None and name not in attributes.split() and not _repeats_a_product(node, name):
            yield node.line, name
    for child in node.children:
        if child.tag in children.split():
            yield from _in_what_is_read(child)
        elif child.tag not in NO_DYNAMICS:
            yield child.line, f"<{child.tag}>"
        elif not child.tag.startswith("xacro:"):
            yield from _in_what_is_passed_over(child)


def _in_what_is_passed_over(node: XmlNode) -> Iterator[tuple[int, str]]:
    for child in node.children:
        closes_a_loop = (node.tag, child.tag) == ("gazebo", "joint")
        if child.tag in _ALWAYS_MATTERS or closes_a_loop:
            yield child.line, f"<{child.tag}>"
        else:
            yield from _in_what_is_passed_over(child)


def unread(root: XmlNode) -> list[InputError]:
    """A warning for each name, at the line where it first stands."""
    lines: dict[str, int] = {}
    for line, name in _in_what_is_read(root):
        lines.setdefault(name[:40], line)
    message = "line {}: {} is not read, and may bear on the dynamics"
    found = list(lines.items())[:_MOST]
    return [InputError(message.format(line, name), code="urdf_unread", line=line, name=name) for name, line in found]
