"""What the live scenes share: a mechanism under the hand, with its energy plot, its equation and the hand's arrow."""

from dataclasses import replace

import numpy as np

from dynamics import InputError
from dynamics.equations import torque_terms
from dynamics.errors import require
from dynamics.hands_on.stepping import Handled, hand_force
from dynamics.simulation import Motion, motion_of
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.drawing import Arrow, Curve, Equation, Plot, Term
from pages.kit.live import State, row

FASTEST = 150.0  # rad/s: any faster, and the samples could not tell which way it turns


def at_rest_in_the_books(**parts: object) -> State:
    return {**parts, "work": 0.0, "losses": 0.0, "hand_work": 0.0}


def check_speed(speeds: Array) -> None:
    error = InputError("the motion is too fast to show", code="too_fast_for_live", limit=FASTEST)
    require(np.abs(speeds).max() < FASTEST, error)


def present(system: Handled, s: State) -> tuple[Motion, dict[str, Array]]:
    """This instant as a motion of one sample, and its torque terms."""
    motion = replace(motion_of(system, row(0.0), row(system.layout.pick(s))), t=row(s["t"]))
    terms = numeric(torque_terms, system.model)(motion.q, motion.qd, motion.qdd)
    return motion, terms | {"hand": -terms["external"]}


def energy_plot(s: State) -> Plot:
    curves = [
        Curve("kinetic", row(s["kinetic"]), folds=False),
        Curve("potential", row(s["potential"])),
        Curve("energy", row(s["kinetic"] + s["potential"]), "ink"),
        Curve("work", row(s["work"] - s.get("hand_work", 0.0)), dash="dash"),
        Curve("losses", row(s["losses"]), dash="dash"),
        Curve("changes", row(s["changes"]), dash="dash"),
    ]
    if "hand_work" in s:
        curves.insert(3, Curve("hand_work", row(s["hand_work"]), dash="dash", folds=False))
    return Plot("energy", "J", curves)


def torque_plot(name: str, terms: dict[str, Array], joint: int, shown: tuple[str, ...], unit: str = "N·m") -> Plot:
    curves = [Curve(term, terms[term][:, joint]) for term in shown]
    curves.append(Curve("hand", terms["hand"][:, joint], folds=False))
    curves.append(Curve("motors", terms["total"][:, joint], "total", "dot"))
    return Plot(name, unit, curves)


def hand_term(terms: dict[str, Array]) -> Term:
    return Term("JᵀF", terms["hand"], "hand", "hand", ("hand_work",), folds=False)


def equation(
    terms: dict[str, Array], qdd: Array, extra: tuple[str, ...] = ("friction",), unit: str = "N·m"
) -> Equation:
    right: list[Term | str] = [panels.motor_term(terms), "+", hand_term(terms)]
    return Equation("motion", [*panels.left_side(terms, qdd, extra), "=", *right], unit)


def force_of_hand(system: Handled, motion: Motion) -> tuple[Array, Array]:
    """Where it pulls, and how hard, in the world's three axes."""
    found = numeric(hand_force, system.model)(motion.q, motion.qd)
    return found["at"], found["force"]


def hand_arrow(at: Array, force: Array, scale: float, longest: float) -> Arrow:
    """`scale` is in metres for each newton, until the arrow is `longest`."""
    size = np.linalg.norm(force, axis=-1)[..., None]
    return Arrow(at, force * np.minimum(scale, longest / np.maximum(size, 1e-12)), 5, "F", colour="hand", name="hand")
