"""The two-link arm, derived by hand both ways. A typed step is compared with the engine at random states."""

from functools import cache

import numpy as np

from dynamics import two_link_arm
from dynamics.analysis.exercises import arm_working
from dynamics.formulas.expression import Node, evaluate, parse
from dynamics.formulas.marking import Verdict, mark, read_answer, shorthand
from dynamics.model import GRAVITY
from dynamics.tracing import Array

PARAMETERS = ("m1", "m2", "l1", "l2", "lc1", "lc2", "I1", "I2")
STATE = ("q1", "q2", "qd1", "qd2", "qdd1", "qdd2")
SHORTHAND = shorthand(2)
OTHER_NAMES = {"M21": "M12", "v2": "sqrt(vsq)"}  # each may be used wherever the result in it may
_ARMS = 12
_STATES_EACH = 4

# Route, step, quantity, model answer. A slip in one term of the answer's outermost sum is recognised.
ROUTES = {
    "lagrange": {
        "position": {"x2": "l1 cos q1 + lc2 cos(q1 + q2)", "y2": "l1 sin q1 + lc2 sin(q1 + q2)"},
        "speed": {"vsq": "l1^2 qd1^2 + lc2^2 (qd1 + qd2)^2 + 2 l1 lc2 qd1 (qd1 + qd2) cos q2"},
        "kinetic": {"T": "1/2 m1 lc1^2 qd1^2 + 1/2 I1 qd1^2 + 1/2 m2 vsq + 1/2 I2 (qd1 + qd2)^2"},
        "potential": {"V": "m1 g lc1 sin q1 + m2 g l1 sin q1 + m2 g lc2 sin(q1 + q2)"},
        "mass": {
            "M11": "I1 + I2 + m1 lc1^2 + m2 l1^2 + m2 lc2^2 + 2 m2 l1 lc2 cos q2",
            "M12": "I2 + m2 lc2^2 + m2 l1 lc2 cos q2",
            "M22": "I2 + m2 lc2^2",
        },
        "velocity": {"h1": "-2 m2 l1 lc2 qd1 qd2 sin q2 - m2 l1 lc2 qd2^2 sin q2", "h2": "m2 l1 lc2 qd1^2 sin q2"},
        "gravity": {"G1": "m1 g lc1 cos q1 + m2 g l1 cos q1 + m2 g lc2 cos(q1 + q2)", "G2": "m2 g lc2 cos(q1 + q2)"},
        "torques": {"tau1": "M11 qdd1 + M12 qdd2 + h1 + G1", "tau2": "M12 qdd1 + M22 qdd2 + h2 + G2"},
    },
    "newton_euler": {
        "turning": {"w1": "qd1", "w2": "qd1 + qd2", "alpha1": "qdd1", "alpha2": "qdd1 + qdd2"},
        "moving": {"v2x": "l1 w1 sin q2", "v2y": "l1 w1 cos q2 + lc2 w2"},
        "first_acceleration": {"a1x": "-lc1 w1^2", "a1y": "lc1 alpha1"},
        "second_acceleration": {
            "a2x": "-l1 w1^2 cos q2 + l1 alpha1 sin q2 - lc2 w2^2",
            "a2y": "l1 w1^2 sin q2 + l1 alpha1 cos q2 + lc2 alpha2",
        },
        "elbow_force": {"f2x": "m2 a2x + m2 g sin(q1 + q2)", "f2y": "m2 a2y + m2 g cos(q1 + q2)"},
        "elbow_torque": {"tau2": "I2 alpha2 + lc2 f2y"},
        "shoulder_force": {
            "f1x": "m1 a1x + m1 g sin q1 + f2x cos q2 - f2y sin q2",
            "f1y": "m1 a1y + m1 g cos q1 + f2x sin q2 + f2y cos q2",
        },
        "shoulder_torque": {
            "tau1": "tau2 + I1 alpha1 + m1 lc1 a1y + m1 g lc1 cos q1 + l1 f2x sin q2 + l1 f2y cos q2",
        },
    },
}


def earlier(route: str, step: str) -> list[str]:
    """The results of the steps before this one."""
    steps = list(ROUTES[route])
    return [name for before in steps[: steps.index(step)] for name in ROUTES[route][before]]


def read(route: str, step: str, name: str, typed: str) -> Node:
    """The formula for `name`. It may use the earlier results, and the other results of its own step."""
    results = [*earlier(route, step), *ROUTES[route][step]]
    others = {other: result for other, meaning in OTHER_NAMES.items() for result in results if result in meaning}
    asked = [name, *(other for other, result in others.items() if result == name)]
    return read_answer(typed, [*PARAMETERS, "g", *STATE, *SHORTHAND, *results, *others], asked)


def model_answer(route: str, step: str, name: str) -> Node:
    return read(route, step, name, ROUTES[route][step][name])


@cache
def _samples(slip: str = "") -> dict[str, Array]:
    """Every symbol and quantity, a row per arm and a column per state. A slip changes only what the engine is told."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(_ARMS):
        sizes = dict(zip(PARAMETERS, rng.uniform(0.4, 2.0, len(PARAMETERS)).tolist(), strict=True))
        state = rng.uniform(-np.pi, np.pi, (3, _STATES_EACH, 2))
        given = sizes | {"g": GRAVITY} | dict(zip(STATE, state.transpose(0, 2, 1).reshape(6, -1), strict=True))
        if slip == "absolute":
            state = state - state[..., :1] * [0, 1]
        if slip == "tips":
            sizes = sizes | {"lc1": sizes["l1"], "lc2": sizes["l2"]}
        rows.append(given | arm_working(two_link_arm(**sizes), *state))
    values = {name: np.array([np.broadcast_to(row[name], _STATES_EACH) for row in rows]) for name in rows[0]}
    for name, meaning in (SHORTHAND | OTHER_NAMES).items():
        values[name] = evaluate(parse(meaning, values), values)
    return values


def _whole_slips(name: str) -> list[tuple[str, Array]]:
    other = _samples("absolute")
    # A whole derivation in absolute angles also has other generalised forces: τ1 − τ2 and τ2.
    converted = {"M11": other["M11"] - 2 * other["M12"] + other["M22"], "M12": other["M12"] - other["M22"]}
    converted |= {f"{stem}1": other[f"{stem}1"] - other[f"{stem}2"] for stem in ("h", "G", "tau")}
    return [("absolute", other[name]), ("absolute", converted.get(name, other[name])), ("tips", _samples("tips")[name])]


def check(route: str, step: str, name: str, typed: str) -> Verdict:
    """Raises `InputError` if the formula cannot be read."""
    tree = read(route, step, name, typed)
    values = _samples()

    def compared(quantity: Array) -> Array:
        """The zero of V may be at any height, so its changes from each arm's first state are compared."""
        spread = np.broadcast_to(quantity, values[name].shape)
        return spread - spread[:, :1] if name == "V" else spread

    answer = model_answer(route, step, name)
    terms = answer.parts if answer.kind == "sum" else ()
    return mark(tree, values[name], values, terms, _whole_slips(name), compared)
