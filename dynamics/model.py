"""What is a mechanism? A tree of bodies, each hanging from its parent by one joint, with gravity and force elements."""

from copy import copy
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Protocol

import casadi as ca
import numpy as np

from dynamics.errors import InputError, finite_array, non_negative
from dynamics.inertia import Inertia
from dynamics.joints import Joint
from dynamics.spatial import Pose
from dynamics.symbols import Parameter
from dynamics.tracing import ASIDE, CONSTANT, Array, Expr
from dynamics.tracing.remembering import remembered

WORLD = -1
GRAVITY = 9.81  # m/s², as textbooks round it


@dataclass(frozen=True, eq=False)
class Body:
    """A body and the joint that carries it. The joint's frame has `origin` and `rotation` in the parent's frame."""

    name: str
    parent: int
    joint: Joint = field(metadata=CONSTANT)
    inertia: Inertia = field(default_factory=Inertia)
    origin: Parameter = (0.0, 0.0, 0.0)
    rotation: Parameter = field(default_factory=lambda: np.eye(3), metadata=CONSTANT)
    rotor: Parameter = 0.0  # a geared motor's reflected inertia: gear ratio² × rotor inertia
    joint_name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "origin", finite_array("origin", self.origin))
        object.__setattr__(self, "rotation", finite_array("rotation", self.rotation))
        object.__setattr__(self, "rotor", non_negative("rotor inertia", self.rotor))

    @remembered
    def pose(self, q: Expr) -> Pose:
        """The body's frame as its parent sees it."""
        return Pose(self.rotation, self.origin).then(self.joint.pose(q))


@dataclass(frozen=True, eq=False)
class Coupling:
    """Joint positions = A q + b, for coordinates q that are not the joints' own: absolute angles, or mimic joints.

    Then M = Aᵀ M_joints A and τ = Aᵀ τ_joints. If some joint holds a quaternion, positions outnumber velocities, and
    `A_positions` is the A that acts on positions. Only joints with one degree of freedom may be mixed.

    In general the joints are θ = φ(q, t), and ∂φ/∂q takes the place of A: see `builder.laws.FormulaCoupling`.
    """

    A: Parameter = field(metadata=CONSTANT)
    b: Parameter = field(metadata=CONSTANT)
    names: tuple[str, ...]
    A_positions: Parameter = field(default=None, metadata=CONSTANT)

    @property
    def positions(self) -> Parameter:
        return self.A if self.A_positions is None else self.A_positions

    @property
    def placed(self) -> tuple[int, ...]:
        """The joints whose positions are formulas."""
        return ()

    @property
    def prescribed(self) -> tuple[int, ...]:
        """Those of them that move with the time."""
        return ()

    def joints(self, t: Expr, q: Expr) -> Expr:
        return self.positions @ q + self.b

    def jacobian(self, t: Expr, q: Expr) -> Expr:
        return self.A

    def rates(self, t: Expr, q: Expr, v: Expr) -> Expr:
        return self.A @ v

    def accelerations(self, t: Expr, q: Expr, v: Expr, a: Expr) -> Expr:
        return self.A @ a

    def following(self, t: Expr, q: Expr) -> Expr:
        """Entry (i, j) is the slope of joint i's position formula with respect to joint j."""
        return ca.SX(self.A.shape[0], self.A.shape[0])


class Element:
    """Something that acts on a mechanism besides gravity and its motors. `forces` has the usual ones.

    Its `kind` says where its work is booked: "friction" is lost, "spring" is stored as `potential`, and "external"
    counts as work put in. A run also keeps the work of each element that has an `account`, under that name.
    """

    kind: ClassVar[str]

    @property
    def account(self) -> str:
        return ""

    @property
    def switches(self) -> bool:
        """Whether its force may jump as the joints move."""
        return False

    def force(self, model: "Model", q: Expr, v: Expr) -> Expr:
        """The generalised force that it applies."""
        raise NotImplementedError

    def potential(self, model: "Model", q: Expr) -> Expr:
        return ca.SX(0)

    def on_joints(self, model: "Model", q: Expr, v: Expr) -> Expr:
        """Its force on every joint, whether that is a coordinate or not."""
        return self.force(model.tree, model.joints(q), model.joint_rates(q, v))


class Loops(Protocol):
    """What closes a tree into loops, with Φ(q, t) = 0. `constraints.loops.Pins` does, and explains each method."""

    def freedoms(self, model: "Model") -> int: ...
    def gaps(self, model: "Model", q: Expr) -> Expr: ...
    def accelerate(self, model: "Model", q: Expr, v: Expr, tau: Expr, alpha: float = 0) -> Expr: ...
    def forces(self, model: "Model", q: Expr, v: Expr, tau: Expr) -> Expr: ...
    def inertia(self, model: "Model", q: Expr) -> Expr: ...
    def allowed(self, model: "Model", q: Expr, motions: Expr) -> Expr: ...
    def project(self, model: "Model", q: Expr, v: Expr) -> tuple[Expr, Expr]: ...
    def margin(self, model: "Model", q: Expr) -> Expr: ...
    def jammed(self, model: "Model", q: Expr) -> Expr: ...
    def assembled(self, model: "Model", q: Array, v: Array) -> tuple[Array, Array]: ...


class Frame(NamedTuple):
    """A named frame that is fixed in a body, or in the world, with axes R and origin p."""

    name: str
    body: int
    R: Array
    p: Array


