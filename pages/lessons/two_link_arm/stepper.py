"""Newton-Euler one step at a time, drawn on the arm for every sample, with Lagrange's result beside it.

Steps 1 and 2 go outward, 3 and 4 inward, and 5 reads off the torques. The rest call the recursion again with some of
its inputs at zero, for G, C q̇ and the two columns of M.
"""

from typing import NamedTuple

import numpy as np

from dynamics.analysis.free_bodies import link_balance, terms_by_energy, terms_by_recursion
from dynamics.tracing import Array, as_array, numeric
from pages.kit.branching import either, when
from pages.kit.drawing import Arrow, Equation, Line, Readout, Shape, Term, View
from pages.kit.for_scenes.arm import SHOULDER, links
from pages.kit.for_scenes.framing import Box, box_around
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import Params
from pages.lessons.two_link_arm.model import Trial, gravity_of, payload_of, tip_of
from pages.lessons.two_link_arm.view import plane_title, tip_dot, turning_arrow

Link = dict[str, Array]
Parts = list[Term | str]
_IN_FOCUS = 0.5  # the opacity of the link that a step is about
_ASIDE = 0.14  # and of the other
_FIRST_CALL = 6  # the step
_LONGEST_ARROW = 0.7  # of the arm's reach


class Step(NamedTuple):
    view: View
    equation: Equation
    readouts: list[Readout]


class Call(NamedTuple):
    term: str
    inputs: str
    symbol: str
    colour: str
    moving: bool = False
    qdd: tuple[float, float] = (0.0, 0.0)


CALLS = (
    Call("G", "NE(q, 0, 0, g)", "G(q)", "gravity"),
    Call("Cv", "NE(q, q̇, 0, 0)", "C(q,q̇) q̇", "velocity", moving=True),
    Call("M", "NE(q, 0, e₁, 0)", "M₁₁, M₂₁", "inertial", qdd=(1.0, 0.0)),
    Call("M", "NE(q, 0, e₂, 0)", "M₁₂, M₂₂", "inertial", qdd=(0.0, 1.0)),
)


def _passes(p: Params, trial: Trial, qd: Array, qdd: Array, force: Array, gravity: bool) -> list[Link]:
    return [numeric(link_balance, trial.arm, tip_of(p), i, gravity)(trial.motion.q, qd, qdd, force) for i in (0, 1)]


def _box(trial: Trial, reach: float) -> Box:
    """The same at every step, so that the arm stays put. Even a still, straight arm has room for its arrows."""
    pose = trial.pose
    middle = np.mean(pose.elbow / 2 + pose.tip / 4, axis=0)
    sides = as_array([[-reach], [reach]])
    by_elbow = pose.elbow[:, None] + sides * (0, 0.18)
    return box_around(0.15 * reach, by_elbow, pose.tip, SHOULDER + 0.18 * sides, middle + 0.35 * sides)


def _largest(both: list[Link], key: str) -> float:
    return np.maximum(np.abs(both[0][key]), np.abs(both[1][key])).max()


def _links(trial: Trial, opacities: tuple[float, float]) -> list[Shape]:
    """In grey, so that the arrows on them stand out."""
    upper, fore = (body.inertia.mass for body in trial.arm.bodies)
    return links(trial.pose, (upper, fore), ("structure", "structure"), opacities)


def _only(i: int, trial: Trial) -> list[Shape]:
    return _links(trial, (_ASIDE, _IN_FOCUS) if i else (_IN_FOCUS, _ASIDE))


def _accelerations(i: int) -> list[tuple[str, str, str]]:
    """The three parts of a centre's acceleration: their keys, symbols and colours."""
    n = "₁₂"[i]
    return [
        ("carried", f"a{n}", "gravity"),
        ("tangential", f"α{n}×r", "inertial"),
        ("centripetal", f"−ω{n}²r", "centrifugal"),
    ]


