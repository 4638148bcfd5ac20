"""The arm under its controller, with a hand pulling at its tip and a goal that can be dragged."""

from dataclasses import replace
from typing import Any

import numpy as np

from dynamics.analysis.task_space import pose_of
from dynamics.control.laws import Limited, OneOf
from dynamics.control.trajectories import Approach, sample
from dynamics.hands_on.hand import Pull
from dynamics.hands_on.handled import Handled, after_catch, carried_on, energies, with_hands, within_a_turn
from dynamics.systems.arm import check_inertia
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit import panels
from pages.kit.controls import Choice, Control, Values, arranged
from pages.kit.depending import when
from pages.kit.drawing import Curve, Dot, Line, Plot, Readout, Run, Shape, Trail, View, through
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.arm import SHOULDER, links, reach_for, workspace_edge
from pages.kit.live import STEP, Button, Hand, Live, State, row
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import SLIDERS
from pages.lessons.two_link_arm.model import Trial, arm_of, controller_of, tip_of
from pages.lessons.two_link_arm.view import loads, plane_title, tip_dot

LAWS = ("impedance", "float", "pd", "pid", "pd_gravity", "feedforward", "computed")
DROPPED = 1.0  # kg
DROP_SPEED = 2.0  # m/s
_FOLLOWING = 7.0  # 1/s, at which the desired configuration approaches the goal
_FLAG = np.array([0.12, 0.17])  # from the goal to its handle, in reaches: the tip has a handle of its own
_TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction")
_DEFAULTS = {"q1_goal": -10, "q2_goal": 70, "viscous": 0.2}


def _controls() -> list[Control]:
    main = "stiffness damping kp kd ki extra_payload"
    more = "q1_goal q2_goal payload plane g m1 m2 l1 l2 com1 com2 I1 I2 viscous dry limit1 limit2 geared gear rotor"
    controls: list[Control] = [Choice("control", (*LAWS, "off"), main=True)]
    for control in arranged(SLIDERS, main, f"{more} use_inertia use_velocity use_gravity use_friction"):
        shown = {name: allowed for name, allowed in control.when.items() if name != "motion"}
        own: dict[str, Any] = {"default": _DEFAULTS[control.name]} if control.name in _DEFAULTS else {}
        controls.append(replace(control, when={} if control.name == "extra_payload" else shown, **own))
    return controls


def _under(v: Values, law: str = "computed") -> Values:
    """The values as the recordings' model reads them."""
    if law == "float":
        return Values(v, motion="hold", control="pd_gravity", kp=0.0, kd=0.0, force=0.0)
    return Values(v, motion="hold", control=law, force=0.0)


def _goal(v: Values) -> Array:
    return np.radians(as_array([v.q1_goal, v.q2_goal]))


def _path(v: Values, s: State) -> Approach:
    """The shoulder takes the shorter way round."""
    shoulder, elbow = _goal(v)
    goal = (s["q_d"][0] + within_a_turn(shoulder - s["q_d"][0]), elbow)
    return Approach(tuple(s["q_d"].tolist()), tuple(s["v_d"].tolist()), goal, _FOLLOWING)


def _system(v: Values, hand: Hand, s: State) -> Handled:
    laws = tuple(controller_of(_under(v, law), _path(v, s)) for law in LAWS)
    weights = tuple(where(v.control == law, 1.0, 0.0) for law in LAWS)
    mass = v.m1 + v.m2
    pull = Pull(1, tip_of(v), hand.within(1.2 * (v.l1 + v.l2)), hand.holds("tip"), 80 * mass, 7 * mass)
    return Handled(with_hands(arm_of(_under(v)), pull), Limited(OneOf(laws, weights), (v.limit1, v.limit2)), 2)


def _shapes(v: Values, trial: Trial) -> list[Shape]:
    reach = v.l1 + v.l2
    goal = pose_of(trial.arm, tip_of(v), _goal(v)).tip
    flag = goal + reach * _FLAG
    desired = through(SHOULDER, trial.desired.elbow, trial.desired.tip)
    return [
        workspace_edge(reach),
        Line(desired, 9, markers=12, colour="orange", opacity=0.45, name="desired"),
        Line(through(goal, flag), 2, colour="orange"),
        Dot(goal, 24, "circle-open", colour="orange", name="goal"),
        Dot(flag, 16, "triangle-right", colour="orange", handle="goal"),
        Trail(trial.pose.tip, 1.2, colour="blue", opacity=0.6),
        *links(trial.pose),
        *loads(_under(v), trial),
        handled.hand_arrow(trial.pose.tip, trial.force, 0.03 * reach / (v.m1 + v.m2), 0.45 * reach),
        tip_dot(_under(v), trial.pose),
    ]


