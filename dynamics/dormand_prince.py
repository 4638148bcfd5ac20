"""How long a step may be taken? Dormand and Prince's eighth-order Runge-Kutta method estimates its own error.

A step is refused and retried shorter if that error is too large. A fixed step cannot do this: a light link whipping
round needs steps a hundred times shorter than the rest of the run. `integrators` repeats the attempts.
"""

from collections.abc import Callable, Hashable

import casadi as ca
from scipy.integrate import DOP853

from dynamics.tracing import Array, Expr, graph, symbolic, traced_once

HAIR = 1e-13
SAME_TIME = 1e-9  # times closer than this part of the samples' spacing count as one


def _weighted_sum(weights: Array, slopes: list[Expr], x: Expr) -> Expr:
    total = ca.SX(*x.shape)
    for weight, slope in zip(weights.tolist(), slopes, strict=False):
        if weight:
            total += weight * slope
    return total


def dormand_prince(f: Callable[[Expr, Expr], Expr], t: Expr, x: Expr, h: Expr, tolerance: Expr) -> tuple[Expr, Expr]:
    """One step of DOP853: the new state, and its estimated error as a multiple of what is allowed."""
    hair = HAIR * (1 + t)
    slopes: list[Expr] = []
    for a, c in zip(DOP853.A, DOP853.C.tolist(), strict=True):
        t_stage = t + c * h
        # The first and last stages stay a hair inside the step, so a jump at either end is seen from the right side.
        if c == 0:
            t_stage += hair
        elif c == 1:
            t_stage -= hair
        x_stage = x + h * _weighted_sum(a, slopes, x)
        slopes.append(f(t_stage, x_stage))
    x_new = x + h * _weighted_sum(DOP853.B, slopes, x)

    # The same slopes also give a fifth-order and a third-order estimate of the error, which DOP853 combines.
    allowed = tolerance * (1 + ca.fabs(x))
    fifth = ca.sumsqr(_weighted_sum(DOP853.E5, slopes, x) / allowed)
    third = ca.sumsqr(_weighted_sum(DOP853.E3, slopes, x) / allowed)
    error = h * fifth / ca.sqrt((fifth + 0.01 * third) * x.shape[0] + 1e-300)
    return x_new, error


def _next_landing(t: Expr, spacing: Expr, breaks: Expr) -> Expr:
    """The time that no step from t may pass: the next sample, or a jump in the forces before it."""
    landing = (ca.floor(t / spacing + SAME_TIME) + 1) * spacing
    slack = SAME_TIME * spacing
    for jump in breaks.elements():
        on_the_way = ca.logic_and(jump > t + slack, jump < landing - slack)
        landing = ca.if_else(on_the_way, jump, landing)
    return landing


def _next_length(wanted: Expr, taken: Expr, error: Expr) -> Expr:
    """The step to try next. The error goes with the eighth power of the step."""
    factor = 0.9 * (error + 1e-30) ** -0.125
    length = taken * ca.fmin(ca.fmax(factor, 0.2), 6)  # if the error is NaN, fmax picks the sharpest cut
    return ca.if_else(error < 0.1, ca.fmax(length, wanted), length)  # an easy step that was cut short proves nothing


@traced_once
def traced_attempt(
    structure: Hashable, count: int, size: int, break_count: int, inline_below: int
) -> tuple[ca.Function, int]:
    """One attempt at a step, which gives the next (t, h, x) and whether to stop there; and what it costs."""
    (system,), p = symbolic(structure, count)
    t = ca.SX.sym("t")
    h = ca.SX.sym("h")
    x = ca.SX.sym("x", size)
    spacing = ca.SX.sym("spacing")
    tolerance = ca.SX.sym("tolerance")
    breaks = ca.SX.sym("breaks", break_count)

    rate = graph([p, t, x], [system.rate(t, x)])
    inline = rate.n_instructions() <= inline_below
    if not inline:
        rate = ca.Function("rate", [p, t, x], [rate(p, t, x)], {"never_inline": True})

    # Cut the way to the next landing into equal steps, none longer than h.
    landing = _next_landing(t, spacing, breaks)
    pieces = ca.ceil((landing - t) / h)
    step = (landing - t) / pieces
    t_new = ca.if_else(pieces > 1, t + step, landing)

    x_new, error = dormand_prince(lambda t, x: rate(p, t, x), t, x, step, tolerance)
    accepted = error <= 1  # false for NaN too
    t_next = ca.if_else(accepted, t_new, t)
    h_next = _next_length(h, step, error)
    x_next = ca.if_else(accepted, system.project(t_new, x_new), x)
    stop = ca.logic_and(accepted, system.stop(t_new, x_new))

    settings = ca.vertcat(spacing, tolerance, breaks, p)
    attempt = graph([ca.vertcat(t, h, x), settings], [ca.vertcat(t_next, h_next, x_next), stop], cse=inline)
    cost = attempt.n_instructions()
    if not inline:
        cost += len(DOP853.C) * rate.n_instructions()
    return attempt, cost
