"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.measured.flight_logs import comparison
from dynamics.measured.flight_logs.comparison import GRAVITY, DragFit, Errors, Prediction
from dynamics.measured.flight_logs.example import VEHICLE
from dynamics.measured.flight_logs.record import STEP, Track, resample, to_angles
from dynamics.systems.quadrotor import VEHICLES
from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.controls import Choice, Control, Slider, Values
from pages.kit.drawing import Curve, Equation, Plot, Readout, Run, Table, Term
from pages.kit.palette import AXIS_COLOURS
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.flight_log import full
from pages.lessons.flight_log.controls import CONTROLS
from pages.lessons.flight_log.model import is_own, model_of, study_of
from pages.lessons.flight_log.view import view

SAMPLES = 440
LONGEST_WINDOW = 60  # s


def more_controls(v: Values) -> list[Control]:
    """The example's controls, and a window on the visitor's own log if there is one."""
    simulated = {"source": ("example",)} if v.upload else {}
    controls: list[Control] = [
        Slider("speed", 0.5, 6, 5, 0.1, "m/s", main=True, when=simulated, limits=(0.1, 8)),
        Slider("wind", 0, 5, 0, 0.1, "m/s", main=True, when=simulated, limits=(-10, 10)),
        Choice("mistake", ("none", "frame", "order"), when=simulated),
    ]
    controls += full.vehicle_controls(VEHICLE, full.SIMULATED_VEHICLE, simulated)
    if not v.upload:
        return controls
    flight, own = v.upload.flight, {"source": ("log",)}
    last = max(int(flight.t[-1]) - 1, 1)
    take_off = min(max(int(flight.t[np.argmax(flight.airborne)]) - 1, 0), last)
    return [
        Choice("source", ("log", "example"), main=True),
        Slider("start", 0, last, take_off, 1, "s", main=True, when=own, limits=(0, last)),
        Slider("span", 5, LONGEST_WINDOW, 25, 1, "s", main=True, when=own, limits=(1, LONGEST_WINDOW)),
        *full.vehicle_controls(VEHICLES["x500"], full.OWN_VEHICLE, own),
        *controls,
    ]


def fit_note(fit: DragFit, text: Text) -> str:
    kind = "revealed" if fit.revealed else "faint" if fit.effect < comparison.FAINTEST else "unsteady"
    return text(f"notes.{kind}", drag=fit.estimate, margin=fit.margin, effect=np.degrees(fit.effect))


