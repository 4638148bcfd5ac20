"""A robot's run in numbers: the heat map, the plots, the equations and the verdict."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics.robots.motion import TERMS, Freedom, shares
from dynamics.simulation import Motion
from dynamics.tracing import Array
from dynamics.work import cached_property
from pages.kit import panels
from pages.kit.drawing import Curve, Dash, Equation, Plot, Readout, Table, Term
from pages.kit.palette import nth
from pages.kit.text import Text

_SYMBOLS = {"inertial": "M q̈", "velocity": "C q̇", "gravity": "G", "damping": "b q̇", "friction": "τ_f", "stop": "τ_k"}
COLOURS = {"damping": "friction", "stop": "spring"}
DASHES: dict[str, Dash] = {"total": "dot", "damping": "dash"}
_LOADS_SHOWN = 6


def short(name: str, length: int) -> str:
    """The end of a name is what tells joints apart. A word joiner keeps the stage from reading l_arm as a subscript."""
    name = name if len(name) <= length else "…" + name[1 - length :]
    return re.sub(r"(?<![A-Za-z0-9_])([A-Za-zΑ-ω])_", "\\1\u2060_", name)


@dataclass(frozen=True)
class Report:
    """`rows` are the joints on show. `M` is their block."""

    parts: list[Freedom]
    motion: Motion
    terms: dict[str, Array]
    M: Array
    rows: slice
    falls: bool
    text: Text

    @cached_property
    def shown(self) -> range:
        return range(len(self.parts))[self.rows]

    @cached_property
    def load(self) -> Array:
        """|τ| as a percentage of the effort limit, and 0 for a joint without one."""
        return 100 * np.abs(self.motion.tau) / [part.limits.effort for part in self.parts]

    @cached_property
    def shares(self) -> Array:
        return shares(self.terms)

    @cached_property
    def order(self) -> list[int]:
        """The joints on show, the hardest worked first: by their limits, or failing those by their torques."""
        size = np.abs([self.terms[name] for name in TERMS]).max(axis=(0, 1))
        return sorted(self.shown, key=lambda i: (-self.load[:, i].max().round(6), -size[i].round(9)))

    @cached_property
    def curves(self) -> dict[int, dict[str, Array]]:
        """Each joint's terms, less the kinds that the robot does not have. Plots and equations share these arrays."""
        names = [name for name in _SYMBOLS if name in TERMS[:3] or self.terms[name].any()]
        return {i: {n: self.terms[n][:, i] for n in names} | {"total": self.motion.tau[:, i]} for i in self.shown}

    def name(self, i: int) -> str:
        """A joint's number, with its name unless that says no more."""
        name = self.parts[i].name
        return str(i + 1) if name == f"q{i + 1}" else f"{i + 1} · {short(name, 22)}"

    def unit(self, i: int) -> str:
        return "N" if self.parts[i].slides else "N·m"

    def _torque_plot(self, i: int) -> Plot:
        curves = [Curve(n, y, COLOURS.get(n, ""), DASHES.get(n, "solid")) for n, y in self.curves[i].items()]
        effort = self.parts[i].limits.effort
        tau = self.motion.tau[:, i]
        if np.abs(tau).max() > effort / 3:  # a distant limit would flatten the curves; the load plot has them all
            side = np.sign(tau[np.abs(tau).argmax()])
            curves.append(Curve("limit", np.full(len(tau), side * effort), "guide", "dash"))
        return Plot(f"torque{i + 1}", self.unit(i), curves, label=self.text("plots.joint", name=self.name(i)))

    def _load_plot(self) -> list[Plot]:
        limited = [i for i in self.order if np.isfinite(self.parts[i].limits.effort)][:_LOADS_SHOWN]
        curves = [
            Curve(f"joint{i + 1}", self.load[:, i], nth(k), label=self.text("labels.joint", name=i + 1))
            for k, i in enumerate(sorted(limited))
        ]
        limit = Curve("limit", np.full(len(self.load), 100.0), "guide", "dash")
        return [Plot("load", "%", [*curves, limit])] if curves and not self.falls else []

    def panels(self) -> list[list[Plot | Table]]:
        numbers = [str(i + 1) for i in self.shown]
        slides = {self.parts[i].slides for i in self.shown}
        unit = "SI" if len(slides) > 1 else "kg" if True in slides else "kg·m²"
        named = any(self.parts[i].name != f"q{i + 1}" for i in self.shown)
        rows = [f"{short(self.parts[i].name, 14)} · {i + 1}" for i in self.shown] if named else numbers
        heat = Table("mass", unit, self.M, rows, numbers, heat=True)
        headings = [self.text(f"labels.{name}") for name in TERMS]
        share = Table("shares", "%", self.shares[self.rows], numbers, headings, heat=True)
        units = ", ".join(dict.fromkeys(self.unit(i) for i in self.shown))
        holding = np.stack([self.terms["gravity"], self.motion.tau], axis=-1)[:, self.rows]
        gravity = Table("gravity", units, holding, rows, ["G(q)", "τ"])
        torques: list[Plot | Table] = [self._torque_plot(i) for i in (self.order[0], *sorted(self.order[1:]))]
        energy = panels.energy_plot(self.motion.balance)
        last: list[Plot | Table]
        last = [energy, share, gravity] if self.falls else [*self._load_plot(), gravity, share, energy]
        if not self.motion.qd.any():  # while it holds a pose, every curve is level
            last.sort(key=lambda panel: panel is not gravity)
        return [[heat], torques, last]

    def equations(self) -> list[Equation]:
        found = []
        for i in (self.order[0], *sorted(self.order[1:])):
            *terms, (_, total) = self.curves[i].items()
            parts: list[Term | str] = []
            for name, y in terms:
                parts += [Term(_SYMBOLS[name], y, COLOURS.get(name, name)), "+"]
            parts[-1:] = ["=", Term(f"τ_{i + 1}", total)]
            label = self.text("labels.joint", name=self.name(i))
            found.append(Equation(f"row{i + 1}", parts, self.unit(i), label=label))
        return found

    def verdict(self) -> list[str]:
        """The largest term at the hardest-worked joint, and whether its motor can cope."""
        i = int(self.load.max(axis=0).argmax()) if self.load.any() else self.order[0]
        if not self.shares[i].any():
            return []
        term = self.text(f"labels.{TERMS[self.shares[i].argmax()]}")
        load = self.load[:, i].max()
        key = "overloaded" if load > 100 else "dominant"
        return [self.text(f"notes.{key}", name=self.name(i), term=term, share=self.shares[i].max(), load=load)]

    def readouts(self, mass: float) -> list[Readout]:
        load = [Readout("peak_load", self.load.max(), "%", 3)] if self.load.any() else []
        return [Readout("moving_mass", mass, "kg", 3), *load]

    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"duration": self.motion.t[-1], "losses": self.motion.balance.losses[-1]}
        for k, i in enumerate(self.shown):
            peaks = {name: np.abs(self.terms[name][:, i]).max() for name in TERMS}
            found = peaks | {f"{name}_share": share for name, share in zip(TERMS, self.shares[i], strict=True)}
            found |= {"load": self.load[:, i].max(), "torque": np.abs(self.motion.tau[:, i]).max()}
            found |= {"M": self.M[0, k, k], "travel": np.ptp(self.motion.q[:, self.parts[i].position or 0])}
            found |= {"start": self.motion.qdd[0, i]}
            facts |= {f"{name}{i + 1}": value for name, value in found.items()}
        return facts

    def columns(self) -> dict[str, ArrayLike]:
        columns: dict[str, ArrayLike] = {}
        for i, part in enumerate(self.parts):
            unit = "m" if part.slides else "rad"
            if part.position is not None:
                columns[f"q.{part.name} ({unit})"] = self.motion.q[:, part.position]
            columns[f"qd.{part.name} ({unit}/s)"] = self.motion.qd[:, i]
            columns[f"qdd.{part.name} ({unit}/s²)"] = self.motion.qdd[:, i]
            columns[f"tau.{part.name} ({self.unit(i)})"] = self.motion.tau[:, i]
        return columns
