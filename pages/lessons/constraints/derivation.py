"""The derivation: the pendulum in Cartesian coordinates, the four-bar, drift, the skate and the end stop."""

from functools import cache

import sympy as sp

from dynamics.analysis.symbolic_lagrange import Part, Symbolic, coordinates, derive, dot, parameters, rate, tidy
from dynamics.constraints.assembly import mobility
from dynamics.systems import linkages
from dynamics.systems.carriage import STOP_STIFFNESS
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.symbolic import formula, latex, with_numbers

m, L, g, alpha, k, c = parameters(r"m L g \alpha k_c c_c")
l0, l1, l2, l3, rho = parameters(r"l_0 l_1 l_2 l_3 \rho")
x, y, theta, delta = coordinates(r"x y \theta \delta")
ANGLES = coordinates(r"\theta_1 \theta_2 \theta_3")
_TEXTBOOK = (0.1, 0.35, 0.3, 0.4)


def _forms(phi: Symbolic, q: Symbolic) -> dict[str, Symbolic]:
    phi_q = phi.jacobian(q)
    return {"phi": phi, "phi_q": phi_q, "gamma": -rate(phi_q) * q.applyfunc(dot)}


@cache
def pendulum() -> dict[str, Symbolic]:
    free = derive((x, y), [Part(m, (x, y))], (0, -g))
    rod = _forms(sp.Matrix([x**2 + y**2 - L**2]), free.q)
    response = rod["phi_q"] * free.M.inv()
    lam = sp.factor((rod["gamma"] + response * free.G)[0] / (response * rod["phi_q"].T)[0])
    on_circle = {x: L * sp.sin(theta), y: -L * sp.cos(theta)}
    on_circle |= {dot(name): rate(value) for name, value in on_circle.items()}
    tension = sp.expand(sp.simplify(-2 * L * lam.xreplace(on_circle)))
    return rod | {"T": free.T, "V": free.V, "M": free.M, "G": free.G, "lam": lam, "tension": tension}


@cache
def four_bar() -> dict[str, Symbolic]:
    links = [l * sp.Matrix([sp.cos(angle), sp.sin(angle)]) for l, angle in zip((l1, l2, l3), ANGLES, strict=True)]
    starts = (sp.zeros(2, 1), links[0], sp.Matrix([l0, 0]))
    rods = zip((l1, l2, l3), starts, links, ANGLES, strict=True)
    tree = derive(
        ANGLES, [Part(rho * l, at + link / 2, rho * l**3 / 12, angle) for l, at, link, angle in rods], (0, -g)
    )
    loop = _forms(links[0] + links[1] - starts[2] - links[2], tree.q)
    D = tidy(loop["phi_q"].col_join(sp.Matrix([[1, 0, 0]])).det())
    return loop | {"M": tree.M, "velocity": tidy(tree.C * tree.qd), "G": tree.G, "D": D}


@cache
def drift() -> tuple[Symbolic, ...]:
    """Φ(t) with no correction, and with Baumgarte's."""
    t, phi, slope = sp.symbols(r"t \Phi_0 \dot\Phi_0")
    state = sp.Matrix([phi, slope])
    return tuple(sp.factor(((sp.Matrix([[0, 1], [-(a**2), -2 * a]]) * t).exp() * state)[0]) for a in (0, alpha))


def skate() -> dict[str, Symbolic]:
    A = sp.Matrix([[-sp.sin(theta), sp.cos(theta), 0]])
    J = A.jacobian([x, y, theta])
    return {"A": A, "twist": tidy(A.dot([J[2, 1] - J[1, 2], J[0, 2] - J[2, 0], J[1, 0] - J[0, 1]]))}


def contact() -> dict[str, Symbolic]:
    V = 2 * k * delta ** sp.Rational(5, 2) / 5
    return {"V": V, "F": -V.diff(delta) * (1 + c * dot(delta))}


def derivation(context: Context) -> dict[str, list[Formula]]:
    v = context.values
    rod = pendulum()
    loop = four_bar()
    loose, held = drift()
    now = {m: v.m, L: v.L, g: v.g, alpha: v.alpha, k: STOP_STIFFNESS, c: v.impact_loss}
    now |= {l0: v.ground, l1: v.crank, l2: v.coupler, l3: v.rocker, rho: v.density}
    count = mobility(linkages.four_bar(*_TEXTBOOK, spatial=v.spatial), linkages.four_bar_guess(_TEXTBOOK, 1.0))
    system = (
        r"\begin{bmatrix} M & -\Phi_q^T \\ \Phi_q & 0 \end{bmatrix} \begin{bmatrix} \ddot q \\ \lambda \end{bmatrix}"
    )

    def shown(found: dict[str, Symbolic], **names: str) -> list[Formula]:
        return [formula(name, _entry(found[key]), now) for key, name in names.items()]

    return {
        "count": [
            Formula(
                r"f_\text{count} = n - n_\Phi",
                rf"f_\text{{count}} = {count.coordinates} - {count.equations} = {count.counted}",
            ),
            Formula(
                r"f = n - \operatorname{rank} \Phi_q", f"f = {count.coordinates} - {count.rank} = {count.freedoms}"
            ),
        ],
        "free": shown(rod, T="T", V="V", M="M", G="G"),
        "forms": shown(rod, phi=r"\Phi", phi_q=r"\Phi_q", gamma=r"\gamma"),
        "multipliers": [
            Formula(system + r" = \begin{bmatrix} \tau - C \dot q - G \\ \gamma \end{bmatrix}"),
            Formula(rf"\lambda = {latex(rod['lam'])}"),
            formula("F", rod["tension"], now),
        ],
        "loop": [
            *shown(loop, phi=r"\Phi", phi_q=r"\Phi_q", D=r"\det", M="M", G="G"),
            formula(r"C \dot q", loop["velocity"]),
            formula(r"\gamma", loop["gamma"]),
        ],
        "drift": [formula(r"\Phi(t)", loose), Formula(_decaying(held, {}), _decaying(held, now))],
        "skate": shown(skate(), A="A", twist=r"A \cdot (\nabla \times A)"),
        "contact": shown(contact(), V="V_c", F="F_c"),
        "foot": [
            Formula(r"M \ddot q + G = J_c^T F, \qquad J_c^T = \begin{bmatrix} 1 & 0 \\ 0 & 1 \\ y & -x \end{bmatrix}"),
            Formula(r"|F_x| \le \mu F_y \quad\Rightarrow\quad |\ddot x| \le \mu (g + \ddot y)"),
        ],
    }


def _decaying(solution: Symbolic, values: dict[Symbolic, float]) -> str:
    exponent = -alpha * sp.Symbol("t")
    factor = sp.expand(solution / sp.exp(exponent))
    return (
        rf"\Phi(t) = \left({latex(with_numbers(factor, values))}\right) e^{{{latex(with_numbers(exponent, values))}}}"
    )


def _entry(value: Symbolic) -> Symbolic:
    return value[0] if getattr(value, "shape", None) == (1, 1) else value
