"""The system: the vehicle, flown through a manoeuvre in a clip, and with two sticks over a ground in Hands on."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from dynamics.control.trajectories import SteadyRates
from dynamics.flight import manoeuvres, remote
from dynamics.flight.autopilot import Cascade, Gains, ToGoal, cascade, open_loop
from dynamics.flight.ground import LEG, OverGround
from dynamics.flight.manoeuvres import START, Gust, Manoeuvre
from dynamics.flight.simpler_models import SHORTCUTS, Gap, Simplified, fly_shortcut, gap_between
from dynamics.flight.simulator import LAYOUT, Flight, Flown, flown_through, fly
from dynamics.flight.trim import check_can_hover, trim
from dynamics.hands_on.stepping import carried_on, energies, within_a_turn
from dynamics.rigid_body.attitude import describe
from dynamics.rigid_body.validity import check_airframe
from dynamics.systems.quadrotor import VEHICLES, Quadrotor, free_body, with_payload
from dynamics.tracing import Array, as_array, numeric, where
from dynamics.work import cached_property
from pages.kit.branching import branches, picked
from pages.kit.mechanism import check_speed
from pages.kit.simulation import STEP, Button, LiveState, Simulation, row
from pages.lessons.quadrotor.controls import TIMING, Flying

MARK = np.array([4.0, 2.0])  # m, north and east
MARK_RADIUS = 0.8  # m
AIRBORNE = 0.3  # m
WEAKENED = 85.0  # %
_FIRST_HEIGHT = 1.8  # m
_APPROACH = 2.0  # m from the mark
_STICK_LAG = 0.3  # s: a key is all or nothing, and a thumb is not
_COASTING = 0.55  # s: once the sticks are let go, the place to hold is as far ahead as it flies in this time
_STOP_AT = 4.0  # s
_GUST_LASTS = 3.0  # s


def _own(p: Flying, field: str) -> Any:
    """What the chosen vehicle has for a field that no slider sets."""
    return picked(p.vehicle, {name: getattr(vehicle, field) for name, vehicle in VEHICLES.items()})


def arm_of(p: Flying) -> float:
    x, y, z = _own(p, "hubs")[0]
    return np.sqrt(x**2 + y**2 + z**2)


def vehicle_of(p: Flying) -> Quadrotor:
    """The chosen vehicle's arms and rotors, with the sliders' values and the payload."""
    moments = as_array([p.Ixx, p.Iyy, p.Izz])
    check_airframe(moments)
    rotors = {field: _own(p, field) for field in ("hubs", "kT", "kQ", "rotor_inertia")}
    bare = Quadrotor(free_body(p.mass, moments), CdA=p.CdA, lag=p.lag / 1000, max_speed=p.rotor_limit, **rotors)
    vehicle = with_payload(bare, p.payload / 100 * p.mass, p.offset / 100)
    check_can_hover(vehicle)
    return vehicle


def plan_of(p: Flying) -> Manoeuvre:
    match p.manoeuvre:
        case "forward" | "stop":
            stop_at = _STOP_AT if p.manoeuvre == "stop" else None
            return manoeuvres.forward(p.speed, p.ramp, np.radians(p.heading), stop_at)
        case "climb":
            return manoeuvres.climb(p.climb)
        case "yaw" | "roll_yaw":
            return manoeuvres.yaw(np.radians(p.turn), np.radians(p.rock) if p.manoeuvre == "roll_yaw" else None)
        case "flip":
            return manoeuvres.flip(p.flip_time, np.radians(p.skew))
    return Manoeuvre()


def tuned(p: Flying, vehicle: Quadrotor, plan: Manoeuvre) -> Cascade:
    gains = Gains(p.k_position, p.k_velocity, p.k_attitude, p.k_rate)
    return cascade(vehicle, plan, gains, where(p.allocation == "moments_first", 1.0, 0.0))


def gust_of(p: Flying, start: float) -> Gust:
    bearing = np.radians(p.gust_from)
    return Gust((-p.gust * np.cos(bearing), -p.gust * np.sin(bearing), 0.0), start, _GUST_LASTS)


def flight_of(p: Flying) -> Flight:
    vehicle = vehicle_of(p)
    if p.manoeuvre == "open_loop":
        return Flight(vehicle, open_loop(vehicle, as_array([p.rotor1, p.rotor2, p.rotor3, p.rotor4]) / 100))
    if p.manoeuvre == "tune":
        return Flight(vehicle, ToGoal(**vars(tuned(p, vehicle, Manoeuvre())), goal=(p.step_north, 0.0, -p.step_up)))
    return Flight(vehicle, cascade(vehicle, plan_of(p)), gust_of(p, START) if p.manoeuvre == "gust" else None)


def flown_with(p: Flying) -> tuple[Flight, Flown]:
    flight = flight_of(p)
    return flight, fly(flight, *TIMING[p.manoeuvre])


class Comparison(NamedTuple):
    """The same flight by a simplified model."""

    shortcut: str
    chosen: bool
    ghost: Simplified
    gap: Gap


class FlightSamples(NamedTuple):
    flight: Flight
    flown: Flown
    comparisons: list[Comparison]
    touchdown: float = 0.0  # m/s


def height_of(p: Flying, position: Array) -> Any:
    """Of the feet, while it is level."""
    return -position[..., 2] - LEG * arm_of(p)


def distance_to_mark(position: Array) -> Any:
    return np.linalg.norm(position[..., :2] - MARK, axis=-1)


@dataclass(kw_only=True)
class FlightState(LiveState):
    position: Array
    quaternion: Array
    w: Array
    v: Array
    rotors: Array
    sticks: Array  # smoothed
    anchor: Array  # the position that the autopilot holds,
    holding: Array  # along each direction in which this is 1
    heading: float = 0.0
    gust_age: float = _GUST_LASTS
    touchdown: float = 0.0  # m/s: the fastest that it has met the ground since it was last airborne
    best_health: float = 100.0  # %: the highest since then
    came_by_tilt: float = 0.0  # 1 if the sticks have set the tilt ever since it was last far from the mark

    @property
    def attitude(self) -> dict[str, Array]:
        return numeric(describe)(self.quaternion, self.w)


class FlownQuadrotor(Simulation[Flying, FlightState]):
    buttons = (Button("gust", "G"), Button("weaken", "F"))
    sticks = ("words.left_stick", "words.right_stick")
    traced_for = ()

    def clip(self) -> FlightSamples:
        flight, flown = flown_with(self.p)
        comparisons = []
        for shortcut, chosen in branches(self.p.shortcut, SHORTCUTS):
            ghost = fly_shortcut(flight, shortcut, flown.t)
            comparisons.append(Comparison(shortcut, chosen, ghost, gap_between(flown, ghost)))
        return FlightSamples(flight, flown, comparisons)

    def now(self, state: FlightState) -> FlightSamples:
        flight = self._by_sticks(state)
        flown = flown_through(flight, row(0.0), row(LAYOUT.pick(vars(state))))
        return FlightSamples(flight, replace(flown, t=row(state.t), balance=state.balance), [], state.touchdown)

    @cached_property
    def vehicle(self) -> Quadrotor:
        return vehicle_of(self.p)

    def _by_sticks(self, state: FlightState) -> OverGround:
        p, sticks = self.p, state.sticks
        direction = remote.level_direction(sticks, state.heading)
        turn: Any = SteadyRates((0.0,), (remote.TOP_YAW_RATE * sticks[3],))
        plan = Manoeuvre(hold=tuple(state.holding.tolist()), heading=state.heading, turn=turn)
        pilot = remote.Remote(
            **vars(tuned(p, self.vehicle, plan)),
            asked=(*(remote.TOP_SPEED * direction).tolist(), -remote.TOP_CLIMB * sticks[2]),
            anchor=tuple(state.anchor.tolist()),
            lean=tuple((np.tan(remote.TOP_TILT) * direction).tolist()),
            speeds=tuple((trim(self.vehicle, 0.0).rotors * remote.rotor_fractions(sticks)).tolist()),
            by_attitude=where(p.mode == "attitude", 1.0, 0.0),
            by_rotors=where(p.mode == "rotors", 1.0, 0.0),
            health=(p.health / 100, 1.0, 1.0, 1.0),
        )
        return OverGround(self.vehicle, pilot, gust_of(p, -state.gust_age))

    def start(self) -> FlightState:
        position = as_array([0, 0, -_FIRST_HEIGHT - LEG * arm_of(self.p)])
        x = LAYOUT.start(position=position, quaternion=[1, 0, 0, 0], rotors=trim(self.vehicle, 0.0).rotors)
        parts: dict[str, Any] = LAYOUT.split(x)
        return FlightState(**parts, sticks=np.zeros(4), anchor=position, holding=np.ones(3), best_health=self.p.health)

    def energies(self, state: FlightState) -> tuple[float, float]:
        q = np.hstack([state.position, state.quaternion])
        return energies(self.vehicle.airframe, q, np.hstack([state.w, state.v]))

    def jump(self, state: FlightState) -> FlightState:
        """Along a direction in which it is being steered, the autopilot holds no position."""
        mode, hand, attitude = self.p.mode, self.hand, state.attitude
        sticks = state.sticks + (hand.sticks - state.sticks) * (STEP / _STICK_LAG)
        sticks = where(np.abs(sticks) < 1e-9, 0.0, sticks)
        moved = np.abs(hand.sticks) + np.abs(sticks) > 0.1
        level = moved[0] | moved[1] | (mode != "velocity")
        steered = as_array([level, level, moved[2] | (mode == "rotors")]) > 0
        yaw = attitude["angles"][2]
        turned = state.heading + remote.TOP_YAW_RATE * state.sticks[3] * STEP
        return replace(
            state,
            sticks=sticks,
            holding=where(steered, 0.0, 1.0),
            anchor=where(steered, state.position + _COASTING * (attitude["R"] @ state.v), state.anchor),
            heading=where(mode == "rotors", yaw, yaw + np.clip(within_a_turn(turned - yaw), -0.8, 0.8)),
            gust_age=where((hand.pressed == "gust") & (state.gust_age >= _GUST_LASTS), 0.0, state.gust_age),
        )

    def advance(self, state: FlightState) -> FlightState:
        p = self.p
        after = replace(state, **carried_on(self._by_sticks(state), vars(state), STEP))
        check_speed(after.w)
        height = height_of(p, state.position)
        sinking = (state.attitude["R"] @ state.v)[2]
        touching = height - sinking * STEP < 0.02  # a fast fall bounces between two samples, so look ahead
        touchdown = where(touching, np.maximum(state.touchdown, sinking), state.touchdown)
        far = distance_to_mark(state.position) > _APPROACH
        return replace(
            after,
            quaternion=after.quaternion / np.linalg.norm(after.quaternion),
            gust_age=np.minimum(state.gust_age + STEP, _GUST_LASTS),
            touchdown=where(height > AIRBORNE, 0.0, touchdown),
            best_health=where(height > AIRBORNE, p.health, np.maximum(state.best_health, p.health)),
            came_by_tilt=where(p.mode == "attitude", where(far, 1.0, state.came_by_tilt), 0.0),
        )

    def poses(self, state: FlightState) -> dict[str, dict[str, float]]:
        return {"weaken": {"health": where(self.p.health < 100, 100.0, WEAKENED)}}
