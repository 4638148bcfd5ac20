"""The four-bar and the slider-crank."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from dynamics import InputError
from dynamics.constraints.assembly import assemble, mobility
from dynamics.constraints.mechanism import ConstrainedMechanism
from dynamics.constraints.motion import ConstrainedMotion, simulate_constrained
from dynamics.systems import linkages
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import (
    Arrow,
    Bar,
    Curve,
    Dot,
    Equation,
    Line,
    Plate,
    Plot,
    Readout,
    Run,
    Shape,
    Table,
    Term,
    View,
    through,
)
from pages.kit.for_scenes.framing import box_around, room_for
from pages.kit.for_scenes.parts import block, ground, motor, mount, pin
from pages.kit.for_scenes.plane import heading
from pages.kit.text import Text
from pages.lessons.constraints import parts

DURATION = 4.0
_A = np.zeros(2)
_FOUR_BAR_ROOM = 0.35, 1.55  # m: the four lengths together, all at their least, and any one at its most
_IN_LINE = 0.3  # a run stops short of a change point, with the sine of the crank's angle below this


class _Solved(NamedTuple):
    mechanism: ConstrainedMechanism
    motion: ConstrainedMotion
    forces: dict[str, Array]


def lengths_of(v: Values) -> linkages.Lengths:
    return v.crank, v.coupler, v.rocker, v.ground


def started(linkage: ConstrainedMechanism, guess: Array, v: Values) -> tuple[ConstrainedMechanism, Array, Array]:
    """With its drive, and assembled: at the set speed, or at rest under a torque."""
    if v.drive == "speed":
        mechanism = linkages.at_speed(linkage, guess[0], v.speed)
        return mechanism, *assemble(mechanism, guess, [v.speed, 0, 0], hold=[0])
    mechanism = linkages.with_torque(linkage, v.torque, v.damping)
    return mechanism, *assemble(mechanism, guess, hold=[0])


def four_bar_start(v: Values) -> tuple[ConstrainedMechanism, Array, Array]:
    guess = linkages.four_bar_guess(lengths_of(v), np.radians(v.angle), v.branch == "crossed")
    return started(linkages.four_bar(*lengths_of(v), v.density, v.g, v.spatial), guess, v)


def _solve(mechanism: ConstrainedMechanism, q: Array, qd: Array, v: Values) -> _Solved:
    motion = simulate_constrained(mechanism, q, qd, parts.whole_steps(DURATION, v.h, 10))
    forces = numeric(linkages.pin_forces, mechanism.model)(motion.q, motion.qd, motion.qdd, motion.lam[:, :2])
    return _Solved(mechanism, motion, forces)


def _run(solved: _Solved, view: View, own: Plot, note_keys: list[str], v: Values, text: Text) -> Run:
    mechanism, motion, forces = solved
    count = mobility(mechanism, motion.q[0])
    torque = motion.tau[:, 0]
    crank = np.degrees(motion.q[:, 0])
    facts = parts.facts(motion, count) | {
        "first_torque": torque[0],
        "last_torque": abs(torque[-1]),
        "last_angle": crank[-1],
        "turned": np.ptp(crank),
    }
    notes = [text(f"notes.{key}", angle=panels.wrapped(crank)[-1], **facts) for key in note_keys]
    if abs(crank[0] - v.angle) > 0.5:
        notes.append(text("notes.moved_start", wanted=v.angle, angle=panels.wrapped(crank)[0]))

    # At a dead point, only a log axis shows both the ordinary sizes and the last ones.
    if v.drive == "torque":
        drive = Plot("crank_speed", "rad/s", [Curve("crank", motion.qd[:, 0], "applied")])
    elif motion.dead_point:
        drive = Plot("crank_torque", "N·m", [Curve("size", np.abs(torque), "applied", label="|τ|")], log_y=True)
    else:
        drive = Plot("crank_torque", "N·m", [Curve("crank", torque, "applied")])
    sizes = [Curve(f"F_{pin}", np.linalg.norm(force, axis=1), label=f"F_{pin}") for pin, force in forces.items()]
    loads = Plot("pin_forces", "N", sizes, log_y=motion.dead_point)
    energy = panels.energy_plot(motion.balance)
    equations = parts.equations(motion, count, "N·m" if v.mechanism == "four_bar" else "N·m, N·m, N")
    run = parts.run_of(motion, count, view, [[drive, own], [loads], [energy]], equations)
    even = motion.t[:-1] if motion.dead_point else motion.t  # a dead point's last moment falls between two samples
    run.panels[1].append(parts.drift_plot(parts.coarse_runs(mechanism, motion.q[0], motion.qd[0], even, v)))
    run.readouts.append(Readout("crank_torque", torque, "N·m", 3))
    run.columns = {"crank angle (deg)": crank, "coupler angle (deg)": np.degrees(motion.q[:, 1])}
    run.columns |= {f"F_{pin}{axis} (N)": force[:, i] for pin, force in forces.items() for i, axis in enumerate("xy")}
    return replace(run, notes=notes, facts=facts)


def _points(q: Array, v: Values) -> tuple[Array, Array, Array]:
    """B, C and the pen, whose place is given in coupler lengths."""
    B = v.crank * heading(q[:, 0])
    along = v.coupler * heading(q[:, 1])
    across = v.coupler * heading(q[:, 1] + np.pi / 2)
    return B, B + along, B + v.pen_along * along + v.pen_across * across


def _least(v: Values) -> Array:
    """How far a four-bar's view reaches at least."""
    return room_for(sum(lengths_of(v)), *_FOUR_BAR_ROOM) * np.array([0.35, 0.3])


