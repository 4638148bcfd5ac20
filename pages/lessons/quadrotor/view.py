"""The quadrotor in flight, with the camera following it."""

import numpy as np

from dynamics.flight.ground import LEG
from dynamics.flight.simpler_models import Simplified
from dynamics.flight.simulator import STILL_AIR, Flight, Flown
from dynamics.rigid_body.frames import R_ENU_NED, R_FLU_FRD, rotation_to_display, to_display
from dynamics.systems.quadrotor import CORNERS, PAYLOAD_DROP, SPIN
from dynamics.tracing import Array, as_array, where, whole
from pages.kit.branching import branches, either, when
from pages.kit.drawing import Arrow, Dot, Line, Shape, Trail, View, circle, through
from pages.kit.for_scenes.aircraft import ROTOR_HEIGHT, ROTOR_RADIUS, axes_shapes, compass, floor, quadrotor_shapes
from pages.kit.text import Text
from pages.lessons.quadrotor.controls import FRAMES, Flying
from pages.lessons.quadrotor.model import MARK, MARK_RADIUS, FlightSamples, arm_of

_FROM_ASIDE = (-65.0, 24.0)
_FROM_BEHIND = (-168.0, 28.0)  # so that a stick pushed forward flies it into the picture
_GHOST = "compared"
_HIGHEST = 30.0  # m, up to which the view draws back to keep the ground in sight


def _in_world(flown: Flown, name: str) -> Array:
    return to_display(np.einsum("nij,nj->ni", flown["R"], flown[name]))


def _forces(flight: Flight, flown: Flown, at: Array, size: float) -> list[Shape]:
    thrust = _in_world(flown, "thrust")
    drag = _in_world(flown, "drag")
    weight = flight.vehicle.weight
    scale = size * np.minimum(1.5 / weight, 2.2 / np.linalg.norm(np.stack([thrust, drag]), axis=2).max())
    return [
        Arrow(at, (0, 0, -scale * weight), 4, colour="gravity", name="weight"),
        Arrow(at, scale * thrust, 4, colour="applied", name="thrust"),
        Arrow(at, scale * drag, 4, colour="friction", name="drag"),
    ]


def _axes(frame: str, flown: Flown, size: float) -> list[Shape]:
    enu = frame == "enu"
    position = flown["position"]
    R_body = flown["R"] @ R_FLU_FRD if enu else flown["R"]
    aside = position + size * np.array([-1.8, 0, -1.1])
    moving = flown["airspeed"] >= STILL_AIR
    R_air = np.where(moving[:, None, None], flown["wind_axes"], 0.0)
    return [
        *axes_shapes(R_ENU_NED if enu else np.eye(3), aside, 0.6 * size, tuple(frame.upper()), "guide", "inertial"),
        *axes_shapes(R_air, position, 2.1 * size, ("x_w", "y_w", "z_w"), "external", "wind_axes"),
        *axes_shapes(R_body, position, 1.3 * size, ("x", "y", "z"), "body", "body_axes"),
    ]


def _ghost(ghost: Simplified, size: float) -> list[Shape]:
    at = to_display(ghost.position)
    trail = Trail(at, colour=_GHOST, opacity=0.6, name="ghost")
    if ghost.R is None:
        return [trail, Dot(at, 18, colour=_GHOST, opacity=0.7, name="ghost")]
    return [trail, *quadrotor_shapes(ghost.R, ghost.position, size, _GHOST, 0.6, "ghost")]


def _rotor_marks(flown: Flown, at: Array, size: float) -> list[Shape]:
    """Each rotor's number, and an arrowhead on its rim that points the way it turns."""
    R = rotation_to_display(flown["R"])
    up = np.array([0.0, 0.0, -1.0])
    numbers: list[Shape] = []
    heads = []
    for i, (outward, spin) in enumerate(zip(CORNERS, SPIN, strict=True)):
        centre = outward + ROTOR_HEIGHT * up
        numbers.append(Dot(at + R @ (size * (centre + 0.72 * outward)), 0, text=str(i + 1)))
        onward = spin * np.cross(outward, up)
        tip = centre + ROTOR_RADIUS * outward
        heads.append(size * np.array([tip - 0.2 * onward + 0.08 * outward, tip, tip - 0.17 * onward - 0.14 * outward]))
    front = Line(np.vstack([heads[0], heads[2]]), 2.5, run=3, R=R, origin=at, colour="body")
    rear = Line(np.vstack([heads[1], heads[3]]), 2.5, run=3, R=R, origin=at, colour="structure")
    return [rear, front, *numbers]


