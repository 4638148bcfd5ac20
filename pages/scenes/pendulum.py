"""The pendulum: its three periods, its small-angle model, and what a fixed step does to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from dynamics import InputError, oscillation
from dynamics.equations import torque_terms
from dynamics.fixed_step import march
from dynamics.model import Model
from dynamics.simulation import FRAME_RATE, ConstantTorque, Motion, simulate
from dynamics.systems.pendulum import single_link, tension
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Choice, Slider, Toggle, Values
from pages.kit.drawing import Arrow, Curve, Dot, Line, Plot, Readout, Run, Shape, Table, Trail, View, through
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.scenes._hanging import FULL_TURN, angle_of, bob_size, check_length, energy_plot, hanging, protractor

FIXED_STEP = ("rk4", "semi_implicit", "euler")
CONTROLS = (
    Slider("L", 0.1, 3, 1, 0.01, "m", main=True, limits=(0.001, 1000)),
    Slider("m", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 10_000)),
    Slider("theta0", -180, 180, 60, 1, "°", main=True, limits=FULL_TURN),
    Slider("omega0", -10, 10, 0, 0.05, "rad/s", main=True, limits=(-200, 200)),
    Slider("c", 0, 12, 0, 0.02, "1/s", main=True, limits=(0, 1000)),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", main=True, limits=(0.001, 1000)),
    Choice("body", ("point", "rod"), main=True),
    Slider("tau", -10, 10, 0, 0.05, "N·m", limits=(-10_000, 10_000)),
    Slider("duration", 1, 20, 10, 0.5, "s", limits=(0.1, 300)),
    Choice("method", ("adaptive", *FIXED_STEP)),
    Slider("h", 1, 100, 10, 1, "ms", when={"method": FIXED_STEP}, limits=(0.1, 1000)),
    Toggle("ghost", True),
)
ENOUGH_SAMPLES = 3000  # a long run of a slow pendulum has no more than this
MOST_STEPS = 200_000
TABLE_EVERY = 0.5  # s
TABLE_ROWS = 11
ROUNDING = 1e-16


@dataclass(frozen=True)
class Swing:
    """The pendulum that a set of values describes."""

    v: Values
    model: Model
    omega: float  # of small swings
    inertia: float

    @staticmethod
    def of(v: Values) -> "Swing":
        model = single_link(v.m, v.L, v.c, v.g, v.body == "rod")
        modes = oscillation.normal_modes(model)
        return Swing(v, model, float(modes.omega[0]), float(modes.M[0, 0]))

    @property
    def theta0(self) -> float:
        """The start angle in degrees, within half a turn of the bottom."""
        return float(panels.wrapped(np.array(self.v.theta0)))

    @property
    def start(self) -> tuple[float, float]:
        return float(np.radians(self.theta0)), self.v.omega0

    @property
    def rate(self) -> float:
        """Samples a second: enough that a free swing never covers a radian between two. Half seconds are among them."""
        needed = max(3 * self.omega, 2 * abs(self.v.omega0))
        smooth = min(FRAME_RATE, ENOUGH_SAMPLES / self.v.duration)
        return 2 * float(np.ceil(max(needed, smooth) / 2))

    @property
    def drive(self) -> ConstantTorque:
        return ConstantTorque((self.v.tau,))

    @property
    def rest(self) -> float:
        """Where the torque holds the small-angle model."""
        return self.v.tau / (self.inertia * self.omega**2)

    def accurate(self) -> Motion:
        """A torque can spin a pendulum up without limit, so the run ends early once it covers a radian a sample."""
        duration = self.v.duration
        check_length(duration, self.rate)
        too_fast = self.rate
        span = min(duration, too_fast * self.inertia / max(abs(self.v.tau), ROUNDING))
        while True:
            motion = simulate(self.model, *self.start, span, self.drive, rate=max(self.rate, FRAME_RATE / span))
            if span == duration or np.abs(motion.qd).max() > too_fast:
                return motion
            span = min(duration, 2 * span)

    def stepped(self, method: str, h: float, duration: float) -> Motion:
        """Short steps are not all kept: at the usual rate, fifty a second are."""
        if duration / h > MOST_STEPS:
            raise InputError(f"at most {MOST_STEPS} steps are taken", code="too_many_steps", limit=MOST_STEPS)
        spacing = min(1.2 / self.rate, duration / 50)
        every = max(int(spacing / h + 1e-9), 1)
        return march(self.model, *self.start, duration, self.drive, method=method, h=h, every=every)

    def small_angle(self, t: Array) -> Array:
        return self.rest + oscillation.linear_swing(self.omega, self.v.c, self.start[0] - self.rest, self.v.omega0, t)

    def envelope(self, t: Array) -> Array:
        return oscillation.envelope(self.omega, self.v.c, *self.start, t)


def drift(motion: Motion, accurate: Motion) -> Array:
    """How far the energy's books are out, as a fraction of the true motion's scale, and no less than rounding."""
    return np.maximum(np.abs(motion.balance.residual) / accurate.balance.scale, ROUNDING)


def table_rows(motion: Motion) -> list[int]:
    """The samples nearest to every half second."""
    times = np.arange(0, motion.t[-1] + 1e-9, TABLE_EVERY)[:TABLE_ROWS]
    nearest = np.abs(motion.t - times[:, None]).argmin(axis=1)
    return np.unique(nearest).tolist()


def _view(v: Values, theta: Array, pull: Array, ghost: Curve | None) -> View:
    rod = v.body == "rod"
    along = hanging(theta)
    tip = v.L * along
    weight = v.m * v.g
    scale = v.L * min(0.3 / weight, 1.0 / max(np.abs(pull).max(), weight))
    sweep = np.radians(panels.wrapped(np.degrees(theta)))[:, None] * np.linspace(0, 1, 8)
    shapes: list[Shape] = [*protractor(v.L), Line(hanging(sweep, 0.22 * v.L), width=1.5, colour="grey")]
    size = 12 if rod else bob_size(v.m, 30)
    if ghost:
        other = hanging(np.radians(ghost.y), v.L)
        style: dict[str, Any] = {"colour": ghost.colour, "opacity": 0.55, "name": ghost.name}
        shapes += [Line(through((0, 0), other), width=2, dash="dash", **style), Dot(other, size, **style)]
    shapes += [
        Trail(tip, 0.35, width=3, colour="sky", opacity=0.6),
        Line(through((0, 0), tip), width=bob_size(v.m, 12) if rod else 3, colour="blue" if rod else "ink"),
        Arrow(tip / 2 if rod else tip, (0, -scale * weight), 3, "mg", colour="gravity", name="weight"),
        Arrow((0, 0) if rod else tip, -scale * pull[:, None] * along, 5, colour="constraint", name="tension"),
        Dot((0, 0), 10),
        Dot(tip, size, colour="blue", handle="bob"),
    ]
    return View(shapes, reach=(1.12 * v.L, 1.28 * v.L), centre=(0, -0.13 * v.L))


def _notes(swing: Swing, motion: Motion, facts: dict[str, Any], text: Text) -> list[str]:
    v = swing.v
    free = not (v.c or v.tau)
    cases = {
        "too_fast": facts["cut_short"],
        "fixed_step": v.method != "adaptive",
        "separatrix": free and abs(facts["energy_ratio"] - 1) < 1e-5,
        "over_the_top": free and facts["energy_ratio"] > 1,
        "critical": abs(facts["zeta"] - 1) < 0.005,
        "overdamped": facts["zeta"] > 1,
        "no_period": "period" not in facts,
        "slack": v.body == "point" and facts["least_tension"] < -1e-6,
    }
    for name, holds in cases.items():
        if holds:
            return [text(f"notes.{name}", t=motion.t[-1], **v, **facts)]
    return []


def _facts(swing: Swing, motion: Motion, pull: Array) -> dict[str, Any]:
    """The periods are left out where they do not exist."""
    v = swing.v
    theta = np.degrees(motion.q[:, 0])
    gained = motion.energy[-1] - motion.energy[0]
    above_bottom = motion.energy[0] + swing.inertia * swing.omega**2
    facts = {
        "small_period": 2 * np.pi / swing.omega,
        "zeta": v.c / (2 * swing.omega),
        "energy_ratio": float(oscillation.energy_ratio(swing.omega, *swing.start)),
        "inertia": swing.inertia,
        "final_angle": theta[-1],
        "highest": np.abs(theta).max(),
        "most_tension": pull.max(),
        "least_tension": pull.min(),
        "weight": v.m * v.g,
        "energy_gain": gained / max(above_bottom, ROUNDING),
    }
    _, turning_angles = oscillation.turning_points(motion)
    peaks = np.abs(np.degrees(turning_angles))
    if len(peaks) > 4:
        facts |= {"second_peak": peaks[2], "third_peak": peaks[4], "kept": peaks[4] / peaks[2], "last_peak": peaks[-1]}
    if period := oscillation.measured_period(motion):
        facts |= {"period": period, "excess": period / facts["small_period"] - 1}
    if not v.tau and np.isfinite(exact := oscillation.exact_period(swing.omega, *swing.start)):
        facts["exact_period"] = float(exact)
    return facts


def _ghost(swing: Swing, t: Array, accurate: Motion) -> Curve:
    """What to compare with: for fixed steps the true motion, and otherwise the small-angle model."""
    if swing.v.method == "adaptive":
        name = "small_angle"
        theta = swing.small_angle(t)
    else:
        name = "accurate"
        theta = CubicHermiteSpline(accurate.t, accurate.q[:, 0], accurate.qd[:, 0])(t[t <= accurate.t[-1] + 1e-9])
    return Curve(name, panels.wrapped(np.degrees(theta)), "orange", "dash", wrap=360)


def _angle_plot(swing: Swing, motion: Motion, ghost: Curve | None, facts: dict[str, Any]) -> Plot:
    curves = [Curve("theta", panels.wrapped(np.degrees(motion.q[:, 0])), "blue", wrap=360)]
    if ghost:
        curves.append(ghost)
    if 0 < facts["zeta"] < 0.7 and facts["highest"] < 180 and not swing.v.tau:
        curves.append(Curve("envelope", np.degrees(swing.envelope(motion.t)), "red", "dot"))
    return Plot("angle", "°", curves)


def _phase_plot(swing: Swing, motion: Motion, accurate: Motion) -> Plot:
    """Fixed steps are drawn beside the true orbit, which the far larger separatrix would squeeze out of sight."""
    state = Curve("state", motion.qd[:, 0], "blue", x=panels.wrapped(np.degrees(motion.q[:, 0])), wrap=360)
    if swing.v.method != "adaptive" and swing.v.ghost:
        angle = panels.wrapped(np.degrees(accurate.q[:, 0]))
        other = Curve("accurate", accurate.qd[:, 0], "orange", x=angle, wrap=360, cursor=False)
    else:
        angle, speed = oscillation.orbit(swing.omega, 1.0)
        other = Curve("separatrix", speed, "grey", "dot", x=np.degrees(angle), cursor=False)
    return Plot("phase", "rad/s", [state, other], x_label="θ (°)")


def _table(motion: Motion) -> Table:
    rows = table_rows(motion)
    angles = panels.wrapped(np.degrees(motion.q[rows, 0]))
    return Table("table", "°", angles[None], ["θ"], [f"{t:.3g} s" for t in motion.t[rows]])


def _readouts(v: Values, facts: dict[str, Any], pull: Array, text: Text) -> list[Readout]:
    labels = {"exact_period": text("labels.undamped_period")} if v.c else {}
    names = [name for name in ("period", "exact_period", "small_period") if name in facts]
    periods = [Readout(name, facts[name], "s", label=labels.get(name)) for name in names]
    return [*periods, Readout("tension", pull, "N")]


def run(v: Values, text: Text) -> Run:
    swing = Swing.of(v)
    fixed = v.method != "adaptive"
    accurate = swing.accurate()
    motion = swing.stepped(v.method, v.h / 1000, accurate.t[-1]) if fixed else accurate
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    pull = numeric(tension, swing.model)(motion.q, motion.qd, motion.qdd)[:, 0]
    error = drift(motion, accurate)
    facts = _facts(swing, motion, pull) | {"drift": error.max(), "cut_short": accurate.t[-1] < v.duration}
    ghost = _ghost(swing, motion.t, accurate) if v.ghost else None
    damped = ("friction",) if v.c else ()
    tension_plot = Plot("tension", "N", [Curve("tension", pull, "constraint")])
    return Run(
        motion.t,
        [_view(v, motion.q[:, 0], pull, ghost)],
        [
            [_angle_plot(swing, motion, ghost, facts), _phase_plot(swing, motion, accurate)],
            [energy_plot(swing.model, motion.balance), Plot("drift", "", [Curve("drift", error, "red")], log_y=True)],
            [panels.mass_plot(terms["M"]), tension_plot, _table(motion)],
            [panels.torque_plot("torque", terms, 0, ("inertial", "gravity", *damped))],
        ],
        [panels.motion_equation(terms, motion.qdd, damped)],
        _readouts(v, facts, pull, text),
        _notes(swing, motion, facts, text),
        balance=None if fixed else motion.balance,  # a fixed step's residual is the lesson, and has its own note
        facts=facts,
        columns={"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene("pendulum", CONTROLS, run, pose)
