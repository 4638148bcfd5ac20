"""Which pendulum made this recording? The one whose simulated swing lies closest to it.

    θ̈ = −ω² sin θ − c θ̇,    small-swing period 2π / ω,    effective length g / ω²

Guess ω, c and the starting state, simulate, compare with the sensor's signal, and let nonlinear least squares improve
the guess. A small error in ω soon becomes a whole swing of phase, so the fit starts on three swings and then takes in
four times as many, again and again.

Cost: some tens of simulations of at most 300 swings, however many rows the file has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from dynamics.analysis.oscillation import exact_period
from dynamics.analysis.signals import averaged, nearest_wave, strongest
from dynamics.errors import InputError, finite, positive
from dynamics.measured.pendulum_fit.columns import Swing, read_swing
from dynamics.measured.pendulum_fit.free_swing import free_stretch
from dynamics.measured.pendulum_fit.sensor_choice import candidates, too_short
from dynamics.measured.pendulum_fit.sensors import Angle, Sensor, Sideways
from dynamics.measured.pendulum_fit.swing import Release
from dynamics.measured.pendulum_fit.swing_fit import Fit, first_guess, improved, standard_errors
from dynamics.measured.tables.reader import Column, read_table
from dynamics.measured.tables.sources import Source
from dynamics.tracing import Array

MAX_SWINGS = 300
PERIODS = (0.05, 30.0)  # s: outside these, the unit of time is more likely wrong
_POINTS = 100  # a swing: denser samples are averaged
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
    rest_angle: float | None  # the reading when hanging still, for angles and for x and y
    uncertainties: dict[str, float]
    amplitude: float  # where the fitted stretch begins
    signal: str  # how the file was read
    columns: tuple[str, ...]
    unit: str
    t: Array = field(repr=False)  # the stretch that was fitted, in seconds from the file's first row
    measured: Array = field(repr=False)
    fitted: Array = field(repr=False)

    @property
    def residual(self) -> Array:
        return self.measured - self.fitted


class _Attempt(NamedTuple):
    """One way to read the recording, fitted to its first few swings."""

    fit: Fit
    t: Array
    data: Array
    misfit: float  # the noise, as a share of the signal


def _attempt(sensor: Sensor, t: Array, find_start: bool, find_end: bool) -> _Attempt:
    cycle = 1 / strongest(t, sensor.data[:, 0]).frequency
    if cycle < 3.5 * np.median(np.diff(t)):
        message = "no swing stands out: it needs at least four samples, and more than noise"
        raise InputError(message, code="swing_coarse")
    period = cycle * sensor.cycles
    spacing = min(cycle, np.ptp(t)) * sensor.cycles / _POINTS
    t, data = averaged(t, sensor.data, spacing)

    free_start, free_end = free_stretch(t, data[:, 0], cycle)
    start = free_start if find_start else t[0]
    end = free_end if find_end else t[-1]
    kept = (t >= start) & (t <= min(end, start + MAX_SWINGS * period))
    t = t[kept]
    data = data[kept]

    early = t <= start + _FIRST_SWINGS * period
    if early.sum() < _FEWEST_SAMPLES or data[early, 0].std() == 0:
        raise too_short()
    frequencies = np.linspace(0.4, 1.4, 81) / cycle
    wave = nearest_wave(t[early], data[early, 0], frequencies)
    fit = first_guess(sensor, wave, data[early])
    for _ in range(2):  # the first round finds the noise, which the second weighs against the sensor's doubts
        fit = improved(fit, t[early] - t[0], data[early])
    return _Attempt(fit, t, data, misfit=fit.noise / data[early, 0].std())


def _best(attempts: list[_Attempt]) -> _Attempt:
    """The closest fit. But one that needs another unit, and a swing of under 1.7°, must be much closer."""
    best = attempts[0]
    for other in attempts[1:]:
        other_unit = other.fit.sensor.unit != best.fit.sensor.unit
        tiny_swing = other.fit.release.amplitude < np.radians(1.7)
        handicap = 0.3 if other_unit and tiny_swing else 1.0
        if other_unit and isinstance(other.fit.sensor, Sideways):  # a position in place of an angle
            handicap = 0.8
        if other.misfit < handicap * best.misfit:
            best = other
    return best


def _extended(attempt: _Attempt) -> Fit:
    """Take in four times as many swings, again and again, until the fit covers them all."""
    fit = attempt.fit
    elapsed = attempt.t - attempt.t[0]
    horizon = _FIRST_SWINGS * fit.release.period
    while attempt.misfit < _POOR and horizon < elapsed[-1]:
        horizon *= 4
        within = elapsed <= horizon
        fit = improved(fit, elapsed[within], attempt.data[within])
    return fit


def _without_outliers(fit: Fit, t: Array, data: Array) -> tuple[Array, Array]:
    """Leave out the samples at which a tracker lost the bob. If there are many, they are no accident, and stay."""
    misses = np.abs(fit.signal(t - t[0]) - data).max(axis=1)
    wild = misses > 12 * np.median(misses)
    wild[0] = False  # the release is timed from it
    if wild.mean() < 0.03:
        return t[~wild], data[~wild]
    return t, data


def _check_closeness(release: Release, measured: Array, fitted: Array) -> None:
    gap = (fitted - measured) / (measured.std() + 1e-100)
    share = np.sqrt(np.mean(gap**2))
    lasting_share = np.sqrt(abs(np.mean(gap[1:] * gap[:-1])))  # noise does not last from one sample to the next
    over_the_top = release.amplitude > 3.12
    if share > _POOR or lasting_share > _POOR / 2 or over_the_top:
        message = f"this is not a free swing, or noise drowns it (a fit misses {share:.0%}): check columns, start, end"
        raise InputError(message, code="swing_poor", share=share)


def _check_period(release: Release, errors: Release, duration: float) -> None:
    under_one_swing = duration < 0.97 * exact_period(release.omega, release.amplitude)
    dies_at_once = release.drag > 1
    if under_one_swing or dies_at_once or errors.omega > 0.2 * release.omega:
        raise too_short()
    shortest, longest = PERIODS
    if not shortest < release.period < longest:
        message = f"a swing would take {release.period:.3g} s: check the unit of time"
        raise InputError(message, code="swing_period", period=release.period)


def _between(swing: Swing, start: float | None, end: float | None) -> Swing:
    t = swing.clock.t
    first = 0 if start is None else finite("start", start)
    last = t[-1] if end is None else finite("end", end)
    kept = (t >= first) & (t <= last)
    if kept.sum() < _FEWEST_SAMPLES:
        raise too_short()
    return replace(swing, clock=replace(swing.clock, t=t[kept]), values=swing.values[kept])


def fit_swing(
    swing: Swing, g: float = 9.81, length: float | None = None, start: float | None = None, end: float | None = None
) -> PendulumFit:
    """`fit_pendulum`, for a recording that has been read already."""
    found = _fit_as_read(swing, g, length, start, end)
    if swing.signal != "position" or swing.unit or found.rest_angle is None:
        return found

    # Without a unit, x and y may have different scales, as fractions of a picture's width and height do. The arc then
    # gives wrong angles. The first column alone needs no scale, so it decides if it disagrees and fits more closely.
    sideways = replace(swing, values=swing.values[:, :1], columns=swing.columns[:1])
    try:
        alone = _fit_as_read(sideways, g, length, start, end)
    except InputError:
        return found
    doubt = np.hypot(found.uncertainties["period"], alone.uncertainties["period"])
    disagrees = abs(found.period - alone.period) > 4 * doubt
    return alone if disagrees and _share_missed(alone) < _share_missed(found) else found


def _share_missed(fit: PendulumFit) -> float:
    return float(fit.residual.std() / fit.measured.std())


def _fit_as_read(swing: Swing, g: float, length: float | None, start: float | None, end: float | None) -> PendulumFit:
    g = positive("g", g)
    if length is not None:
        length = positive("length", length)
    swing = _between(swing, start, end)

    # Choose the sensor on a few swings, then fit them all.
    best = _best([_attempt(sensor, swing.clock.t, start is None, end is None) for sensor in candidates(swing)])
    fit = _extended(best)
    t, data = _without_outliers(fit, best.t, best.data)
    fit = improved(fit, t - t[0], data)

    # Refuse a fit that says nothing.
    fitted = fit.signal(t - t[0])
    _check_closeness(fit.release, data[:, 0], fitted[:, 0])
    errors, calibration_errors = standard_errors(fit, fitted - data)
    _check_period(fit.release, errors, duration=t[-1] - t[0])

    # ω² = g / L gives whichever of the two was not known, with twice the relative error of ω.
    omega = float(fit.release.omega)
    relative_error = float(errors.omega) / omega
    uncertainties = {"period": fit.release.period * relative_error}
    if length is None:
        length = g / omega**2
        uncertainties["length"] = 2 * length * relative_error
    else:
        g = length * omega**2
        uncertainties["g"] = 2 * g * relative_error
    damping = float(omega * fit.release.drag)
    uncertainties["damping"] = float(np.hypot(omega * errors.drag, damping * relative_error))
    rest_angle = None
    if isinstance(fit.sensor, Angle):
        rest_angle = float(fit.calibration[0])
        uncertainties["rest_angle"] = float(calibration_errors[0])

    return PendulumFit(
        period=fit.release.period,
        length=length,
        g=g,
        damping=damping,
        rest_angle=rest_angle,
        uncertainties=uncertainties,
        amplitude=fit.release.amplitude,
        signal="position" if swing.unnamed and isinstance(fit.sensor, Sideways) else swing.signal,
        columns=swing.columns,
        unit=fit.sensor.unit,
        t=t,
        measured=data[:, 0],
        fitted=fitted[:, 0],
    )


def fit_pendulum(
    path: Source,
    *,
    g: float = 9.81,
    length: float | None = None,
    signal: str | None = None,
    columns: Column | Sequence[Column] | None = None,
    unit: str | None = None,
    start: float | None = None,
    end: float | None = None,
    time: Column | None = None,
    time_unit: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    instance: int | None = None,
    frame_rate: float | None = None,
) -> PendulumFit:
    """Fit a recorded swing for its small-swing `period`, effective `length` (or `g`, given the length) and `damping`.

    Where the file does not say, `columns` names what to use, `signal` what it measures ("angle", "position", "rate",
    "acceleration", or one accelerometer axis, "radial" or "tangential") and `unit` its unit. `start` and `end`, in
    seconds from the first row, choose the stretch. `separator`, `decimal`, `encoding` and `sheet` describe the file.
    `frame_rate` turns frame numbers into time, and `instance` chooses among interleaved sources.
    """
    table = read_table(path, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet, instance=instance)
    return fit_swing(read_swing(table, signal, columns, unit, time, time_unit, frame_rate), g, length, start, end)