def _outward_shapes(i: int, both: list[Link], trial: Trial, reach: float, box: Box) -> list[Shape]:
    """Three accelerations head to tail, over their sum."""
    link = both[i]
    n = "₁₂"[i]
    joint = (SHOULDER, trial.pose.elbow)[i]
    centre = trial.pose.centres[:, i]
    corners = np.cumsum(np.stack([link[key] for key, _, _ in _accelerations(i)]), axis=0)
    scale = box.arrow_scale(_LONGEST_ARROW * reach, (centre, corners))
    shapes = [
        Arrow(joint, scale * link["carried"], 2, colour="gravity", opacity=0.6, name="carried", label=f"a{n}"),
        *_only(i, trial),
        Arrow(centre, scale * link["centre"], 6, f"a_c{i + 1}", opacity=0.8),
    ]
    at = centre
    for key, symbol, colour in _accelerations(i):
        shapes.append(Arrow(at, scale * link[key], 3, colour=colour, name=key, label=symbol))
        at = at + scale * link[key]
    for key, symbol, colour, size in (("omega", "ω", "velocity", 0.07), ("alpha", "α", "third", 0.115)):
        largest = _largest(both, key)
        arc = turning_arrow(joint, link[key], largest, size * reach, np.pi)
        shapes.append(Line(arc, 2.5, colour=colour, name=key, label=symbol + n))
    return shapes


def _outward_equation(i: int, link: Link) -> Parts:
    omega = Term(("ω₁ = q̇₁", "ω₂ = ω₁ + q̇₂")[i], link["omega"], "velocity")
    alpha = Term(("α₁ = q̈₁", "α₂ = α₁ + q̈₂")[i], link["alpha"], "third")
    carried, tangential, centripetal = (Term(symbol, link[key], colour) for key, symbol, colour in _accelerations(i))
    centre = Term(f"a_c{i + 1}", link["centre"])
    return [omega, "│", alpha, "│", carried, "+", tangential, "+", centripetal, "=", centre]


def _force_scale(both: list[Link], trial: Trial, tip_force: Array, reach: float, box: Box) -> float:
    """One scale for both links, so that f₂ and its reaction are equally long."""
    pose = trial.pose
    arrows = [(SHOULDER, both[0]["force"]), (pose.elbow, both[1]["force"]), (pose.elbow, -both[1]["force"])]
    arrows += [(pose.centres[:, i], -both[i]["moving"]) for i in (0, 1)]
    return box.arrow_scale(_LONGEST_ARROW * reach, (pose.tip, tip_force), *arrows)


def _free_body(
    i: int, both: list[Link], trial: Trial, tip_force: Array, reach: float, box: Box, alone: bool
) -> list[Shape]:
    """With −m a counted as a force, the arrows on one link add up to nothing."""
    link = both[i]
    n = "₁₂"[i]
    pose = trial.pose
    joint = (SHOULDER, pose.elbow)[i]
    scale = _force_scale(both, trial, tip_force, reach, box)
    largest = _largest(both, "moment")
    inertial = -scale * link["moving"]
    shapes: list[Shape] = [
        Arrow(pose.centres[:, i], inertial, 3.5, f"−m{n}a_c{i + 1}", colour="inertial", name="inertial_force"),
        Arrow(joint, scale * link["force"], 3.5, text=f"f{n}", colour="constraint", name="joint_force"),
        Line(turning_arrow(joint, link["moment"], largest, 0.09 * reach), 3, colour="constraint", name="joint_moment"),
    ]
    if i == 1:
        shapes += when(tip_force.any(), Arrow(pose.tip, scale * tip_force, 3.5, colour="external", name="tip_force"))
    if i == 0 and alone:
        reaction = turning_arrow(pose.elbow, -both[1]["moment"], largest, 0.09 * reach, 0.8 * np.pi)
        shapes.append(Arrow(pose.elbow, -scale * both[1]["force"], 3.5, "−f₂", colour="external", name="reaction"))
        shapes.append(Line(reaction, 3, colour="external", name="reaction"))
    return shapes


def _both_bodies(both: list[Link], trial: Trial, tip_force: Array, reach: float, box: Box) -> list[Shape]:
    shapes = _links(trial, (_IN_FOCUS, _IN_FOCUS))
    for i in (0, 1):
        shapes += _free_body(i, both, trial, tip_force, reach, box, alone=False)
    return shapes


