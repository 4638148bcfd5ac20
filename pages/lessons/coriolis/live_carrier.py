"""The turntable with its puck, and the rod with its bead: spun by hand or by a motor."""

from typing import Any

import numpy as np

from dynamics.analysis.rotating import SpeedControl, bead_on_rod, euler_force, puck_time, rider_view, turntable
from dynamics.hands_on.hand import Grip, RidingGrip
from dynamics.hands_on.stepping import Handled, carried_on, energies, with_hands, within_a_turn
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Equation, Line, Readout, Run, Shape, Term, Trail, View, circle
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.plane import heading, turned
from pages.kit.live import STEP, Hand, Live, State
from pages.kit.text import Text
from pages.lessons.coriolis.model import ROD_LENGTH, TABLE_RADIUS, throw_of
from pages.lessons.coriolis.plots import force_plot, frame_energies, position_columns, position_plots, rotating_terms
from pages.lessons.coriolis.view import aimed_at, aiming, inertial_forces, rod, table

RING = np.array([0.0, 0.8])  # on the table
RING_RADIUS = 0.16  # m
_GRIP = 30.0  # 1/s
_TRAIL = 8.0  # s


def _on_table(v: Values) -> bool:
    return v.system == "turntable"


def _model(v: Values) -> Model:
    return turntable(v.m) if _on_table(v) else bead_on_rod(v.m)


def _edge(v: Values) -> float:
    return TABLE_RADIUS if _on_table(v) else ROD_LENGTH


def _home(v: Values) -> Array:
    """Where the puck or the bead sets out from."""
    return as_array([v.x0, v.y0] if _on_table(v) else [v.r0])


def _launch(v: Values) -> Array:
    return throw_of(v) if _on_table(v) else np.zeros(1)


def _system(v: Values, hand: Hand, s: State) -> Handled:
    """While the puck waits to be thrown, the thrower holds it."""
    model = _model(v)
    last = len(model.bodies) - 1
    inside = hand.within(0.97 * _edge(v))
    home = np.hstack([_home(v), np.zeros(3 - _home(v).size)])
    rider_holds = hand.holds("puck")
    rider_target = tuple(where(rider_holds, as_array(inside), home).tolist())
    model = with_hands(
        model,
        Grip(0, np.array([_edge(v), 0, 0]), hand.within(1.2 * _edge(v)), hand.holds("carrier"), _GRIP / 2),
        Grip(last, np.zeros(3), inside, hand.holds("puck_outside"), _GRIP),
        RidingGrip(last, np.zeros(3), rider_target, np.maximum(rider_holds, s["waiting"]), _GRIP),
    )
    return Handled(model, SpeedControl(model, v.Omega, 1 - hand.holds("carrier")))


def _views(v: Values, text: Text, motion: Motion, seen: dict[str, Array], by_hand: Array) -> list[View]:
    R = turned(motion.q[:, 0])
    here = seen["position"]
    there = np.einsum("nij,nj->ni", R, here)
    edge = _edge(v)
    fixed: list[Shape] = table(v, R) if _on_table(v) else rod(R)
    riding: list[Shape] = table(v) if _on_table(v) else rod()
    if _on_table(v):
        fixed.append(Line(circle(RING_RADIUS, RING, 25), 3, colour="red", R=R, name="ring"))
        riding += [Line(circle(RING_RADIUS, RING, 25), 3, colour="red"), *aiming(v)]
    scale = np.minimum(0.6 / v.m, panels.arrow_scale(0.6 * edge, seen["coriolis"], seen["centrifugal"], seen["euler"]))
    euler = Arrow(here, scale * seen["euler"], 4, colour="olive", name="euler")
    fixed += [
        Trail(there, _TRAIL, 2, gap=0.25, colour="blue"),
        Dot(edge * heading(motion.q[:, 0]), 14, "diamond", colour="grey", handle="carrier"),
        handled.hand_arrow(there, np.einsum("nij,nj->ni", R, by_hand), 0.6 / v.m, 0.6 * edge),
        Dot(there, 15, colour="blue", handle="puck_outside"),
    ]
    riding.append(Trail(here, _TRAIL, 2, gap=0.25, colour="blue"))
    riding += when(v.arrows, *inertial_forces(seen, scale), euler)
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    return [
        View(fixed, 1.15 * edge, title=text("labels.fixed_frame")),
        View(riding, 1.15 * edge, title=text("labels.rotating_frame")),
    ]


