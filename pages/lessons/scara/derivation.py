"""The SCARA's equations in its base parameters, differentiated from its energies."""

from functools import cache
from itertools import accumulate, combinations

import numpy as np
import sympy as sp

from dynamics.analysis.symbolic_lagrange import Symbolic, coordinates, dot, parameters
from dynamics.identification import commissioning
from dynamics.model import Model
from dynamics.robots.flexibility import bandwidth
from dynamics.robots.scara_cycle import USUAL_POSE, swing_time
from dynamics.robots.simplification import minimal
from pages.kit.context import Context, Formula
from pages.kit.controls import Values
from pages.kit.for_tabs.symbolic import aligned, formula, latex, with_numbers
from pages.lessons.scara.cycle import robot_of
from pages.lessons.scara.elastic import swing_of

q = coordinates("q_1 q_2 q_3 q_4")
qd = sp.Matrix([dot(x) for x in q])
LENGTHS, (M4, g) = parameters("l_1 l_2"), parameters("M_4 g")
ZZ, MX, MY = (sp.symbols(rf"\mathit{{{kind}}}_1:4") for kind in ("ZZ", "MX", "MY"))
PAIRS = tuple(combinations(range(3), 2))
P, Q = ({(i, j): sp.Symbol(f"{letter}_{{{i + 1}{j + 1}}}") for i, j in PAIRS} for letter in "PQ")


@cache
def couplings() -> dict[Symbolic, Symbolic]:
    """What each P and Q stands for."""
    found = {}
    for i, j in PAIRS:
        angle = sum(q[i + 1 : j + 1])
        found[P[i, j]] = LENGTHS[i] * (MX[j] * sp.cos(angle) - MY[j] * sp.sin(angle))
        found[Q[i, j]] = LENGTHS[i] * (MX[j] * sp.sin(angle) + MY[j] * sp.cos(angle))
    return found


@cache
def equations() -> dict[str, Symbolic]:
    w = list(accumulate(qd[:3]))
    turning = sum(ZZ[i] * w[i] ** 2 for i in range(3)) / 2 + sum(P[i, j] * w[i] * w[j] for i, j in PAIRS)
    T, V = turning + M4 * qd[3] ** 2 / 2, M4 * g * q[3]
    M = sp.hessian(T, qd).expand()

    def along(expression: Symbolic, k: int) -> Symbolic:
        """∂/∂q_k, where ∂P/∂q_k = −Q for each joint k between the two links."""
        return sum((-Q[i, j] * expression.diff(P[i, j]) for i, j in PAIRS if i < k <= j), 0 * expression)

    M_dot = sum((along(M, k) * qd[k] for k in range(4)), sp.zeros(4))
    speeds = (M_dot * qd - sp.Matrix([along(T, k) for k in range(4)])).expand()
    return {"T": T, "V": V, "M": M, "G": sp.Matrix([V]).jacobian(q).T, "speeds": speeds}


@cache
def regrouping() -> dict[Symbolic, Symbolic]:
    """The base parameters in terms of each link's own."""
    m, x, y, I = (sp.symbols(f"{letter}_1:4") for letter in "mxyI")
    beyond, reach = [m[1] + m[2], m[2], 0], [*LENGTHS, 0]
    found = {ZZ[i]: I[i] + m[i] * (x[i] ** 2 + y[i] ** 2) + beyond[i] * reach[i] ** 2 for i in range(3)}
    for i in (1, 2):
        found |= {MX[i]: m[i] * x[i] + beyond[i] * reach[i], MY[i]: m[i] * y[i]}
    return found | {M4: sp.Symbol(r"m_\text{quill}") + sp.Symbol(r"m_\text{payload}")}


def numbers(robot: Model) -> dict[Symbolic, float]:
    law = minimal(robot)
    values = [*law.lengths, *law.ZZ, *law.MX, *law.MY, law.M4, law.g]
    return dict(zip([*LENGTHS, *ZZ, *MX[1:], *MY[1:], M4, g], map(float, values), strict=True))


def _elastic(context: Context) -> list[Formula]:
    T, f = swing_time(context.values.speed), swing_of(context.values).frequency
    return [
        Formula(r"f_1 = \frac{1}{2\pi} \sqrt{\frac{k}{\lambda_{\max}(M)}}", rf"f_1 = {f:.3g}\ \text{{Hz}}"),
        Formula(r"A = D \left| \frac{15\, j_2(x)}{x^2} \right|, \qquad x = \pi f_1 T", rf"T = {T:.3g}\ \text{{s}}"),
        Formula(rf"f_b = \frac{{{bandwidth(1.0):.3f}}}{{T}}", rf"f_b = {bandwidth(T):.3g}\ \text{{Hz}}"),
    ]


def _identified(v: Values) -> list[Formula]:
    robot = robot_of(v)
    rows = np.round(
        [commissioning.parameters(law) for law in (minimal(robot), commissioning.identified(robot, v.noise / 100))], 4
    )
    true, found = (r" \quad ".join(f"{x + 0:g}" for x in row) for row in rows)
    return [
        Formula(r"\tau = Y(q, \dot q, \ddot q)\,\pi", rf"\pi^T = [{true}]"),
        Formula(r"\hat\pi = (Y^T Y)^{-1} Y^T \tau", rf"\hat\pi^T = [{found}]"),
    ]


def derivation(context: Context) -> dict[str, list[Formula]]:
    found, values = equations(), numbers(robot_of(context.values))

    def filled(expression: Symbolic) -> Symbolic:
        return with_numbers(expression.xreplace(couplings()), values)

    pose = dict(zip(q, USUAL_POSE.tolist(), strict=True))
    at_pose = rf"M(q_2 = {sp.deg(pose[q[1]]).n(3)}^\circ, q_3 = {sp.deg(pose[q[2]]).n(3)}^\circ)"
    entries = [f"M_{{{i + 1}{j + 1}}} &= {latex(found['M'][i, j])}" for i in range(3) for j in range(i, 3)]
    entries.append(rf"M_{{44}} &= {latex(found['M'][3, 3])}, \qquad M_{{14}} = M_{{24}} = M_{{34}} = 0")
    speeds = [sp.collect(row, list(Q.values())) for row in found["speeds"][:3]]
    return {
        "energy": [
            formula("T", found["T"], per_line=3),
            formula("V", found["V"], values),
            *[formula(latex(P[pair]), couplings()[P[pair]], values) for pair in PAIRS],
        ],
        "mass": [
            Formula(aligned(entries), f"{at_pose} = {latex(filled(found['M']).subs(pose))}"),
            formula(r"G^\mathsf{T}", found["G"].T, values),
        ],
        "speeds": [
            *[
                Formula(formula(left, row, per_line=2).symbols, formula(left, filled(row), per_line=3).symbols)
                for i, row in enumerate(speeds)
                for left in [rf"(C \dot q)_{i + 1}"]
            ],
            *[formula(latex(Q[pair]), couplings()[Q[pair]]) for pair in PAIRS],
        ],
        "parameters": [
            *[formula(latex(name), meaning) for name, meaning in regrouping().items()][:-1],
            Formula(
                formula("M_4", regrouping()[M4]).symbols,
                r"\begin{gathered}"
                + r" \\ ".join(
                    r", \quad ".join(f"{latex(name)} = {values[name]:.4g}" for name in names)
                    for names in (list(regrouping())[:4], list(regrouping())[4:])
                )
                + r"\end{gathered}",
            ),
        ],
        "elastic": _elastic(context),
        "identify": _identified(context.values),
    }
