"""Which pendulum made this recording? The one whose simulated swing lies closest to it.

    θ̈ = −ω² sin θ − c θ̇,    small-swing period 2π / ω,    effective length g / ω²

Guess ω, c and the starting state, simulate, compare with the sensor's signal, and let nonlinear least squares improve
the guess. A small error in ω soon becomes a whole swing of phase, so the fit starts on three swings and then takes in
four times as many, again and again.

Cost: some tens of simulations of at most 300 swings, however many rows the file has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.ndimage import median_filter
from scipy.optimize import least_squares

from dynamics.errors import InputError, finite, positive
from dynamics.forces import Damper
from dynamics.integrators import integrate
from dynamics.io.sources import Source
from dynamics.io.swings import Swing, read_swing
from dynamics.io.tables import Column, read_table
from dynamics.least_squares import jackknife
from dynamics.oscillation import exact_period
from dynamics.sensors import Angle, Sensor, State, sensors
from dynamics.signals import Wave, averaged, nearest_wave, strongest
from dynamics.simulation import Driven
from dynamics.systems.pendulum import pendulum
from dynamics.tracing import Array

MAX_SWINGS = 300
PERIODS = (0.05, 30.0)  # s: outside these, the unit of time is more likely wrong
_POINTS = 100  # a swing: denser samples are averaged
_STRETCHES = 10
_POOR = 0.7  # the residual's share of the signal at which a fit says nothing; half of that, if it is not just noise
_UNIT = pendulum(L=1, g=1)  # with time counted in units of 1/ω, every pendulum is this one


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


def swing_at(x: Array, t: Array) -> State:
    """The motion at times t from 0, for x = (ω, c / ω, θ, θ̇ / ω)."""
    omega, drag = x[:2]
    clock = np.arange(int(omega * t[-1] / 0.25) + 2, dtype=float) * 0.25
    model = replace(_UNIT, elements=(Damper(0, float(drag)),))
    theta, rate = integrate(Driven(model, None), [x[2], x[3], 0, 0], clock)[:, :2].T
    slopes = np.column_stack([rate, -np.sin(theta) - drag * rate])
    theta, rate = CubicHermiteSpline(clock, np.column_stack([theta, rate]), slopes)(omega * t).T
    return State(theta, omega, rate, -np.sin(theta) - drag * rate)


def _amplitude(x: Array) -> float:
    """Where the pendulum would turn, with the energy that it starts with."""
    return float(2 * np.arcsin(min(np.hypot(np.sin(x[2] / 2), x[3] / 2), 1)))


class _Fit(NamedTuple):
    sensor: Sensor
    x: Array  # the four of `swing_at`, then the sensor's own
    noise: float
    jacobian: Array


def _improved(fit: _Fit, t: Array, data: Array) -> _Fit:
    """Nonlinear least squares, from this fit as the first guess."""
    swing = lru_cache(8)(lambda *x: swing_at(np.array(x), t))  # varying the sensor's unknowns needs no new swing

    def misses(x: Array) -> Array:
        gap = (fit.sensor.read(swing(*x[:4]), x[4:]) - data) / fit.noise
        return np.r_[gap.ravel(), fit.sensor.doubts(_amplitude(x), x[4:])]

    omega, own = fit.x[0], np.full(len(fit.x) - 4, np.inf)
    low, high = np.r_[omega / 2, -2 / (omega * t[-1]), -np.pi, -2.5, -own], np.r_[2 * omega, 1.5, np.pi, 2.5, own]
    found = least_squares(misses, fit.x.clip(low, high), bounds=(low, high), x_scale="jac", ftol=1e-5, max_nfev=30)
    noise = max(np.sqrt(np.mean(found.fun[: data.size] ** 2)) * fit.noise, 1e-7 * data.std())
    found.jac[: data.size] *= fit.noise / noise
    return _Fit(fit.sensor, found.x, noise, found.jac)


def _free_swing(t: Array, y: Array, cycle: float) -> tuple[float, float]:
    """When the pendulum swings by itself: after it was held or pushed, and before it was caught or came to rest."""
    count = int(min(np.ptp(t) / cycle, len(t)))
    if count < 5:
        return t[0], t[-1]
    cycles = median_filter(np.interp(t[0] + np.arange(count * 24) * cycle / 24, t, y), 3).reshape(count, 24)
    size = np.ptp(np.percentile(cycles, [12, 88], axis=1), axis=0) + 1e-300
    onset = int(np.argmax(size > 0.6 * size.max()))
    misfits = {}
    for k in (k for k in onset + (onset > 0) + np.array([0, 1, 2, 4, 8, 16]) if k + 3 <= count):
        misfits[int(k)] = nearest_wave(np.arange(72) / 24, cycles[k : k + 3].ravel(), np.linspace(0.6, 1.2, 25)).misfit
    first = next((k for k, misfit in misfits.items() if misfit < max(2 * min(misfits.values()), 0.1)), onset)
    change = np.diff(np.log(size[first:]))
    usual = np.median(change[:10]) if len(change) else 0
    over = np.flatnonzero((np.abs(change - usual) > 0.5) | (size[first + 1 :] < 0.01 * size[first]))
    over = over[over >= 3]
    return t[0] + first * cycle, t[0] + (first + over[0]) * cycle if len(over) else t[-1]


def _first_guess(sensor: Sensor, wave: Wave, data: Array) -> _Fit:
    amplitude, phase, own = replace(sensor, data=data).guess(wave, data.mean(axis=0))
    amplitude = min(amplitude, 3.0)
    omega = wave.frequency / sensor.cycles * float(exact_period(1.0, amplitude))
    start = 2 * np.arcsin(np.sin(amplitude / 2) * np.cos(phase)), -2 * np.sin(amplitude / 2) * np.sin(phase)
    return _Fit(sensor, np.r_[omega, 0.01, start, own], max(wave.misfit, 0.01) * data[:, 0].std(), np.zeros(0))


class _Attempt(NamedTuple):
    """One way to read the recording, fitted to its first few swings."""

    fit: _Fit
    t: Array
    data: Array
    misfit: float


def _too_short() -> InputError:
    return InputError("the recording holds less than one whole swing", code="swing_short")


def _attempt(sensor: Sensor, t: Array, trim: tuple[bool, bool]) -> _Attempt:
    cycle = 1 / strongest(t, sensor.data[:, 0]).frequency
    if cycle < 3.5 * np.median(np.diff(t)):
        raise InputError(
            "no swing stands out: it needs at least four samples, and more than noise", code="swing_coarse"
        )
    t, data = averaged(t, sensor.data, min(cycle, np.ptp(t)) * sensor.cycles / _POINTS)
    start, end = _free_swing(t, data[:, 0], cycle)
    start, end = start if trim[0] else t[0], end if trim[1] else t[-1]
    kept = (t >= start) & (t <= min(end, start + MAX_SWINGS * cycle * sensor.cycles))
    t, data = t[kept], data[kept]
    early = t <= start + 3 * cycle * sensor.cycles
    if early.sum() < 10 or not data[early, 0].std():
        raise _too_short()
    wave = nearest_wave(t[early], data[early, 0], np.linspace(0.4, 1.4, 81) / cycle)
    fit = _first_guess(sensor, wave, data[early])
    for _ in range(2):  # the first round finds the noise, which the second weighs against the sensor's doubts
        fit = _improved(fit, t[early] - t[0], data[early])
    return _Attempt(fit, t, data, fit.noise / data[early, 0].std())


def _best(swing: Swing, trim: tuple[bool, bool]) -> _Attempt:
    """A later reading must fit clearly better than a plausible earlier one: a swing of 0.5° is unlikely."""
    best, *others = [_attempt(sensor, swing.clock.t, trim) for sensor in sensors(swing)]
    for other in others:
        unlikely = other.fit.sensor.unit != best.fit.sensor.unit and _amplitude(other.fit.x) < np.radians(1.7)
        if other.misfit < (0.3 if unlikely else 1) * best.misfit:
            best = other
    return best


def _covariance(fit: _Fit, residual: Array) -> Array:
    """The larger of what independent noise would give, and what the scatter between stretches of the record gives."""
    J, doubts = fit.jacobian[: residual.size], fit.jacobian[residual.size :]
    parts = list(zip(*(np.array_split(rows, _STRETCHES) for rows in (J, residual.ravel() / fit.noise)), strict=True))
    grams, prior = np.array([j.T @ j for j, _ in parts]), doubts.T @ doubts
    scatter = jackknife(grams, np.array([j.T @ r for j, r in parts]), prior)
    information = grams.sum(axis=0) + prior
    return np.maximum(scatter, np.linalg.inv(information + 1e-13 * np.diag(information.diagonal() + 1e-100)))


def fit_swing(
    swing: Swing, g: float = 9.81, length: float | None = None, start: float | None = None, end: float | None = None
) -> PendulumFit:
    """`fit_pendulum`, for a recording that has been read already."""
    g, length, t = positive("g", g), None if length is None else positive("length", length), swing.clock.t
    first, last = 0 if start is None else finite("start", start), t[-1] if end is None else finite("end", end)
    kept = (t >= first) & (t <= last)
    if kept.sum() < 10:
        raise _too_short()
    swing = replace(swing, clock=replace(swing.clock, t=t[kept]), values=swing.values[kept])
    fit, t, data, misfit = _best(swing, (start is None, end is None))

    horizon, origin = 6 * np.pi / fit.x[0], t[0]
    while misfit < _POOR and horizon < t[-1] - origin:
        horizon *= 4
        fit = _improved(fit, t[t <= origin + horizon] - origin, data[t <= origin + horizon])
    misses = np.abs(fit.sensor.read(swing_at(fit.x, t - origin), fit.x[4:]) - data).max(axis=1)
    if 0 < (wild := (misses > 12 * np.median(misses)) & (t > origin)).mean() < 0.03:  # a tracker that lost the bob
        t, data = t[~wild], data[~wild]
    fit = _improved(fit, t - origin, data)

    fitted = fit.sensor.read(swing_at(fit.x, t - origin), fit.x[4:])
    omega, amplitude, period = float(fit.x[0]), _amplitude(fit.x), float(2 * np.pi / fit.x[0])
    gap = (fitted - data)[:, 0] / (data[:, 0].std() + 1e-100)
    share, lasting = np.sqrt(np.mean(gap**2)), np.sqrt(abs(np.mean(gap[1:] * gap[:-1])))
    if share > _POOR or lasting > _POOR / 2 or amplitude > 3.12:
        message = f"this is not a free swing, or noise drowns it (a fit misses {share:.0%}): check columns, start, end"
        raise InputError(message, code="swing_poor", share=share)
    spread = np.sqrt(_covariance(fit, fitted - data).diagonal()).tolist()
    if t[-1] - origin < 0.97 * exact_period(omega, amplitude) or fit.x[1] > 1 or spread[0] > 0.2 * omega:
        raise _too_short()
    if not PERIODS[0] < period < PERIODS[1]:
        message = f"a swing would take {period:.3g} s: check the unit of time"
        raise InputError(message, code="swing_period", period=period)

    relative, damping, has_zero = spread[0] / omega, float(omega * fit.x[1]), isinstance(fit.sensor, Angle)
    errors = {"period": period * relative}
    if length is None:
        length = g / omega**2
        errors["length"] = 2 * length * relative
    else:
        g = length * omega**2
        errors["g"] = 2 * g * relative
    errors["damping"] = float(np.hypot(omega * spread[1], damping * relative))
    return PendulumFit(
        period=period,
        length=length,
        g=g,
        damping=damping,
        rest_angle=float(fit.x[4]) if has_zero else None,
        uncertainties=errors | ({"rest_angle": spread[4]} if has_zero else {}),
        amplitude=amplitude,
        signal=swing.signal,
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
) -> PendulumFit:
    """Fit a recorded swing for its small-swing `period`, effective `length` (or `g`, given the length) and `damping`.

    Where the file does not say, `columns` names what to use, `signal` what it measures ("angle", "position", "rate",
    "acceleration", or one accelerometer axis, "radial" or "tangential") and `unit` its unit. `start` and `end`, in
    seconds from the first row, choose the stretch. `separator`, `decimal`, `encoding` and `sheet` describe the file.
    """
    table = read_table(path, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet)
    return fit_swing(read_swing(table, signal, columns, unit, time, time_unit), g, length, start, end)
