"""The plots and equations that the recordings and the live mode share."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array
from pages.kit.drawing import Curve, Plot, Term
from pages.kit.text import Text
from pages.lessons.coriolis.model import PARTS


def split_curves(joint: int, split: dict[str, Array]) -> list[Curve]:
    return [Curve(part, split[part][:, joint], colour) for part, colour in PARTS.items()]


def split_terms(text: Text, split: dict[str, Array], terms: dict[str, Array]) -> list[Term | str]:
    parts: list[Term | str] = [Term("M(q) q̈", terms["inertial"], "inertial", "inertial")]
    for name, colour in PARTS.items():
        parts += ["+", Term(text(f"labels.{name}_term"), split[name], colour, name)]
    return parts


def rotating_terms(mass_times_acceleration: Array, seen: dict[str, Array]) -> list[Term | str]:
    """Newton's law as a rider on the table writes it."""
    return [
        Term("m a′", mass_times_acceleration, "inertial", "relative_acceleration"),
        "=",
        Term("−2m Ω×v′", seen["coriolis"], "coriolis", "coriolis"),
        "+",
        Term("−m Ω×(Ω×r)", seen["centrifugal"], "centrifugal", "centrifugal"),
    ]


def position_plots(seen: dict[str, Array]) -> list[Plot]:
    x, y = seen["position"].T
    position = Plot("position", "m", [Curve("x", x, "blue"), Curve("y", y, "green")])
    return [position, Plot("distance", "m", [Curve("r", np.hypot(x, y), "blue")])]


def position_columns(seen: dict[str, Array]) -> dict[str, ArrayLike]:
    x, y = seen["position"].T
    return {"x_rotating (m)": x, "y_rotating (m)": y}


def frame_energies(name: str, seen: dict[str, Array]) -> Plot:
    curves = [
        Curve("fixed_kinetic", seen["kinetic"], "kinetic"),
        Curve("relative", seen["relative"], "sky"),
        Curve("centrifugal_energy", seen["centrifugal_energy"], "orange"),
        Curve("jacobi", seen["relative"] + seen["centrifugal_energy"], "ink", "dash"),
    ]
    return Plot(name, "J", curves)


def force_plot(seen: dict[str, Array]) -> Plot:
    curves = [Curve(name, np.linalg.norm(seen[name], axis=1)) for name in ("coriolis", "centrifugal")]
    return Plot("forces", "N", curves)
