"""The skate and the wheel: two constraints on velocities, of which only one is nonholonomic."""

import numpy as np

from dynamics.constraints.assembly import mobility, twist
from dynamics.constraints.mechanism import ConstrainedMechanism
from dynamics.constraints.motion import ConstrainedMotion, simulate_constrained
from dynamics.integrators import sample_times
from dynamics.systems.skate import skate, wheel
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Plate, Plot, Readout, Run, Shape, Trail, View
from pages.kit.for_scenes.framing import box_around
from pages.kit.for_scenes.parts import disc, ground, pin
from pages.kit.for_scenes.plane import turned
from pages.kit.text import Text
from pages.lessons.constraints import parts

RADIUS = 0.3  # m, of the wheel
SKATE_TIME = 8.0  # s
WHEEL_TIME = 2.5
_SKATE = np.array([(-0.2, 0.07), (0.12, 0.07), (0.26, 0), (0.12, -0.07), (-0.2, -0.07), (-0.2, 0.07)])
_WIDEST = 8.0  # m: the view follows a skate whose track is wider


def _run(
    mechanism: ConstrainedMechanism, motion: ConstrainedMotion, view: View, plot: Plot, unit: str, note: str
) -> Run:
    count = mobility(mechanism, motion.q[0])
    twisted = round(twist(mechanism, motion.q[-1]), 12)
    reachable = count.coordinates if twisted else count.freedoms
    return Run(
        motion.t,
        [view],
        [
            [plot],
            [Plot("grip", "N", [Curve("lambda", motion.lam[:, 0], "constraint", label="λ")])],
            [panels.energy_plot(motion.balance, lean=True)],
        ],
        parts.equations(motion, count, unit),
        readouts=[Readout("speeds", count.freedoms), Readout("reachable", reachable)],
        notes=[note],
        balance=motion.balance,
        facts=parts.facts(motion, count) | {"twist": twisted},
    )


def run_skate(v: Values, text: Text) -> Run:
    mechanism = skate(np.radians(v.slope), v.offset, g=v.g)
    motion = simulate_constrained(mechanism, [0, 0, -np.pi / 2], [0, -v.push, v.spin], sample_times(SKATE_TIME, 60))
    blade = motion.q[:, :2]
    R = turned(motion.q[:, 2])
    size = min(max(np.ptp(blade, axis=0).max() / 4, 1), _WIDEST / 4)
    shapes: list[Shape] = [
        Trail(blade, SKATE_TIME, 2, colour="body", opacity=0.5, name="track"),
        Plate(1.5 * size * _SKATE, R=R, origin=blade, colour="body"),
        Dot(blade + v.offset * R[:, :, 0], 7),
        *parts.force_arrows(0.9 * size, [(blade, motion.lam * R[:, :, 1])], "ice_force"),
    ]
    if v.slope and v.g:
        shapes.append(Arrow(blade, (0, -0.7 * size), 3, colour="gravity", name="downhill"))
    view = box_around(0.5 * size, blade).view(shapes)
    if np.ptp(blade, axis=0).max() > _WIDEST:
        view = View(shapes, _WIDEST / 3, blade)
    place = Plot("place", "m", [Curve("across", blade[:, 0]), Curve("uphill", blade[:, 1])])
    run = _run(mechanism, motion, view, place, "N, N, N·m", text("notes.skate"))
    run.facts = {**run.facts, "descent": -blade[:, 1].min()}
    run.columns = {"theta (deg)": np.degrees(motion.q[:, 2])}
    return run


def run_wheel(v: Values, text: Text) -> Run:
    slope = np.radians(v.slope)
    mechanism = wheel(slope, RADIUS, g=v.g)
    motion = simulate_constrained(mechanism, [0, 0], [0, 0], sample_times(WHEEL_TIME, 80))
    x, theta = motion.q.T
    down, up = turned(np.array(-slope)).T
    hub = x[:, None] * down + RADIUS * up
    R = turned(theta - slope)
    ends = np.outer([-0.5, max(x[-1], 1.5) + 0.5], down)
    shapes: list[Shape] = [
        ground(*ends),
        Trail(hub - RADIUS * R[:, :, 1], WHEEL_TIME, colour="body", opacity=0.5),
        disc(hub, RADIUS, turned(theta - slope - np.pi / 2)),
        pin(hub),
        *parts.force_arrows(0.5, [(x[:, None] * down, motion.lam * down)], "ground_force"),
    ]
    rolled = [Curve("x", x, label="x"), Curve("arc", -RADIUS * theta, "compared", "dash", label="−rθ")]
    view = box_around(0.2, ends, hub + RADIUS * up).view(shapes)
    return _run(mechanism, motion, view, Plot("rolled", "m", rolled), "N, N·m", text("notes.wheel"))
