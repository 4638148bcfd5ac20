"""The general equations with this robot's numbers, and the cart-pole's in full."""

from functools import cache

import sympy as sp

from dynamics import gravity_torque
from dynamics.analysis.symbolic_lagrange import Derivation, Part, Symbolic, coordinates, derive, parameters
from dynamics.kinematics import frames
from dynamics.robots.motion import mass_block
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.symbolic import CHRISTOFFEL, formula, numbers
from pages.lessons.robot.scene import posed

DH = (*coordinates(r"\theta"), *parameters("d a"), *coordinates(r"\alpha"))
CART_POLE = parameters("m_c m l g")
_SHOWN = slice(6)


@cache
def dh_transform(modified: bool) -> Symbolic:
    theta, d, a, alpha = DH
    along_z, along_x = sp.diag(sp.rot_ccw_axis3(theta), 1), sp.diag(sp.rot_ccw_axis1(alpha), 1)
    along_z[2, 3], along_x[0, 3] = d, a
    return along_x * along_z if modified else along_z * along_x


@cache
def cart_pole_equations() -> Derivation:
    (cart, m, l, g), (x, theta) = CART_POLE, coordinates(r"x \theta")
    pole = Part(m, (x + l / 2 * sp.sin(theta), l / 2 * sp.cos(theta)), m * l**2 / 12, theta)
    return derive((x, theta), [Part(cart, (x, 0)), pole], gravity=(0, -g))


def derivation(context: Context) -> dict[str, list[Formula]]:
    robot, q = posed(context.values)
    model = robot.model
    tool = robot.tool
    where = frames(model, q)
    tip = where["origin"][tool.body] + where["R"][tool.body] @ tool.grip

    found = cart_pole_equations()
    values = {}  # numbers only if they are those of the robot on the stage
    if context.values.robot == "cart_pole" and not context.values.payload:
        cart, pole = (body.inertia for body in model.bodies)
        values = dict(zip(CART_POLE, (cart.mass, pole.mass, 2 * pole.com[2], -model.gravity[2]), strict=True))
    return {
        "frames": [
            Formula(
                r"T_{0,i} = T_{0,\,\mathrm{parent}(i)}\; T_i(q_i)", rf"p_\text{{tool}}^\mathsf{{T}} = {numbers([tip])}"
            ),
            formula(r"R_z(\theta_i)\, T_z(d_i)\, T_x(a_i)\, R_x(\alpha_i)", dh_transform(False)),
            formula(r"R_x(\alpha_{i-1})\, T_x(a_{i-1})\, R_z(\theta_i)\, T_z(d_i)", dh_transform(True)),
        ],
        "energy": [
            Formula(r"T = \tfrac12\, \dot q^\mathsf{T} M(q)\, \dot q, \qquad V = \sum_i m_i\, g\, z_{c_i}"),
            Formula(
                r"M = \sum_i \left( m_i J_{v,i}^\mathsf{T} J_{v,i} + J_{\omega,i}^\mathsf{T} R_i I_i R_i^\mathsf{T} "
                r"J_{\omega,i} \right) + \operatorname{diag}(n^2 J_m)",
                f"M = {numbers(mass_block(model, q, _SHOWN), 0)}",
            ),
        ],
        "terms": [
            Formula(
                r"L = T - V, \qquad "
                r"\frac{d}{dt} \frac{\partial L}{\partial \dot q} - \frac{\partial L}{\partial q} "
                r"= M \ddot q + C \dot q + G"
            ),
            CHRISTOFFEL,
            Formula(r"\tau = M \ddot q + C \dot q + G + b\, \dot q + \tau_f \tanh(\dot q / 0.01)"),
            Formula(
                r"G = \frac{\partial V}{\partial q} = \operatorname{RNEA}(q, 0, 0), \qquad "
                r"C \dot q = \operatorname{RNEA}(q, \dot q, 0) - G, \qquad "
                r"M \ddot q = \operatorname{RNEA}(q, 0, \ddot q) - G",
                rf"G^\mathsf{{T}} = {numbers([gravity_torque(model, q)[_SHOWN]])}",
            ),
            Formula(
                r"\tau(s) \approx s^2 (M \ddot q + C \dot q) + s\, b\, \dot q + G + \tau_f \operatorname{sgn} \dot q"
            ),
        ],
        "cart_pole": [
            formula("T", found.T),
            formula("V", found.V),
            formula("M", found.M, values),
            formula(r"C \dot q", found.C * found.qd, values),
            formula("G", found.G, values),
        ],
        "null_space": [Formula(r"\dot q = J^+ \dot x + (I - J^+ J)\, \dot q_0, \qquad J^+ = J^T (J J^T)^{-1}")],
    }
