"""What stops a quadrotor that comes down? The ground, pushing on its four feet, or on its rotors' hubs if it tips over.

A point pressed in by δ is pushed back with k δ^1.5 (1 + c δ̇), as Hunt and Crossley have it, and friction resists its
sliding. The ground is at the world's origin. All the work that it takes is booked as lost, the little that it stores
included.
"""

from dataclasses import dataclass

import casadi as ca

from dynamics.flight.simulator import Flight
from dynamics.rotations import Z
from dynamics.systems.quadrotor import State
from dynamics.tracing import Expr, constant

LEG = 0.5  # from the hubs' plane down to the feet, in arm lengths
STANCE = 0.6  # from the centre out to a foot, as a part of the way to its hub
_SINKING = 0.02  # of a foot at rest, in arm lengths
_DAMPING = 2.0  # s/m
_FRICTION = 0.6
_CREEP = 0.1  # m/s: friction is smoothed over this sliding speed


@dataclass(frozen=True, eq=False)
class OverGround(Flight):
    def contact(self, state: State) -> tuple[Expr, Expr]:
        """The ground's force, and its moment about the centre of mass, in body axes."""
        hubs = ca.horzsplit(self.vehicle.hubs.T)
        arm = ca.norm_2(hubs[0] - hubs[1]) / 2
        feet = [STANCE * hub + LEG * arm * constant(Z) for hub in hubs]
        stiffness = self.vehicle.weight / 4 / (_SINKING * arm) ** 1.5

        force = ca.SX.zeros(3)
        moment = ca.SX.zeros(3)
        for point in [*feet, *hubs]:
            depth = ca.fmax((state.position + state.R @ point)[2], 0)
            velocity = state.R @ (state.v + ca.cross(state.w, point))
            normal = stiffness * depth * ca.sqrt(depth) * ca.fmax(1 + _DAMPING * velocity[2], 0)
            sliding = velocity[:2] / ca.sqrt(ca.sumsqr(velocity[:2]) + _CREEP**2)
            push = state.R.T @ (-normal * ca.vertcat(_FRICTION * sliding, 1))
            force += push
            moment += ca.cross(point, push)
        return force, moment

    def rate(self, t: Expr, x: Expr) -> Expr:
        state = self.state(x)
        force, moment = self.contact(state)
        rates = self.layout.split(super().rate(t, x))
        rates["w"] += ca.solve(self.vehicle.inertia.tensor, moment)
        rates["v"] += force / self.vehicle.inertia.mass
        rates["losses"] -= ca.dot(force, state.v) + ca.dot(moment, state.w)
        return self.layout.join(**rates)

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        force, moment = self.contact(self.state(x))
        rates = self.layout.split(self.rate(t, x))
        return super().sample(t, x) | {"dw": rates["w"], "dv": rates["v"], "ground": force, "ground_moment": moment}