def _payload(p: Flying, flown: Flown, at: Array, size: float) -> Shape:
    hook = size * (p.offset / 100 * CORNERS[0] + np.array([0, 0, PAYLOAD_DROP]))
    pixels = 5 * np.minimum(p.payload, 100) ** (1 / 3)
    return Dot(at + to_display(flown["R"] @ hook), pixels, "square", colour="second", name="payload")


def _wind(p: Flying, flown: Flown, at: Array, size: float) -> Shape:
    """An arrow that ends upwind of the rotors and above them."""
    wind = to_display(flown["wind"]) * size / np.maximum(10, p.gust / 1.5)
    bearing = np.radians(p.gust_from)
    upwind = to_display([np.cos(bearing), np.sin(bearing), 0])
    head = at + 0.8 * size * upwind + (0, 0, 1.2 * size)
    return Arrow(head - wind, wind, 4, colour="external", name="wind")


def _ground(at: Array, depth: float, reach: float, marked: bool, spacing: float) -> list[Shape]:
    below = at * (1, 1, 0) - as_array([0, 0, depth])
    plumb_line = Line(through(at, below), 1, "dot", colour="faint")
    if not marked:
        return [floor(depth, spacing, 1.9 * reach), plumb_line]
    mark = to_display([*MARK, depth])
    return [
        floor(depth, 1.0, 2.6 * reach),
        Line(circle(MARK_RADIUS, mark, 33), 3, fill=True, colour="compared", opacity=0.6, name="mark"),
        Line(through(below, mark), 1, "dash", colour="compared"),
        plumb_line,
    ]


def view(p: Flying, text: Text, samples: FlightSamples) -> View:
    flight, flown = samples.flight, samples.flown
    # The path is to scale. At its true size a small aircraft would cross the picture in a blink, so it is enlarged.
    zoom = where(p.true_size, 1, whole(1 / arm_of(p)))
    size = zoom * arm_of(p)
    at = to_display(flown["position"])
    depth = LEG * (size - arm_of(p)) if p.live else 1.5 * size  # an enlarged aircraft stands on longer legs
    height = np.clip(at[:, 2:], 0, _HIGHEST)
    reach = np.maximum(2.7 * size, 2 * size + 0.48 * height.max()) if p.live else 2.15 * size
    shapes = _ground(at, depth, reach, p.live, where(zoom > 1, 2.0, size))
    shapes.append(Trail(at, 3, 2, colour="body", opacity=0.5))
    for compared in samples.comparisons:
        shapes += when(compared.chosen, *_ghost(compared.ghost, size))
    shapes += quadrotor_shapes(flown["R"], flown["position"], size) + _rotor_marks(flown, at, size)
    shapes += when(p.payload, _payload(p, flown, at, size))
    shapes += when(p.arrows == "forces", *_forces(flight, flown, at, 0.8 * size if p.live else size), *compass())
    for frame, chosen in branches(p.frame, () if p.live else FRAMES):
        shapes += when(chosen & (p.arrows == "axes"), *_axes(frame, flown, size))
    if flight.gust:
        shapes.append(_wind(p, flown, at, size))
    title = either(zoom > 1, text("words.enlarged", zoom=zoom), "")
    if not p.live:
        return View(shapes, reach, at, _FROM_ASIDE, title, -depth)
    toward_the_ground = at - 0.45 * height * (0, 0, 1)
    return View(shapes, reach, toward_the_ground, _FROM_BEHIND, title, -depth)
