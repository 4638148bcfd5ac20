"""How does a model carry its own closed loops? As pins, which it hands to `multipliers` whenever it is accelerated.

A pin gives three equations, of which a planar loop needs two. The solver takes them in the axes of the pin's own link,
where the idle one stays the same however the loop's plane turns.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.constraints import multipliers
from dynamics.constraints.assembly import newton, without_redundancy
from dynamics.constraints.mechanism import ConstrainedMechanism, Pin, forms, frame_of
from dynamics.errors import InputError, require
from dynamics.integrators import iterate
from dynamics.model import WORLD, Model
from dynamics.tracing import Array, Expr, as_array, numeric, scalar

LEAST_MARGIN = 1e-4  # any nearer to losing rank, a configuration counts as singular
_CLOSED = 1e-11  # m
_BROKEN = 1e-5  # m: an equation that was left out has turned out to matter
_STEPS = 40  # of Newton's method from one guess
_GUESSES = 4  # with the first coordinates held, and as many with all of them free
_LONGEST_STEP = 0.4  # rad or m: a longer one may leap to another branch
_NOW = ca.SX(0)  # the model has its own clock


class _InOwnAxes(Pin):
    def own_axes(self, model: Model, q: Expr) -> Expr:
        return frame_of(model, self.other if self.body == WORLD else self.body, q).R

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        return self.own_axes(model, q).T @ self.gap(model, q)


def _for_the_solver(pin: Pin) -> _InOwnAxes:
    return _InOwnAxes(pin.body, pin.point, pin.other, pin.other_point, 3)


@dataclass(frozen=True, eq=False)
class Pins:
    """A model's `Loops`. `redundant` lists the equations that repeat others: see `redundant_rows`."""

    pins: tuple[Pin, ...]
    redundant: tuple[int, ...]

    def _mechanism(self, model: Model, tau: Expr | None = None) -> ConstrainedMechanism:
        torques = () if tau is None else tuple(ca.densify(tau).elements())
        return ConstrainedMechanism(model, tuple(map(_for_the_solver, self.pins)), torques, self.redundant)

    def _phi_q(self, model: Model, q: Expr) -> Expr:
        return forms(self._mechanism(model), _NOW, q, ca.SX(model.nv, 1)).phi_q

    def freedoms(self, model: Model) -> int:
        """n − rank Φ_q."""
        return model.nv - (3 * len(self.pins) - len(self.redundant))

    def gaps(self, model: Model, q: Expr) -> Expr:
        """Φ: for each pin, the way from its second point to its first, in world axes."""
        return ca.vertcat(*[pin.gap(model, q) for pin in self.pins])

    def accelerate(self, model: Model, q: Expr, v: Expr, tau: Expr, alpha: float = 0) -> Expr:
        return multipliers.accelerate(self._mechanism(model, tau), _NOW, q, v, alpha)[0]

    def forces(self, model: Model, q: Expr, v: Expr, tau: Expr) -> Expr:
        """λ for `gaps`: the force of each pin on its first link."""
        _, lam = multipliers.accelerate(self._mechanism(model, tau), _NOW, q, v)
        every = ca.SX.zeros(3 * len(self.pins))
        every[[row for row in range(every.shape[0]) if row not in self.redundant]] = lam
        turns = [_for_the_solver(pin).own_axes(model, q) for pin in self.pins]
        return ca.diagcat(*turns) @ every

    def inertia(self, model: Model, q: Expr) -> Expr:
        """A matrix that is M for the allowed motions, and has an inverse."""
        return multipliers.regular_inertia(model, q, self._phi_q(model, q))[0]

    def allowed(self, model: Model, q: Expr, motions: Expr) -> Expr:
        """The allowed motion nearest to each column, measured with M."""
        phi_q = self._phi_q(model, q)
        return motions - multipliers.least_change(self.inertia(model, q), phi_q, phi_q @ motions)[0]

    def project(self, model: Model, q: Expr, v: Expr) -> tuple[Expr, Expr]:
        return multipliers.project(self._mechanism(model), _NOW, q, v)

    def margin(self, model: Model, q: Expr) -> Expr:
        return multipliers.margin(self._mechanism(model), _NOW, q)

    def jammed(self, model: Model, q: Expr) -> Expr:
        """Whether the motion cannot be carried on from here."""
        c = forms(self._mechanism(model), _NOW, q, ca.SX(model.nv, 1), every_row=True)
        holding = ca.sumsqr(c.phi[list(self.redundant), :]) < _BROKEN**2
        return ca.logic_not(ca.logic_and(self.margin(model, q) > LEAST_MARGIN, holding))

    def assembled(self, model: Model, q: Array, v: Array) -> tuple[Array, Array]:
        """A state near this one that closes the loops. If it can, it keeps as many first coordinates as are free.

        Unlike `assembly.assemble`, this can be traced for a browser.
        """
        start = as_array(q)
        closed = iterate(_close, (self, model, tuple(start.tolist())), start, 2 * _GUESSES * _STEPS)[-1]
        found = numeric(_start, self, model)(closed, v)
        message = "the loop cannot close: its pinned points do not reach each other. Check the lengths and the start"
        require(found["gap"] < 10 * _CLOSED, InputError(message, code="loop_cannot_close"))
        message = "the loop starts in a singular configuration, where Φ_q loses rank"
        require(found["margin"] > LEAST_MARGIN, InputError(message, code="dead_start"))
        return closed, found["v"]


