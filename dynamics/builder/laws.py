"""What does a formula in the time and the joints do? It drives a joint, pushes a point, or places a joint.

In a formula, q3 and qd3 are the third row's position and velocity, whether that joint is a coordinate or not.
"""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from graphlib import CycleError, TopologicalSorter
from typing import Any

import casadi as ca
import numpy as np

from dynamics.builder.cells import Cell, formula, token_of
from dynamics.errors import InputError
from dynamics.forces import Coulomb, LineDamper, at_joint
from dynamics.formulas.expression import work_out
from dynamics.formulas.tokens import FUNCTIONS, MORE_FUNCTIONS
from dynamics.kinematics import point_jacobian
from dynamics.model import Coupling, Element, Model
from dynamics.symbols import Parameter
from dynamics.tracing import Expr
from dynamics.tracing.remembering import remembered
from dynamics.work import cached_property

_ON_SYMBOLS: dict[str, Callable[..., Any]] = {
    "sum": lambda *terms: reduce(operator.add, terms),
    "product": lambda *factors: reduce(operator.mul, factors),
    "minus": operator.neg,
    "over": lambda x: 1 / x,
    "power": operator.pow,
    "degrees": lambda x: x * (np.pi / 180),
    **{name: getattr(ca, name.replace("arc", "a").replace("abs", "fabs")) for name in (*FUNCTIONS, *MORE_FUNCTIONS)},
}


def _with_symbols(operation: Callable[..., Any], *operands: Any) -> Expr:
    return operation(*map(ca.SX, operands))


_OPERATIONS = {name: partial(_with_symbols, operation) for name, operation in _ON_SYMBOLS.items()}
_read = lru_cache(1024)(formula)


@dataclass(frozen=True)
class Law:
    """A formula, and the values of its names."""

    text: str
    names: tuple[str, ...]
    values: tuple[Parameter, ...]

    @classmethod
    def of(cls, cell: Cell, values: Mapping[str, Any]) -> "Law":
        return cls(cell.text, cell.names, tuple(1.0 * values[name] for name in cell.names))

    @property
    def switches(self) -> bool:
        """Whether it may jump as the joints move, by sign(s) or s/abs(s)."""
        return bool(re.search(r"(?:sign|/\s*abs)\s*\(.*(?<![A-Za-z_])qd?\d", self.text))

    def at(self, t: Expr, joints: Sequence[Expr], rates: Sequence[Expr] = ()) -> Expr:
        known = {token_of(name): value for name, value in zip(self.names, self.values, strict=True)}
        known |= {f"q{row}": position for row, position in enumerate(joints, 1)}
        known |= {f"qd{row}": rate for row, rate in enumerate(rates, 1)}
        tree, _ = _read(self.text)
        return ca.SX(work_out(tree, known | {"t": t}, _OPERATIONS))

    def now(self, model: Model, q: Expr, v: Expr) -> Expr:
        return self.at(model.time, model.split(q), model.split_rates(q, v))


@dataclass(frozen=True)
class TypedTorque(Element):
    """Across a joint: a torque, or a force if it slides."""

    kind = "external"
    body: int
    law: Law

    @property
    def account(self) -> str:
        return f"torque{self.body + 1}"

    @property
    def switches(self) -> bool:
        return self.law.switches

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        return at_joint(model, self.body, q, self.law.now(model, q, v))


@dataclass(frozen=True, eq=False)
class TypedForce(Element):
    """On a point of a body, with a law for each of the world's axes."""

    kind = "external"
    number: int  # among the mechanism's forces, from 1
    body: int
    point: Parameter
    laws: tuple[Law, ...]

    @property
    def account(self) -> str:
        return f"force{self.number}"

    @property
    def switches(self) -> bool:
        return any(law.switches for law in self.laws)

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        return ca.vertcat(*[law.now(model, q, v) for law in self.laws])

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        return point_jacobian(model, self.body, self.point, q).T @ self.pull(model, q, v)


class DryFriction(Coulomb):
    @property
    def account(self) -> str:
        return f"friction{self.body + 1}"


