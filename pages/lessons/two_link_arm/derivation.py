"""The arm's derivation: Lagrange's route by SymPy, and Newton-Euler's with the engine's numbers."""

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from dynamics.analysis.free_bodies import link_balance
from dynamics.analysis.symbolic_lagrange import Symbolic
from dynamics.control.trajectories import PEAK_SPEEDS
from dynamics.tracing import numeric
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.arm import Jm, N, along, derived, l1, l2, link_values, q1, q2
from pages.kit.for_tabs.symbolic import CHRISTOFFEL, formula, numbers
from pages.lessons.two_link_arm.controls import Params
from pages.lessons.two_link_arm.model import arm_of, joint_inertias, known_arm, tip_of, trial_of

JACOBIAN = (along(l1, q1) + along(l2, q1 + q2)).jacobian([q1, q2])
DETERMINANT = sp.trigsimp(JACOBIAN.det())


def values_of(p: Params) -> dict[Symbolic, float]:
    arm = arm_of(p)
    return link_values(arm, p.l2) | {N: p.gear, Jm: arm.bodies[0].rotor / p.gear**2}


def shown(value: ArrayLike) -> str:
    """A number, or a vector as a row."""
    entries = [numbers(x, 1e-9) for x in np.atleast_1d(value)]
    return entries[0] if len(entries) == 1 else "(" + r",\ ".join(entries) + ")"


def _recursion(context: Context[Params]) -> list[Formula]:
    p = context.values
    trial = trial_of(p)
    motion = trial.motion
    k = context.row_in(motion.t)
    state = motion.q[k], motion.qd[k], motion.qdd[k], trial.force[k]
    links = [numeric(link_balance, trial.arm, tip_of(p), i, True)(*state) for i in (0, 1)]

    def line(order: tuple[int, int], **symbols: str) -> str:
        found = (
            f"{symbol.replace('#', str(i + 1))} = {shown(links[i][key])}"
            for i in order
            for key, symbol in symbols.items()
        )
        return r",\quad ".join(found)

    return [
        Formula(
            r"\omega_i = \omega_{i-1} + \dot q_i,\qquad \alpha_i = \alpha_{i-1} + \ddot q_i",
            rf"t = {motion.t[k]:.2f}:\quad " + line((0, 1), omega=r"\omega_#", alpha=r"\alpha_#"),
        ),
        Formula(
            r"a_{ci} = a_i + \alpha_i \times r_i - \omega_i^2 r_i,\qquad"
            r" a_{i+1} = a_i + \alpha_i \times l_i - \omega_i^2 l_i",
            line((0, 1), centre="a_{c#}"),
        ),
        Formula(r"f_i = m_i a_{ci} + f_{i+1}", line((1, 0), force="f_#")),
        Formula(
            r"n_i = I_i \alpha_i + r_i \times m_i a_{ci} + n_{i+1} + l_i \times f_{i+1}", line((1, 0), moment="n_#")
        ),
        Formula(r"\tau_i = n_i + N^2 J_m \ddot q_i + \tau_{f,i}", rf"\tau = {shown(trial.terms['total'][k])}"),
    ]


_PD = r"K_p e + K_d \dot e"
_BIAS = r"\hat C \dot q + \hat G + \hat\tau_f"


def _laws(p: Params) -> list[Formula]:
    inertias = rf"\bar M = \operatorname{{diag}}{shown(joint_inertias(known_arm(p)))}"
    gains = rf"K_p = {p.kp:g},\quad K_d = {p.kd:g},\quad K_i = {p.ki:g}"
    return [
        Formula(rf"\tau = \bar M ({_PD})", inertias),
        Formula(rf"\tau = \bar M \left({_PD} + K_i \textstyle\int e\,dt\right)", gains),
        Formula(rf"\tau = \bar M ({_PD}) + \hat G"),
        Formula(rf"\tau = \bar M ({_PD}) + \left[\hat M \ddot q + {_BIAS}\right]_{{q = q_d(t)}}"),
        Formula(rf"\tau = \hat M (\ddot q_d + {_PD}) + {_BIAS}"),
    ]


