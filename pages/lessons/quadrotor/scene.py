"""The scene: one picture of the flight, for a clip and for Hands on."""

import numpy as np

from dynamics.flight.simulator import AT_LIMIT, time_saturated
from dynamics.flight.trim import top_speed, trim
from dynamics.tracing import length, where
from pages.kit.branching import branches, first_that_holds, when
from pages.kit.drawing import ClosedForm, Facts, Readout, Run, Summary
from pages.kit.scene import Scene
from pages.kit.simulation import Conditions
from pages.kit.text import Text
from pages.lessons.quadrotor import model, plots, tuning
from pages.lessons.quadrotor.controls import FRAMES, MODES, Flying, vehicle_controls
from pages.lessons.quadrotor.facts import facts_of
from pages.lessons.quadrotor.model import FlightSamples, FlightState, FlownQuadrotor, distance_to_mark, height_of
from pages.lessons.quadrotor.view import view

_GENTLE = 0.8  # m/s, at touchdown


def _pilots_note(p: Flying, text: Text, samples: FlightSamples) -> list[str]:
    """What has gone wrong at this moment, or else what the sticks do."""
    vehicle, flown = samples.flight.vehicle, samples.flown
    tipped_over = (height_of(p, flown["position"])[0] < 0.1) & (flown["R"][0, 2, 2] < 0.5)
    limits = vehicle.max_speed * np.hstack([p.health / 100, 1, 1, 1])
    return first_that_holds(
        (tipped_over, text("notes.crashed")),
        (limits[0] < trim(vehicle, 0.0).rotors[0], text("notes.too_weak")),
        (samples.touchdown >= _GENTLE, text("notes.hard_landing", speed=samples.touchdown)),
        ((flown["rotors"][0] / np.maximum(limits, 1)).max() >= AT_LIMIT, text("notes.at_limit")),
        *[(p.mode == mode, text(f"notes.live_{mode}")) for mode in MODES],
    )


def _readouts(p: Flying, samples: FlightSamples, pitch: list[Readout]) -> list[Readout]:
    flown = samples.flown
    if p.live:
        return [
            Readout("speed", np.linalg.norm(flown["velocity"], axis=1), "m/s", 3),
            *pitch,
            Readout("height", np.maximum(height_of(p, flown["position"]), 0), "m", 3),
            Readout("to_mark", distance_to_mark(flown["position"]), "m", 3),
        ]
    alpha, beta = np.degrees(flown["air_angles"]).T
    thrust_ratio = -flown["thrust"][:, 2] / samples.flight.vehicle.weight
    return [
        *when(p.manoeuvre != "tune", Readout("airspeed", flown["airspeed"], "m/s", 3)),
        *when(p.arrows == "axes", Readout("alpha", alpha, "°", 3), Readout("beta", beta, "°", 3)),
        *pitch,
        *when(p.arrows == "forces", Readout("thrust_ratio", thrust_ratio, digits=3)),
    ]


def picture(p: Flying, text: Text, samples: FlightSamples) -> Run:
    flown = samples.flown
    slots, pitch = [], []
    for frame, chosen in branches(p.frame, FRAMES):
        show = plots.Display(frame == "enu")
        slots += when(chosen, *plots.slots(p, show, samples))
        pitch += when(chosen & (p.arrows == "forces"), Readout("pitch", show.degrees(flown["angles"])[:, 1], "°", 3))
    return Run(
        flown.t,
        [view(p, text, samples)],
        slots,
        plots.equations(samples.flight, flown),
        _readouts(p, samples, pitch),
        _pilots_note(p, text, samples) if p.live else [],
        flown.balance,
        columns={f"quaternion_ned.{part} (1)": flown["quaternion"][:, i] for i, part in enumerate("wxyz")},
    )


def _trimmed(p: Flying, samples: FlightSamples) -> list[ClosedForm]:
    """The pitch of steady level flight, nose first, by the full model and by the small-angle one."""
    if p.manoeuvre != "forward":
        return []
    vehicle = samples.flight.vehicle
    steady = trim(vehicle, p.speed)
    sign = where(p.frame == "enu", -1.0, 1.0)
    pitches = {"trim_pitch": steady.pitch, "small_angles": -steady.drag / vehicle.weight}
    forms = [ClosedForm(name, sign * np.degrees(x), measure="final.attitude.pitch") for name, x in pitches.items()]
    return when(p.heading == 0, *forms)


def summary(p: Flying, text: Text, samples: FlightSamples) -> Summary:
    flight, flown, comparisons, _ = samples
    top = top_speed(flight.vehicle)
    saturated = time_saturated(flight, flown)
    notes = first_that_holds(
        (p.manoeuvre in ("forward", "stop") and p.speed > top, text("notes.too_fast", speed=p.speed, top=top)),
        (saturated, text("notes.saturated", seconds=saturated)),
    )
    for shortcut, chosen, ghost, gap in comparisons:
        lasted = length(ghost.position)
        blown_up = text("notes.blown_up", t=flown.t[lasted - 1])
        same = (gap.farthest < 1e-4) & (np.degrees(gap.widest_turn) < 1e-2)
        verdict = first_that_holds((lasted < length(flown.t), blown_up), (same, text(f"notes.same_{shortcut}")))
        notes += when(chosen, *verdict)
    readouts = tuning.readouts(p, flown) if p.manoeuvre == "tune" else []
    return Summary(readouts, notes, Facts(facts_of, flight, flown, comparisons), _trimmed(p, samples))


def challenges(system: FlownQuadrotor, state: FlightState) -> Conditions:
    speed = np.linalg.norm(state.v)
    height = height_of(system.p, state.position)
    over_the_mark = {"over": distance_to_mark(state.position) < model.MARK_RADIUS, "airborne": height > model.AIRBORNE}
    return {
        "mark": over_the_mark | {"slow": speed < 0.2},
        "tilt": {"by_tilt": state.came_by_tilt > 0} | over_the_mark | {"slow": speed < 0.4},
        "land": {
            "weak": state.best_health <= model.WEAKENED,
            "gentle": state.touchdown < _GENTLE,
            "upright": state.attitude["R"][2, 2] > 0.95,
            "standing": (height < 0.01) & (speed < 0.15),
        },
    }


SCENE = Scene(
    "quadrotor",
    Flying,
    picture,
    more_controls=vehicle_controls,
    traced_for=("manoeuvre",),
    system=FlownQuadrotor,
    summary=summary,
    challenges=challenges,
)
