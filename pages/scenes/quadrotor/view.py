"""The quadrotor in flight, with the camera following it."""

import numpy as np

from dynamics.flight import STILL_AIR, Flight, Flown
from dynamics.frames import R_ENU_NED, R_FLU_FRD, to_display
from dynamics.shortcuts import Ghost
from dynamics.systems.quadrotor import CORNERS, PAYLOAD_DROP
from dynamics.tracing import Array
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Dot, Line, Shape, Trail, View, through
from pages.kit.text import Text
from pages.scenes._aircraft import axes_shapes, floor_under, quadrotor_shapes
from pages.scenes.quadrotor.controls import arm_of

_CAMERA = (-65.0, 18.0)
_GHOST = "purple"


def _in_world(flown: Flown, name: str) -> Array:
    return to_display(np.einsum("nij,nj->ni", flown["R"], flown[name]))


def _forces(flight: Flight, flown: Flown, at: Array, size: float) -> list[Shape]:
    thrust, drag, weight = _in_world(flown, "thrust"), _in_world(flown, "drag"), flight.vehicle.weight
    scale = size * min(1.5 / weight, 2.2 / np.linalg.norm(np.r_[thrust, drag], axis=1).max())
    return [
        Arrow(at, (0, 0, -scale * weight), 4, colour="gravity", name="weight"),
        Arrow(at, scale * thrust, 4, colour="blue", name="thrust"),
        Arrow(at, scale * drag, 4, colour="orange", name="drag"),
    ]


def _axes(v: Values, flown: Flown, size: float) -> list[Shape]:
    enu, position = v.frame == "enu", flown["position"]
    R_body = flown["R"] @ R_FLU_FRD if enu else flown["R"]
    aside = position + size * np.array([-1.8, 0, -1.1])
    R_air = flown["wind_axes"] * (flown["airspeed"] >= STILL_AIR)[:, None, None]
    return [
        *axes_shapes(R_ENU_NED if enu else np.eye(3), aside, 0.6 * size, tuple(v.frame.upper()), "grey", "inertial"),
        *axes_shapes(R_air, position, 2.1 * size, ("x_w", "y_w", "z_w"), "orange", "wind_axes"),
        *axes_shapes(R_body, position, 1.3 * size, ("x", "y", "z"), "blue", "body_axes"),
    ]


def _ghost(ghost: Ghost, size: float) -> list[Shape]:
    at = to_display(ghost.position)
    trail = Trail(at, colour=_GHOST, opacity=0.6, name="ghost")
    if ghost.R is None:
        return [trail, Dot(at, 18, colour=_GHOST, opacity=0.7, name="ghost")]
    return [trail, *quadrotor_shapes(ghost.R, ghost.position, size, _GHOST, 0.6, "ghost")]


def view(v: Values, text: Text, flight: Flight, flown: Flown, ghost: Ghost | None) -> View:
    """The path is to scale. At its true size a small aircraft would cross the picture in a blink, so it is enlarged."""
    zoom = 1 if v.true_size else round(1 / arm_of(v))
    size, position = zoom * arm_of(v), flown["position"]
    at, depth = to_display(position), 1.7 * size
    shapes: list[Shape] = [floor_under(position, 3 * size, 2.0 if zoom > 1 else size, depth)]
    shapes += [Line(through(at, at * (1, 1, 0) - (0, 0, depth)), 1, "dot", colour="faint"), Trail(at, 3, colour="sky")]
    shapes += _ghost(ghost, size) if ghost else []
    aircraft = quadrotor_shapes(flown["R"], position, size)
    if v.payload:
        hook = size * v.offset / 100 * CORNERS[0]
        load = at + to_display(flown["R"] @ (hook + np.array([0, 0, PAYLOAD_DROP * size])))
        aircraft.append(Dot(load, 5 * v.payload ** (1 / 3), "square", colour="olive", name="payload"))
    shapes += aircraft + (_forces(flight, flown, at, size) if v.arrows == "forces" else _axes(v, flown, size))
    if flight.gust:
        wind = to_display(flown["wind"]) * size / 10
        upwind = -np.array([np.cos(np.radians(v.gust_from)), np.sin(np.radians(v.gust_from)), 0])
        head = at - 0.8 * size * to_display(upwind) + (0, 0, 1.2 * size)  # above the rotors, clear of them
        shapes.append(Arrow(head - wind, wind, 4, colour="sky", name="wind"))
    title = text("words.enlarged", zoom=zoom) if zoom > 1 else ""
    return View(shapes, 2.3 * size, at, _CAMERA, title)
