"""The inertia tensor, Euler's equation and attitude in SymPy, with the numbers of the body on the stage."""

from functools import cache

import numpy as np
import sympy as sp

from dynamics.analysis.symbolic_lagrange import Symbolic, coordinates, parameters
from dynamics.rigid_body.attitude import quaternion_of
from dynamics.tracing import numeric
from pages.kit.context import Context, Formula
from pages.kit.controls import Values
from pages.kit.for_tabs.attitude import (
    ANGLES,
    NO_PRODUCTS,
    RATES,
    TENSOR,
    assign,
    euler_rows,
    gimbal_axes,
    rate_matrix,
    rotation,
)
from pages.kit.for_tabs.symbolic import aligned, latex, numbers, with_numbers
from pages.kit.text import Text
from pages.lessons.rigid_body.model import ChosenBody
from pages.lessons.rigid_body.tensor import new_frame

POINT = sp.Matrix(coordinates("x y z"))
QUATERNION = sp.Matrix(coordinates("w x y z"))
m, a, b, c, radius, length, SPIN = parameters(r"m a b c \rho l \Omega")
MOMENTS = parameters("I_1 I_2 I_3")


@cache
def particle() -> Symbolic:
    """The tensor of a unit mass at (x, y, z): how r × (ω × r) depends on ω."""
    return POINT.cross(RATES.cross(POINT)).jacobian(RATES).expand()


@cache
def uniform_solids() -> tuple[Symbolic, Symbolic]:
    """The diagonals for a box, and for a cylinder along z, by integration."""
    x, y, z = POINT
    s, angle = sp.symbols("s angle")
    sides = [(x, -a / 2, a / 2), (y, -b / 2, b / 2), (z, -c / 2, c / 2)]
    box = particle().diagonal().applyfunc(lambda entry: sp.integrate(entry, *sides) * m / (a * b * c))
    ring = particle().diagonal().subs({x: s * sp.cos(angle), y: s * sp.sin(angle)})
    limits = [(s, 0, radius), (z, -length / 2, length / 2), (angle, 0, 2 * sp.pi)]
    cylinder = ring.applyfunc(lambda entry: sp.integrate(entry * s, *limits) * m / (sp.pi * radius**2 * length))
    return box.applyfunc(sp.factor), cylinder.applyfunc(sp.factor)


@cache
def growth_squared() -> list[Symbolic]:
    """λ² for a spin about each principal axis, from the Jacobian of Euler's equation there."""
    I = sp.diag(*MOMENTS)
    jacobian = (-I.inv() * RATES.cross(I * RATES)).jacobian(RATES)
    spins = [dict(zip(RATES, SPIN * sp.eye(3)[:, i], strict=True)) for i in range(3)]
    return [sp.factor((jacobian.xreplace(spin) ** 2).trace() / 2) for spin in spins]


@cache
def quaternion_forms() -> tuple[Symbolic, Symbolic]:
    """The rotation of a unit quaternion, and the matrix whose product with it is twice its rate."""
    quaternion = sp.Quaternion(*QUATERNION, norm=1)
    doubled = (quaternion * sp.Quaternion(0, *RATES)).to_Matrix()
    return quaternion.to_rotation_matrix(homogeneous=False).expand(), doubled.jacobian(QUATERNION)


def _inertia(v: Values, text: Text) -> dict[str, list[Formula]]:
    solid = ChosenBody(v)
    R, shift = new_frame(v)
    w = np.array([v.wx, v.wy, v.wz])
    I = solid.tensor
    speed = float(np.linalg.norm(w))
    shown = numbers(I, 0)
    moved = numbers(R @ solid.inertia.tensor_about(shift) @ R.T, 0)
    diagonal = ", ".join(map(latex, uniform_solids()[v.body == "cylinder"]))
    name = rf"I_\text{{{text(f'options.body.{v.body}')}}}"
    values = assign(MOMENTS, solid.moments / solid.moments[2]) | {SPIN: speed}
    squares = [numbers(float(with_numbers(square, values)), 1e-9) for square in growth_squared()]
    scalar_rows = [f"{latex(left)} &= {latex(right)}" for left, right in euler_rows(TENSOR.xreplace(NO_PRODUCTS))]
    turning = np.cross(w, I @ w)
    return {
        "tensor": [
            Formula(
                rf"L = I \omega, \qquad I = \int {latex(particle())} dm",
                rf"m = {numbers(solid.inertia.mass)}, \qquad I = {shown}",
            ),
            *([] if v.body == "typed" else [Formula(rf"{name} = \operatorname{{diag}}\left({diagonal}\right)")]),
        ],
        "principal": [
            Formula(
                r"I = A \operatorname{diag}(I_1, I_2, I_3)\, A^T, \qquad T = \tfrac12 \omega^T I \omega",
                rf"\begin{{bmatrix}} I_1 \\ I_2 \\ I_3 \end{{bmatrix}} = {numbers(solid.moments, 0)},"
                rf" \qquad A = {numbers(solid.axes)}",
            ),
            Formula(rf"I_1 + I_2 - I_3 = \int {latex(particle().trace() - 2 * particle()[2, 2])}\, dm \ge 0"),
        ],
        "frame": [
            Formula(
                r"I' = R I R^T + m \left(d^T d\; \mathbf{1} - d\, d^T\right)",
                rf"R = {numbers(R)}, \quad d = {numbers(R @ shift)}, \quad I' = {moved}",
            )
        ],
        "euler": [
            Formula(
                r"I \dot\omega + \omega \times I \omega = M",
                rf"\omega = {numbers(w)}, \quad \omega \times I \omega = {numbers(turning, 0)}, \quad M = 0, \quad"
                rf" \dot\omega = {numbers(np.linalg.solve(I, -turning))}",
            ),
            Formula(aligned(scalar_rows)),
        ],
        "stability": [
            Formula(
                aligned([rf"\lambda_{i}^2 &= {latex(square)}" for i, square in enumerate(growth_squared(), 1)]),
                rf"\Omega = {numbers(speed)}"
                + "".join(rf", \quad \lambda_{i}^2 = {x}" for i, x in enumerate(squares, 1)),
            )
        ],
    }


def _attitude(v: Values) -> dict[str, list[Formula]]:
    angles = np.radians([v.roll, v.pitch, v.yaw])
    values = assign(ANGLES, angles)
    R, doubled = quaternion_forms()

    def evaluated(matrix: Symbolic) -> str:
        return numbers(np.array(with_numbers(matrix, values), dtype=float))

    inverse = r"\det W = 0" if abs(v.pitch) == 90 else f"W^{{-1}} = {evaluated(rate_matrix())}"
    return {
        "attitude": [
            Formula(rf"R = R_z(\psi) R_y(\theta) R_x(\phi) = {latex(rotation())}", f"R = {evaluated(rotation())}"),
            Formula(
                rf"\omega = W \dot\eta, \quad W = {latex(gimbal_axes())}, \quad W^{{-1}} = {latex(rate_matrix())}",
                inverse,
            ),
        ],
        "quaternion": [
            Formula(f"R = {latex(R)}", f"{latex(QUATERNION)} = {numbers(numeric(quaternion_of)(angles))}"),
            Formula(rf"\frac{{d}}{{dt}} {latex(QUATERNION)} = \frac12 {latex(doubled)} {latex(QUATERNION)}"),
        ],
    }


def derivation(context: Context) -> dict[str, list[Formula]]:
    return _inertia(context.values, context.text) | _attitude(context.values)
