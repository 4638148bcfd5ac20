"""The arm under its controller, with a hand pulling at its tip and a goal that can be dragged."""

from dataclasses import replace
from typing import Any

import numpy as np

from dynamics.analysis.task_space import pose_of
from dynamics.control.laws import Limited, OneOf
from dynamics.control.servo import modes_of
from dynamics.control.trajectories import Approach, sample
from dynamics.hands_on.hand import Pull
from dynamics.hands_on.stepping import Handled, HandSensor, after_catch, carried_on, energies, with_hands, within_a_turn
from dynamics.systems.arm import check_inertia
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit import panels
from pages.kit.branching import first_that_holds, picked, when
from pages.kit.controls import Choice, Control, Values, arranged
from pages.kit.drawing import Curve, Dot, Line, Plot, Readout, Run, Shape, Trail, View, through
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.arm import SHOULDER, links, reach_for, workspace_edge
from pages.kit.live import STEP, Button, Hand, Live, State, row
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import SLIDERS, TIP_LAWS
from pages.lessons.two_link_arm.model import (
    STATE_SIZES,
    Trial,
    arm_of,
    controller_of,
    estimated_force,
    first_state,
    servo_of,
    tip_of,
)
from pages.lessons.two_link_arm.plots import force_plot, jacobian_table
from pages.lessons.two_link_arm.view import estimate_arrow, loads, plane_title, tip_dot

LAWS = ("impedance", "float", "pd", "pid", "pd_gravity", "feedforward", "computed", "servo", *TIP_LAWS[1:])
_STATES = max(STATE_SIZES.values())
DROPPED = 1.0  # kg
DROP_SPEED = 2.0  # m/s
_FOLLOWING = 7.0  # 1/s, at which the desired configuration approaches the goal
_FLAG = np.array([0.12, 0.17])  # from the goal to its handle, in reaches: the tip has a handle of its own
_TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction")
_DEFAULTS = {"q1_goal": -10, "q2_goal": 70, "viscous": 0.2}


def _controls() -> list[Control]:
    main = "observer_gain stiffness damping apparent_mass kp kd ki kp1 kd1 ki1 delay anti_windup extra_payload"
    more = "q1_goal q2_goal payload plane g m1 m2 l1 l2 com1 com2 I1 I2 viscous dry limit1 limit2 geared gear rotor"
    controls: list[Control] = [Choice("control", (*LAWS, "off"), main=True)]
    for control in arranged(
        SLIDERS, main, f"kp2 kd2 ki2 servo_limit {more} use_inertia use_velocity use_gravity use_friction"
    ):
        shown = {name: allowed for name, allowed in control.when.items() if name != "motion"}
        if control.when.get("motion") == ("step",):
            shown = {"control": ("servo",)}
        own: dict[str, Any] = {"default": _DEFAULTS[control.name]} if control.name in _DEFAULTS else {}
        controls.append(replace(control, when={} if control.name == "extra_payload" else shown, **own))
    return controls


def _under(v: Values, law: str = "computed") -> Values:
    """The values as the recordings' model reads them."""
    if law == "float":
        return Values(v, motion="hold", control="pd_gravity", kp=0.0, kd=0.0, force=0.0, force_angle=0.0)
    return Values(v, motion="hold", control=law, force=0.0, force_angle=0.0)


def _goal(v: Values) -> Array:
    return np.radians(as_array([v.q1_goal, v.q2_goal]))


def _path(v: Values, s: State) -> Approach:
    """The shoulder takes the shorter way round."""
    shoulder, elbow = _goal(v)
    goal = (s["q_d"][0] + within_a_turn(shoulder - s["q_d"][0]), elbow)
    return Approach(tuple(s["q_d"].tolist()), tuple(s["v_d"].tolist()), goal, _FOLLOWING)


