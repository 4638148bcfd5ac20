"""The pendulum, derived."""

from functools import cache

import sympy as sp

from dynamics.analysis.symbolic_lagrange import (
    Part,
    Symbolic,
    coordinates,
    derive,
    dot,
    from_hanging,
    parameters,
    rate,
    tidy,
)
from dynamics.fixed_step import rk4
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.symbolic import formula, latex
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.swing import Swing
from pages.lessons.pendulum.swing_up import gains_of

m, L, g, c, tau, h, omega_n = parameters(r"m L g c \tau h \omega_n")
theta, x, y = coordinates(r"\theta x y")
theta0 = sp.Symbol(r"\theta_0", real=True)


def numbers(p: Params) -> dict[Symbolic, float]:
    return {m: p.m, L: p.L, g: p.g, c: p.c, tau: p.tau}


@cache
def results(rod: bool) -> dict[str, Symbolic]:
    reach = L / 2 if rod else L
    spread = m * L**2 / 12 if rod else 0
    along = sp.Matrix([sp.sin(theta), -sp.cos(theta)])
    found = derive([theta], [Part(m, reach * along, spread, theta)], (0, -g))
    M = found.M[0]
    G = found.G[0]
    Q = tau - c * M * dot(theta)
    stiffness = G.diff(theta).subs(theta, 0)
    pull = m * (sp.Matrix([0, -g]) - rate(found.velocities[0])).dot(along)  # Newton's law along the rod
    return found._asdict() | {
        "constraint": x**2 + y**2 - reach**2,
        "V": from_hanging(found.V),
        "Q": Q,
        "acceleration": sp.expand((Q - G) / M),
        "linear": sp.expand((Q - stiffness * theta) / M),
        "omega_squared": stiffness / M,
        "small_period": 2 * sp.pi / omega_n,
        "exact_period": 4 / omega_n * sp.elliptic_k(sp.sin(theta0 / 2) ** 2),
        "tension": tidy(pull),
    }


def _rk4_stages() -> list[Formula]:
    """Written down by running the engine's own step on symbols."""
    state = sp.Symbol(r"\mathbf{x}")
    stages: list[str] = []

    def f(t: Symbolic, at: Symbolic) -> Symbolic:
        (slope,) = coordinates(rf"\mathbf{{k}}_{len(stages) + 1}")
        stages.append(
            rf"{latex(slope)} = f\left({latex(state)}{' + ' + latex(at - state) if at != state else ''}\right)"
        )
        return slope

    change = sp.expand((rk4(f, sp.S.Zero, state, h, 1) - state) * 6 / h)
    slopes = " + ".join(latex(term) for term in sorted(change.args, key=lambda term: str(term.free_symbols)))
    return [
        Formula(r",\quad ".join(stages)),
        Formula(rf"{latex(state)}(t + h) = {latex(state)} + \tfrac{{h}}{{6}}\left({slopes}\right)"),
    ]


def _period(left: str, period: Symbolic, known: dict[Symbolic, float]) -> Formula:
    value = period.subs(known).evalf()
    return Formula(
        f"{left} = {sp.latex(period)}", f"{left} = {latex(value if value.is_finite else sp.oo)}" + r"\ \mathrm{s}"
    )


k, E = sp.symbols("k E", real=True)


@cache
def control_results(rod: bool) -> dict[str, Symbolic]:
    r = results(rod)
    M = r["M"][0]
    acceleration = r["acceleration"]
    pumping = c * M * dot(theta) - k * E * dot(theta)
    power = rate(r["T"] + r["V"]).subs(dot(dot(theta)), acceleration)
    flow = sp.Matrix([dot(theta), acceleration])
    A = flow.jacobian([theta, dot(theta)]).subs(theta, sp.pi)
    return {"pumping": pumping, "power": sp.simplify(power.subs(tau, pumping)), "A": A, "B": flow.jacobian([tau])}


def _control(p: Params) -> dict[str, list[Formula]]:
    r = control_results(p.body == "rod")
    known = numbers(p)
    K = latex(sp.Matrix([[float(gain) for gain in gains_of(Swing.of(p))]]))
    riccati = r"A^T P + P A - P B R^{-1} B^T P + Q = 0, \qquad K = R^{-1} B^T P"
    return {
        "swing_up": [formula(r"\tau", r["pumping"]), formula(r"\dot E", r["power"])],
        "lqr": [formula("A", r["A"], known), formula("B", r["B"], known), Formula(riccati, f"K = {K}")],
    }


def derivation(context: Context[Params]) -> dict[str, list[Formula]]:
    r = results(context.values.body == "rod")
    known = numbers(context.values)
    amplitude = sp.pi * sp.Rational(context.values.theta0) / 180  # exact, so that 180° gives ∞
    swing = {omega_n: sp.sqrt(r["omega_squared"].subs(known)), theta0: amplitude}
    momentum = r"\frac{\partial \mathcal{L}}{\partial \dot\theta}"
    return _control(context.values) | {
        "coordinates": [formula(r"0 = \Phi(x, y)", r["constraint"], known), formula("q", theta)],
        "positions": [
            formula(r"\begin{bmatrix} x \\ y \end{bmatrix}", r["positions"][0], known),
            formula(r"\begin{bmatrix} \dot x \\ \dot y \end{bmatrix}", r["velocities"][0], known),
        ],
        "energies": [formula("T", r["T"], known), formula("V", r["V"], known)],
        "lagrange": [
            formula(r"\mathcal{L} = T - V", r["T"] - r["V"], known),
            formula(momentum, r["momentum"][0], known),
            formula(
                rf"\frac{{d}}{{dt}}{momentum} - \frac{{\partial \mathcal{{L}}}}{{\partial \theta}}",
                r["lagrange"][0],
                known,
            ),
            formula("Q", r["Q"], known),
        ],
        "terms": [*[formula(name, r[name][0], known) for name in "MCG"], formula("N", r["tension"], known)],
        "first_order": [
            formula(
                r"\frac{d}{dt}\begin{bmatrix} \theta \\ \dot\theta \end{bmatrix} = f(\mathbf{x})",
                sp.Matrix([dot(theta), r["acceleration"]]),
                known,
            ),
            *_rk4_stages(),
        ],
        "period": [
            formula(r"\ddot\theta_\text{small}", r["linear"], known),
            formula(r"\omega_n^2", r["omega_squared"], known),
            _period(r"P_\text{small}", r["small_period"], swing),
            _period(r"P_\text{exact}", r["exact_period"], swing),
        ],
    }
