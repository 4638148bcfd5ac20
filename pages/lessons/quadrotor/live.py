"""The quadrotor flown with two sticks, over a ground with a mark on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dynamics.control.trajectories import SteadyRates
from dynamics.flight import remote
from dynamics.flight.ground import LEG, OverGround
from dynamics.flight.manoeuvres import Gust, Manoeuvre
from dynamics.flight.simulator import LAYOUT, Flown, flown_through
from dynamics.flight.trim import trim
from dynamics.hands_on.stepping import carried_on, energies, within_a_turn
from dynamics.rigid_body.attitude import describe
from dynamics.rigid_body.frames import to_display
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit.branching import either, first_that_holds
from pages.kit.controls import Choice, Control, Slider, Values, arranged
from pages.kit.drawing import Line, Readout, Run, Shape, Trail, View, circle, through
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.aircraft import compass, floor
from pages.kit.live import STEP, Button, Hand, Live, State, row
from pages.kit.text import Text
from pages.lessons.quadrotor import plots
from pages.lessons.quadrotor.controls import CONTROLS, vehicle_controls
from pages.lessons.quadrotor.model import arm_of, tuned, vehicle_of
from pages.lessons.quadrotor.view import aircraft, forces, title_of, wind_arrow, zoom_of

MODES = ("velocity", "attitude", "rotors")
MARK = np.array([4.0, 2.0])  # north and east
MARK_RADIUS = 0.8  # m
HEIGHT = 1.8  # m, at the start
WEAKENED = 85.0  # %
_STICK_LAG = 0.3  # s: a key is all or nothing, and a thumb is not
_COASTING = 0.55  # s: once the sticks are let go, the place to hold is as far ahead as it flies in this time
_GUST_LASTS = 3.0  # s
_CAMERA = (-168.0, 28.0)  # from behind, so that forward is into the picture

_OWN = (Choice("mode", MODES), Slider("health", 50, 100, 100, 1, "%", limits=(0, 100)))
_MORE = "k_position k_velocity k_attitude k_rate allocation gust_from offset vehicle true_size"
_CONTROLS = arranged([*_OWN, *CONTROLS], "mode health gust payload", _MORE)


def _attitude(s: State) -> dict[str, Array]:
    return numeric(describe)(s["quaternion"], s["w"])


def _flight(v: Values, s: State) -> OverGround:
    vehicle = vehicle_of(v)
    sticks = s["sticks"]
    direction = remote.level_direction(sticks, s["heading"])
    turn: Any = SteadyRates((0.0,), (remote.TOP_YAW_RATE * sticks[3],))
    plan = Manoeuvre(hold=tuple(s["holding"].tolist()), heading=s["heading"], turn=turn)
    pilot = remote.Remote(
        **vars(tuned(v, vehicle, plan)),
        asked=(*(remote.TOP_SPEED * direction).tolist(), -remote.TOP_CLIMB * sticks[2]),
        anchor=tuple(s["anchor"].tolist()),
        lean=tuple((np.tan(remote.TOP_TILT) * direction).tolist()),
        speeds=tuple((trim(vehicle, 0.0).rotors * remote.rotor_fractions(sticks)).tolist()),
        by_attitude=where(v.mode == "attitude", 1.0, 0.0),
        by_rotors=where(v.mode == "rotors", 1.0, 0.0),
        health=(v.health / 100, 1.0, 1.0, 1.0),
    )
    bearing = np.radians(v.gust_from)
    peak = (-v.gust * np.cos(bearing), -v.gust * np.sin(bearing), 0.0)
    return OverGround(vehicle, pilot, Gust(peak, -s["gust_age"], _GUST_LASTS))


def _height(v: Values, position: Array) -> Any:
    """Of the feet, while it is level."""
    return -position[..., 2] - LEG * arm_of(v)


def _view(v: Values, text: Text, flight: OverGround, flown: Flown) -> View:
    size = zoom_of(v) * arm_of(v)
    ground = -LEG * (size - arm_of(v))  # the enlarged aircraft's legs are longer too
    at = to_display(flown["position"])
    below = at * (1, 1, 0) + as_array([0, 0, ground])
    mark = to_display([*MARK, 0]) + as_array([0, 0, ground])
    shapes: list[Shape] = [
        floor(-ground, 1.0, 7 * size),
        Line(circle(MARK_RADIUS, mark, 33), 3, fill=True, colour="purple", opacity=0.6, name="mark"),
        Line(through(below, mark), 1, "dash", colour="purple"),
        Line(through(at, below), 1, "dot", colour="faint"),
        Trail(at, 3, colour="sky"),
        *aircraft(v, flown, size),
        *forces(flight, flown, at, 0.8 * size),
        wind_arrow(v, flown, at, size),
        *compass(),
    ]
    crashed = (_height(v, flown["position"])[0] < 0.1) & (flown["R"][0, 2, 2] < 0.5)
    centre = at - np.minimum(0.25 * at[:, 2:], size) * (0, 0, 1)
    return View(shapes, 2.7 * size, centre, _CAMERA, either(crashed, text("notes.crashed"), title_of(v, text)), ground)


class LiveQuadrotor(Live):
    controls = tuple(replace(control, when={}) for control in _CONTROLS)
    restarts = ("vehicle",)
    buttons = (Button("gust", "G"), Button("weaken", "F"))
    sticks = ("words.left_stick", "words.right_stick")

    def more_controls(self, v: Values) -> Sequence[Control]:
        return vehicle_controls(v)

    def start(self, v: Values) -> State:
        position = as_array([0, 0, -HEIGHT - LEG * arm_of(v)])
        x = LAYOUT.start(position=position, quaternion=[1, 0, 0, 0], rotors=trim(vehicle_of(v), 0.0).rotors)
        pilot = {"sticks": np.zeros(4), "heading": 0.0, "anchor": position, "holding": np.ones(3)}
        return LAYOUT.split(x) | pilot | {"gust_age": _GUST_LASTS, "touchdown": 0.0}

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        q = np.hstack([s["position"], s["quaternion"]])
        return energies(vehicle_of(v).airframe, q, np.hstack([s["w"], s["v"]]))

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        """Along a direction in which it is being steered, the autopilot holds no position."""
        sticks = s["sticks"] + (hand.sticks - s["sticks"]) * (STEP / _STICK_LAG)
        sticks = where(np.abs(sticks) < 1e-9, 0.0, sticks)
        moved = np.abs(hand.sticks) + np.abs(sticks) > 0.1
        level = moved[0] | moved[1] | (v.mode != "velocity")
        steered = as_array([level, level, moved[2] | (v.mode == "rotors")]) > 0
        attitude = _attitude(s)
        yaw = attitude["angles"][2]
        turned = s["heading"] + remote.TOP_YAW_RATE * s["sticks"][3] * STEP
        return {
            "sticks": sticks,
            "holding": where(steered, 0.0, 1.0),
            "anchor": where(steered, s["position"] + _COASTING * (attitude["R"] @ s["v"]), s["anchor"]),
            "heading": where(v.mode == "rotors", yaw, yaw + np.clip(within_a_turn(turned - yaw), -0.8, 0.8)),
            "gust_age": where((hand.pressed == "gust") & (s["gust_age"] >= _GUST_LASTS), 0.0, s["gust_age"]),
        }

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_flight(v, s), s, STEP)
        handled.check_speed(after["w"])
        sinking = (_attitude(s)["R"] @ s["v"])[2]
        height = _height(v, s["position"])
        hardest = np.maximum(s["touchdown"], sinking)
        return after | {
            "quaternion": after["quaternion"] / np.linalg.norm(after["quaternion"]),
            "gust_age": np.minimum(s["gust_age"] + STEP, _GUST_LASTS),
            "touchdown": where(height > 0.3, 0.0, where(height < 0.06, hardest, s["touchdown"])),
        }

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        flight = _flight(v, s)
        flown = replace(flown_through(flight, row(0.0), row(LAYOUT.pick(s))), t=row(s["t"]))
        slots = plots.slots(Values(v, manoeuvre="forward"), plots.Display(False), flight, flown, [])
        slots[0] = [handled.energy_plot(s) if panel.name == "energy" else panel for panel in slots[0]]
        height = _height(v, flown["position"])
        hints = [(v.mode == mode, text(f"notes.live_{mode}")) for mode in MODES]
        return Run(
            flown.t,
            [_view(v, text, flight, flown)],
            slots,
            plots.equations(flight, flown),
            [
                Readout("speed", np.linalg.norm(flown["velocity"], axis=1), "m/s", 3),
                Readout("pitch", np.degrees(flown["angles"][:, 1]), "°", 3),
                Readout("height", np.maximum(height, 0), "m", 3),
                Readout("to_mark", np.linalg.norm(flown["position"][:, :2] - MARK, axis=1), "m", 3),
            ],
            first_that_holds(*hints),
            columns={f"quaternion_ned.{part} (1)": flown["quaternion"][:, i] for i, part in enumerate("wxyz")},
        )

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        speed = np.linalg.norm(s["v"])
        height = _height(v, s["position"])
        over_the_mark = (np.linalg.norm(s["position"][:2] - MARK) < MARK_RADIUS) & (height > 0.3)
        standing = (height < 0.06) & (speed < 0.15) & (_attitude(s)["R"][2, 2] > 0.95)
        return {
            "mark": over_the_mark & (speed < 0.2),
            "tilt": over_the_mark & (speed < 0.4) & (v.mode == "attitude"),
            "land": standing & (s["touchdown"] < 0.8) & (v.health <= WEAKENED),
        }

    def poses(self, v: Values, hand: Hand, s: State) -> dict[str, dict[str, float]]:
        return {"weaken": {"health": where(v.health < 100, 100.0, WEAKENED)}}
