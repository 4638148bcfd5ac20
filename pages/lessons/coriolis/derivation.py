"""The formulas of the Derivation tab."""

from functools import cache

import sympy as sp

from dynamics.analysis.rotating import CARRIER_INERTIA
from dynamics.analysis.symbolic_lagrange import Derivation, Part, Symbolic, coordinates, derive, dot, parameters, tidy
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.arm import along, arm_parts, derived, link_values
from pages.kit.for_tabs.symbolic import CHRISTOFFEL, formula
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.model import arm_of

m, I, Omega = parameters(r"m I \Omega")
theta, x, y, r = coordinates(r"\theta x y r")


def steady(expression: Symbolic) -> Symbolic:
    return tidy(expression.subs({dot(dot(theta)): 0}).subs({dot(theta): Omega}))


@cache
def derivations() -> dict[str, Derivation]:
    angles = coordinates(r"\theta_1 \theta_2")
    return {
        "turntable": derive((theta, x, y), [Part(m, along(x, theta) + along(y, theta + sp.pi / 2))], (0, 0)),
        "bead": derive((theta, r), [Part(m, along(r, theta)), Part(0, (0, 0), I, theta)], (0, 0)),
        "absolute": derive(angles, arm_parts(*angles), (0, 0)),
    }


def derivation(context: Context[Spinning]) -> dict[str, list[Formula]]:
    p = context.values
    arm = derived()
    table, bead, absolute = derivations().values()
    riding = {m: p.m, Omega: p.Omega, I: CARRIER_INERTIA}
    links = link_values(arm_of(p), p.l2)

    def free(found: Derivation, i: int) -> Formula:
        """The equation of a coordinate on which no force acts, solved for its acceleration."""
        return formula("m " + found.qdd[i].name, sp.expand(m * found.qdd[i] - steady(found.lagrange[i])), riding)

    return {
        "turntable": [
            formula("p", table.positions[0]),
            formula("T", steady(table.T), riding),
            free(table, 1),
            free(table, 2),
        ],
        "bead": [formula("T", bead.T, riding), free(bead, 1), formula(r"\tau", steady(bead.lagrange[0]), riding)],
        "energy": [formula("p_{c2}", arm.positions[1], links), formula("T", arm.T, links, per_line=2)],
        "matrices": [formula("M", arm.M, links), CHRISTOFFEL, formula(r"C\dot q", tidy(arm.C * arm.qd), links)],
        "absolute": [formula("M", absolute.M, links), formula(r"C\dot\theta", tidy(absolute.C * absolute.qd), links)],
    }
