"""A digital controller reads the state at each tick of its clock, and its command is held until the next tick.

Between two ticks the command is constant, so the engine's own traced steps carry the state on.
"""

import numpy as np

from dynamics.api.control_loop import Command, Plant, Rate, check_bounded, check_no_memory, rate_of, states_under
from dynamics.dormand_prince import SAME_TIME, traced_attempt
from dynamics.errors import InputError, positive
from dynamics.integrators import TOLERANCE, stepping
from dynamics.simulation import singular_at
from dynamics.tracing import Array, flatten
from dynamics.work import cached_property

_SHORTEST_PERIOD = 1e-6  # s
_MOST_TICKS = 5_000_000
_MOST_ATTEMPTS = 30  # on the way to one tick or row. If that is not enough, the motion is stiff


def checked_period(period: float, duration: float) -> float:
    period = positive("period", period)
    shortest = max(_SHORTEST_PERIOD, duration / _MOST_TICKS)
    if period < shortest:
        message = f"period must be at least {shortest:g} s for a run of {duration:g} s"
        raise InputError(message, code="run_too_long", limit=_MOST_TICKS)
    return period


class _Stepper:
    """The plant's time and state, carried on under its `command`. No step passes a multiple of `spacing`."""

    def __init__(self, plant: Plant, x0: Array, spacing: float) -> None:
        structure, numbers = flatten((plant,))
        attempt, _ = traced_attempt(structure, len(numbers), len(x0), 1, 0)
        self._attempt = stepping(attempt).one
        self._settings = np.r_[spacing, TOLERANCE, 0.0, numbers]  # the third is a time to land on
        self._now = np.r_[0.0, spacing, x0]  # (t, h, x)
        self._plant = plant
        self._slack = SAME_TIME * spacing
        self.command = self._settings[len(self._settings) - len(plant.command) :]  # a view: write into it

    @property
    def x(self) -> Array:
        return self._now[2:]

    @cached_property
    def _rate(self) -> Rate:
        return rate_of(self._plant, len(self.x))

    def advance(self, end: float) -> None:
        self._settings[2] = end
        settings = self._settings.tobytes()
        for _ in range(_MOST_ATTEMPTS):
            if self._now[0] >= end - self._slack:
                break
            after = self._attempt(self._now.shape, self._now.tobytes(), settings)
            if after is None:
                raise singular_at(self._now[0])
            self._now = after
        if self._now[0] < end - self._slack:
            self.x[:] = states_under(self._rate, lambda t, x: self.command, self.x, np.array([self._now[0], end]))[-1]
            self._now[0] = end
        check_bounded(end, self.x)


def _sampled(plant: Plant, command: Command, x0: Array, t: Array, period: float) -> tuple[Array, Array]:
    stepper = _Stepper(plant, x0, t[1])
    slack = SAME_TIME * float(t[1])
    last_tick = float(t[-1]) - slack
    states, commands = [], []
    ticks = 0
    for row in t.tolist():
        while (tick := ticks * period) <= row + slack and tick < last_tick:
            stepper.advance(tick)
            stepper.command[:] = command(tick, stepper.x)
            ticks += 1
        stepper.advance(row)
        states.append(stepper.x.copy())
        commands.append(stepper.command.copy())
    return np.array(states), np.array(commands)


def run_under(plant: Plant, command: Command, x0: Array, t: Array, period: float | None) -> tuple[Array, Array]:
    """The states and the commands at the times t. With no period, the controller acts all the time."""
    if period is not None:
        return _sampled(plant, command, x0, t, period)
    first = command(0.0, x0)
    check_no_memory(command, 0.0, x0, first)
    states = states_under(rate_of(plant, len(x0)), command, x0, t)
    check_no_memory(command, 0.0, x0, first)
    return states, np.array([command(now, x) for now, x in zip(t.tolist(), states, strict=True)])
