r"""Planar closed chains of uniform slender rods, with y up and gravity along −y.

    B ●────────● C            B ●──__                   o     o     o
     /          \              /     ──__ C              \     \     \
  A o            o D        A o ─ ─ ─ ─ [●] ─ ─           ●═════●═════●
      four-bar                 slider-crank                   swing

Each is a tree, cut at a pin and closed again by a constraint. Angles are absolute and counter-clockwise: from +x for
A→B, B→C and D→C, and from the downward vertical for the swing's rods.
"""

from dataclasses import replace

import casadi as ca
import numpy as np
from scipy.optimize import brentq

from dynamics.constraints.mechanism import ConstrainedMechanism, Constraint, ParallelAxes, Pin, Prescribed
from dynamics.control.trajectories import SteadyRates
from dynamics.errors import InputError, non_negative, positive
from dynamics.forces import Damper, PointForce
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.kinematics import poses
from dynamics.model import GRAVITY, WORLD, Body, Coupling, Model
from dynamics.rnea import newton_euler
from dynamics.rotations import X
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr

Lengths = tuple[float, float, float, float]  # crank, coupler, rocker, ground

SWING_SPAN = 0.8  # m, between the outer rods
_TURN = np.radians(np.arange(-180, 180))
_CLEAR = 0.95  # a start is clear of the dead points if the cosine of the transmission angle is below this


def _rod(
    name: str, parent: int, length: float, density: float, origin: Parameter = (0, 0, 0), down: bool = False
) -> Body:
    length = positive(name, length)
    m = positive("density", density) * length
    I = m * length**2 / 12
    inertia = Inertia(m, (0, -length / 2, 0), (I, 0, I)) if down else Inertia(m, (length / 2, 0, 0), (0, I, I))
    return Body(name, parent, Revolute(), inertia, origin)


def _tree(bodies: tuple[Body, ...], g: float) -> Model:
    """The second body hangs from the first, and its angle is made absolute."""
    A = np.eye(len(bodies))
    A[1, 0] = -1
    absolute = Coupling(A, np.zeros(len(bodies)), tuple(body.name for body in bodies))
    return Model(bodies, (0, -non_negative("g", g), 0), coupling=absolute)


def _xy(x: float, y: float = 0.0) -> Array:
    return np.array([x, y, 0.0])


def four_bar(
    crank: float = 0.1,
    coupler: float = 0.35,
    rocker: float = 0.3,
    ground: float = 0.4,
    density: float = 2.0,
    g: float = GRAVITY,
    spatial: bool = False,
) -> ConstrainedMechanism:
    """λ is the rocker's force on the coupler at C. `spatial` closes C with all five equations of a revolute joint."""
    bodies = (
        _rod("crank", WORLD, crank, density),
        _rod("coupler", 0, coupler, density, _xy(crank)),
        _rod("rocker", WORLD, rocker, density, _xy(positive("ground", ground))),
    )
    pin = Pin(1, _xy(coupler), 2, _xy(rocker), 3 if spatial else 2)
    return ConstrainedMechanism(_tree(bodies, g), (pin, ParallelAxes(1, 2)) if spatial else (pin,))


def grashof_margin(lengths: Lengths) -> float:
    """Grashof's condition holds if this is not negative: shortest + longest ≤ the other two.

    Some link can then turn right round. At zero, all four can line up: a change point.
    """
    shortest, second, third, longest = sorted(lengths)
    return round(second + third - shortest - longest, 9)


def can_close(lengths: Lengths) -> bool:
    """With room to move: the longest link is shorter than the other three together."""
    return sum(lengths) - max(lengths) >= max(lengths) + 1e-9


def turns_fully(lengths: Lengths) -> bool:
    """Whether AB turns right round with BCD never in line: that triangle survives the longest BD and the shortest."""
    crank, coupler, rocker, ground = lengths
    return min(coupler + rocker - ground - crank, abs(ground - crank) - abs(coupler - rocker)) > 1e-9


def _nearest_clear(angle: float, cosines: Array) -> float:
    """`cosines` are of the transmission angle, at `angle` plus each of `_TURN`."""
    clear = _TURN[np.abs(cosines) <= max(_CLEAR, np.abs(cosines).min())]
    return float(angle + clear[np.argmin(np.abs(clear))])


def _transmission_cosine(lengths: Lengths, angles: Array) -> Array:
    """Of the angle BCD, by the law of cosines. Beyond ±1 the loop cannot close at that crank angle."""
    crank, coupler, rocker, ground = lengths
    BD_squared = crank**2 + ground**2 - 2 * crank * ground * np.cos(angles)
    return (coupler**2 + rocker**2 - BD_squared) / (2 * coupler * rocker)


def _poses(lengths: Lengths, angles: Array, crossed: bool) -> Array:
    """The triangle BCD, turned to fit between B and D."""
    crank, coupler, rocker, ground = lengths
    bend = np.arccos(np.clip(_transmission_cosine(lengths, angles), -1, 1)) * (-1 if crossed else 1)
    turn = np.angle((ground - crank * np.exp(1j * angles)) * (coupler - rocker * np.exp(-1j * bend)))
    return np.c_[angles, turn, turn + bend]


