"""Where does the energy come from, when a part is swapped in mid-swing?

    change in energy = work in − losses + changes

Work and losses are integrated from their powers, as in any run. A change is what the energy jumps by while no time
passes: a longer rod lifts its bob, and a throw speeds a puck. So the residual still checks all that happens over time.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dynamics.energy import ENERGY_FLOOR, Balance
from dynamics.tracing import Array, as_array


@dataclass(kw_only=True)
class Account:
    """The energy balance of an endless run so far, in joules."""

    kinetic: float = 0.0
    potential: float = 0.0
    first_energy: float = 0.0
    work: float = 0.0  # the hand's included
    hand_work: float = 0.0
    losses: float = 0.0
    changes: float = 0.0
    largest_entry: float = ENERGY_FLOOR
    worst_residual: float = 0.0  # as a share of the largest entry by then

    @property
    def residual(self) -> float:
        return self.kinetic + self.potential - self.first_energy - self.work + self.losses - self.changes

    def opened(self, T: float, V: float) -> Self:
        return replace(self, kinetic=T, potential=V, first_energy=T + V)

    def changed(self, T: float, V: float) -> Self:
        """The same instant now has these energies."""
        jump = (T - self.kinetic) + (V - self.potential)
        return replace(self, kinetic=T, potential=V, changes=self.changes + jump)

    def checked(self, T: float, V: float) -> Self:
        """Time has passed, and has led to these energies."""
        now = replace(self, kinetic=T, potential=V)
        largest = np.abs(as_array([self.largest_entry, T, V, self.work, self.losses, self.changes])).max()
        worst = np.maximum(self.worst_residual, abs(now.residual) / largest)
        return replace(now, largest_entry=largest, worst_residual=worst)


@dataclass(frozen=True, eq=False)
class RunningBalance(Balance):
    """An account as the balance of a run of one sample."""

    hand_work: Array
    changes: Array
    first_energy: float
    worst_residual: float

    @property
    def residual(self) -> Array:
        return self.total - self.first_energy - self.work + self.losses - self.changes

    @property
    def error(self) -> float:
        return self.worst_residual
