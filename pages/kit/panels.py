"""The plots and the equation that most pages show, built the same way on each."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from dynamics.energy import Balance
from dynamics.hands_on.energy_balance import RunningBalance
from dynamics.tracing import Array, as_array, where
from pages.kit.branching import when
from pages.kit.drawing import Curve, Equation, Plot, Term

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def energy_plot(balance: Balance, lean: bool = False) -> Plot:
    """A `lean` plot of a clip shows the work and the losses only if there are any."""
    curves = [
        Curve("kinetic", balance.kinetic, folds=not isinstance(balance, RunningBalance)),
        Curve("potential", balance.potential),
        Curve("energy", balance.total),
    ]
    exchanges = {"work": balance.work, "losses": balance.losses}
    if isinstance(balance, RunningBalance):
        curves.append(Curve("hand_work", balance.hand_work, dash="dash", folds=False))
        exchanges |= {"work": balance.work - balance.hand_work, "changes": balance.changes}
        lean = False
    for name, exchanged in exchanges.items():
        curves += when(exchanged.any() if lean else True, Curve(name, exchanged, dash="dash"))
    return Plot("energy", "J", curves)


def mass_plot(M: Array, unit: str = "kg·m²") -> Plot:
    """The distinct entries of a small M, given as (N, n, n)."""
    entries = {f"M{i + 1}{j + 1}": M[:, i, j] for i, j in combinations_with_replacement(range(M.shape[1]), 2)}
    return Plot("mass", unit, [Curve(name, y, label=name.translate(SUBSCRIPTS)) for name, y in entries.items()])


def torque_plot(
    name: str, terms: dict[str, Array], joint: int, shown: tuple[str, ...], unit: str = "N·m", label: str | None = None
) -> Plot:
    """One joint's part of `dynamics.equations.torque_terms`, and the sum. In Hands on the hand has a curve too."""
    curves = [Curve(term, terms[term][:, joint]) for term in shown]
    return Plot(name, unit, [*curves, *supply_curves(terms, joint)], label=label)


def supply_curves(terms: dict[str, Array], joint: int) -> list[Curve]:
    """What the terms add up to: the motor's torque, and in Hands on the hand's."""
    if "hand" not in terms:
        return [Curve("total", terms["total"][:, joint], dash="dot")]
    return [
        Curve("hand", terms["hand"][:, joint], dash="dash", folds=False),
        Curve("motors", terms["total"][:, joint], "total", "dot"),
    ]


def motion_equation(terms: dict[str, Array], qdd: Array, extra: tuple[str, ...] = (), unit: str = "N·m") -> Equation:
    """M q̈ + C q̇ + G + the `extra` terms = τ, from `torque_terms`."""
    symbols = {"friction": "τ_f", "spring": "τ_k", "external": "−JᵀF"}
    velocity = terms["coriolis"] + terms["centrifugal"]
    parts: list[Term | str] = [Term("M(q)", terms["M"], "inertial", "mass_matrix", ("inertial",))]
    parts += ["·", Term("q̈", qdd, "inertial", "inertial")]
    parts += ["+", Term("C(q,q̇) q̇", velocity, "velocity", "velocity", ("coriolis", "centrifugal"))]
    parts += ["+", Term("G(q)", terms["gravity"], "gravity", "gravity", ("weight",))]
    for term in extra:
        parts += ["+", Term(symbols[term], terms[term], term, term, ("tip_force",) if term == "external" else ())]
    return Equation("motion", [*parts, "=", *right_side(terms)], unit)


def right_side(terms: dict[str, Array]) -> list[Term | str]:
    """τ, and in Hands on + JᵀF."""
    motors = Term("τ", terms["total"], name="total", lights=("motor_torque", "motors"))
    if "hand" not in terms:
        return [motors]
    return [motors, "+", Term("JᵀF", terms["hand"], "hand", "hand", ("hand_work",), folds=False)]


def arrow_scale(length: float, *vectors: Array) -> float:
    """Metres per unit at which the longest of these (N, d) vectors, over the whole run, is `length` long."""
    longest = as_array([np.linalg.norm(vector, axis=-1).max() for vector in vectors]).max()
    return where(longest > 1e-9, length / np.maximum(longest, 1e-9), 0.0)


def wrapped(degrees: Any) -> Any:
    """Angles brought into −180° to 180°. Plot them with `wrap=360`."""
    return degrees - 360 * np.rint(degrees / 360)
