"""The inertia tensor: as the body is shaped, and as the frame is turned and shifted."""

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.integrators import sample_times
from dynamics.tracing import Array
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Equation, Line, Plot, Readout, Run, Term
from pages.kit.text import Text
from pages.lessons.rigid_body.controls import ENTRIES
from pages.lessons.rigid_body.model import ChosenBody, degrees_between, tensor_facts, tensor_table, triad

TURN_TIME = 8.0  # s
_ORIGIN = np.zeros(3)


def _about(axis: str, angles: Array) -> Array:
    return Rotation.from_rotvec(np.multiply.outer(angles, np.eye(3)["xyz".index(axis)])).as_matrix()


def _entries(tensors: Array, x: Array | None = None) -> list[Curve]:
    return [
        Curve(name, tensors[:, i, j], dash="solid" if i == j else "dash", x=x, cursor=x is None)
        for name, (i, j) in ENTRIES.items()
    ]


def shaped(v: Values, text: Text) -> Run:
    """A shaft turns the body steadily about z, through its centre of mass."""
    solid = ChosenBody(v)
    t = sample_times(TURN_TIME, 15)
    w = np.array([0, 0, 2 * np.pi / TURN_TIME])
    R = _about("z", w[2] * t)
    L_B = solid.tensor @ w
    L = R @ L_B
    apart = degrees_between(w, L_B)
    reach = 1.4 * solid.room
    shapes = [
        *solid.principal_shapes(R),
        *solid.shapes(R),
        *triad(R, _ORIGIN, 0.5 * solid.size, "guide", "body_axes"),
        Arrow(_ORIGIN, (0, 0, 0.95 * reach), 3, "ω", colour="second", name="spin"),
        Arrow(_ORIGIN, L / np.linalg.norm(L_B) * 0.75 * reach, 3, "L", colour="ink", name="momentum"),
    ]
    bearing = np.cross(w, L) if apart > 1e-9 else np.zeros_like(L)
    shaft = Plot("shaft", "N·m", [Curve("about_x", bearing[:, 0], "first"), Curve("about_y", bearing[:, 1], "second")])
    momentum, tensor, spin = (np.broadcast_to(x, (len(t), *x.shape)) for x in (L_B, solid.tensor, w))
    parts: list[Term | str] = [Term("L", momentum, "ink"), "=", Term("I", tensor, "inertial"), "·"]
    return Run(
        t,
        [solid.view(shapes, reach)],
        [
            [tensor_table("tensor", solid.tensor)],
            [solid.principal_table()],
            [Plot("in_room", "kg·m²", _entries(R @ solid.tensor @ R.swapaxes(1, 2))), shaft],
        ],
        [Equation("momentum", [*parts, Term("ω", spin, "second")], "kg·m²/s")],
        [Readout("mass", solid.inertia.mass, "kg", 3), Readout("apart", apart, "°", 3)],
        [text("notes.equivalent_box" if v.body == "typed" else "notes.on_a_shaft")],
        facts=solid.facts() | {"shaft_moment": float(np.linalg.norm(bearing[0]))},
    )


def new_frame(v: Values) -> tuple[Array, Array]:
    """R, which gives coordinates in the new frame and so undoes its turn; and that frame's origin, in body axes."""
    return _about(v.axis, np.radians(-v.turn)), np.array([v.shift_x, v.shift_y, v.shift_z])


def reframed(v: Values, text: Text) -> Run:
    solid = ChosenBody(v)
    R, shift = new_frame(v)
    seen = solid.inertia.moved(R, -R @ shift)
    tensor = seen.tensor_about(_ORIGIN)

    turns = np.linspace(-180, 180, 121)
    every = _about(v.axis, np.radians(-turns))
    curves = _entries(every @ solid.inertia.tensor_about(shift) @ every.swapaxes(1, 2), turns)
    here = [tensor[at] for at in ENTRIES.values()]
    curves.append(Curve("now", here, "ink", x=np.full(6, v.turn), markers=True, cursor=False))

    still = np.eye(3)
    length = 1.2 * solid.size
    shapes = [
        *solid.shapes(still),
        *triad(still, _ORIGIN, 0.75 * length, "guide", "body_axes"),
        Dot(_ORIGIN, 8),
        Line([_ORIGIN, shift], 2, "dot", colour="second", name="shift"),
        *triad(R.T, shift, length, "compared", "new_frame", "′"),
    ]
    terms = [("I′", tensor, "compared"), ("R", R, "ink"), ("I", solid.tensor, "inertial")]
    terms.append(("m (d² 1 − d dᵀ)", tensor - seen.tensor, "second"))
    new, turn, old, moved = (Term(symbol, [value, value], hue) for symbol, value, hue in terms)
    return Run(
        np.array([0.0, 1.0]),
        [solid.view(shapes, 1.2 * solid.room + max(np.linalg.norm(shift) / 2 - 0.1, 0), shift / 2)],
        [
            [tensor_table("new_tensor", tensor)],
            [tensor_table("tensor", solid.tensor), solid.principal_table()],
            [Plot("against_turn", "kg·m²", curves, x_label=text("words.turn_axis"))],
        ],
        [Equation("reframed", [new, "=", turn, "·", old, "· Rᵀ", "+", moved], "kg·m²")],
        [Readout("trace", np.trace(tensor), "kg·m²"), Readout("shift", np.linalg.norm(shift), "m", 3)],
        [text("notes.equivalent_box")] if v.body == "typed" else [],
        facts=solid.facts() | tensor_facts(tensor, "new_"),
    )
