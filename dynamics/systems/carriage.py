r"""A carriage on a level rail, with one force element of each sort.

|─/\/\/─┌───┐            m ẍ = F sin 2πft − k x − b ẋ − friction − the end stop's push
|──[ ]───│ m │ → F   ▌
‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾ → x
"""

from dataclasses import dataclass

import casadi as ca

from dynamics.errors import positive
from dynamics.forces import Coulomb, Damper, EndStop, ImpactLoss, Spring
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic
from dynamics.model import WORLD, Body, Model
from dynamics.rotations import X
from dynamics.simulation import Drive
from dynamics.tracing import Expr

STOP_STIFFNESS = 1e4  # N/m^1.5: a rubber buffer


@dataclass(frozen=True)
class Shaker(Drive):
    amplitude: float
    frequency: float  # Hz

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        return self.amplitude * ca.sin(2 * ca.pi * self.frequency * t), z


def carriage(m: float, k: float, b: float, friction: float, gap: float, impact_loss: float) -> Model:
    """The spring is relaxed at x = 0, and the end stop is met at x = `gap`."""
    stop = EndStop(0, -ca.inf, gap, STOP_STIFFNESS)
    elements = (Spring(0, k), Damper(0, b), Coulomb(0, friction), stop, ImpactLoss(stop, impact_loss))
    return Model((Body("x", WORLD, Prismatic(X), Inertia(positive("m", m))),), elements=elements)


def carriage_forces(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    spring, damper, friction, stop, loss = (element.force(model, q, v) for element in model.elements)
    return {"spring": spring, "damper": damper, "friction": friction, "contact": stop + loss}
