"""What is a system, and what is its state? ẋ = f(t, x), where the one vector x is made of parts that have names.

>>> layout = Layout(q=2, v=2, work=None)
>>> x = layout.start(q=[0.1, 0.2])
>>> x
array([0.1, 0.2, 0. , 0. , 0. ])
>>> layout.split(x)["q"]
array([0.1, 0.2])
"""

from collections.abc import Mapping
from typing import TypeVar

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.symbols import Array, Expr, Operand
from dynamics.tracing import as_array

Vector = TypeVar("Vector", Expr, Array)


class Layout:
    """The parts of a state, in order, each with its size. A size of `None` is a single number, not a vector of one."""

    def __init__(self, **sizes: int | None) -> None:
        self.sizes = sizes
        self.places: dict[str, slice] = {}
        self.size = 0
        for name, size in sizes.items():
            end = self.size + (1 if size is None else size)
            self.places[name] = slice(self.size, end)
            self.size = end

    def split(self, x: Vector) -> dict[str, Vector]:
        """The parts of x, which is a column of symbols, a state in numbers, or rows of states."""
        parts = {}
        for name, place in self.places.items():
            if isinstance(x, ca.SX):
                parts[name] = x[place, :]
            elif self.sizes[name] is None:
                parts[name] = x[..., place.start]
            else:
                parts[name] = x[..., place]
        return parts

    def join(self, **parts: Operand) -> Expr:
        """x, or ẋ, in symbols. Every part must be given."""
        if parts.keys() != self.places.keys():
            raise ValueError(f"the parts are {list(self.places)}, not {list(parts)}")
        return ca.vertcat(*[parts[name] for name in self.places])

    def start(self, **parts: ArrayLike) -> Array:
        """x in numbers. The parts that are left out start from zero."""
        if not parts.keys() <= self.places.keys():
            raise ValueError(f"the parts are {list(self.places)}, not {list(parts)}")
        pieces = []
        for name, place in self.places.items():
            zeros = np.zeros(place.stop - place.start)
            pieces.append(zeros + as_array(parts.get(name, 0.0)))
        return np.concatenate(pieces)

    def pick(self, parts: Mapping[str, ArrayLike]) -> Array:
        """x in numbers, from a mapping that may hold other things too."""
        return self.start(**{name: parts[name] for name in self.places if name in parts})


class System:
    """A frozen dataclass that knows its own ẋ. `integrators.integrate` runs it."""

    @property
    def layout(self) -> Layout:
        raise NotImplementedError

    def rate(self, t: Expr, x: Expr) -> Expr:
        raise NotImplementedError

    @property
    def switches(self) -> bool:
        """Whether a force jumps with the state. If the motion sticks to such a jump, no method gets on."""
        return False

    def project(self, t: Expr, x: Expr) -> Expr:
        """A correction after each step, such as a return to the constraints."""
        return x

    def stop(self, t: Expr, x: Expr) -> Expr:
        """Whether the run should end here. It is asked after each step."""
        return ca.SX(0)