def four_bar_guess(lengths: Lengths, angle: float, crossed: bool = False) -> Array:
    """A pose on the chosen branch. The crank takes the nearest angle at which the loop closes with room."""
    if not can_close(lengths):
        rest = sum(lengths) - max(lengths)
        message = f"the loop cannot close and move: one link is {max(lengths):g} m, and the rest add up to {rest:g} m"
        raise InputError(message, code="cannot_close", longest=max(lengths), rest=rest)
    angle = _nearest_clear(angle, _transmission_cosine(lengths, angle + _TURN))
    return _poses(lengths, np.array([angle]), crossed)[0]


def four_bar_circuit(lengths: Lengths, angle: float, crossed: bool = False) -> Array:
    """The poses that can be reached from this one, in order. A crank that only rocks returns on the other branch."""
    angles = angle + np.linspace(-2 * np.pi, 2 * np.pi, 721)
    blocked = angles[np.abs(_transmission_cosine(lengths, angles)) > 1 + 1e-9]
    if not len(blocked):
        return _poses(lengths, angles[360:], crossed)
    gap = angles[1] - angles[0]
    ends = [blocked[blocked < angle].max(), blocked[blocked > angle].min()]

    def room(x: float) -> float:
        return 1 + 1e-9 - abs(float(_transmission_cosine(lengths, np.array(x))))

    low = brentq(room, ends[0], ends[0] + gap)
    high = brentq(room, ends[1] - gap, ends[1])
    sweep = low + (high - low) * np.sin(np.linspace(0, np.pi / 2, 120)) ** 2
    return np.r_[_poses(lengths, sweep, crossed), _poses(lengths, sweep[::-1], not crossed)]


def slider_crank(
    crank: float = 0.1,
    rod: float = 0.35,
    piston: float = 0.5,
    load: float = 0.0,
    density: float = 2.0,
    g: float = GRAVITY,
) -> ConstrainedMechanism:
    """q = (crank angle, rod angle, the piston's x). `load` pushes the piston along −x. λ is its force on the rod."""
    slider = Body("piston", WORLD, Prismatic(X), Inertia(positive("piston", piston)))
    model = _tree((_rod("crank", WORLD, crank, density), _rod("rod", 0, rod, density, _xy(crank)), slider), g)
    model = replace(model, elements=(PointForce(2, np.zeros(3), _xy(-load)),))
    return ConstrainedMechanism(model, (Pin(1, _xy(rod), 2, np.zeros(3)),))


def slider_crank_guess(crank: float, rod: float, angle: float) -> Array:
    """A rough pose with the piston on the right, at the nearest crank angle from which the rod reaches the guide."""
    angle = _nearest_clear(angle, crank * np.sin(angle + _TURN) / rod)
    return np.array([angle, 0.0, crank * np.cos(angle) + rod])


def at_speed(linkage: ConstrainedMechanism, angle: float, speed: float) -> ConstrainedMechanism:
    """With a motor that holds the crank's speed, whatever that takes."""
    motor = Prescribed(SteadyRates((float(angle),), (float(speed),)))
    return replace(linkage, constraints=(*linkage.constraints, motor))


def with_torque(linkage: ConstrainedMechanism, torque: float, damping: float = 0.0) -> ConstrainedMechanism:
    """With a constant torque on the crank, and a damper there."""
    model = replace(linkage.model, elements=(*linkage.model.elements, Damper(0, float(damping))))
    return replace(linkage, model=model, tau=(float(torque),))


def pin_forces(model: Model, q: Expr, v: Expr, a: Expr, F_C: Expr) -> dict[str, Expr]:
    """Of the ground on the crank (A), the crank on the next link (B), and the ground on the last link (D).

    Newton-Euler gives what each joint of the tree would carry alone; the force at the cut pin takes over part of it.
    """
    force = newton_euler(model, q, v, a).force
    alone = [(X_WB.R @ force[i][3:])[:2] for i, X_WB in enumerate(poses(model, q))]
    load = sum((element.F[:2] for element in model.elements if isinstance(element, PointForce)), ca.SX(2, 1))
    return {"A": alone[0] - F_C, "B": alone[1] - F_C, "C": F_C, "D": alone[2] + F_C - load}


def swing(
    length: float = 0.6, angle: float = 0.6, middle: str = "parallel", density: float = 2.0, g: float = GRAVITY
) -> tuple[ConstrainedMechanism, Array]:
    """A bar on two parallel rods, and its pose at `angle`. q = (left rod, bar, right rod, middle rod).

    The `middle` rod is "parallel" to them and so redundant, "slanted" and so locks the swing, or "absent".
    """
    bodies = [
        _rod("left", WORLD, length, density, _xy(-SWING_SPAN / 2), down=True),
        _rod("bar", 0, SWING_SPAN, density, _xy(0, -length)),
        _rod("right", WORLD, length, density, _xy(SWING_SPAN / 2), down=True),
    ]
    pins: list[Constraint] = [Pin(1, _xy(SWING_SPAN), 2, _xy(0, -length))]
    q = [angle, 0.0, angle]
    if middle != "absent":
        tilt = angle - np.copysign(0.4, angle) if middle == "slanted" else angle
        top = _xy(length * (np.sin(angle) - np.sin(tilt)), length * (np.cos(tilt) - np.cos(angle)))
        bodies.append(_rod("middle", WORLD, length, density, top, down=True))
        pins.append(Pin(1, _xy(SWING_SPAN / 2), 3, _xy(0, -length)))
        q.append(tilt)
    return ConstrainedMechanism(_tree(tuple(bodies), g), tuple(pins)), np.array(q)
