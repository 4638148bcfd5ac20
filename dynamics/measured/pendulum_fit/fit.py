"""Which pendulum made this recording? The one whose simulated swing lies closest to it.

    θ̈ = −ω² sin θ − c θ̇,    small-swing period 2π / ω,    effective length g / ω²

Guess ω, c and the starting state, simulate, compare with the sensor's signal, and let nonlinear least squares improve
the guess. A small error in ω soon becomes a whole swing of phase, so the fit starts on three swings and then takes in
four times as many, again and again.

Cost: some tens of simulations of at most 300 swings for each kind of sensor, however many rows the file has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

import numpy as np

from dynamics.analysis.signals import averaged, nearest_wave, strongest
from dynamics.errors import InputError, finite, positive
from dynamics.measured.evidence import RIVAL, Reading, decide, those_that_work
from dynamics.measured.pendulum_fit.columns import Recording, read_swings
from dynamics.measured.pendulum_fit.free_swing import free_stretch
from dynamics.measured.pendulum_fit.sensor_choice import candidates, too_short, unclear_axis
from dynamics.measured.pendulum_fit.sensors import Calibrated, Sensor, Uncalibrated
from dynamics.measured.pendulum_fit.swing import DampedSwing
from dynamics.measured.pendulum_fit.swing_fit import Fit, first_guess, improved, standard_errors
from dynamics.measured.tables.reader import Column, read_table
from dynamics.measured.tables.sources import Source
from dynamics.measured.tables.timeline import Timeline
from dynamics.measured.tables.units import Unit, in_si
from dynamics.model import GRAVITY
from dynamics.tracing import Array

MAX_CYCLES = 300
PERIODS = (0.05, 30.0)  # s: outside these, the unit of time is more likely wrong
_QUICKEST_UNSTATED = 0.25  # s, the period of 16 mm: a quicker swing needs its unit of time stated
_POINTS = 100  # a cycle: denser samples are averaged
_FEWEST_SAMPLES = 10
_FIRST_SWINGS = 3
_POOR = 0.7  # the residual's share of the signal at which a fit says nothing; half of that, if it is not just noise


@dataclass(frozen=True, eq=False)
class PendulumFit:
    """SI and radians. `uncertainties` holds a standard error for each of the first five fields that was fitted."""

    period: float  # of small swings
    length: float
    g: float
    damping: float  # c, in 1/s
    rest_angle: float | None  # the reading when hanging still, where the signal's scale is known
    uncertainties: dict[str, float]
    amplitude: float  # where the fitted stretch begins
    amplitude_error: float
    signal: str  # how the file was read
    columns: tuple[str, ...]
    unit: Unit  # "" if the file does not state it and the motion does not show it
    clock: Timeline = field(repr=False)
    t: Array = field(repr=False)  # the stretch that was fitted, in seconds from the file's first row
    measured: Array = field(repr=False)
    fitted: Array = field(repr=False)

    @property
    def residual(self) -> Array:
        return self.measured - self.fitted


def _fitted(sensor: Sensor, t: Array, find_start: bool, find_end: bool) -> Fit:
    cycle = 1 / strongest(t, sensor.data[:, 0]).frequency
    if cycle < 3.5 * np.median(np.diff(t)):
        message = "no swing stands out: it needs at least four samples, and more than noise"
        raise InputError(message, code="swing_coarse")
    t, data = averaged(t, sensor.data, min(cycle, np.ptp(t)) / _POINTS)

    free_start, free_end = free_stretch(t, data[:, 0], cycle)
    start = free_start if find_start else t[0]
    end = free_end if find_end else t[-1]
    kept = (t >= start) & (t <= min(end, start + MAX_CYCLES * cycle))
    t = t[kept]
    data = data[kept]

    horizon = _FIRST_SWINGS * cycle * sensor.cycles
    early = t <= start + horizon
    if early.sum() < _FEWEST_SAMPLES or data[early, 0].std() == 0:
        raise too_short()
    elapsed = t - t[0]
    frequencies = np.linspace(0.4, 1.4, 81) / cycle
    fit = first_guess(sensor, nearest_wave(t[early], data[early, 0], frequencies), t[early], data[early])
    for _ in range(2):  # the first round finds the noise, which the second weighs against the sensor's doubts
        fit = improved(fit, t[early], data[early])
    while horizon < elapsed[-1] and fit.noise < _POOR * data[early, 0].std():
        horizon *= 4
        within = elapsed <= horizon
        fit = improved(fit, t[within], data[within])
    return improved(fit, *_without_outliers(fit, t, data))


def _without_outliers(fit: Fit, t: Array, data: Array) -> tuple[Array, Array]:
    """Leave out the samples at which a tracker lost the bob. If there are many, they are no accident, and stay."""
    misses = np.abs(fit.signal(t) - data).max(axis=1)
    wild = misses > 12 * np.median(misses)
    wild[0] = False  # the release is timed from it
    if wild.mean() < 0.03:
        return t[~wild], data[~wild]
    return t, data


def _check_closeness(fit: Fit, measured: Array, fitted: Array) -> None:
    if (np.abs(fit.sensor.doubts(fit.swing.amplitude, fit.calibration)) > 10).any():
        raise unclear_axis()
    gap = (fitted - measured) / (measured.std() + 1e-100)
    share = np.sqrt(np.mean(gap**2))
    lasting_share = np.sqrt(abs(np.mean(gap[1:] * gap[:-1])))  # noise does not last from one sample to the next
    over_the_top = fit.swing.amplitude > 3.12
    if share > _POOR or lasting_share > _POOR / 2 or over_the_top:
        message = f"this is not a free swing, or noise drowns it (a fit misses {share:.0%}): check columns, unit, start"
        raise InputError(message, code="swing_poor", share=share)


def _check_period(swing: DampedSwing, omega_error: float, duration: float, clock: Timeline) -> None:
    under_one_swing = duration * swing.pace < 0.97
    dies_at_once = swing.drag > 1
    if under_one_swing or dies_at_once or omega_error > 0.2 * swing.omega:
        raise too_short()
    shortest, longest = PERIODS
    period = 2 * np.pi / swing.omega
    if not (_QUICKEST_UNSTATED if "assumed" in clock.notes else shortest) < period < longest:
        message = f"a swing would take {period:.3g} s: give time_unit= or frame_rate="
        raise InputError(message, code="swing_period", period=period)


def _between(swing: Recording, start: float | None, end: float | None) -> Recording:
    t = swing.clock.t
    first = 0 if start is None else finite("start", start)
    last = t[-1] if end is None else finite("end", end)
    kept = (t >= first) & (t <= last)
    if kept.sum() < _FEWEST_SAMPLES:
        raise too_short()
    return replace(swing, clock=replace(swing.clock, t=t[kept]), values=swing.values[kept])


def _reading(recording: Recording, fit: Fit, g: float, length: float | None) -> Reading:
    """What this fit says of the pendulum. One that says nothing is refused."""
    sensor, swing, measured, fitted = fit.sensor, fit.swing, fit.data[:, 0], fit.signal(fit.t)[:, 0]
    _check_closeness(fit, measured, fitted)
    omega_error, errors, calibration_errors = standard_errors(fit)
    _check_period(swing, omega_error, np.ptp(fit.t), recording.clock)

    # ω² = g / L gives whichever of the two was not known, with twice the relative error of ω.
    omega = swing.omega
    scale_error = sensor.scale_error if isinstance(sensor, Calibrated) else 0.0
    relative_error = float(np.hypot(omega_error / omega, scale_error * swing.squared / 8))
    name, value, unit = ("length", g / omega**2, "m") if length is None else ("g", length * omega**2, "m/s²")
    period, damping = 2 * np.pi / omega, float(omega * swing.drag)
    uncertainties = {"period": period * relative_error, name: 2 * value * relative_error}
    uncertainties["damping"] = float(np.hypot(omega * errors.drag, damping * relative_error))
    rest_angle = None
    if isinstance(sensor, Calibrated) and sensor.signal != "rate":
        rest_angle = float(fit.calibration[0])
        uncertainties["rest_angle"] = float(calibration_errors[0])

    found = PendulumFit(
        period=period,
        length=length or value,
        g=value if length else g,
        damping=damping,
        rest_angle=rest_angle,
        uncertainties=uncertainties,
        amplitude=swing.amplitude,
        amplitude_error=float(errors.squared / np.sqrt(max(4 * swing.squared, errors.squared))),
        signal=sensor.signal if len(recording.signals) > 1 else recording.signals[0],
        columns=recording.columns,
        unit=sensor.unit,
        clock=recording.clock,
        t=fit.t,
        measured=measured,
        fitted=fitted,
    )
    keywords = {"signal": found.signal} | ({"unit": sensor.unit} if sensor.unit else {})
    return Reading(keywords, {name: (value, unit)}, float(found.residual.std() / found.measured.std()), result=found)


def _in_a_usual_unit(fit: Fit) -> Fit | None:
    """The same fit in radians or in degrees, if the motion shows the scale well and it is nearly one of those."""
    sensor = fit.sensor
    if not isinstance(sensor, Uncalibrated) or sensor.signal not in ("angle", "rate"):
        return None
    _, errors, _ = standard_errors(fit)
    scale = sensor.scale(fit.swing.amplitude, fit.calibration)
    for unit in ("rad", "deg") if sensor.signal == "angle" else ("rad/s", "deg/s"):
        size = in_si(unit, sensor.signal)
        if errors.squared < 0.2 * fit.swing.squared and 0.8 < scale * size < 1.25:
            known = Calibrated(size * fit.data, sensor.signal, unit)
            guess = fit._replace(sensor=known, calibration=size * fit.calibration[1:], noise=size * fit.noise)
            return improved(guess, fit.t, known.data)
    return None


def _covering(readings: list[Reading]) -> PendulumFit:
    """The first of these fits, with uncertainties that cover the others too."""
    first, *others = (reading.result for reading in readings)
    errors = dict(first.uncertainties)
    for other, name in product(others, errors.keys() - {"rest_angle"}):
        gap = getattr(other, name) - getattr(first, name)
        errors[name] = max(errors[name], float(np.hypot(gap, other.uncertainties[name])))
    return replace(first, uncertainties=errors)


def fit_swings(
    swings: list[Recording],
    g: float = GRAVITY,
    length: float | None = None,
    start: float | None = None,
    end: float | None = None,
) -> PendulumFit:
    """`fit_pendulum`, for columns that have been read already. Every sensor is fitted to the whole recording."""
    g = positive("g", g)
    length = None if length is None else positive("length", length)

    def by_columns(whole: Recording) -> list[Reading]:
        swing, usual = _between(whole, start, end), []

        def by_sensor(sensor: Sensor) -> Reading:
            fitted = _fitted(sensor, swing.clock.t, start is None, end is None)
            reading = _reading(swing, fitted, g, length)
            if in_unit := _in_a_usual_unit(fitted):
                usual.append(_reading(swing, in_unit, g, length))
            return reading

        free = those_that_work(by_sensor, candidates(swing))
        misses = min(free, key=lambda reading: reading.misfit).result.residual
        lasting = abs(misses[1:] @ misses[:-1]) / (misses @ misses + 1e-300)  # errors in runs count as fewer
        independent = float(np.clip(len(misses) * (1 - lasting) / (1 + lasting), 15, 400))
        left = decide(usual + free, agree=0.1, independent=independent, floor=1e-4)
        # Columns are judged on all their length. One that fits well is as likely the swing as one that fits better.
        found = _covering(left)
        explained = (1 - max(left[0].misfit, 0.1) ** 2) * np.ptp(found.t) / np.ptp(swing.clock.t)
        answers = [{"columns": list(swing.columns), "signal": reading.result.signal} for reading in left]
        return [Reading(keywords, left[0].gives, float(np.sqrt(1 - explained)), result=found) for keywords in answers]

    # To be picked from several columns, one must be a convincing swing, and not just the least unlike one.
    none_of_them = [Reading({}, {}, 0.15, RIVAL)] if len(swings) > 1 else []
    return _covering(decide([*chain(*those_that_work(by_columns, swings)), *none_of_them], agree=0.02))


def fit_pendulum(
    path: Source,
    *,
    g: float = GRAVITY,
    length: float | None = None,
    signal: str | None = None,
    columns: Column | Sequence[Column] | None = None,
    unit: Unit | None = None,
    start: float | None = None,
    end: float | None = None,
    time: Column | None = None,
    time_unit: Unit | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    instance: int | None = None,
    frame_rate: float | None = None,
) -> PendulumFit:
    """Fit a recorded swing for its small-swing `period`, effective `length` (or `g`, given the length) and `damping`.

    Where the file does not say, `columns` names what to use, `signal` what it measures ("angle", "position", "height",
    "tension", "rate", "acceleration", or one accelerometer axis, "radial" or "tangential") and `unit` its unit. Without
    a unit, the scale is fitted. `start` and `end`, in seconds from the first row, choose the stretch.
    `separator`, `decimal`, `encoding` and `sheet` describe the file.
    `frame_rate` turns frame numbers into time, and `instance` chooses among interleaved sources.
    """
    table = read_table(path, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet, instance=instance)
    return fit_swings(read_swings(table, signal, columns, unit, time, time_unit, frame_rate), g, length, start, end)
