"""The seven joints, side by side or one at a time."""

from itertools import product

import numpy as np

from dynamics.joints import Free
from dynamics.kinematics import frames
from dynamics.simulation import simulate
from dynamics.systems.joint_gallery import ANCHOR, CENTRE, JOINTS, SIZE, gallery, kicked, reactions
from dynamics.tracing import Array, numeric
from pages.kit import palette, panels
from pages.kit.controls import Values
from pages.kit.drawing import (
    Arrow,
    Curve,
    Dot,
    Equation,
    Line,
    Plot,
    Readout,
    Run,
    Shape,
    Table,
    Term,
    View,
    circle,
    through,
)
from pages.kit.text import Text

DURATION = 6.0
_CAMERA = (-65.0, 20.0)
_RIGHT = np.array([-np.sin(np.radians(_CAMERA[0])), np.cos(np.radians(_CAMERA[0])), 0])
_UP = np.array([0.0, 0.0, 1.0])
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = [end for i in range(8) for bit in (1, 2, 4) if not i & bit for end in (i, i | bit)]
_SHADED = np.array([(1, 3, 7, 5, 1), (0, 1, 5, 4, 0), (4, 5, 7, 6, 4)])  # the top, the front and one end
_GRID = ((-1, 1), (0, 1), (1, 1), (-0.6, 0), (0.6, 0), (-0.6, -1), (0.6, -1))  # rows of like mobility
_SPEEDS = {"fixed": "", "revolute": "ω_x", "prismatic": "v_x", "cylindrical": "ω_x v_x", "universal": "q̇₁ q̇₂"}
_SPEEDS |= {"spherical": "ω_x ω_y ω_z", "free": "ω_x ω_y ω_z v_x v_y v_z"}


def _box(size: Array | tuple[float, ...], centre: Array | float = 0.0) -> Array:
    return (_CORNERS * size + centre)[_EDGES]


def _sleeve(half: float) -> Array:
    """A short tube along x."""
    ring = circle(0.045, (0, 0, 0), 13)[:, [2, 0, 1]]
    rings = [np.repeat(ring + np.array([x, 0, 0]), 2, axis=0)[1:-1] for x in (-half, half)]
    return np.vstack([*rings, *[point + np.array([(-half, 0, 0), (half, 0, 0)]) for point in ring[:-1:3]]])


def _hardware(name: str, place: Array, R: Array, origin: Array, colour: str) -> list[Shape]:
    """The part of the joint that stays, in grey, and the part that moves with the brick."""

    def moving(points: Array | list[tuple[float, ...]], width: float = 2) -> Line:
        return Line(points, width, run=2, R=R, origin=origin, colour=colour)

    def still(points: Array | list[tuple[float, ...]], width: float = 4) -> Line:
        return Line(place + points, width, run=2, colour="structure")

    def stand(half: float) -> Line:
        ends = [(x, 0.0, z) for x in (-half, half) for z in (0.0, -0.15)]
        return still([(-half, 0, 0), (half, 0, 0), *ends], 3)

    post = still([(0, 0, -0.15), (0, 0, 0), (-0.08, 0, -0.15), (0.08, 0, -0.15)])
    stem = moving([(0, 0, 0), (0, 0, CENTRE[2] - SIZE[2] / 2)], 4)
    parts: dict[str, list[Shape]] = {
        "fixed": [post, stem, Dot(place, 11, "square", colour=colour)],
        "revolute": [stand(0.1), stem, moving(_sleeve(0.08))],
        "prismatic": [stand(0.3), stem, moving(_box((0.14, 0.08, 0.08)))],
        "cylindrical": [stand(0.3), stem, moving(_sleeve(0.06))],
        "universal": [stand(0.1), stem, moving([(0, -0.1, 0), (0, 0.1, 0)], 4)],
        "spherical": [post, stem, Dot(place, 15, colour=colour)],
        "free": [],
    }
    faces = (_CORNERS * SIZE + CENTRE)[_SHADED]
    shading = [Line(face, 0, fill=True, R=R, origin=origin, colour=colour, opacity=0.3) for face in faces]
    return [*parts[name], *shading, moving(_box(SIZE, CENTRE))]


