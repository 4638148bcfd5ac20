"""What does a robot have besides its equation of motion? Named links, limits on its joints, and a place for a tool."""

from collections import Counter
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np

from dynamics.errors import InputError
from dynamics.inertia import Inertia
from dynamics.model import WORLD, Model
from dynamics.tracing import Array


class Limits(NamedTuple):
    """A joint's travel, and its motor's torque or force. A limit that nobody gave is infinite."""

    lower: float = -inf
    upper: float = inf
    effort: float = inf


class RobotLink(NamedTuple):
    """A named part. Links that are welded together share one body of the model, in whose frame the points are."""

    name: str
    parent: int  # among the links, or WORLD
    joint: str  # the name of the joint that carries it
    kind: str  # that joint's type, in URDF's words
    body: int  # among the model's bodies, or WORLD
    origin: Array
    com: Array
    mass: float

    @property
    def grip(self) -> Array:
        """Where a payload is held: the origin, or the centre of mass if that origin is only the link's joint."""
        return self.origin if self.origin.any() or self.kind == "fixed" else self.com


@dataclass(frozen=True, eq=False)
class Robot:
    """Links come after their parents. `limits` goes by joint name. `warnings` say what is doubtful, as errors would."""

    name: str
    model: Model
    links: tuple[RobotLink, ...]
    limits: dict[str, Limits]
    warnings: tuple[InputError, ...] = ()

    @property
    def tool(self) -> RobotLink:
        """The end effector: behind the most joints, fingers aside, and the furthest link from the last of them."""
        depth = {WORLD: 0.0}
        children = Counter(body.parent for body in self.model.bodies)
        for i, body in enumerate(self.model.bodies):
            finger = body.parent != WORLD and children[body.parent] > 1 and not children[i]
            depth[i] = depth[body.parent] + (-0.5 if finger else 1)
        return max(reversed(self.links), key=lambda link: (depth[link.body], link.origin @ link.origin))


def carrying(model: Model, body: int, load: Inertia) -> Model:
    """The model with a load, given in that body's frame, welded to one body."""
    bodies = list(model.bodies)
    bodies[body] = replace(bodies[body], inertia=bodies[body].inertia + load)
    return replace(model, bodies=tuple(bodies))


def with_payload(robot: Robot, mass: float) -> Robot:
    """The robot with a point mass at its tool."""
    if not mass:
        return robot
    tool = robot.tool
    return replace(robot, model=carrying(robot.model, tool.body, Inertia(mass, tool.grip)))


def serial_robot(name: str, model: Model, limits: list[Limits], tip: tuple[float, ...]) -> Robot:
    """A chain with a link for each body, a base, and a tool at `tip` in the last body's frame."""
    zero = np.zeros(3)
    last = len(model.bodies) - 1
    links = [RobotLink("base", WORLD, "", "fixed", WORLD, zero, zero, 0.0)]
    for i, body in enumerate(model.bodies):
        kind = type(body.joint).__name__.lower()
        links.append(RobotLink(body.name, i, body.joint_name, kind, i, zero, body.inertia.com, body.inertia.mass))
    links.append(RobotLink("tool", last + 1, "", "fixed", last, np.array(tip), np.array(tip), 0.0))
    return Robot(name, model, tuple(links), dict(zip(model.joint_names, limits, strict=True)))
