"""The pendulum: its three periods, its small-angle ghost, and what a fixed step does to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dynamics import oscillation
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
from pages.scenes._hanging import angle_of, bob_size, energy_plot, hanging, protractor

FIXED_STEP = ("rk4", "semi_implicit", "euler")
LONGEST_STEP = 100  # ms
CONTROLS = (
    Slider("L", 0.1, 3, 1, 0.01, "m", main=True),
    Slider("m", 0.1, 5, 1, 0.05, "kg", main=True),
    Slider("theta0", -180, 180, 60, 1, "°", main=True),
    Slider("omega0", -10, 10, 0, 0.05, "rad/s", main=True),
    Slider("c", 0, 12, 0, 0.02, "1/s", main=True),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", main=True),
    Choice("body", ("point", "rod"), main=True),
    Slider("tau", -10, 10, 0, 0.05, "N·m"),
    Slider("duration", 1, 20, 10, 0.5, "s"),
    Choice("method", ("adaptive", *FIXED_STEP)),
    Slider("h", 1, LONGEST_STEP, 10, 1, "ms", when={"method": FIXED_STEP}),
    Toggle("ghost", True),
)
TOO_FAST = 60.0  # rad/s: a radian from one frame to the next
TABLE_EVERY, TABLE_ROWS = 0.5, 11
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
    def start(self) -> tuple[float, float]:
        return float(np.radians(self.v.theta0)), self.v.omega0

    @property
    def drive(self) -> ConstantTorque:
        return ConstantTorque((self.v.tau,))

    @property
    def rest(self) -> float:
        """Where the torque holds the small-angle model."""
        return self.v.tau / (self.inertia * self.omega**2)

    def accurate(self) -> Motion:
        """A torque can spin a light pendulum up without limit, so the run ends early once it is too fast to watch."""
        v = self.v
        span = min(v.duration, TOO_FAST * self.inertia / max(abs(v.tau), 1e-9))
        while True:
            motion = simulate(self.model, *self.start, span, self.drive, rate=FRAME_RATE / min(span, 1))
            if span == v.duration or np.abs(motion.qd).max() > TOO_FAST:
                return motion
            span = min(v.duration, 2 * span)

    def stepped(self, method: str, h: float, duration: float) -> Motion:
        """About fifty steps a second are kept."""
        every = max(int(0.02 / h + 1e-9), 1) if duration >= 1 else 1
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
    return np.abs(motion.t - times[:, None]).argmin(axis=1).tolist()


def _view(v: Values, theta: Array, pull: Array, ghost: Curve | None) -> View:
    along, rod = hanging(theta), v.body == "rod"
    tip, weight = v.L * along, v.m * v.g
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
    v, free = swing.v, not (swing.v.c or swing.v.tau)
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
    return [text(f"notes.{name}", t=motion.t[-1], **v, **facts) for name, holds in cases.items() if holds][:1]


def _facts(swing: Swing, motion: Motion, pull: Array) -> dict[str, Any]:
    """The periods are left out where they do not exist."""
    v, theta, energy = swing.v, np.degrees(motion.q[:, 0]), motion.energy - motion.energy[0]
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
        "energy_gain": energy[-1] / max(above_bottom, ROUNDING),
    }
    if len(peaks := np.abs(np.degrees(oscillation.turning_points(motion)[1]))) > 4:
        facts |= {"second_peak": peaks[2], "third_peak": peaks[4], "kept": peaks[4] / peaks[2], "last_peak": peaks[-1]}
    if period := oscillation.measured_period(motion):
        facts |= {"period": period, "excess": period / facts["small_period"] - 1}
    if not v.tau and np.isfinite(exact := oscillation.exact_period(swing.omega, *swing.start)):
        facts["exact_period"] = float(exact)
    return facts


def run(v: Values, text: Text) -> Run:
    swing, fixed = Swing.of(v), v.method != "adaptive"
    accurate = swing.accurate()
    motion = swing.stepped(v.method, v.h / 1000, accurate.t[-1]) if fixed else accurate
    t, theta, speed = motion.t, np.degrees(motion.q[:, 0]), motion.qd[:, 0]
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    pull = numeric(tension, swing.model)(motion.q, motion.qd, motion.qdd)[:, 0]
    error = drift(motion, accurate)
    facts = _facts(swing, motion, pull) | {"drift": error.max(), "cut_short": accurate.t[-1] < v.duration}

    other = np.interp(t, accurate.t, accurate.q[:, 0]) if fixed else swing.small_angle(t)
    ghost = Curve("accurate" if fixed else "small_angle", panels.wrapped(np.degrees(other)), "orange", "dash", wrap=360)
    angle = panels.wrapped(theta)
    angles = [Curve("theta", angle, "blue", wrap=360), *[ghost] * v.ghost]
    if 0 < facts["zeta"] < 0.7 and facts["highest"] < 180 and not v.tau:
        angles.append(Curve("envelope", np.degrees(swing.envelope(t)), "red", "dot"))
    edge, edge_speed = oscillation.orbit(swing.omega, 1.0)
    phase = [
        Curve("state", speed, "blue", x=angle, wrap=360),
        Curve("separatrix", edge_speed, "grey", "dot", x=np.degrees(edge), cursor=False),
    ]
    rows = table_rows(motion)
    table = Table("table", "°", angle[None, rows], ["θ"], [f"{x:.3g} s" for x in t[rows]])
    damped = ("friction",) if v.c else ()
    periods = [name for name in ("period", "exact_period", "small_period") if name in facts]
    labels = {"exact_period": text("labels.undamped_period")} if v.c else {}
    return Run(
        t,
        [_view(v, motion.q[:, 0], pull, ghost if v.ghost else None)],
        [
            [Plot("angle", "°", angles), Plot("phase", "rad/s", phase, x_label="θ (°)")],
            [energy_plot(swing.model, motion.balance), Plot("drift", "", [Curve("drift", error, "red")], log_y=True)],
            [panels.mass_plot(terms["M"]), Plot("tension", "N", [Curve("tension", pull, "constraint")]), table],
            [panels.torque_plot("torque", terms, 0, ("inertial", "gravity", *damped))],
        ],
        [panels.motion_equation(terms, motion.qdd, damped)],
        [*[Readout(name, facts[name], "s", label=labels.get(name)) for name in periods], Readout("tension", pull, "N")],
        _notes(swing, motion, facts, text),
        balance=None if fixed else motion.balance,  # a fixed step's residual is the lesson, and has its own note
        facts=facts,
        columns={"theta (deg)": theta, "omega (rad/s)": speed},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene("pendulum", CONTROLS, run, pose)