@dataclass(frozen=True, eq=False)
class SpringDamper(LineDamper):
    number: int

    @property
    def account(self) -> str:
        return f"damper{self.number}"


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaCoupling(Coupling):
    """θ = φ(q, t). A hands each coordinate to its own joint, and the other joints have laws. By the chain rule,

    θ̇ = φ_q q̇ + φ_t        θ̈ = φ_q q̈ + (∂θ̇/∂q) q̇ + ∂θ̇/∂t
    """

    laws: tuple[tuple[int, Law], ...]  # each joint after those that it depends on
    timed: tuple[int, ...]

    @property
    def placed(self) -> tuple[int, ...]:
        return tuple(sorted(joint for joint, _ in self.laws))

    @property
    def prescribed(self) -> tuple[int, ...]:
        return self.timed

    @cached_property
    def _differentiated(self) -> dict[str, ca.Function]:
        """Each as a function of t, q, v, a and the laws' values."""
        n = self.A.shape[1]
        t, q, v, a = ca.SX.sym("t"), ca.SX.sym("q", n), ca.SX.sym("v", n), ca.SX.sym("a", n)
        values = [ca.SX.sym("p", len(law.values)) for _, law in self.laws]
        rows = ca.vertsplit(ca.densify(self.A @ q))
        for (joint, law), own in zip(self.laws, values, strict=True):
            rows[joint] = Law(law.text, law.names, tuple(own.elements())).at(t, rows)
        joints = ca.densify(ca.vertcat(*rows))
        rates = ca.densify(ca.jacobian(joints, q) @ v + ca.jacobian(joints, t))
        accelerations = ca.jacobian(rates, ca.vertcat(t, q, v)) @ ca.vertcat(1, v, a)
        found = {"joints": joints, "jacobian": ca.jacobian(joints, q), "rates": rates, "accelerations": accelerations}
        return {name: ca.Function(name, [t, q, v, a, *values], [part]) for name, part in found.items()}

    @remembered
    def _work_out(self, name: str, t: Expr, q: Expr, v: Expr | None = None, a: Expr | None = None) -> Expr:
        rest = ca.SX.zeros(self.A.shape[1])
        state = [ca.densify(ca.SX(rest if x is None else x)) for x in (t, q, v, a)]
        return self._differentiated[name](*state, *[ca.vertcat(ca.SX(0, 1), *law.values) for _, law in self.laws])

    def joints(self, t: Expr, q: Expr) -> Expr:
        return self._work_out("joints", t, q)

    def jacobian(self, t: Expr, q: Expr) -> Expr:
        return self._work_out("jacobian", t, q)

    def rates(self, t: Expr, q: Expr, v: Expr) -> Expr:
        return self._work_out("rates", t, q, v)

    def accelerations(self, t: Expr, q: Expr, v: Expr, a: Expr) -> Expr:
        return self._work_out("accelerations", t, q, v, a)

    def following(self, t: Expr, q: Expr) -> Expr:
        joints = ca.SX.sym("joints", self.A.shape[0])
        formulas = ca.SX(joints.shape[0], 1)
        for joint, law in self.laws:
            formulas[joint] = law.at(t, ca.vertsplit(joints))
        return ca.substitute(ca.jacobian(formulas, joints), joints, self.joints(t, q))


def in_order(positions: Mapping[int, Cell]) -> list[int]:
    """The joints that have these formulas, each after those that it depends on."""
    needs = {joint: [row - 1 for row in cell.rows if row - 1 in positions] for joint, cell in positions.items()}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        joints = error.args[1][::-1]
        circle = " → ".join(f"q{joint + 1}" for joint in joints)
        message = f"the coupling is circular: {circle}. Leave one of these joints without a position"
        raise positions[joints[0]].refusal(InputError(message, code="circular_coupling", circle=circle)) from None


def coupling_of(count: int, positions: Mapping[int, Cell], values: Mapping[str, Any]) -> FormulaCoupling | None:
    """For `count` joints, of which these have position formulas."""
    if not positions:
        return None
    order = in_order(positions)
    timed: list[int] = []
    for joint in order:
        cell = positions[joint]
        if "t" in cell.variables or any(row - 1 in timed for row in cell.rows):
            timed.append(joint)
    free = [joint for joint in range(count) if joint not in positions]
    names = tuple(f"q{joint + 1}" for joint in free)
    laws = tuple((joint, Law.of(positions[joint], values)) for joint in order)
    return FormulaCoupling(np.eye(count)[:, free], np.zeros(count), names, laws=laws, timed=tuple(sorted(timed)))
