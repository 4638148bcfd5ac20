"""One pendulum: its closed forms, and its free motion by each method."""

from dataclasses import dataclass

import numpy as np

from dynamics import InputError
from dynamics.analysis import oscillation
from dynamics.control.stability import simulate_until_runaway
from dynamics.errors import require
from dynamics.fixed_step import march
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import FRAME_RATE, ConstantTorque, Motion
from dynamics.systems.pendulum import single_link
from dynamics.tracing import Array, where, whole
from pages.kit import panels
from pages.kit.for_scenes.hanging import check_length
from pages.lessons.pendulum.controls import Params

ENOUGH_SAMPLES = 3000  # a long run of a slow pendulum has no more than this
MOST_STEPS = 200_000
ROUNDING = 1e-16


@dataclass(frozen=True)
class Swing:
    """The pendulum that a set of values describes."""

    p: Params
    model: Model
    omega: float  # of small swings
    inertia: float

    @staticmethod
    def of(p: Params) -> "Swing":
        model = single_link(p.m, p.L, p.c, p.g, p.body == "rod")
        at_rest = oscillation.about_rest(model)
        inertia = at_rest["M"][0, 0]
        return Swing(p, model, np.sqrt(at_rest["K"][0, 0] / inertia), inertia)

    @property
    def start(self) -> tuple[float, float]:
        """Within half a turn of the bottom."""
        return np.radians(panels.wrapped(self.p.theta0)), self.p.omega0

    @property
    def rate(self) -> float:
        """Samples a second: enough that a free swing never covers a radian between two. Half seconds are among them."""
        needed = np.maximum(3 * self.omega, 2 * abs(self.p.omega0))
        smooth = np.minimum(FRAME_RATE, ENOUGH_SAMPLES / self.p.duration)
        return 2 * np.ceil(np.maximum(needed, smooth) / 2)

    @property
    def drive(self) -> ConstantTorque:
        return ConstantTorque((self.p.tau,))

    @property
    def zeta(self) -> float:
        """The damping ratio."""
        return self.p.c / (2 * self.omega)

    @property
    def small_period(self) -> float:
        return 2 * np.pi / self.omega

    @property
    def exact_period(self) -> Array:
        """Without the damping and the torque."""
        return oscillation.exact_period(self.omega, *self.start)

    def accurate(self) -> Motion:
        """A torque can spin a pendulum up without limit, so the run ends early once it covers a radian a sample."""
        p = self.p
        check_length(p.duration, self.rate)
        too_fast = self.rate
        push = abs(p.tau) / self.inertia
        overwhelms = push > 2 * (self.omega**2 + p.c * too_fast)  # gravity and damping then take less than half
        spin_up = where(overwhelms, too_fast / np.maximum(push, ROUNDING), p.duration)
        rate = np.maximum(self.rate, FRAME_RATE / np.minimum(spin_up, p.duration))
        t = sample_times(np.minimum(p.duration, 4 * spin_up), rate)
        return simulate_until_runaway(self.model, self.drive, self.start, t, too_fast)

    def stepped(self, method: str, h: float, duration: float) -> Motion:
        """Short steps are not all kept: at the usual rate, fifty a second are."""
        error = InputError(f"at most {MOST_STEPS} steps are taken", code="too_many_steps", limit=MOST_STEPS)
        require(duration / h <= MOST_STEPS, error)
        spacing = np.minimum(1.2 / self.rate, duration / 50)
        every = whole(np.maximum(np.floor(spacing / h + 1e-9), 1))
        return march(self.model, *self.start, duration, self.drive, method=method, h=h, every=every)

    def small_angle(self, t: Array) -> Array:
        rest = self.p.tau / (self.inertia * self.omega**2)  # where the torque holds this model
        return rest + oscillation.linear_swing(self.omega, self.p.c, self.start[0] - rest, self.p.omega0, t)

    def envelope(self, t: Array) -> Array:
        return oscillation.envelope(self.omega, self.p.c, *self.start, t)


def drift(motion: Motion, accurate: Motion) -> Array:
    """How far the energy balance is out, as a fraction of the true motion's scale, and no less than rounding."""
    return np.maximum(np.abs(motion.balance.residual) / accurate.balance.scale, ROUNDING)
