"""How does a run go on without end? A short stretch at a time, each from the state at which the last one ended.

Within a stretch the hand's target and the parameters stay as they are. Between two, anything may change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.crba import crba
from dynamics.energy import kinetic_energy, potential_energy
from dynamics.hands_on.hand import HandForce
from dynamics.integrators import integrate
from dynamics.kinematics import point_jacobian, point_position
from dynamics.model import Model
from dynamics.simulation import Driven, power_of
from dynamics.state import Layout, System
from dynamics.tracing import Array, Expr, numeric, scalar

WORK_LIMIT = 2e8  # operations in one stretch: a fraction of a second


@dataclass(frozen=True)
class Handled(Driven):
    """A mechanism with hands among its forces. Their part of the work is also kept on its own."""

    @property
    def layout(self) -> Layout:
        return Layout(**super().layout.sizes, hand_work=None)

    def rates(self, t: Expr, x: Expr) -> dict[str, Expr]:
        now = self.layout.split(x)
        by_hand = [power_of(hand, self.model.after(t), now["q"], now["v"]) for hand in hands_of(self.model)]
        return super().rates(t, x) | {"hand_work": sum(by_hand, ca.SX(0))}


def with_hands(model: Model, *hands: HandForce) -> Model:
    return replace(model, elements=(*model.elements, *hands))


def hands_of(model: Model) -> list[HandForce]:
    return [element for element in model.elements if isinstance(element, HandForce)]


def hand_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """JᵀF."""
    return sum((hand.force(model, q, v) for hand in hands_of(model)), ca.SX(model.nv, 1))


def carried_on(system: System, parts: Mapping[str, Any], seconds: float) -> dict[str, Any]:
    """The parts of the system's state so many seconds later. Its own clock starts from zero each time."""
    x = integrate(system, system.layout.pick(parts), np.array([0.0, seconds]), work_limit=WORK_LIMIT).x[-1]
    return {name: part for name, part in system.layout.split(x).items() if name in parts}


def _energies(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    return {"T": scalar(kinetic_energy(model, q, v)), "V": scalar(potential_energy(model, q))}


def energies(model: Model, q: Array, v: Array) -> tuple[float, float]:
    found = numeric(_energies, model)(q, v)
    return found["T"], found["V"]


def hand_force(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """Where the hand that holds is, and its force. Only one holds at a time."""
    at = ca.SX.zeros(3)
    force = ca.SX.zeros(3)
    for hand in hands_of(model):
        at += hand.holding * point_position(model, hand.body, hand.point, q)
        force += hand.holding * hand.pull(model, q, v)
    return {"at": at, "force": force}


@dataclass(frozen=True)
class HandSensor:
    """A force sensor where the hand holds a planar mechanism."""

    model: Model

    def reading(self, t: Expr, q: Expr, v: Expr) -> Expr:
        return hand_force(self.model, q, v)["force"][:2]


def after_catch(model: Model, body: int, point: Expr, mass: Expr, velocity: Expr, q: Expr, v: Expr) -> Expr:
    """The joints' velocities once a flying mass has stuck to a point. The model already carries it.

    Momentum is kept: M v⁺ = (M − m JᵀJ) v + Jᵀ m u.
    """
    J = point_jacobian(model, body, point, q)
    return v + solve_symmetric(crba(model, q), mass * J.T @ (velocity - J @ v))


def within_a_turn(angle: Any) -> Any:
    """The same direction between −π and π, so that an angle which grows for hours loses no digits."""
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))