def run(v: Values, text: Text) -> Run:
    study = study_of(v)
    track, fit = study.track, study.fit
    if is_own(v):
        first = max(min(round(v.start / STEP), len(track.t) - 2), 0)
        track = track.part(slice(first, first + round(v.span / STEP) + 1))
    if v.given == "motors":
        return full.run(v, text, study, track, SAMPLES)
    drag, push = model_of(v)
    if v.given == "path":
        model = comparison.follow_path(track, drag, push)
    else:
        model = comparison.follow_attitude(track, drag, push, v.horizon)
    missed = comparison.errors(track, model)
    missed = Errors(missed.position, np.degrees(missed.tilt), np.degrees(missed.rates))

    readouts, facts = [], {"upright": float(track.R[:, 2, 2].min())}
    notes = [text.error(warning) for warning in study.flight.warnings[:1]]
    if track.used.any():
        overall = zip(Errors._fields, missed.rms(track.used), ("cm", "°", "°/s"), strict=True)
        for name, value, unit in overall:
            facts[f"{name}_error"] = float(value)
            readouts.append(Readout(f"{name}_error", value * (100 if unit == "cm" else 1), unit, 2))
    else:
        notes.append(text("notes.grounded"))
    if fit:
        facts |= {"fit": fit.estimate, "margin": fit.margin, "revealed": fit.revealed}
        facts |= {"effect": np.degrees(fit.effect), "warnings": len(study.flight.warnings)}
        notes = notes or [fit_note(fit, text)]

    rows = slice(None, None, -(-len(track.t) // SAMPLES))
    track, model = track.part(rows), Prediction(*(part[rows] for part in model))
    missed = Errors(*(part[rows] * track.used for part in missed))
    readouts += [Readout("log_time", track.t, "s")] if is_own(v) else []
    motors = resample(track.t, study.flight.t, study.flight.motors)
    return Run(
        track.t - track.t[0],
        [view(v, study, track, model, text)],
        _plots(track, model, missed, motors, "" if is_own(v) else "rad/s"),
        [_equation(track, drag, push)],
        readouts,
        notes,
        facts=facts,
        columns={"log time (s)": track.t, "compared (1)": track.used.astype(float), **_error_columns(missed, track)},
    )


def _error_columns(missed: Errors, track: Track) -> dict[str, Array]:
    """The CSV leaves a cell blank where nothing was compared."""
    named = zip(Errors._fields, ("m", "°", "°/s"), missed, strict=True)
    return {f"{name}_error.error ({unit})": np.where(track.used, error, np.nan) for name, unit, error in named}


def _pairs(names: tuple[str, ...], logged: Array, model: Array, wrap: float = 0) -> list[Curve]:
    """Each logged curve, with the model's dashed in a colour that is far from it, and is not the third axis's."""
    curves = []
    for i, (name, colour, other) in enumerate(zip(names, AXIS_COLOURS[:2], ("compared", "ink"), strict=True)):
        curves += [Curve(name, logged[:, i], colour, wrap=wrap)]
        curves += [Curve(f"{name}_model", model[:, i], other, "dash", wrap=wrap)]
    return curves


def _plots(track: Track, model: Prediction, missed: Errors, motors: Array, unit: str) -> list[list[Plot | Table]]:
    angles, rates = np.degrees(to_angles(track.R)), np.degrees(track.rates)
    position = _pairs(("north", "east"), track.position, model.position)
    position.append(Curve("height", -track.position[:, 2], AXIS_COLOURS[2]))
    attitude = _pairs(("roll", "pitch"), angles, np.degrees(to_angles(model.R)), 360)
    turning = [*_pairs(("p", "q"), rates, np.degrees(model.rates)), Curve("r", rates[:, 2], AXIS_COLOURS[2])]
    outputs = [Curve(f"motor{i + 1}", output, label=str(i + 1)) for i, output in enumerate(motors.T)]
    return [
        [Plot("position", "m", position), Plot("position_error", "m", [Curve("error", missed.position, "error")])],
        [
            Plot("attitude", "°", attitude),
            Plot("tilt_error", "°", [Curve("error", missed.tilt, "error")]),
            Plot("heading", "°", [Curve("yaw", panels.wrapped(angles[:, 2]), AXIS_COLOURS[2], wrap=360)]),
        ],
        [
            Plot("rates", "°/s", turning),
            Plot("rates_error", "°/s", [Curve("error", missed.rates, "error")]),
            *([Plot("motors", unit, outputs)] if outputs else []),
        ],
    ]


def _equation(track: Track, drag: float, push: Array) -> Equation:
    """The logged acceleration, taken apart. Thrust gets all that lies along the logged axis, and the rest is missed."""
    down, needed = track.R[:, :, 2], comparison.needed_thrust(track, drag, push)
    thrust = -(needed * down).sum(axis=1, keepdims=True) * down
    parts: list[Term | str] = [Term("a", track.acceleration, "inertial"), "="]
    parts += [Term("g e_3", np.broadcast_to(GRAVITY, down.shape), "gravity")]
    parts += ["+", Term("−(T/m) b_3", thrust, "applied")]
    parts += ["+", Term("−k v", -drag * track.velocity, "friction")]
    parts += ["+", Term("c", np.broadcast_to(push, down.shape), "external")] if push.any() else []
    return Equation("newton", [*parts, "+", Term("ε", -needed - thrust)], "m/s²")


# A link that was made while a log was open carries that log's controls.
SCENE = Scene(
    "flight_log", CONTROLS, run, more_controls=more_controls, retired=("source", "start", "span", *full.OWN_VEHICLE)
)