def _open_loop(error: InputError, v: Values, text: Text) -> Run:
    """Lengths that cannot close: the links swing as near to each other as they can, and the gap that is left."""
    t = np.linspace(0, 3, 91)
    flat = np.array(list(product((0, np.pi), repeat=3)))
    best = flat[np.argmin(np.abs(np.cos(flat) @ [v.crank, v.coupler, -v.rocker] - v.ground))]
    q = best + np.outer(np.cos(np.pi * t / 3) ** 2, np.cos(best) * [0.9, 0.4, 0.7])
    B, C, _ = _points(q, v)
    D = np.array([v.ground, 0])
    end = D + v.rocker * heading(q[:, 2])
    gap = np.linalg.norm(C - end, axis=1)
    shapes: list[Shape] = [
        *mount(_A),
        *mount(D),
        Line(through(C, end), 2, "dot", colour="error", name="gap"),
        Bar(through(D, end), 12, colour="third"),
        *_links(B, C),
        pin(end),
        pin(D, handle="ground"),
    ]
    longest = Term("l_max", np.full_like(t, error.details["longest"]), "error")
    rest = Term("Σ l − l_max", np.full_like(t, error.details["rest"]))
    return Run(
        t,
        [box_around(0.05 * sum(lengths_of(v)), _A, D, B, C, end).view(shapes, least=_least(v))],
        [
            [Plot("gap", "m", [Curve("gap", gap, "error")])],
            [Table("lengths", "m", np.c_[list(lengths_of(v))], ["AB", "BC", "DC", "AD"])],
        ],
        [Equation("closure", [longest, "≥", rest], "m")],
        readouts=[Readout("least_gap", gap.min(), "m")],
        notes=[text.error(error)],
    )


def _links(B: Array, C: Array) -> list[Shape]:
    crank = Bar(through(_A, B), 12, colour="first")
    coupler = Bar(through(B, C), 12, colour="second")
    return [crank, coupler, motor(_A, 11), pin(B, handle="crank"), pin(C)]


def _letters(offset: float, B: Array, C: Array, D: Array | None = None) -> list[Shape]:
    """B and C stand off the coupler's ends, so that they stay clear of it as it turns."""
    along = offset * (C - B) / np.linalg.norm(C - B, axis=1, keepdims=True)
    places = {"A": _A - 0.7 * offset, "B": B - along, "C": C + along}
    if D is not None:
        places["D"] = D + offset * np.array([0.7, -0.7])
    return [Dot(place, 0, text=letter) for letter, place in places.items()]


