"""When does the pendulum swing by itself? After it was held or pushed, and before it was caught or came to rest."""

import numpy as np
from scipy.ndimage import median_filter

from dynamics.analysis.signals import nearest_wave
from dynamics.tracing import Array

_POINTS = 24  # in each cycle


def free_stretch(t: Array, y: Array, cycle: float) -> tuple[float, float]:
    """The times at which it begins and ends, in a signal y whose oscillation takes `cycle` seconds."""
    count = int(min(np.ptp(t) / cycle, len(t)))
    if count < 5:
        return t[0], t[-1]

    # Lay the signal out with a row for each cycle, and without lone spikes.
    even_times = t[0] + np.arange(count * _POINTS) * cycle / _POINTS
    cycles = median_filter(np.interp(even_times, t, y), 3).reshape(count, _POINTS)
    low, high = np.percentile(cycles, [12, 88], axis=1)
    sizes = high - low + 1e-300

    first = _first_free_cycle(cycles, sizes)
    length = _undisturbed_cycles(sizes[first:])
    start = t[0] + first * cycle
    end = t[-1] if length is None else t[0] + (first + length) * cycle
    return start, end


def _first_free_cycle(cycles: Array, sizes: Array) -> int:
    """The earliest, once the motion is large, from which three cycles look like a sinusoid."""
    onset = int(np.argmax(sizes > 0.6 * sizes.max()))
    earliest = onset + 1 if onset else 0  # the hand may still be in the cycle in which the motion begins
    clock = np.arange(3 * _POINTS) / _POINTS
    frequencies = np.linspace(0.6, 1.2, 25)
    misfits = {}
    for delay in (0, 1, 2, 4, 8, 16):
        first = earliest + delay
        if first + 3 <= len(cycles):
            misfits[first] = nearest_wave(clock, cycles[first : first + 3].ravel(), frequencies).misfit
    for first, misfit in misfits.items():
        if misfit < max(2 * min(misfits.values()), 0.1):
            return first
    return onset


def _undisturbed_cycles(sizes: Array) -> int | None:
    """How many pass before the steady decay breaks off or dies out: three at least, or None if it never does."""
    decay = np.diff(np.log(sizes))
    usual_decay = np.median(decay[:10]) if len(decay) else 0
    disturbed = np.abs(decay - usual_decay) > 0.5
    at_rest = sizes[1:] < 0.01 * sizes[0]
    for count in range(3, len(decay)):
        if disturbed[count] or at_rest[count]:
            return count
    return None