def _place(index: int) -> Array:
    """On a wall that faces the camera."""
    across, up = _GRID[index]
    return 0.9 * across * _RIGHT + 0.8 * up * _UP


def _bricks(names: list[str], found: dict[str, Array], text: Text) -> list[Shape]:
    shapes: list[Shape] = []
    for i, name in enumerate(names):
        place = _place(i) if len(names) > 1 else np.zeros(3)
        colour = palette.nth(list(JOINTS).index(name))
        shapes += _hardware(name, place, found["R"][:, i], found["origin"][:, i] + place, colour)
        if len(names) > 1:
            label = text(f"options.joint.{name}")
            shapes.append(Dot(place - 0.26 * _UP, 0, text=f"{label}  f = {JOINTS[name].nv}"))
    return shapes


def _counts(text: Text) -> Table:
    counts = [(joint.nv, Free.nv - joint.nv) for joint in JOINTS.values()]
    rows = [text(f"options.joint.{name}") for name in JOINTS]
    return Table("joint_counts", "", counts, rows, [text("labels.freedoms") + " f", text("labels.constraints") + " c"])


def _close_up(name: str, found: dict[str, Array], force: Array) -> list[Shape]:
    """What is added to one brick alone: its spring, the axes, and the joint's force."""
    shapes: list[Shape] = [Line(through(ANCHOR, found["com"][:, 0]), 2, "dot", markers=6, name="tether")]
    for letter, axis in zip("xyz", 0.1 * np.eye(3), strict=True):
        shapes.append(Arrow(-0.36 * _RIGHT - 0.25 * _UP, axis, 1.5, letter, colour="structure"))
    if name != "free":
        vector = force * panels.arrow_scale(0.3, force)
        shapes.append(Arrow(found["origin"][:, 0], vector, colour="constraint", name="joint_force"))
    return shapes


def _components(name: str, unit: str, vectors: Array) -> Plot:
    return Plot(name, unit, [Curve(axis, vectors[:, i], label=axis) for i, axis in enumerate("xyz")])


def run(v: Values, text: Text) -> Run:
    names = list(JOINTS) if v.joint == "all" else [v.joint]
    simulated = list(JOINTS) if v.joint in ("all", "fixed") else names  # a model needs something that moves
    model = gallery(simulated, v.tether)
    motion = simulate(model, model.neutral(), numeric(kicked, model, v.kick)(model.neutral()), DURATION, rate=40)
    found = frames(model, motion.q)
    shapes = _bricks(names, found, text)
    energy = panels.energy_plot(motion.balance, lean=True)
    free = sum(JOINTS[name].nv for name in names)
    held = 6 * len(names) - free

    slots: list[list[Plot | Table]]
    if v.joint == "all":
        view = View(shapes, (1.3, 1.15), (0, 0, 0.05), _CAMERA)
        slots = [[_counts(text)], [energy]]
        readouts = []
    else:
        loads = numeric(reactions, model)(motion.q, motion.qd, motion.qdd).reshape(len(motion.t), -1, 6).round(12)
        force = _components("reaction_force", "N", loads[:, 0, 3:])
        moment = _components("reaction_moment", "N·m", loads[:, 0, :3])
        speeds = [Curve(f"v{i + 1}", motion.qd[:, i], label=name) for i, name in enumerate(_SPEEDS[v.joint].split())]
        view = View(shapes + _close_up(v.joint, found, loads[:, 0, 3:]), 0.45, (0, 0, 0.1), _CAMERA)
        slots = [[force], [moment]]
        if speeds:
            slots = [[Plot("joint_speeds", "rad/s, m/s", speeds)], [force], [moment, energy]]
        readouts = [Readout("freedoms", free), Readout("constraints", held)]

    each = np.ones(len(motion.t))
    counting: list[Term | str] = [Term("6 n_b", 6 * len(names) * each), "−", Term("Σ c", held * each, "constraint")]
    return Run(
        motion.t,
        [view],
        slots,
        [Equation("freedoms", [*counting, "=", Term("f", free * each)])],
        readouts=readouts,
        notes=[text(f"notes.joint_{v.joint}")],
        balance=motion.balance,
        facts={"freedoms": free, "constraints": held},
    )
