"""The body spinning freely, beside a simpler model of it."""

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.rigid_body.spinning import approximated, flip_interval, flip_times, nears_middle_axis, spin
from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, ClosedForm, Curve, Dash, Equation, Line, Plot, Readout, Run, Table, Term, Trail
from pages.kit.palette import AXIS_COLOURS
from pages.kit.text import Text
from pages.lessons.rigid_body.model import AXES, ChosenBody, degrees_between, tensor_table, triad

DURATION = 10.0
RATE = 48
_ORIGIN = (0, 0, 0)


def _components(prefix: str, rows: Array, dash: Dash = "solid") -> list[Curve]:
    scale = np.abs(rows).max() or 1.0
    clean = (rows / scale).round(7) * scale + 0.0
    return [Curve(prefix + axis, y, hue, dash) for axis, y, hue in zip(AXES, clean.T, AXIS_COLOURS, strict=True)]


def run(v: Values, text: Text) -> Run:
    solid = ChosenBody(v)
    w0 = np.array([v.wx, v.wy, v.wz])
    free = spin(solid.tensor, w0, DURATION, RATE)
    motion = free.motion
    R = free.attitude["R"]
    L_B = free.momentum
    w = free.in_space(motion.qd)
    L = free.in_space(L_B)
    sizes = np.linalg.norm(L, axis=1)
    reach = 1.25 * solid.room
    w_arrow = w * panels.arrow_scale(0.85 * reach, w)
    shapes = [
        *solid.shapes(R),
        *triad(R, _ORIGIN, 1.1 * solid.size, "third", "body_axes"),
        Trail(w_arrow, 1.5, colour="second", name="spin", opacity=0.6),
        Arrow(_ORIGIN, L[0] / (sizes[0] or 1) * reach, 3, "L", colour="ink", name="momentum"),
        Arrow(_ORIGIN, w_arrow, 4, "ω", colour="second", name="spin"),  # the shorter on top, for when they line up
    ]
    rates = Plot("rates", "rad/s", _components("w", motion.qd))
    shares = motion.qd * L_B / 2
    last: list[Plot | Table] = [
        Plot("energy", "J", [*_components("T", shares), Curve("kinetic", motion.energy.astype("f4"), dash="dot")]),
        tensor_table("tensor", solid.tensor),
        solid.principal_table(),
    ]
    flips = flip_times(free) if nears_middle_axis(free) else np.empty(0)
    apart = degrees_between(motion.qd, L_B)
    facts = solid.facts() | {
        "flip_interval": flip_interval(solid.tensor, w0),
        "momentum_drift": np.linalg.norm(L - L[0], axis=1).max() / (sizes[0] or 1),
        "first_dwy": motion.qdd[0, 1],
    }
    if v.shortcut != "none":
        ghost = spin(approximated(solid.tensor, v.shortcut), w0, DURATION, RATE)
        gap = np.degrees(Rotation.from_matrix(R.swapaxes(1, 2) @ ghost.attitude["R"]).magnitude())
        shapes.insert(0, Line(solid.edges, 2, "dot", run=2, R=ghost.attitude["R"], colour="compared", name="ghost"))
        rates.curves += _components("ghost_w", ghost.motion.qd, "dash")
        last.insert(0, Plot("gap", "°", [Curve("ghost", gap.round(4), "compared")]))
        facts |= {"gap": gap.max(), "ghost_wander": degrees_between(ghost.motion.qd, w0).max()}

    least, _, most = w0 @ solid.axes
    halfway = abs(least * most) < 1e-18 and np.isfinite(facts["flip_interval"])  # it starts between two flips
    in_space = Plot("momentum", "kg·m²/s", [*_components("L", L), Curve("size", sizes.astype("f4"), "ink", "dot")])
    tensors = np.broadcast_to(solid.tensor, R.shape)
    inertial: list[Term | str] = [Term("I", tensors, "inertial"), "·", Term("ω̇", motion.qdd, "inertial")]
    turning = Term("ω × I ω", np.cross(motion.qd, L_B), "velocity")
    return Run(
        motion.t,
        [solid.view(shapes, 1.03 * reach)],
        [[rates], [in_space, Plot("momentum_body", "kg·m²/s", _components("L", L_B))], last],
        [Equation("euler", [*inertial, "+", turning, "=", "0"], "N·m")],
        [
            Readout("size", sizes, "kg·m²/s"),
            Readout("kinetic", motion.energy, "J"),
            Readout("apart", apart, "°", 3),
            *[Readout("first_flip", time, "s", 3) for time in flips[:1]],
        ],
        [text("notes.no_products")] if v.shortcut == "diagonal" and facts["gap"] < 1e-6 else [],
        motion.balance,
        facts,
        {f"quaternion.{part} (1)": motion.q[:, i] for i, part in enumerate("wxyz")},
        when(halfway, ClosedForm("exact", facts["flip_interval"] / 2, measure="first_flip")),
    )
