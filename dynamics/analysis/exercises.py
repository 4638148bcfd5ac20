"""What is the answer to a pencil-and-paper exercise? Each function builds the mechanism and asks the engine.

None of them uses the closed form that a student would, so the two can check each other. Arguments are SI and radians,
and the arm's are those of `two_link_arm`.
"""

from dataclasses import replace

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics import equations, rotations
from dynamics.analysis.oscillation import about_rest
from dynamics.checked_terms import forward_dynamics, gravity_torque, inverse_dynamics, mass_matrix
from dynamics.crba import crba
from dynamics.energy import gravity_energy, kinetic_energy
from dynamics.forces import PointForce
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute, Spherical
from dynamics.kinematics import point_position
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rigid_body.attitude import gimbal_axes
from dynamics.rnea import newton_euler
from dynamics.systems.arm import two_link_arm
from dynamics.systems.double_pendulum import double_pendulum
from dynamics.systems.pendulum import pendulum, single_link, tension
from dynamics.tracing import Array, Expr, numeric, scalar


def _arm_working(model: Model, q: Expr, qd: Expr, qdd: Expr) -> dict[str, Expr]:
    free, loaded = newton_euler(model, q, qd, qdd, gravity=False), newton_euler(model, q, qd, qdd)
    M, h = crba(model, q), equations.velocity_torque(model, q, qd)
    G = equations.gravity_torque(model, q)
    found = {"T": kinetic_energy(model, q, qd), "V": gravity_energy(model, q)}
    found |= {"M11": M[0, 0], "M12": M[0, 1], "M22": M[1, 1]}
    for i, body in enumerate(model.bodies):
        n, c, V, A = i + 1, body.inertia.com, free.velocity[i], free.acceleration[i]
        v = V[3:] + ca.cross(V[:3], c)
        a = A[3:] + ca.cross(A[:3], c) + ca.cross(V[:3], v)  # a spatial acceleration lacks this last term
        place = point_position(model, i, c, q)
        found |= {f"x{n}": place[0], f"y{n}": place[1], f"w{n}": V[2], f"alpha{n}": A[2]}
        found |= {f"h{n}": h[i], f"G{n}": G[i], f"tau{n}": loaded.torque[i]}
        for letter, vector in {"v": v, "a": a, "f": loaded.force[i][3:]}.items():
            found |= {f"{letter}{n}x": vector[0], f"{letter}{n}y": vector[1]}
    found["vsq"] = found["v2x"] ** 2 + found["v2y"] ** 2
    return {name: scalar(value) for name, value in found.items()}


def arm_working(arm: Model, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> dict[str, Array]:
    """Every quantity on the way to the two-link arm's torques, by either route.

    (x, y) is a link's centre of mass in the world. Its velocity v and acceleration a, and the force f that the link
    receives at its joint, are in the link's own axes. h is C q̇, and `vsq` the squared speed of link 2's centre.
    """
    return numeric(_arm_working, arm)(q, qd, qdd)


def pendulum_acceleration(L: float, c: float, theta: float, thetad: float) -> float:
    return forward_dynamics(pendulum(L=L, c=c), theta, thetad, 0)[0]


def speed_at_bottom(L: float, theta0: float) -> float:
    """The angular speed at which all the potential energy of the release has become kinetic."""
    model = pendulum(L=L)
    top, bottom = numeric(gravity_energy, model)([[theta0], [0]])[:, 0]
    return np.sqrt((top - bottom) / numeric(kinetic_energy, model)(0, 1)[0])


def rod_tension(m: float, L: float, theta: float, thetad: float) -> float:
    return numeric(tension, pendulum(m, L))(theta, thetad, 0)[0]


def rod_period(m: float, L: float) -> float:
    """Small swings of a uniform rod hung from one end."""
    at_rest = about_rest(single_link(m, L, c=0, g=GRAVITY, rod=True))
    return 2 * np.pi * np.sqrt(at_rest["M"] / at_rest["K"]).item()


def double_pendulum_energy(
    m1: float, m2: float, L1: float, L2: float, theta1: float, theta2: float, thetad1: float, thetad2: float
) -> float:
    """Kinetic energy, in absolute angles."""
    return numeric(kinetic_energy, double_pendulum(m1, m2, L1, L2))([theta1, theta2], [thetad1, thetad2])[0]


def shoulder_inertia(q2: float, **arm: float) -> float:
    return mass_matrix(two_link_arm(**arm), [0, q2])[0, 0]


def shoulder_gravity(q1: float, q2: float, **arm: float) -> float:
    return gravity_torque(two_link_arm(**arm), [q1, q2])[0]


def shoulder_velocity_torque(q2: float, qd1: float, qd2: float, **arm: float) -> float:
    return numeric(equations.velocity_torque, two_link_arm(**arm))([0, q2], [qd1, qd2])[0]


def shoulder_against_force(l1: float, l2: float, q1: float, q2: float, Fx: float, Fy: float) -> float:
    """The torque that holds a horizontal arm still while F pushes on its tip."""
    push = PointForce(1, np.array([l2, 0.0, 0.0]), np.array([Fx, Fy, 0.0]))
    return inverse_dynamics(replace(two_link_arm(l1=l1, l2=l2, g=0), elements=(push,)), [q1, q2], [0, 0], [0, 0])[0]


def payload_mass(l1: float, l2: float, q1: float, q2: float, dtau1: float) -> float:
    """The mass at the tip that adds this much to the shoulder's holding torque, which is linear in it."""
    one, two = (shoulder_gravity(q1, q2, m2=m, l1=l1, l2=l2, lc2=l2) for m in (1, 2))
    return dtau1 / (two - one)


def geared_acceleration(Il: float, Im: float, N: float, taum: float) -> float:
    """A link of inertia Il, turned through an ideal N:1 gear by a motor of inertia Im and torque taum."""
    link = Body("link", WORLD, Revolute(), Inertia(1, tensor=(Il, Il, Il)), rotor=N * N * Im)
    return forward_dynamics(Model((link,)), 0, 0, N * taum)[0]


def bead_drive_torque(m: float, r: float, rd: float, Omega: float) -> float:
    """What keeps a level rod turning steadily while a bead slides along it."""
    rod, bead = Body("rod", WORLD, Revolute()), Body("bead", 0, Prismatic(rotations.X), Inertia(m))
    return inverse_dynamics(Model((rod, bead)), [0, r], [Omega, rd], [0, 0])[0]


def free_spin_acceleration(Ixx: float, Iyy: float, Izz: float, wx: float, wz: float) -> float:
    """ω̇y of a torque-free body, in principal axes."""
    model = Model((Body("body", WORLD, Spherical(), Inertia(1, tensor=(Ixx, Iyy, Izz))),))
    return forward_dynamics(model, model.neutral(), [wx, 0, wz], np.zeros(3))[1]


def turned_product(Ia: float, Ib: float, alpha: float) -> float:
    """Ixy of a flat plate whose principal axes a and b are turned by alpha from x and y."""
    R = numeric(rotations.from_euler)([0, 0, alpha])
    return Inertia(1, tensor=(Ia, Ib, Ia + Ib)).moved(R, np.zeros(3)).tensor[0, 1]


def yaw_rate(phi: float, theta: float, q: float, r: float) -> float:
    """From the body rates, at this roll and pitch."""
    return np.linalg.solve(numeric(gimbal_axes)([phi, theta, 0]), [0, q, r])[2]


def level_flight_thrust(m: float, phi: float, theta: float, g: float = GRAVITY) -> float:
    """The thrust along body −z whose upward part carries the weight."""
    return m * g / numeric(rotations.from_euler)([phi, theta, 0])[2, 2]