def _least_step(phi_q: Expr, freedom: Expr, wanted: Expr) -> Expr:
    """The least δ with Φ_q δ = wanted, in which each coordinate shares by its `freedom`. Rows may repeat each other."""
    yielding = ca.diag(freedom) @ phi_q.T
    square = phi_q @ yielding
    return yielding @ solve_symmetric(square + (1e-13 * ca.trace(square) + 1e-30) * ca.SX.eye(square.shape[0]), wanted)


def _close(loops: Pins, model: Model, guess: tuple[Expr, ...], k: Expr, q: Expr) -> Expr:
    """A step of Newton's method. Until the loops close, it starts again now and then from further off the guess."""
    attempt = ca.floor(k / _STEPS)
    index = ca.SX(np.arange(model.nv))
    free = ca.logic_or(index >= loops.freedoms(model), attempt >= _GUESSES)
    gaps = loops.gaps(model, q)
    step = _least_step(ca.jacobian(gaps, q), free, -gaps)
    stepped = q + step / ca.fmax(1, ca.norm_inf(step) / _LONGEST_STEP)
    elsewhere = ca.vertcat(*guess) + free * 0.6 * ca.fmod(attempt, _GUESSES) * ca.sin(2.4 * attempt * (index + 1))
    return ca.if_else(ca.norm_2(gaps) < _CLOSED, q, ca.if_else(ca.fmod(k, _STEPS) == 0, elsewhere, stepped))


def _start(loops: Pins, model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """The velocities that were left at zero give way first, and those of the first coordinates last."""
    c = forms(loops._mechanism(model), _NOW, q, v)
    first = ca.SX(np.arange(model.nv)) < loops.freedoms(model)
    freedom = ca.if_else(v == 0, 1, ca.if_else(first, 1e-12, 1e-6))
    if model.prescribed:  # then a start from rest is a wish too
        freedom = ca.if_else(first, ca.fmin(freedom, 1e-9), freedom)
    step, _ = multipliers.least_change(ca.diag(1 / freedom), c.phi_q, -c.phi_dot)
    _, allowed = loops.project(model, q, v + step)
    return {"gap": scalar(ca.norm_2(loops.gaps(model, q))), "margin": scalar(loops.margin(model, q)), "v": allowed}


def redundant_rows(model: Model, pins: tuple[Pin, ...]) -> tuple[int, ...]:
    """Of a model in plain numbers. They are found where the loops close, since some repeat others only there."""
    in_world = ConstrainedMechanism(model, pins)
    solved = ConstrainedMechanism(model, tuple(map(_for_the_solver, pins)))
    guesses = np.random.default_rng(0).uniform(-1, 1, (6, model.nv)) * np.geomspace(2, 0.05, 6)[:, None]
    for guess in guesses:
        iterates, gaps = newton(in_world, guess)
        if gaps[-1] < _CLOSED:
            return without_redundancy(solved, iterates[-1]).redundant
    return without_redundancy(solved, guesses[-1]).redundant
