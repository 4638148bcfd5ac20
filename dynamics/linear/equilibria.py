"""Where can a mechanism rest? Where it takes no torque to hold it: G(q) + springs − applied forces = 0.

Newton's method is run from many guesses, spread evenly over the joints' ranges. Where a whole range of poses will do,
as for a cart on a level rail, it is drawn to the one nearest to a given pose. A prescribed motion counts as it is
at the model's time, so a steady spin has equilibria in its turning frame.
"""

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.crba import crba
from dynamics.energy import potential_energy
from dynamics.equations import inverse_dynamics
from dynamics.forces import LineSpring
from dynamics.integrators import iterate
from dynamics.joints import Revolute
from dynamics.model import Model
from dynamics.tracing import Array, Expr, as_array, indices, numeric, scalar
from dynamics.tracing.remembering import remembered

_STEPS = 40  # from each guess
_POLISHING = 6  # the last of them no longer pull toward the given pose
_LONGEST_STEP = 0.7  # rad
_DAMPING = 1e-10
_RESTING = 1e-7  # rad or m from the true equilibrium, as the slope has it
SAME = 1e-3  # rad or m. Where two equilibria merge, Newton's method gets no closer than about this.
_CLOSING_RATE = 3.0  # 1/s: with it, a pose that leaves a loop open is not at rest
FAR = 1e12


def turning(model: Model) -> list[bool]:
    """For each coordinate, whether it is an angle."""
    joints = [isinstance(body.joint, Revolute) for body in model.bodies for _ in range(body.joint.nv)]
    if not model.coupling:
        return joints
    own = np.array(ca.DM(model.coupling.A)) != 0
    return [joints[row] for row in own.argmax(axis=0)] if own.size else []


def inertia(model: Model, q: Expr) -> Expr:
    return model.loops.inertia(model, q) if model.loops else crba(model, q)


def imbalance(model: Model, q: Expr, v: Expr) -> Expr:
    """−M q̈ with the motors off."""
    rest = ca.SX(model.nv, 1)
    if model.loops:
        return ca.densify(-inertia(model, q) @ model.loops.accelerate(model, q, v, rest, _CLOSING_RATE))
    return ca.densify(inverse_dynamics(model, q, v, rest))


@remembered
def _scaled(model: Model, q: Expr) -> tuple[Expr, Expr]:
    """The imbalance at rest and its slope, with each row scaled so that units do not matter."""
    residual = imbalance(model, q, ca.SX(model.nv, 1))
    slope = ca.densify(ca.jacobian(residual, q))
    floor = 1e-7 * (ca.norm_fro(slope) + ca.trace(inertia(model, q)))
    size = ca.sqrt(ca.sum2(slope**2)) + floor
    return residual / size, ca.diag(1 / size) @ slope


def _guess(model: Model, near: Expr, number: Expr) -> Expr:
    """The first is `near` itself. Multiples of irrational numbers spread the others more evenly than chance would."""
    primes = [k for k in range(2, 100) if all(k % other for other in range(2, k))][: model.nv]
    share = ca.fmod(0.5 + number * ca.SX(np.sqrt(primes)), 1) - 0.5
    angles = ca.SX(np.array(turning(model), float))
    turns = 1 + 2 * (ca.fmod(number, 8) == 7)  # a spring may hold a joint some turns away
    return near + ca.if_else(angles, 2 * np.pi * turns * share, 0.5 * ca.tan(np.pi * share))


def _newton(model: Model, given: tuple[Expr, ...], k: Expr, q: Expr) -> Expr:
    near = ca.vertcat(*given)
    count = ca.fmod(k, _STEPS)
    residual, slope = _scaled(model, q)
    pull = (count < _STEPS - _POLISHING) * _DAMPING * (near - q)  # it acts only where the slope is zero
    step = solve_symmetric(slope.T @ slope + _DAMPING * ca.SX.eye(model.nv), pull - slope.T @ residual)
    longest = ca.norm_inf(ca.SX(np.array(turning(model), float)) * step)
    return ca.if_else(count == 0, _guess(model, near, k / _STEPS), q + step / ca.fmax(1, longest / _LONGEST_STEP))


def _rests(model: Model, q: Expr) -> Expr:
    """A pose at which M is singular does not count: there the coordinates fail, as Euler's angles do at the pole.

    Nor does one that squeezes a spring to a point: it pushes with its whole force there, though in no one direction.
    """
    residual, _ = _scaled(model, q)
    M = inertia(model, q)
    regular = ca.trace(M) * ca.trace(solve_symmetric(M, ca.SX.eye(model.nv)))
    holds = (ca.norm_2(residual) < _RESTING) * (regular > 0) * (regular < 1e12)
    for spring in model.elements:
        if isinstance(spring, LineSpring):
            holds *= ca.logic_or(spring.length(model, q) > _RESTING * spring.rest, ca.SX(spring.k) == 0)
    return holds * ca.logic_not(model.loops.jammed(model, q)) if model.loops else holds


def _outcome(model: Model, near: Expr, q: Expr) -> dict[str, Expr]:
    """Each angle is brought within a turn, unless a spring or a gear tells its turns apart.

    A pose's level is its energy, and whether it is a crest, which tells poses apart under forces that have no energy.
    """
    x = ca.SX.sym("x", model.nv)
    rests = _rests(model, x)
    way = ca.SX.zeros(model.nv)
    for i, turns in enumerate(turning(model)):
        way[i] = q[i] - near[i]
        if turns:
            wrapped = ca.SX(q)
            wrapped[i] = q[i] - 2 * np.pi * ca.ceil((q[i] - SAME) / (2 * np.pi) - 0.5)
            repeats = ca.substitute(rests, x, wrapped)
            q = ca.if_else(repeats, wrapped, q)
            way[i] = ca.if_else(repeats, ca.remainder(way[i], 2 * np.pi), way[i])
    found = ca.substitute(rests, x, q)
    distance = ca.norm_2(way) - 1e-4 * ca.sum1(ca.tanh(q) / ca.SX(np.arange(model.nv) + 1.0))  # of two, the positive
    level = ca.substitute(ca.vertcat(potential_energy(model, x), ca.trace(_scaled(model, x)[1]) < -1e-3), x, q)
    return {"q": ca.if_else(found, q, near), "level": level, "distance": scalar(ca.if_else(found, distance, FAR))}


def guessed_rests(model: Model, near: Array, guesses: int) -> tuple[Array, Array, Array]:
    """For each guess: the pose at which it ends, that pose's level, and how far that is from `near`, or else `FAR`."""
    given = as_array(near)
    rows = iterate(_newton, (model, tuple(given.tolist())), given, guesses * _STEPS)
    found = numeric(_outcome, model)(given, rows[_STEPS * (indices(guesses) + 1)])
    return found["q"], found["level"], found["distance"]