def _cross(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _inward_equation(i: int, both: list[Link], trial: Trial) -> Parts:
    link = both[i]
    n = "₁₂"[i]
    pose = trial.pose
    if i == 1:
        passed_force = Term("−F", -trial.force, "external")
        passed_moment = Term("−l₂×F", -_cross(pose.tip - pose.elbow, trial.force), "external")
    else:
        passed_force = Term("f₂", both[1]["force"], "external")
        passed_moment = Term("n₂ + l₁×f₂", both[1]["moment"] + _cross(pose.elbow, both[1]["force"]), "external")
    moving = Term(f"m{n}a_c{i + 1}", link["moving"], "inertial")
    turning = Term(f"I{n}α{n}", link["turning"], "inertial")
    swinging = Term(f"r×m{n}a_c{i + 1}", link["swinging"], "inertial")
    newton: Parts = [moving, "+", passed_force, "=", Term(f"f{n}", link["force"])]
    euler: Parts = [turning, "+", swinging, "+", passed_moment, "=", Term(f"n{n}", link["moment"], "constraint")]
    return [*newton, "│", *euler]


def _call_equation(call: Call, trial: Trial, lagrange: Link, by_lagrange: str) -> Parts:
    ours = numeric(terms_by_recursion, trial.arm)(trial.motion.q, trial.motion.qd)[call.term]
    theirs = lagrange[call.term]
    if call.term == "M":  # one column of it
        ours = ours @ call.qdd
        theirs = theirs @ call.qdd
    return [Term(call.inputs, ours, "constraint"), "=", Term(f"{by_lagrange}: {call.symbol}", theirs, call.colour)]


def step_notes(p: Params, step: int, text: Text) -> list[str]:
    note = text(f"notes.ne_step{step}")
    if step in (1, _FIRST_CALL):
        note = either(gravity_of(p), note, text(f"notes.ne_step{step}_weightless"))
    if step in (1, 4):  # these show link 1 alone
        return [note]
    return [note, *when(payload_of(p), text("notes.ne_payload", payload=payload_of(p)))]


class Routes(NamedTuple):
    """The two ways to the motors' torques."""

    links: list[Link]  # what Newton-Euler finds on each link
    moments: Array
    rotors: Array
    ours: Array
    lagrange: Link
    theirs: Array


def both_routes(p: Params, trial: Trial) -> Routes:
    motion = trial.motion
    links = _passes(p, trial, motion.qd, motion.qdd, trial.force, gravity=True)
    moments = np.column_stack([link["moment"] for link in links])
    rotors = trial.arm.bodies[0].rotor * motion.qdd
    lagrange = numeric(terms_by_energy, trial.arm, tip_of(p))(motion.q, motion.qd, motion.qdd, trial.force)
    friction = trial.terms["friction"]
    return Routes(links, moments, rotors, moments + rotors + friction, lagrange, lagrange["torque"] + friction)


def step_of(p: Params, step: int, trial: Trial, text: Text) -> Step:
    motion = trial.motion
    reach = p.l1 + p.l2
    box = _box(trial, reach)
    by_lagrange = text("labels.lagrange")
    both, moments, rotors, ours, lagrange, theirs = both_routes(p, trial)
    friction = trial.terms["friction"]

    if step <= 2:
        i = step - 1
        shapes = _outward_shapes(i, both, trial, reach, box)
        parts = _outward_equation(i, both[i])
    elif step <= 4:
        i = 4 - step
        shapes = _only(i, trial) + _free_body(i, both, trial, trial.force, reach, box, alone=True)
        source = either(p.geared + p.viscous + p.dry, text("labels.lagrange_links"), by_lagrange)
        parts = [*_inward_equation(i, both, trial), "=", Term(source, (lagrange["torque"] - rotors)[:, i])]
    elif step < _FIRST_CALL:
        shapes = _both_bodies(both, trial, trial.force, reach, box)
        parts = [Term("n", moments, "constraint"), "+", Term("N²J_m q̈", rotors, "inertial"), "+"]
        parts += [Term("τ_f", friction, "friction"), "=", Term("τ", ours), "=", Term(by_lagrange, theirs)]
    else:
        # One more run of the recursion, with only gravity, only the velocities, or only one unit acceleration.
        call = CALLS[step - _FIRST_CALL]
        qd = motion.qd if call.moving else np.zeros(2)
        no_force = np.zeros(2)
        called = _passes(p, trial, qd, np.array(call.qdd), no_force, gravity=call.term == "G")
        shapes = _both_bodies(called, trial, no_force, reach, box)
        parts = _call_equation(call, trial, lagrange, by_lagrange)

    view = box.view([tip_dot(p, trial.pose), *shapes], 0.05 * reach, plane_title(p, text))
    readouts = [Readout(f"lagrange{i + 1}", theirs[:, i], "N·m") for i in (0, 1)]
    return Step(view, Equation("newton_euler", parts, "SI"), readouts)
