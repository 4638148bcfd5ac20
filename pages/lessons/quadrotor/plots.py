"""The quadrotor's plots, in four slots that can follow the chain: rotor speeds → moment → attitude → velocity."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from dynamics.flight.simulator import Flight, Flown
from dynamics.rigid_body import frames
from dynamics.tracing import Array, steady
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Curve, Dash, Equation, Plot, Table, Term
from pages.kit.palette import AXIS_COLOURS, nth
from pages.lessons.quadrotor.controls import Flying
from pages.lessons.quadrotor.model import FlightSamples
from pages.lessons.quadrotor.tuning import hover_tables

ANGLES = ("roll", "pitch", "yaw")
# Rotors run in equal pairs. Solid on the right and dashed on the left shows both of a pair, in pitch and in yaw.
_ROTOR_DASHES: tuple[Dash, ...] = ("solid", "dash", "dash", "solid")
_MOMENTS = {"differential": "applied", "reaction": "friction", "gyroscopic": "coriolis", "coupling": "centrifugal"}


class Display(NamedTuple):
    """NED and FRD values as they are to be shown."""

    enu: bool

    @property
    def directions(self) -> tuple[str, ...]:
        return ("east", "north", "up") if self.enu else ("north", "east", "down")

    def world(self, vectors: Array) -> Array:
        return frames.swap_world(vectors) if self.enu else vectors

    def body(self, vectors: Array) -> Array:
        return frames.swap_body(vectors) if self.enu else vectors

    def degrees(self, angles: Array) -> Array:
        return np.degrees(frames.swap_euler(angles) if self.enu else angles)


def _clean(values: Array) -> Array:
    """Without rounding noise, which a plot would otherwise stretch to fill its height."""
    return np.round(values, 10) + 0.0


def _by_axis(names: tuple[str, ...], rows: Array, wrap: float = 0) -> list[Curve]:
    return [Curve(name, y, hue, wrap=wrap) for name, y, hue in zip(names, _clean(rows).T, AXIS_COLOURS, strict=False)]


def _rotors(flight: Flight, flown: Flown) -> Plot:
    curves = [Curve(f"rotor{i + 1}", _clean(flown["rotors"][:, i]), nth(i), _ROTOR_DASHES[i]) for i in (0, 3, 2, 1)]
    limit = flight.vehicle.max_speed
    curves += when(flown["rotors"].max() > 0.9 * limit, Curve("limit", steady(limit, flown.t), "guide", "dot"))
    return Plot("rotors", "rad/s", curves)


def _moments(flown: Flown, show: Display) -> list[Plot | Table]:
    """About each axis, all that makes up I ω̇. Thrust has no moment about z, and the motors have none about x or y."""
    parts = {name: _clean(show.body(flown[name])) for name in _MOMENTS}
    if "ground_moment" in flown.rows:
        parts["ground_moment"] = _clean(show.body(flown["ground_moment"]))
    total = sum(parts.values(), np.zeros(1))

    def about(name: str, axis: int, terms: tuple[str, ...]) -> Plot:
        curves = [Curve(term, parts[term][:, axis], _MOMENTS[term]) for term in terms]
        if "ground_moment" in parts:
            curves.append(Curve("ground_moment", parts["ground_moment"][:, axis], "constraint"))
        return Plot(name, "N·m", [*curves, Curve("total", total[:, axis], "inertial", "dot", label="I ω̇")])

    tilting = ("differential", "gyroscopic", "coupling")
    return [
        about("torque", 1, tilting),
        about("torque_roll", 0, tilting),
        about("torque_yaw", 2, ("reaction", "coupling")),
        Plot("gyroscopic", "N·m", _by_axis(ANGLES, parts["gyroscopic"])[:2]),
    ]


def _mass(flown: Flown, show: Display) -> Plot:
    M = _clean(show.body(show.body(flown["M"]).swapaxes(1, 2)))
    pairs = combinations_with_replacement(range(3), 2)
    curves = [Curve(f"M_{ANGLES[i]}_{ANGLES[j]}", M[:, i, j], label=f"M_{{{'φθψ'[i]}{'φθψ'[j]}}}") for i, j in pairs]
    return Plot("mass", "kg·m²", curves)


def _leading(slot: list[Plot | Table], name: str) -> list[Plot | Table]:
    return sorted(slot, key=lambda panel: panel.name != name)


def slots(p: Flying, show: Display, samples: FlightSamples) -> list[list[Plot | Table]]:
    flight, flown = samples.flight, samples.flown
    attitude = _by_axis(ANGLES, show.degrees(flown["angles"]), 360)
    velocity = _by_axis(show.directions, show.world(flown["velocity"]))
    if p.manoeuvre in ("forward", "stop", "climb"):
        along = 2 if p.manoeuvre == "climb" else show.directions.index("north")
        commanded = Curve("commanded", show.world(flown["commanded"])[:, along], "compared", "dot")
        velocity += when(p.mode == "velocity", commanded)
    energy = panels.energy_plot(flown.balance)
    energy.curves = [curve for curve in energy.curves if curve.name != "hand_work"]  # no hand touches the aircraft

    rotors, mass = _rotors(flight, flown), _mass(flown, show)
    turning: list[Plot | Table] = [
        Plot("attitude", "°", attitude),
        Plot("rates", "rad/s", _by_axis(("p", "q", "r"), show.body(flown["w"]))),
        Plot("airflow", "°", _by_axis(("alpha", "beta"), np.degrees(flown["air_angles"]), 360)),
    ]
    moving: list[Plot | Table] = [
        Plot("velocity", "m/s", velocity),
        Plot("position", "m", _by_axis(show.directions, show.world(flown["position"]))),
    ]
    moving = [*moving[::-1], energy] if p.manoeuvre == "tune" else [energy, *moving]
    for _, chosen, _, gap in samples.comparisons:
        apart = np.round(show.world(gap.position), 4)
        moving = [*when(chosen, Plot("gap_position", "m", _by_axis(show.directions, apart))), *moving]
        if gap.turn is not None:
            turn = np.round(show.body(np.degrees(gap.turn)), 3)
            turning = [*when(chosen, Plot("gap_attitude", "°", _by_axis(ANGLES, turn))), *turning]
    most_telling = {"yaw": "torque_yaw", "roll_yaw": "gyroscopic"}.get(p.manoeuvre, "torque")
    moments = _leading(_moments(flown, show), most_telling)
    if p.manoeuvre == "tune":
        return [moving, turning, [rotors, mass], [*moments[:1], *hover_tables(flight.vehicle)]]
    return [[mass, rotors], moments, turning, moving]


def equations(flight: Flight, flown: Flown) -> list[Equation]:
    """The twelve equations, three at a time, always in NED and FRD."""
    inertia = flight.vehicle.inertia

    def balance(name: str, left: Term, unit: str, *right: tuple[str, str, str]) -> Equation:
        parts: list[Term | str] = []
        for symbol, row, hue in right:
            parts += ["+", Term(symbol, flown[row], hue, row)]
        return Equation(name, [left, "=", *parts[1:]], unit)

    forces = ("F_T", "thrust", "applied"), ("Rᵀ m g", "weight", "gravity"), ("F_D", "drag", "friction")
    ground = [("F_N", "ground", "constraint")] if "ground" in flown.rows else []
    symbols = ("Σ r × F", "M_Q", "M_G", "−ω × I ω")
    moments = [(symbol, row, hue) for symbol, (row, hue) in zip(symbols, _MOMENTS.items(), strict=True)]
    moments += [("M_N", "ground_moment", "constraint")] if ground else []
    w = Term("ω", flown["w"], name="body_rates", lights=("p", "q", "r"))
    v = Term("v", flown["v"], name="body_velocity")
    angle_rates: list[Term | str] = [Term("η̇", flown["angle_rates"], name="angle_rates", lights=ANGLES), "="]
    angle_rates += [Term("W⁻¹(η)", flown["rate_matrix"], name="rate_matrix"), "·", w]
    moving: list[Term | str] = [Term("ẋ", flown["velocity"], name="world_velocity"), "="]
    moving += [Term("R(η)", flown["R"], name="rotation"), "·", v]
    momentum_rate = Term("m v̇", inertia.mass * flown["dv"], "inertial", name="momentum_rate")
    spin_rate = Term("I ω̇", flown["dw"] @ inertia.tensor, "inertial", name="spin_rate", lights=("total",))
    return [
        balance("newton", momentum_rate, "N", *forces, *ground, ("−m ω × v", "transport", "coriolis")),
        balance("euler", spin_rate, "N·m", *moments),
        Equation("turning", angle_rates, "rad/s"),
        Equation("moving", moving, "m/s"),
    ]
