"""The simulated experiment that the controls describe, for the stage and the tabs alike."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dynamics.identification.excitation import PERIOD, Fourier
from dynamics.identification.experiment import FittedRun, as_built, torques, trial
from dynamics.identification.identifiability import BaseParameters, base_rows
from dynamics.identification.regressor import standard_parameters
from dynamics.model import Model
from dynamics.tracing import Array
from dynamics.work import cached_property
from pages.kit.controls import Values
from pages.lessons.identification.subjects import Subject, chosen


@dataclass(frozen=True, eq=False)
class Study:
    subject: Subject
    base: BaseParameters
    robot: Model  # as it really is
    truth: Array
    move: Fourier
    t: Array
    noise: Array
    seed: int
    weighted: bool

    @cached_property
    def trial(self) -> FittedRun:
        return trial(self.subject.model, self.base, self.robot, self.move, self.t, self.noise, self.seed, self.weighted)

    @property
    def errors(self) -> Array:
        return self.trial.estimate.values - self.truth

    @property
    def covered(self) -> NDArray[np.bool_]:
        """Which of the 95% intervals hold the truth."""
        return np.abs(self.errors) <= self.trial.estimate.margins

    @property
    def width(self) -> float:
        """The geometric mean of the intervals' half widths. Only its ratios mean anything."""
        return float(np.exp(np.log(self.trial.estimate.margins).mean()))

    def predicted(self, move: Fourier, t: Array) -> Array:
        return base_rows(self.subject.model, self.base, *move.sample(t)) @ self.trial.estimate.values

    def miss(self, move: Fourier) -> float:
        """The RMS error against the true torques on a move, in % of each joint's typical torque."""
        t = np.linspace(0, PERIOD, 100, endpoint=False)
        gap = (self.predicted(move, t) - torques(self.robot, move, t)) / self.subject.typical
        return 100 * float(np.sqrt(np.mean(gap**2)))


def study(v: Values, **changes: object) -> Study:
    v = v.but(**changes)
    subject = chosen(v)
    base = subject.base(v.fit_friction, v.rotors)
    drawn = replace(subject.source, elements=()) if v.rotors else subject.model
    robot = as_built(drawn, np.radians(v.axis_error), subject.typical * v.friction / 100)
    truth = base.combinations @ standard_parameters(robot, v.fit_friction, v.rotors)
    t, move = np.arange(round(v.duration * v.rate)) / v.rate, subject.move(v.move).scaled(v.excitation / 100)
    return Study(subject, base, robot, truth, move, t, subject.typical * v.noise / 100, v.seed, v.method == "weighted")
