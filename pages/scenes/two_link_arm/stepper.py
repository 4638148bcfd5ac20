"""Newton-Euler one step at a time, drawn on the arm for every sample, with Lagrange's result beside it.

Steps 1 and 2 go outward, 3 and 4 inward, and 5 reads off the torques. The rest call the recursion again with some of
its inputs at zero, for G, C q̇ and the two columns of M.
"""

from typing import NamedTuple

import numpy as np

from dynamics.free_bodies import link_balance, terms_by_energy, terms_by_recursion
from dynamics.tracing import Array, numeric
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Equation, Line, Readout, Shape, Term, View
from pages.kit.text import Text
from pages.scenes._arm import SHOULDER, links
from pages.scenes._framing import Box, box_around
from pages.scenes.two_link_arm.drive import Trial, tip_of
from pages.scenes.two_link_arm.picture import tip_dot, turning_arrow

Link = dict[str, Array]
Parts = list[Term | str]
_IN_FOCUS, _ASIDE = 0.5, 0.14  # opacities of a link
_LONGEST_ARROW = 0.7  # of the arm's reach


class Step(NamedTuple):
    view: View
    equation: Equation
    readouts: list[Readout]
    facts: dict[str, float]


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


def _passes(v: Values, trial: Trial, qd: Array, qdd: Array, force: Array, gravity: bool) -> list[Link]:
    return [numeric(link_balance, trial.arm, tip_of(v), i, gravity)(trial.motion.q, qd, qdd, force) for i in (0, 1)]


def _box(trial: Trial, reach: float) -> Box:
    """The same at every step, so that the arm stays put. Even a still, straight arm has room for its arrows."""
    pose = trial.pose
    middle, sides = pose.elbow.mean(axis=0) / 2 + pose.tip.mean(axis=0) / 4, np.array([[-reach], [reach]])
    by_elbow = pose.elbow[:, None] + sides * (0, 0.18)
    return box_around(0.15 * reach, by_elbow, pose.tip, SHOULDER + 0.18 * sides, middle + 0.35 * sides)


def _only(i: int, trial: Trial) -> list[Shape]:
    return links(trial.pose, (_ASIDE, _IN_FOCUS) if i else (_IN_FOCUS, _ASIDE))


def _outward(i: int, both: list[Link], trial: Trial, reach: float, box: Box) -> tuple[list[Shape], Parts]:
    """Three accelerations head to tail, over their sum."""
    link, n, pose = both[i], "₁₂"[i], trial.pose
    keys = ("carried", "tangential", "centripetal")
    joint, centre = (SHOULDER, pose.elbow)[i], pose.centres[:, i]
    corners = np.cumsum([link[key] for key in keys], axis=0)
    scale = box.arrow_scale(_LONGEST_ARROW * reach, (centre, corners))
    shapes, at = _only(i, trial), centre
    shapes.append(Arrow(centre, scale * link["centre"], 6, f"a_c{i + 1}", opacity=0.8))
    sum_parts: Parts = []
    symbols, colours = (f"a{n}", f"α{n}×r", f"−ω{n}²r"), ("gravity", "inertial", "centrifugal")
    for key, symbol, colour in zip(keys, symbols, colours, strict=True):
        shapes.append(Arrow(at, scale * link[key], 3, colour=colour, name=key, label=symbol))
        sum_parts += [Term(symbol, link[key], colour), "+"]
        at = at + scale * link[key]
    inherited = Arrow(
        joint, scale * link["carried"], 2, colour="gravity", opacity=0.6, name="carried", label=symbols[0]
    )
    shapes.insert(0, inherited)
    parts: Parts = []
    for key, symbol, rate, colour, size in (("omega", "ω", "q̇", "velocity", 0.07), ("alpha", "α", "q̈", "sky", 0.115)):
        largest = max(np.abs(each[key]).max() for each in both)
        arc = turning_arrow(joint, link[key], largest, size * reach, np.pi)
        shapes.append(Line(arc, 2.5, colour=colour, name=key, label=symbol + n))
        parts += [Term(f"{symbol}{n} = {f'{symbol}₁ + ' * i}{rate}{n}", link[key], colour), "│"]
    return shapes, [*parts, *sum_parts[:-1], "=", Term(f"a_c{i + 1}", link["centre"])]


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
    link, n, pose = both[i], "₁₂"[i], trial.pose
    scale = _force_scale(both, trial, tip_force, reach, box)
    largest = max(np.abs(each["moment"]).max() for each in both)
    joint = (SHOULDER, pose.elbow)[i]
    shapes: list[Shape] = [
        Arrow(
            pose.centres[:, i],
            -scale * link["moving"],
            3.5,
            f"−m{n}a_c{i + 1}",
            colour="inertial",
            name="inertial_force",
        ),
        Arrow(joint, scale * link["force"], 3.5, text=f"f{n}", name="joint_force"),
        Line(turning_arrow(joint, link["moment"], largest, 0.09 * reach), 3, colour="orange", name="joint_moment"),
    ]
    if i == 1 and tip_force.any():
        shapes.append(Arrow(pose.tip, scale * tip_force, 3.5, colour="external", name="tip_force"))
    if i == 0 and alone:
        reaction = turning_arrow(pose.elbow, -both[1]["moment"], largest, 0.09 * reach, 0.8 * np.pi)
        shapes.append(Arrow(pose.elbow, -scale * both[1]["force"], 3.5, "−f₂", colour="external", name="reaction"))
        shapes.append(Line(reaction, 3, colour="external", name="reaction"))
    return shapes