def _four_bar_notes(motion: ConstrainedMotion, v: Values) -> list[str]:
    margin = linkages.grashof_margin(lengths_of(v))
    if motion.dead_point:
        all_in_line = v.drive == "torque" or (margin == 0 and abs(np.sin(motion.q[-1, 0])) < _IN_LINE)
        ending = "change_point" if all_in_line else "dead_point"
        return [ending, "grashof_equal"] if margin == 0 else [ending]
    if v.spatial:
        return ["spatial"]
    if linkages.turns_fully(lengths_of(v)):
        return ["grashof"]
    if margin == 0:
        return ["grashof_equal"]
    return ["grashof_rocker" if margin > 0 else "rocks"]


def run_four_bar(v: Values, text: Text) -> Run:
    try:
        start = four_bar_start(v)
    except InputError as error:
        if error.code != "cannot_close":
            raise
        return _open_loop(error, v, text)
    solved = _solve(*start, v)
    q = solved.motion.q
    size = sum(lengths_of(v))
    B, C, pen = _points(q, v)
    D = np.array([v.ground, 0])
    circuit = _points(linkages.four_bar_circuit(lengths_of(v), q[0, 0], v.branch == "crossed"), v)
    shapes: list[Shape] = [
        *mount(_A),
        *mount(D),
        Line(circuit[2], 2, "dot", colour="second", name="coupler_curve"),
        Plate(through(B, pen, C, B), colour="second", opacity=0.5),
        Bar(through(D, C), 12, colour="third"),
        *_links(B, C),
        pin(D, handle="ground"),
        Dot(pen, 9, colour="second", name="coupler_curve"),
        *parts.force_arrows(0.18 * size, list(zip((_A, B, C, D), solved.forces.values(), strict=True))),
        *_letters(0.06 * size, B, C, D),
    ]
    transmission = np.abs(panels.wrapped(np.degrees(q[:, 2] - q[:, 1])))
    own = Plot("transmission", "°", [Curve("mu", transmission, "body", label="∠BCD")])
    view = box_around(0.08 * size, _A, D, *circuit).view(shapes, least=_least(v))
    return _run(solved, view, own, _four_bar_notes(solved.motion, v), v, text)


def slider_crank_start(v: Values) -> tuple[ConstrainedMechanism, Array, Array]:
    guess = linkages.slider_crank_guess(v.crank, v.coupler, np.radians(v.angle))
    return started(linkages.slider_crank(v.crank, v.coupler, v.piston, v.load, v.density, v.g), guess, v)


def run_slider_crank(v: Values, text: Text) -> Run:
    solved = _solve(*slider_crank_start(v), v)
    motion = solved.motion
    size = v.crank + v.coupler
    B, C, _ = _points(motion.q, v)
    half = 0.08 * size
    near = C[:, 0].min() - 0.15 * size
    far = 1.15 * size
    shapes: list[Shape] = [
        ground((near, -half), (far, -half), 20),
        ground((far, half), (near, half), 20),
        *mount(_A),
        block(C, 2.6 * half, 2 * half, colour="third"),
        *_links(B, C),
        *parts.force_arrows(0.3 * size, list(zip((_A, B, C), solved.forces.values(), strict=False))),
        *_letters(0.14 * size, B, C),
    ]
    if v.load:
        push = np.array([-2 * half * np.sign(v.load), 0])
        shapes.append(Arrow(C + np.array([2.3 * half, 0]) - push / 2, push, 3, colour="external", name="load"))
    own = Plot("piston", "m/s²", [Curve("piston", motion.qdd[:, 2], "body")])
    note = "slider" if v.coupler > v.crank else "short_rod"
    if motion.dead_point:
        note = "rod_upright"
    elif np.ptp(motion.q[:, 0]) < 1e-9 and v.load and abs(np.sin(motion.q[0, 0])) < 1e-9:
        note = "dead_centre"
    corners = np.array([(-v.crank, -v.crank), (far, v.crank)])
    view = box_around(0.12 * size, corners, C).view(shapes, least=(0.97 * room_for(size, 0.15, 0.75), 0))
    return _run(solved, view, own, [note], v, text)
