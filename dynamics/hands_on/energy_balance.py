"""Where does the energy come from, when a part is swapped in mid-swing?

    change in energy = work in − losses + changes

Work and losses are integrated from their powers, as in any run. A change is what the energy jumps by while no time
passes: a longer rod lifts its bob, and a throw speeds a puck. So the residual still checks all that happens over time.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dynamics.energy import ENERGY_FLOOR
from dynamics.tracing import as_array


def opened(T: float, V: float) -> dict[str, Any]:
    books = {"kinetic": T, "potential": V, "first_energy": T + V, "changes": 0.0}
    return books | {"residual": 0.0, "scale": ENERGY_FLOOR, "worst": 0.0}


def changed(books: Mapping[str, Any], T: float, V: float) -> dict[str, Any]:
    """The same instant now has these energies."""
    jump = (T - books["kinetic"]) + (V - books["potential"])
    return {"kinetic": T, "potential": V, "changes": books["changes"] + jump}


def checked(books: Mapping[str, Any], T: float, V: float) -> dict[str, Any]:
    """Time has passed. `worst` is the largest residual so far, as a share of the largest entry by then."""
    residual = T + V - books["first_energy"] - books["work"] + books["losses"] - books["changes"]
    entries = as_array([books["scale"], T, V, books["work"], books["losses"], books["changes"]])
    scale = np.abs(entries).max()
    worst = np.maximum(books["worst"], abs(residual) / scale)
    return {"kinetic": T, "potential": V, "residual": residual, "scale": scale, "worst": worst}