def _trial(v: Values, hand: Hand, s: State) -> Trial:
    system = _system(v, hand, s)
    motion, terms = handled.present(system, s)
    _, force = handled.force_of_hand(system, motion)
    arm = arm_of(_under(v))
    q_desired = row(s["q_d"])
    pose, desired = (pose_of(arm, tip_of(v), q) for q in (motion.q, q_desired))
    return Trial(arm, motion, terms, force[:, :2], pose, q_desired, desired, ran_away=False)


class LiveArm(Live):
    controls = _controls()
    handles = ("tip", "goal")
    buttons = (Button("drop", "L"), Button("unload", "U"))

    def start(self, v: Values) -> State:
        check_inertia(arm_of(_under(v)))
        q = np.radians([-60.0, 60.0])
        still = np.zeros(2)
        return handled.at_rest_in_the_books(q=q, v=still, z=still, q_d=q, v_d=still, carried=v.extra_payload)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return energies(arm_of(_under(v)), s["q"], s["v"])

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        """A whole payload that is added at once has been dropped, and the arm catches it."""
        added = v.extra_payload - s["carried"]
        caught = where(abs(added - DROPPED) < 1e-9, added, 0.0)
        falling = as_array([0, where(v.plane == "vertical", -DROP_SPEED, 0.0), 0])
        return {
            "q": s["q_d"] + within_a_turn(s["q"] - s["q_d"]),
            "v": numeric(after_catch, arm_of(_under(v)), 1, tip_of(v), caught, falling)(s["q"], s["v"]),
            "z": where(v.control == "pid", s["z"], np.zeros(2)),
            "carried": v.extra_payload,
        }

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand, s), s, STEP)
        handled.check_speed(after["v"])
        q_d, v_d, _ = sample(_path(v, s), [STEP])
        return after | {"q_d": q_d[0], "v_d": v_d[0]}

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        trial = _trial(v, hand, s)
        motion, terms = trial.motion, trial.terms
        reach = v.l1 + v.l2
        q1, q2 = np.degrees(motion.q).T
        error = Plot("error", "mm", [Curve("tip_error", np.round(trial.tip_error, 6), "red")])
        angles = Plot("angles", "°", [Curve("q1", q1, "blue", wrap=360), Curve("q2", q2, "orange", wrap=360)])
        saturated = (np.abs(terms["total"][0]) > as_array([v.limit1, v.limit2]) - 1e-6).any()
        notes = [note for law in (*LAWS, "off") for note in when(v.control == law, text(f"notes.live_{law}"))]
        return Run(
            motion.t,
            [
                View(
                    _shapes(v, trial),
                    (0.72 * reach, 0.86 * reach),
                    (0.38 * reach, -0.1 * reach),
                    title=plane_title(v, text),
                )
            ],
            [
                [handled.energy_plot(s), error, angles],
                [panels.mass_plot(terms["M"])],
                [handled.torque_plot("torque", terms, 0, _TERMS)],
                [handled.torque_plot("elbow_torque", terms, 1, _TERMS)],
            ],
            [handled.equation(terms, motion.qdd)],
            [
                Readout("tip_error", np.round(trial.tip_error, 3), "mm", 3),
                Readout("hand_force", np.linalg.norm(trial.force, axis=1), "N", 3),
                *[Readout(f"tau{i + 1}", terms["total"][:, i], "N·m", 3) for i in (0, 1)],
            ],
            [*when(np.logical_not(saturated), *notes), *when(saturated, text("notes.at_limit"))],
            columns={"tip_x (m)": trial.pose.tip[:, 0], "tip_y (m)": trial.pose.tip[:, 1]}
            | {f"qd{i + 1} (rad/s)": motion.qd[:, i] for i in (0, 1)},
        )

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        trial = _trial(v, hand, s)
        error = trial.tip_error[0]
        force = np.linalg.norm(trial.force[0])
        still = np.abs(s["v"]).max() < 0.05
        alone = hand.holds("tip") == 0
        weighed_down = (v.plane == "vertical") & (v.g > 9)
        return {
            "float": alone & still & weighed_down & (error > 200) & (trial.pose.tip[0, 1] > 0.3),
            "load": alone & weighed_down & (v.extra_payload >= 2) & (error < 1),
            "spring": (v.control == "impedance")
            & still
            & (error > 80)
            & (abs(force / np.maximum(error, 1) - 0.1) < 0.005),
        }

    def poses(self, v: Values, hand: Hand, s: State) -> dict[str, dict[str, float]]:
        x, y = hand.pointer[:2] - (v.l1 + v.l2) * _FLAG
        q1, q2 = reach_for(v.l1, v.l2, (x, y), v.q2_goal)
        return {
            "goal": {"q1_goal": q1, "q2_goal": q2},
            "drop": {"extra_payload": v.extra_payload + DROPPED},
            "unload": {"extra_payload": 0.0},
        }
