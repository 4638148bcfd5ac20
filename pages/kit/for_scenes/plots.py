"""Plots that several scenes share."""

from dataclasses import replace

import numpy as np

from dynamics.energy import Balance
from pages.kit import panels
from pages.kit.drawing import Plot


def lean_energy_plot(balance: Balance) -> Plot:
    """The usual plot, with work and losses only if there are any."""
    plot = panels.energy_plot(balance)
    return replace(plot, curves=[c for c in plot.curves if c.name not in ("work", "losses") or np.any(c.y)])
