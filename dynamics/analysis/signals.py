"""Small tools for measured signals: even sampling, averaging, filtering, and finding an oscillation."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft, rfftfreq

from dynamics.tracing import Array


def resample(t: Array, times: Array, values: Array) -> Array:
    """Columns of `values`, known at `times`, at the times `t`."""
    return np.array([np.interp(t, times, column) for column in values.T]).reshape(-1, len(t)).T


def averaged(t: Array, rows: Array, width: float) -> tuple[Array, Array]:
    """The mean time and mean row in each interval of this width that holds any."""
    first = np.flatnonzero(np.diff(np.floor((t - t[0]) / width), prepend=-1))
    counts = np.diff(first, append=len(t))
    return np.add.reduceat(t, first) / counts, np.add.reduceat(rows, first) / counts[:, None]


@lru_cache(32)  # designing a filter takes longer than running it
def _butterworth(cutoff: float, step: float) -> Callable[..., Array]:
    from scipy.signal import butter, sosfiltfilt  # slow to import, and only measurements need it

    return partial(sosfiltfilt, butter(4, cutoff, fs=1 / step, output="sos"), axis=0)


def low_pass(rows: Array, cutoff: float, step: float) -> Array:
    """A fourth-order Butterworth filter, run forward and then backward so that its lags cancel."""
    if cutoff * step >= 0.45:
        return rows
    return _butterworth(cutoff, step)(rows, padlen=min(len(rows) - 1, round(3 / (cutoff * step))))


class Peak(NamedTuple):
    frequency: float  # Hz
    height: float
    overtone: float  # the height at twice the frequency, above the noise and as a fraction of `height`


def strongest(t: Array, y: Array) -> Peak:
    """The main oscillation. Slow drifts and the step of a release count for less."""
    count = int(min(np.ptp(t) / np.median(np.diff(t)), 2 * len(t))) + 1
    even = np.interp(np.linspace(t[0], t[-1], count), t, y)
    size = next_fast_len(max(2 * count, min(8 * count, 2**17)), real=True)
    f, spectrum = rfftfreq(size, np.ptp(t) / (count - 1)), np.abs(rfft(even - even.mean(), size))
    k = int(np.argmax(spectrum[1:] * np.sqrt(np.minimum(f[1:], 1)))) + 1
    above = spectrum[int(1.9 * k) : int(2.1 * k) + 1].max(initial=0) - 4 * np.median(spectrum)
    return Peak(float(f[k]), float(spectrum[k]), float(above / (spectrum[k] + 1e-300)))


class Wave(NamedTuple):
    """Near its first sample, y ≈ mean + amplitude · cos(2π frequency t + phase)."""

    misfit: float  # as a fraction of the signal's spread
    frequency: float
    amplitude: float
    phase: float


def nearest_wave(t: Array, y: Array, frequencies: Array) -> Wave:
    """The sinusoid that fits best, with an amplitude that may drift."""
    s, y, fits = t - t[0], y - y.mean(), []
    for f in frequencies:
        waves = np.column_stack([np.cos(2 * np.pi * f * s), -np.sin(2 * np.pi * f * s), np.ones(len(s))])
        a, b, _ = weights = np.linalg.lstsq(waves, y, rcond=None)[0]
        fits.append((np.std(y - waves @ weights), f, np.hypot(a, b), np.arctan2(b, a), waves))
    _, f, amplitude, phase, waves = min(fits, key=lambda fit: fit[0])
    drifting = np.column_stack([waves, waves[:, :2] * s[:, None]])
    misses = y - drifting @ np.linalg.lstsq(drifting, y, rcond=None)[0]
    return Wave(float(np.std(misses) / (np.std(y) + 1e-300)), float(f), float(amplitude), float(phase))