def _inward(i: int, both: list[Link], trial: Trial) -> Parts:
    link, n, pose = both[i], "₁₂"[i], trial.pose
    if i:
        lever, force, moment, symbols = pose.tip - pose.elbow, -trial.force, np.zeros(1), ("−F", "−l₂×F")
    else:
        lever, force, moment, symbols = pose.elbow, both[1]["force"], both[1]["moment"], ("f₂", "n₂ + l₁×f₂")
    passed = moment + lever[:, 0] * force[:, 1] - lever[:, 1] * force[:, 0]
    parts: Parts = [Term(f"m{n}a_c{i + 1}", link["moving"], "inertial"), "+", Term(symbols[0], force, "external")]
    parts += ["=", Term(f"f{n}", link["force"]), "│", Term(f"I{n}α{n}", link["turning"], "inertial"), "+"]
    parts += [Term(f"r×m{n}a_c{i + 1}", link["swinging"], "inertial"), "+", Term(symbols[1], passed, "external")]
    return [*parts, "=", Term(f"n{n}", link["moment"], "orange")]


def _call(v: Values, trial: Trial, lagrange: Link, by_lagrange: str) -> tuple[list[Link], Parts]:
    """One more run of the recursion, with only gravity, only the speeds, or only one unit acceleration."""
    motion = trial.motion
    found = numeric(terms_by_recursion, trial.arm)(motion.q, motion.qd)
    call = CALLS[v.ne_step - 6]
    both = _passes(v, trial, motion.qd * call.moving, np.array(call.qdd), np.zeros(2), call.term == "G")
    ours, theirs = (
        terms[call.term] @ call.qdd if call.term == "M" else terms[call.term] for terms in (found, lagrange)
    )
    return both, [Term(call.inputs, ours, "orange"), "=", Term(f"{by_lagrange}: {call.symbol}", theirs, call.colour)]


def step_of(v: Values, trial: Trial, text: Text) -> Step:
    motion, reach, number, by_lagrange = trial.motion, v.l1 + v.l2, v.ne_step, text("labels.lagrange")
    both = _passes(v, trial, motion.qd, motion.qdd, trial.force, True)
    lagrange = numeric(terms_by_energy, trial.arm, tip_of(v))(motion.q, motion.qd, motion.qdd, trial.force)
    rotors, friction = trial.arm.bodies[0].rotor * motion.qdd, trial.terms["friction"]
    moments = np.column_stack([link["moment"] for link in both])
    ours, theirs = moments + rotors + friction, lagrange["torque"] + friction
    force = trial.force if number <= 5 else 0 * trial.force
    pose, box = trial.pose, _box(trial, reach)

    if number <= 2:
        shapes, parts = _outward(number - 1, both, trial, reach, box)
    elif number <= 4:
        i = 4 - number
        shapes = _only(i, trial) + _free_body(i, both, trial, force, reach, box, alone=True)
        source = text("labels.lagrange_links") if v.geared or v.viscous or v.dry else by_lagrange
        parts = [*_inward(i, both, trial), "=", Term(source, (lagrange["torque"] - rotors)[:, i])]
    else:
        shown = both
        parts = [Term("n", moments, "orange"), "+", Term("N²J_m q̈", rotors, "inertial"), "+"]
        parts += [Term("τ_f", friction, "friction"), "=", Term("τ", ours), "=", Term(by_lagrange, theirs)]
        if number > 5:
            shown, parts = _call(v, trial, lagrange, by_lagrange)
        shapes = links(pose, (_IN_FOCUS, _IN_FOCUS))
        shapes += [shape for i in (0, 1) for shape in _free_body(i, shown, trial, force, reach, box, alone=False)]

    readouts = [Readout(f"lagrange{i + 1}", theirs[:, i], "N·m") for i in (0, 1)]
    facts = {"method_gap": np.abs(ours - theirs).max(), "n1": moments[0, 0], "n2": moments[0, 1]}
    facts |= {"f1": np.linalg.norm(both[0]["force"][0]), "f2": np.linalg.norm(both[1]["force"][0])}
    view = box.view([tip_dot(v, pose), *shapes], 0.05 * reach, text(f"options.plane.{v.plane}"))
    return Step(view, Equation("newton_euler", parts, "SI"), readouts, facts)