@dataclass(frozen=True, eq=False)
class Model:
    """Bodies come after their parents. Algorithms take and return the model's coordinates, coupled or not."""

    bodies: tuple[Body, ...]
    gravity: Parameter = (0.0, 0.0, -GRAVITY)
    elements: tuple[Element, ...] = ()
    coupling: Coupling | None = None
    frames: tuple[Frame, ...] = field(default=(), metadata=ASIDE)  # of the links, where those are not just the bodies
    description: Any = field(default=None, metadata=ASIDE)  # what it was built from, if that has names for numbers
    loops: Loops | None = None
    time: Parameter = 0  # at which its typed forces and prescribed motions are taken: see `after`

    def __post_init__(self) -> None:
        gravity = finite_array("gravity", self.gravity)
        if isinstance(gravity, np.ndarray):  # the public functions read a model's numbers only once
            gravity = gravity.copy()
            gravity.flags.writeable = False
        object.__setattr__(self, "gravity", gravity)
        for i, body in enumerate(self.bodies):
            if not WORLD <= body.parent < i:
                raise InputError(f"body {body.name} must come after its parent", code="bad_parent", name=body.name)

    def __repr__(self) -> str:
        free = self.loops.freedoms(self) if self.loops else self.nv
        lines = [f"A mechanism with {free} degree{'s' * (free != 1)} of freedom, under gravity {_short(self.gravity)}"]
        for body in self.bodies:
            joint = type(body.joint).__name__.lower()
            axis = f" {_short(body.joint.axis)}" if hasattr(body.joint, "axis") else ""
            parent = "the world" if body.parent == WORLD else self.bodies[body.parent].name
            inertia = f"{_short(body.inertia.mass)} kg at {_short(body.inertia.com)}"
            lines.append(f"  {body.name}: {joint}{axis} at {_short(body.origin)} on {parent}; {inertia}")
        return "\n".join(lines)

    @property
    def nv(self) -> int:
        """Entries of v: the degrees of freedom, unless there are loops."""
        if self.coupling:
            return self.coupling.A.shape[1]
        return sum(body.joint.nv for body in self.bodies)

    @property
    def nq(self) -> int:
        """Entries of q: one more than `nv` for each quaternion."""
        quaternions = sum(body.joint.nq - body.joint.nv for body in self.bodies)
        return self.nv + quaternions

    @property
    def joint_names(self) -> list[str]:
        """The moving joints, in the order of q."""
        if self.coupling:
            return list(self.coupling.names)
        return [body.joint_name or body.name for body in self.bodies if body.joint.nv]

    def neutral(self) -> Array:
        """The configuration with zero angles, zero travel and unit quaternions."""
        q = np.array([x for body in self.bodies for x in body.joint.neutral()])
        return self.coupling.positions.T @ q if self.coupling else q

    def but(self, **changes: Any) -> "Model":
        """As `dataclasses.replace`, which cannot check symbols."""
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def after(self, seconds: Parameter) -> "Model":
        """The same mechanism with its clock put forward."""
        return self.but(time=self.time + seconds)

    @property
    def tree(self) -> "Model":
        """The same bodies, with every joint a coordinate."""
        return self.but(coupling=None)

    @property
    def placed(self) -> tuple[int, ...]:
        return self.coupling.placed if self.coupling else ()

    @property
    def prescribed(self) -> tuple[int, ...]:
        return self.coupling.prescribed if self.coupling else ()

    def joints(self, q: Expr) -> Expr:
        """θ: the positions of all the joints."""
        return self.coupling.joints(self.time, q) if self.coupling else q

    def joint_rates(self, q: Expr, v: Expr) -> Expr:
        return self.coupling.rates(self.time, q, v) if self.coupling else v

    def joint_accelerations(self, q: Expr, v: Expr, a: Expr) -> Expr:
        return self.coupling.accelerations(self.time, q, v, a) if self.coupling else a

    def reduced(self, q: Expr, torques: Expr) -> Expr:
        """The generalised force that does the same work as these torques of all the joints, or as each column."""
        return self.coupling.jacobian(self.time, q).T @ torques if self.coupling else torques

    def split(self, q: Expr) -> list[Expr]:
        """The positions of each body's joint."""
        return _cut(self.joints(q), [body.joint.nq for body in self.bodies])

    def split_rates(self, q: Expr, v: Expr) -> list[Expr]:
        """The velocities of each body's joint."""
        return _cut(self.joint_rates(q, v), [body.joint.nv for body in self.bodies])

    def split_accelerations(self, q: Expr, v: Expr, a: Expr) -> list[Expr]:
        return _cut(self.joint_accelerations(q, v, a), [body.joint.nv for body in self.bodies])

    def gather(self, q: Expr, torques: list[Expr]) -> Expr:
        """The generalised force of a torque for each body's joint."""
        return self.reduced(q, ca.vertcat(ca.SX(0, 1), *torques))


def _short(value: Any) -> str:
    if np.ndim(value):
        return "(" + ", ".join(map(_short, value)) + ")"
    return f"{value + 0.0:.4g}"


def check_model(model: object) -> None:
    if not isinstance(model, Model):
        raise InputError(f"model must be a mechanism, not {type(model).__name__}", code="not_a_model")


def _cut(vector: Expr, sizes: list[int]) -> list[Expr]:
    edges = list(accumulate(sizes, initial=0))
    return ca.vertsplit(ca.SX(vector), edges)
