"""The robots that can be identified, each with what need only be worked out once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from dynamics.identification import excitation
from dynamics.identification.excitation import Fourier, MoveLimits
from dynamics.identification.experiment import typical_torques
from dynamics.identification.identifiability import BaseParameters, base_parameters, sliding
from dynamics.measured.arm_fit.columns import check_joints
from dynamics.model import GRAVITY, Model
from dynamics.systems.arm import two_link_arm
from dynamics.systems.scara import scara
from dynamics.systems.six_axis import TRAVEL, six_axis_arm
from dynamics.tracing import Array
from dynamics.urdf.reader import read_urdf
from dynamics.work import cached_property
from pages.kit.controls import Values

ROBOTS = ("two_link", "scara", "six_axis")
ARM = {"m1": 3.0, "m2": 1.0, "l1": 0.5, "l2": 0.4, "lc1": 0.25, "lc2": 0.22, "I1": 0.08, "I2": 0.02}
SPEED, ACCELERATION = 2.0, 8.0  # a joint's limits, in reaches a second and a second squared
_FARTHEST = (2.0, 0.5)  # rad, m


@dataclass(eq=False)
class Subject:
    source: Model  # with its rotors, friction and springs
    travel: Array  # (joints, 2)
    tip: tuple[int, Array]  # a body, and a point in its frame
    planar: bool = False
    _bases: dict[tuple[bool, bool], BaseParameters] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        """The rigid bodies alone."""
        return replace(self.source, bodies=tuple(replace(b, rotor=0.0) for b in self.source.bodies), elements=())

    @cached_property
    def limits(self) -> MoveLimits:
        farthest = np.take(_FARTHEST, np.array(sliding(self.model), dtype=int))
        bounded = np.isfinite(self.travel).all(axis=1) & (self.travel[:, 1] > self.travel[:, 0])
        low, high = np.where(bounded, self.travel.T, [-farthest, farthest])
        reach = np.minimum((high - low) / 2, farthest)
        return MoveLimits((low + high) / 2, reach, SPEED * reach, ACCELERATION * reach)

    @cached_property
    def typical(self) -> Array:
        return typical_torques(self.model, self.limits)

    @cached_property
    def units(self) -> list[str]:
        return ["N" if slides else "N·m" for slides in sliding(self.model)]

    def base(self, friction: bool = False, rotor: bool = False) -> BaseParameters:
        if (friction, rotor) not in self._bases:
            self._bases[friction, rotor] = base_parameters(self.model, friction=friction, rotor=rotor)
        return self._bases[friction, rotor]

    def optimise(self, start: Fourier, steps: int, progress: Callable[[float], object] = float) -> Fourier:
        return excitation.optimise(self.model, self.base(), self.limits, self.typical, start, steps, progress)

    @cached_property
    def optimised(self) -> Fourier:
        return self.optimise(self.move("random"), 30)

    def move(self, name: str) -> Fourier:
        """A move that fills the limits. "test" is the one kept for validation."""
        if name == "optimised":
            return self.optimised
        if name == "sine":
            return excitation.slow_sine(self.limits)
        return excitation.random_move(self.limits, seed=1 if name == "random" else 2)


@cache
def built_in(robot: str, horizontal: bool = False) -> Subject:
    if robot == "scara":
        travel = np.array([(-2.0, 2.0), (-2.0, 2.0), (-2.0, 2.0), (0.0, 0.2)])
        return Subject(scara(offset=0.05), travel, (3, np.array([0.05, 0, 0])))
    if robot == "six_axis":
        return Subject(six_axis_arm(), TRAVEL, (5, np.array([0, 0, 0.1])))
    arm = two_link_arm(**ARM, g=0 if horizontal else GRAVITY)
    return Subject(arm, np.radians([(-100, 100), (-115, 115)]), (1, np.array([ARM["l2"], 0, 0])), planar=True)


def from_urdf(data: bytes) -> Subject:
    robot = read_urdf(data)
    check_joints(robot.model)
    travel = np.array([robot.limits[name][:2] for name in robot.model.joint_names])
    tool = robot.tool
    subject = Subject(robot.model, travel, (tool.body, tool.origin if tool.origin.any() else 2 * tool.com))
    subject.base()  # refuses a robot that is too large, while the last one is still on the stage
    return subject


def chosen(v: Values) -> Subject:
    return v.upload if v.robot == "file" else built_in(v.robot, v.plane == "horizontal")
