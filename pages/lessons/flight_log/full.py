"""The full model of the quadrotor page, driven by a log's motor commands."""

import numpy as np

from dynamics.measured.flight_logs.comparison import FlightStudy, Prediction
from dynamics.measured.flight_logs.full_model import fit_full_model, follow_motors, held_rates
from dynamics.measured.flight_logs.record import Track, to_angles
from dynamics.rigid_body.validity import check_airframe
from dynamics.systems.quadrotor import Quadrotor
from dynamics.tracing import Array
from pages.kit.controls import Control, Slider, Values
from pages.kit.drawing import Curve, Plot, Readout, Run, Table
from pages.kit.palette import AXIS_COLOURS
from pages.kit.text import Text
from pages.lessons.flight_log.controls import FULL
from pages.lessons.flight_log.model import is_own
from pages.lessons.flight_log.view import view

_RATES, _ANGLES = ("p", "q", "r"), ("roll", "pitch", "yaw")
# The simulated flight and the visitor's log are of different aircraft, so each has its own sliders.
SIMULATED_VEHICLE = ("mass", "arm", "Ixx", "Iyy", "Izz")
OWN_VEHICLE = tuple(f"log_{name}" for name in SIMULATED_VEHICLE)


def vehicle_controls(vehicle: Quadrotor, names: tuple[str, ...], when: dict[str, tuple[str]]) -> list[Control]:
    """Sliders that start at this vehicle's figures."""
    figures = [vehicle.inertia.mass, np.linalg.norm(vehicle.hubs[0]), *vehicle.inertia.tensor.diagonal()]
    sliders: list[Control] = []
    for name, value, unit in zip(names, figures, ("kg", "m", "kg·m²", "kg·m²", "kg·m²"), strict=True):
        step = 10.0 ** (np.floor(np.log10(value)) - 2)
        low, high, default = (float(f"{round(share * value / step) * step:.4g}") for share in (0.85, 1.2, 1))
        main = name in names[:2]
        sliders.append(Slider(name, low, high, default, step, unit, main=main, when=FULL | when, limits=(1e-7, 100)))
    return sliders


def vehicle_of(v: Values) -> dict[str, float]:
    """The figures of the aircraft that is shown."""
    sliders = OWN_VEHICLE if is_own(v) else SIMULATED_VEHICLE
    return {name: v[slider] for name, slider in zip(SIMULATED_VEHICLE, sliders, strict=True)}


def _rms(gap: Array) -> Array:
    return np.degrees(np.sqrt(np.mean(gap**2, axis=0)))


def run(v: Values, text: Text, study: FlightStudy, track: Track, samples: int) -> Run:
    mass, arm, Ixx, Iyy, Izz = vehicle_of(v).values()
    moments = (Ixx, Iyy, Izz)
    check_airframe(np.array(moments))
    fitted = fit_full_model(study.flight, track, mass, arm, moments)
    model = follow_motors(track, fitted, v.window)
    missed = _rms((model.rates - track.rates)[fitted.unseen])
    unchanged = _rms((held_rates(track, v.window) - track.rates)[fitted.unseen])
    unseen_from = track.t[np.argmax(fitted.unseen)] - track.t[0]

    rows = slice(None, None, -(-len(track.t) // (2 * samples)))
    track, model = track.part(rows), Prediction(*(part[rows] for part in model))

    def pair(name: str, unit: str, i: int, logged: Array, predicted: Array) -> Plot:
        wrap = 360 if unit == "°" else 0
        curves = [Curve("logged", np.degrees(logged[:, i]), AXIS_COLOURS[i], wrap=wrap, folds=False)]
        curves.append(Curve("model", np.degrees(predicted[:, i]), "compared", "dash", wrap=wrap, folds=False))
        return Plot(f"full_{name}", unit, curves)

    slots: list[list[Plot | Table]] = [
        [pair(rate, "°/s", i, track.rates, model.rates), pair(angle, "°", i, to_angles(track.R), to_angles(model.R))]
        for i, (rate, angle) in enumerate(zip(_RATES, _ANGLES, strict=True))
    ]
    headings = [text("labels.model"), text("labels.unchanged")]
    slots.append([Table("unseen", "°/s", np.c_[missed, unchanged], list(_RATES), headings)])
    vehicle = fitted.vehicle
    facts = {
        "order": ", ".join(str(column + 1) for column in fitted.order),
        "lag": 1000 * vehicle.lag,
        "t": unseen_from,
    }
    facts |= {"missed": float(np.linalg.norm(missed)), "unchanged": float(np.linalg.norm(unchanged))}
    readouts = [Readout("rates_error", facts["missed"], "°/s", 2)]
    notes = [text("notes.full" if facts["missed"] < 0.8 * facts["unchanged"] else "notes.full_weak", **facts)]
    if vehicle.kQ > 0 and missed[2] < unchanged[2]:  # the ratio acts on the yaw rate, so it must help to predict that
        readouts.append(Readout("torque_ratio", vehicle.kQ / vehicle.kT, "m", 2))
    else:
        notes.append(text("notes.no_torque_ratio"))
    return Run(
        track.t - track.t[0],
        [view(v, study, track, model, text)],
        slots,
        [],
        readouts,
        notes,
        facts=facts,
        columns={"log time (s)": track.t, "not fitted (1)": fitted.unseen[rows].astype(float)},
    )
