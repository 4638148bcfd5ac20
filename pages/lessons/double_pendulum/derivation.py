"""The double pendulum, derived in whichever angles and bodies the stage has."""

from functools import cache

import sympy as sp

from dynamics.analysis.oscillation import normal_modes
from dynamics.analysis.symbolic_lagrange import (
    Part,
    Symbolic,
    coordinates,
    derive,
    from_hanging,
    parameters,
    rate,
    tidy,
)
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.symbolic import CHRISTOFFEL, formula, latex
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import model_of

m1, m2, L1, L2, g, b = parameters("m_1 m_2 L_1 L_2 g b")


def numbers(p: Params) -> dict[Symbolic, float]:
    return {m1: p.m1, m2: p.m2, L1: p.L1, L2: p.L2, g: p.g, b: p.b}


@cache
def results(relative: bool, rods: bool) -> dict[str, Symbolic]:
    q = coordinates("q_1 q_2" if relative else r"\theta_1 \theta_2")
    angles = (q[0], q[0] + q[1]) if relative else q
    upper, lower = (L * sp.Matrix([sp.sin(a), -sp.cos(a)]) for L, a in zip((L1, L2), angles, strict=True))
    share = sp.Rational(1, 2) if rods else 1
    spread = sp.Rational(1, 12) if rods else 0
    parts = [
        Part(m1, share * upper, spread * m1 * L1**2, angles[0]),
        Part(m2, upper + share * lower, spread * m2 * L2**2, angles[1]),
    ]
    found = derive(q, parts, (0, -g))
    rayleigh = b * (rate(angles[0]) ** 2 + rate(angles[1] - angles[0]) ** 2) / 2
    hanging = dict.fromkeys(q, 0)
    return found._asdict() | {
        "V": from_hanging(found.V),
        "Q": tidy(-sp.Matrix([rayleigh]).jacobian(found.qd).T),
        "M0": tidy(found.M.subs(hanging)),
        "K": tidy(found.G.jacobian(q).subs(hanging)),
    }


def derivation(context: Context[Params]) -> dict[str, list[Formula]]:
    p = context.values
    r = results(p.angles == "relative", p.body == "rod")
    known = numbers(p)
    both = (0, 1)
    theta1, theta2 = sp.symbols("theta_1 theta_2")
    modes = normal_modes(model_of(p, p.angles))
    solved = [
        rf"\omega_{i + 1} = {modes.omega[i]:.4g}\ \mathrm{{rad/s}},\; a_{i + 1} = {latex(sp.Matrix(modes.shapes[i]))}"
        for i in both
    ]
    return {
        "coordinates": [formula("q", sp.Matrix([theta1, theta2 - theta1 if p.angles == "relative" else theta2]))],
        "positions": [
            *[formula(f"r_{i + 1}", r["positions"][i], known) for i in both],
            formula(r"\dot r_2", r["velocities"][1], known),
        ],
        "energies": [formula("T", r["T"], known, per_line=3), formula("V", r["V"], known)],
        "lagrange": [
            *[formula(f"Q_{i + 1}", r["lagrange"][i], known, per_line=3) for i in both],
            formula("Q", r["Q"], known),
        ],
        "terms": [
            formula("M", r["M"], known),
            CHRISTOFFEL,
            formula("C", r["C"], known),
            formula("G", r["G"], known),
        ],
        "modes": [
            formula("M_0", r["M0"], known),
            formula("K", r["K"], known),
            Formula(r"K a = \omega^2 M_0\, a", r",\qquad ".join(solved)),
        ],
    }