def _impedance(p: Params) -> list[Formula]:
    spring = r"K \tilde x + D \dot{\tilde x}"
    return [
        Formula(r"M_d \ddot{\tilde x} + D \dot{\tilde x} + K \tilde x = -F,\qquad \tilde x = x_d - x"),
        Formula(
            rf"\tau = \hat M J^{{-1}} \left[\ddot x_d - \dot J \dot q + M_d^{{-1}} ({spring} + F)\right]"
            rf" + {_BIAS} - J^T F"
        ),
        Formula(
            rf"\tau = J^T ({spring}) + \hat M \ddot q_d + {_BIAS}", rf"K = {p.stiffness:g},\quad D = {p.damping:g}"
        ),
    ]


X, Y = sp.symbols("x y", real=True)
ELBOW_COSINE = (X**2 + Y**2 - l1**2 - l2**2) / (2 * l1 * l2)
SHOULDER_ANGLE = r"q_1 = \operatorname{atan2}(y, x) - \operatorname{atan2}(l_2 \sin q_2,\ l_1 + l_2 \cos q_2)"
SERVO = (
    r"Z(s) = M s^2 + b s I, \qquad C_i(s) = \left(K_{p,i} + \frac{K_{i,i}}{s} + K_{d,i}\, s\right) e^{-sT}",
    r"\det(C - L Z) = (C_1 - L Z_{11})(C_2 - L Z_{22}) - L^2 Z_{12}^2 = 0",
    r"|L(j\omega_c)| = 1, \qquad \text{PM} = 180^\circ + \angle L(j\omega_c)",
)
OBSERVER = (
    r"p = M \dot q, \qquad \dot p = \tau + C^T \dot q - G - \tau_f + J^T F",
    r"r = K_O (p - \hat p), \qquad \dot{\hat p} = \tau + C^T \dot q - G - \tau_f + r",
    r"\dot r = K_O (J^T F - r)",
)


def derivation(context: Context[Params]) -> dict[str, list[Formula]]:
    p = context.values
    found = derived(p.geared)
    values = values_of(p)
    entries = [formula(f"M_{{{i + 1}{j + 1}}}", found.M[i, j], values) for i, j in ((0, 0), (0, 1), (1, 1))]
    slipping = r"\operatorname{sgn} \dot q_i \quad (\dot q_i \ne 0)"
    return {
        "positions": [formula(f"p_{{c{i + 1}}}", found.positions[i], values) for i in (0, 1)],
        "energy": [formula("T", found.T, values, per_line=2), formula("V", found.V, values)],
        "lagrange": [formula(rf"\tau_{i + 1}", found.lagrange[i], values, per_line=3) for i in (0, 1)],
        "matrices": [*entries, CHRISTOFFEL, formula("C", found.C, values), formula("G", found.G, values)],
        "forces": [
            formula("J", JACOBIAN, values),
            formula(r"\det J", DETERMINANT, values),
            Formula(
                rf"\tau_{{f,i}} = b\,\dot q_i + \tau_c {slipping}",
                rf"\tau_{{f,i}} = {p.viscous:g}\,\dot q_i + {p.dry:g} {slipping}",
            ),
            Formula(r"M \ddot q + C \dot q + G + \tau_f = \tau + J^T F"),
        ],
        "recursion": _recursion(context),
        "control": _laws(p),
        "impedance": _impedance(p),
        "inverse_kinematics": [formula(r"\cos q_2", ELBOW_COSINE, values), Formula(SHOULDER_ANGLE)],
        "profiles": [
            Formula(rf"\dot q_{{\max}} = {peak:g}\, D / T \quad \text{{({context.text(f'options.profile.{name}')})}}")
            for name, peak in PEAK_SPEEDS.items()
        ],
        "servo": [Formula(line) for line in SERVO],
        "observer": [Formula(line) for line in OBSERVER],
    }
