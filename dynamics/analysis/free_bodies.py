"""What does Newton-Euler find on its way? The two passes of `rnea`, as a textbook draws them for a planar arm.

    outward   ω_i = ω_i−1 + q̇_i     α_i = α_i−1 + q̈_i     a_ci = a_i + α_i × r_i − ω_i² r_i
    inward    f_i = m_i a_ci + f_i+1     n_i = I_i α_i + r_i × m_i a_ci + n_i+1 + l_i × f_i+1

r_i runs from joint i to the link's centre of mass, and l_i to its far end. The ground accelerates upward at g, in place
of gravity. A force F on the tip enters as f_n+1 = −F. Vectors are x and y in the world's axes.
"""

import casadi as ca

from dynamics import lagrange
from dynamics.kinematics import point_jacobian, poses
from dynamics.model import Model
from dynamics.rnea import newton_euler, rnea
from dynamics.tracing import Expr, matrix, scalar


def _cross(a: Expr, b: Expr) -> Expr:
    return a[0] * b[1] - a[1] * b[0]


def link_balance(model: Model, tip: Expr, link: int, gravity: bool, q: Expr, v: Expr, a: Expr, F: Expr) -> dict:
    """One link of a chain. `force` and `moment` are the recursion's own; the parts that add up to them come beside."""
    passes, X, inertia = newton_euler(model, q, v, a, gravity), poses(model, q), model.bodies[link].inertia
    V, A, f, R = passes.velocity[link], passes.acceleration[link], passes.force[link], X[link].R
    omega, alpha, r = V[2], A[2], (R @ inertia.com)[:2]
    carried = (R @ (A[3:] + ca.cross(V[:3], V[3:])))[:2]  # a spatial acceleration lacks ω × v
    tangential, centripetal = alpha * ca.vertcat(-r[1], r[0]), -(omega**2) * r
    centre = carried + tangential + centripetal
    force, moment = (R @ f[3:])[:2] - F, f[2] - _cross(X[-1].point(tip) - X[link].p, F)
    vectors = {"carried": carried, "tangential": tangential, "centripetal": centripetal, "centre": centre}
    numbers = {"omega": omega, "alpha": alpha, "moment": moment, "turning": inertia.tensor[2, 2] * alpha}
    numbers["swinging"] = _cross(r, inertia.mass * centre)
    return vectors | {"moving": inertia.mass * centre, "force": force} | {k: scalar(x) for k, x in numbers.items()}


def terms_by_recursion(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """Newton-Euler never forms M, C or G, but gives each when it is called with the other inputs at zero."""
    rest = ca.SX(model.nv, 1)
    columns = [rnea(model, q, rest, ca.SX.eye(model.nv)[:, j], gravity=False) for j in range(model.nv)]
    return {
        "G": rnea(model, q, rest, rest),
        "Cv": rnea(model, q, v, rest, gravity=False),
        "M": matrix(ca.horzcat(*columns)),
    }


def terms_by_energy(model: Model, tip: Expr, q: Expr, v: Expr, a: Expr, F: Expr) -> dict[str, Expr]:
    """The same three from Lagrange's route, and the torque that the whole motion takes, friction aside."""
    J = point_jacobian(model, len(model.bodies) - 1, tip, q)[:2, :]
    return {
        "G": lagrange.gravity_torque(model, q),
        "Cv": lagrange.coriolis_matrix(model, q, v) @ v,
        "M": matrix(lagrange.mass_matrix(model, q)),
        "torque": lagrange.lagrange(model, q, v, a) - J.T @ F,
    }