class SpunCarrier(Live):
    def start(self, v: Values) -> State:
        if _on_table(v):
            puck_time(_home(v), _launch(v), v.Omega, TABLE_RADIUS)  # refuses a thrower who is off the table
        q = np.hstack([0.0, _home(v)])
        qd = np.hstack([v.Omega, _launch(v)])
        return handled.at_rest_in_the_books(q=q, v=qd, waiting=0.0, sliding=0.0, farthest=0.0)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return energies(_model(v), s["q"], s["v"])

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        """A puck that leaves the table waits with the thrower. A bead starts again at once."""
        held = hand.holds("puck", "puck_outside") > 0
        thrown = hand.pressed == "throw"
        gone = (np.linalg.norm(s["q"][1:]) > _edge(v)) & np.logical_not(held)
        put_back = thrown | gone
        waiting = where(held | thrown, 0.0, where(gone & _on_table(v), 1.0, s["waiting"]))
        free = np.logical_not(held | put_back) & (waiting == 0)
        distance = np.linalg.norm(s["q"][1:] - _home(v))
        return {
            "q": np.hstack([s["q"][0], where(put_back, _home(v), s["q"][1:])]),
            "v": np.hstack([s["v"][0], where(put_back, where(thrown, 1.0, 0.0) * _launch(v), s["v"][1:])]),
            "waiting": waiting,
            "sliding": where(free, s["sliding"] + STEP, 0.0),
            "farthest": where(free, np.maximum(s["farthest"], distance), 0.0),
        }

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand, s), s, STEP)
        return after | {"q": np.hstack([within_a_turn(after["q"][0]), after["q"][1:]])}

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        motion, terms = handled.present(_system(v, hand, s), s)
        seen = numeric(rider_view, _model(v))(motion.q, motion.qd)
        seen["euler"] = euler_force(v.m, seen["position"], motion.qdd[:, 0])
        sideways = (1, 1) if _on_table(v) else (1, 0)  # a bead cannot leave its rod
        by_hand = terms["hand"][:, [1, -1]] * sideways
        acceleration = motion.qdd[:, [1, -1]] * sideways

        newton = rotating_terms(v.m * acceleration, seen)
        newton += ["+", Term("−m (dΩ/dt)×r", seen["euler"], "olive", "euler", folds=False)]
        if not _on_table(v):
            newton += ["+", Term("N", -(seen["coriolis"] + seen["euler"]) * (0, 1), "constraint", "rod_force")]
        newton += ["+", Term("F", by_hand, "hand", "hand_on_puck", ("hand", "hand_work"), folds=False)]
        forces = force_plot(seen)
        forces.curves.append(Curve("euler", np.linalg.norm(seen["euler"], axis=1), "olive"))
        return Run(
            motion.t,
            _views(v, text, motion, seen, by_hand),
            [[handled.energy_plot(s), frame_energies("frame_energy", seen)], [*position_plots(seen)], [forces]],
            [Equation("rotating", newton, "N")],
            [
                Readout("Omega", motion.qd[:, 0], "rad/s", 3),
                Readout("speed", np.linalg.norm(motion.qd[:, 1:], axis=1), "m/s", 3),
            ],
            [text(f"notes.live_{v.system}")],
            columns=position_columns(seen),
        )

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        if not _on_table(v):
            return {}
        position = s["q"][1:]
        turning = abs(s["v"][0]) > 0.95
        home_again = (s["farthest"] > 0.6) & (np.linalg.norm(position - _home(v)) < 0.2) & (s["sliding"] > 1.5)
        in_the_ring = (np.linalg.norm(position - RING) < RING_RADIUS) & (s["sliding"] > 0.4)
        return {"ring": turning & in_the_ring, "boomerang": home_again}

    def poses(self, v: Values, hand: Hand, s: State) -> dict[str, dict[str, float]]:
        return {"carrier": {"Omega": s["v"][0]}, "aim": aimed_at(v, hand.pointer[0], hand.pointer[1])}
