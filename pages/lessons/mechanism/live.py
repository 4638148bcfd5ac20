"""Any described mechanism under the visitor's hand: free, or with motors that bring it back to its start."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dynamics.builder.regularity import check_regular
from dynamics.builder.table import MOST_JOINTS
from dynamics.control.laws import PID, Belief, ComputedTorque, OneOf
from dynamics.control.trajectories import SteadyRates
from dynamics.hands_on.hand import Grip
from dynamics.hands_on.stepping import Handled, carried_on, energies, with_hands
from dynamics.model import Model
from dynamics.tracing import Array, where
from pages.kit.controls import Control, Toggle, Values
from pages.kit.drawing import Dot, Readout, Run
from pages.kit.for_scenes import handled
from pages.kit.live import STEP, Hand, Live, State
from pages.kit.text import Text
from pages.lessons.mechanism import plots
from pages.lessons.mechanism.controls import TABLE, more_controls
from pages.lessons.mechanism.model import each_joint, ends_of, model_of, start_of
from pages.lessons.mechanism.view import framed, shapes_of, skeleton_of

_HANDLES = ("body1", "body2", "tip")
_GRIP = 20.0  # 1/s
_KP, _KD = 36.0, 12.0  # 1/s² and 1/s: critically damped


def _handles(v: Values, model: Model) -> dict[str, tuple[int, Array]]:
    """The body and the point of each. A long chain has only its tip, since each handle adds to the work."""
    last = model.nv - 1
    ends = ends_of(v, model)
    inner = {name: (i, ends[i]) for i, name in enumerate(_HANDLES[:last])} if model.nv <= len(_HANDLES) else {}
    tip = where(np.linalg.norm(ends[last]) > 0, ends[last], model.bodies[last].inertia.com)
    return inner | {"tip": (last, tip)}


def _system(v: Values, hand: Hand, s: State) -> Handled:
    model = model_of(v)
    target = hand.within(4 * s["size"])
    grips = [Grip(body, point, target, hand.holds(name), _GRIP) for name, (body, point) in _handles(v, model).items()]
    home = SteadyRates(tuple(start_of(v).tolist()), (0.0,) * model.nv)
    law = ComputedTorque(PID(home, _KP, _KD), Belief(model))
    return Handled(with_hands(model, *grips), OneOf((law,), (where(v.motors, 1.0, 0.0),)))


class LiveMechanism(Live):
    controls = (TABLE, Toggle("motors", main=True))
    traced_for = ("table",)
    restarts = ("table", *(f"{stem}{i + 1}" for stem in ("q", "qd") for i in range(MOST_JOINTS)))
    handles = _HANDLES

    def more_controls(self, v: Values) -> Sequence[Control]:
        released = Values(v, motion="release")
        kept = [
            control for control in more_controls(released) if control.shown(released) and control.name != "duration"
        ]
        return [replace(control, when={}) for control in kept]

    def start(self, v: Values) -> State:
        model = model_of(v)
        check_regular(model, start_of(v))
        size = skeleton_of(v, model, start_of(v)[None]).size
        return handled.at_rest_in_the_books(q=start_of(v), v=each_joint(v, "qd{}"), size=size)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return energies(model_of(v), s["q"], s["v"])

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand, s), s, STEP)
        handled.check_speed(after["v"])
        return after

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        model = model_of(v)
        system = _system(v, hand, s)
        motion, terms = handled.present(system, s)
        bones = skeleton_of(v, model, motion.q)
        d = bones.ends[0].shape[-1]
        at, force = handled.force_of_hand(system, motion)
        mass = sum(body.inertia.mass for body in model.bodies)
        shapes = shapes_of(v, model, bones)
        shapes.append(
            handled.hand_arrow(at[:, :d], force[:, :d], 0.03 * bones.size / np.maximum(mass, 1e-9), 0.5 * bones.size)
        )
        for name, (body, point) in _handles(v, model).items():
            shapes.append(Dot(bones.place(body, point), 10, colour="blue", handle=name))

        torques: plots.Slot = [
            replace(
                handled.torque_plot(plots.torque_name(i), terms, i, plots.TERMS, unit),
                label=text("words.joint", number=i + 1),
            )
            for i, unit in enumerate(plots.units_of(v, "N·m", "N"))
        ]
        if model.nv > plots.MOST_ROWS:
            equations = plots.joint_equations(v, terms, text, ("hand",))
        else:
            equations = [handled.equation(terms, motion.qdd, ("spring", "friction"), plots.unit_of(v, "N·m", "N"))]
        series = {"q{} (SI)": motion.q, "qd{} (SI)": motion.qd}
        return Run(
            motion.t,
            [framed(shapes, bones, whole_reach=True)],
            [
                [handled.energy_plot(s), *plots.position_slot(v, motion.q, text)],
                plots.mass_slot(v, terms["M"], text),
                torques,
            ],
            equations,
            [Readout("hand_force", np.linalg.norm(force, axis=1), "N", 3)],
            [text("notes.live")],
            columns={heading.format(i + 1): x[:, i] for heading, x in series.items() for i in range(model.nv)},
        )