def _system(v: Values, hand: Hand, s: State) -> Handled:
    mass = v.m1 + v.m2
    pull = Pull(1, tip_of(v), hand.within(1.2 * (v.l1 + v.l2)), hand.holds("tip"), 80 * mass, 7 * mass)
    held = with_hands(arm_of(_under(v)), pull)
    path = _path(v, s)
    laws = tuple(
        servo_of(v, as_array(path.goal)) if law == "servo" else controller_of(_under(v, law), path, HandSensor(held))
        for law in LAWS
    )
    weights = tuple(where(v.control == law, 1.0, 0.0) for law in LAWS)
    sizes = tuple(STATE_SIZES.get(law, 0) for law in LAWS)
    return Handled(held, Limited(OneOf(laws, weights, sizes), (v.limit1, v.limit2)), _STATES)


def _taking_over(v: Values, s: State) -> State:
    """A law that has just been chosen starts with a state of its own."""
    number = picked(v.control, {law: float(i) for i, law in enumerate((*LAWS, "off"))})
    fresh: Any = np.zeros(_STATES)
    for law, size in STATE_SIZES.items():
        own = np.hstack([first_state(_under(v), law, s["q"], s["v"]), np.zeros(_STATES - size)])
        fresh = where(v.control == law, own, fresh)
    return {"law": number, "z": where(number == s["law"], s["z"], fresh)}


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
        *when(v.control == "observer", estimate_arrow(_under(v), trial, 0.03 * reach / (v.m1 + v.m2))),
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
    buttons = (Button("drop", "L"), Button("unload", "U"), Button("flip", "E"))

    def start(self, v: Values) -> State:
        check_inertia(arm_of(_under(v)))
        q = np.radians([-60.0, 60.0])
        still = np.zeros(2)
        s = handled.at_rest_in_the_books(
            q=q, v=still, z=np.zeros(_STATES), law=-1.0, q_d=q, v_d=still, carried=v.extra_payload
        )
        return s | _taking_over(v, s)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return energies(arm_of(_under(v)), s["q"], s["v"])

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        """A whole payload that is added at once has been dropped, and the arm catches it."""
        added = v.extra_payload - s["carried"]
        caught = where(abs(added - DROPPED) < 1e-9, added, 0.0)
        falling = as_array([0, where(v.plane == "vertical", -DROP_SPEED, 0.0), 0])
        return _taking_over(v, s) | {
            "q": where(v.control == "servo", s["q"], s["q_d"] + within_a_turn(s["q"] - s["q_d"])),
            "v": numeric(after_catch, arm_of(_under(v)), 1, tip_of(v), caught, falling)(s["q"], s["v"]),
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
        observed = force_plot(trial.force, estimated_force(_under(v), motion))
        margin = modes_of(servo_of(v, s["q"]), terms["M"][0], v.viscous).phase_margin
        unstable = (v.control == "servo") & (margin <= 0)
        saturated = (np.abs(terms["total"][0]) > as_array([v.limit1, v.limit2]) - 1e-6).any()
        notes = [(v.control == law, text(f"notes.live_{law}")) for law in (*LAWS, "off")]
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
                [*when(v.control == "observer", observed), handled.energy_plot(s), error, angles],
                [panels.mass_plot(terms["M"]), jacobian_table(trial)],
                [handled.torque_plot("torque", terms, 0, _TERMS)],
                [handled.torque_plot("elbow_torque", terms, 1, _TERMS)],
            ],
            [handled.equation(terms, motion.qdd)],
            [
                Readout("tip_error", np.round(trial.tip_error, 3), "mm", 3),
                Readout("hand_force", np.linalg.norm(trial.force, axis=1), "N", 3),
                *[Readout(f"tau{i + 1}", terms["total"][:, i], "N·m", 3) for i in (0, 1)],
                *when(v.control == "servo", Readout("phase_margin", margin, "°", 3)),
            ],
            first_that_holds((unstable, text("notes.no_margin")), (saturated, text("notes.at_limit")), *notes),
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
        tip = pose_of(arm_of(_under(v)), tip_of(v), _goal(v)).tip
        mirrored = panels.wrapped(2 * np.degrees(np.arctan2(tip[1], tip[0])) - v.q1_goal)
        return {
            "flip": {"q1_goal": mirrored, "q2_goal": -v.q2_goal},
            "goal": {"q1_goal": q1, "q2_goal": q2},
            "drop": {"extra_payload": v.extra_payload + DROPPED},
            "unload": {"extra_payload": 0.0},
        }
