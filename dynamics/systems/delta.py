r"""A Delta robot: three motors on a fixed base move one platform. z is up.

   ●──o═══o──●       q = (θ1, θ2, θ3, x, y, z), each θ from the horizontal, positive downward
    \       /        the arms point at 0°, 120° and 240° from +x
     \     /
      ●═══●

The parallelograms keep the platform level, so it only translates and each pair of rods acts as one. Half of each pair's
mass is put at either end. The figures are illustrative, not those of a product.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.constraints.mechanism import ConstrainedMechanism, Distance, Prescribed
from dynamics.errors import InputError, non_negative, positive
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rotations import X, Y, Z
from dynamics.simulation import Path
from dynamics.tracing import Array, Expr, numeric

BASE, PLATFORM = 0.2, 0.06  # m, from the centre to the joints
ARM_MASS, FOREARM_MASS, PLATFORM_MASS = 0.4, 0.2, 0.5  # kg
ARM_AXES = Rotation.from_rotvec(np.outer(np.radians([0, 120, 240]), Z)).as_matrix()


@dataclass(frozen=True)
class Circling(Path):
    """The motor angles that take the platform round a level circle, `depth` below the base."""

    arm: float
    forearm: float
    radius: float
    depth: float
    speed: float  # rad/s

    def platform(self, t: Expr) -> Expr:
        return ca.vertcat(self.radius * ca.cos(self.speed * t), self.radius * ca.sin(self.speed * t), -self.depth)

    def position(self, t: Expr) -> Expr:
        """Inverse kinematics, elbows out: the law of cosines in each arm's plane. NaN where it cannot reach."""
        angles = []
        for R in ARM_AXES:
            wrist = R.T @ self.platform(t) + ca.vertcat(PLATFORM - BASE, 0, 0)
            cosine = (ca.sumsqr(wrist) + self.arm**2 - self.forearm**2) / (2 * self.arm * ca.hypot(wrist[0], wrist[2]))
            angles.append(ca.atan2(-wrist[2], wrist[0]) - ca.acos(cosine))
        return ca.vertcat(*angles)

    def pose(self, t: Expr) -> Expr:
        return ca.vertcat(self.position(t), self.platform(t))


def delta(
    arm: float = 0.25,
    forearm: float = 0.55,
    radius: float = 0.15,
    depth: float = 0.48,
    speed: float = 4.0,
    payload: float = 0.5,
    g: float = GRAVITY,
) -> tuple[ConstrainedMechanism, Array]:
    """The robot on its circle, and its starting pose. λ is minus the forearms' tensions, then the motors' torques."""
    arm, forearm = positive("arm", arm), positive("forearm", forearm)
    path = Circling(arm, forearm, non_negative("radius", radius), positive("depth", depth), positive("speed", speed))
    lap = numeric(Circling.pose, path)(np.linspace(0, 2 * np.pi / speed, 121)[:, None])
    if not np.isfinite(lap).all():
        message = f"arms of {arm:g} m and {forearm:g} m cannot reach all of this circle"
        raise InputError(message, code="delta_out_of_reach", arm=arm, forearm=forearm, radius=radius, depth=depth)

    elbow, I = np.array([arm, 0, 0]), ARM_MASS * arm**2 / 12
    upper = Inertia(ARM_MASS, elbow / 2, (0, I, I)) + Inertia(FOREARM_MASS / 2, elbow)
    carried = Inertia(PLATFORM_MASS + non_negative("payload", payload) + 3 * FOREARM_MASS / 2)
    bodies = [Body(f"theta{i + 1}", WORLD, Revolute(Y), upper, BASE * R[:, 0], R) for i, R in enumerate(ARM_AXES)]
    bodies += [Body("x", WORLD, Prismatic(X)), Body("y", 3, Prismatic(Y)), Body("z", 4, Prismatic(Z), carried)]
    rods = [Distance(i, elbow, 5, PLATFORM * R[:, 0], forearm) for i, R in enumerate(ARM_AXES)]
    return ConstrainedMechanism(Model(tuple(bodies), (0, 0, -g)), (*rods, Prescribed(path))), lap[0]
