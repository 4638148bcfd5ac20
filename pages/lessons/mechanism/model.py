"""From the controls' values to the mechanism and its motion."""

import numpy as np

from dynamics.builder.regularity import check_regular
from dynamics.control.stability import simulate_until_runaway
from dynamics.control.trajectories import Instant, waypoints
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Motion, follow
from dynamics.tracing import Array, as_array
from pages.kit.controls import Values
from pages.lessons.mechanism.controls import table_of, turning

RATE = 60.0  # samples a second
TOP_SPEED = 120.0  # rad/s or m/s


def model_of(v: Values) -> Model:
    return table_of(v).description.build(v)


def shown_units(v: Values) -> Array:
    """What each joint's position is multiplied by on screen: degrees for a revolute one."""
    return np.where(turning(table_of(v)), 180 / np.pi, 1.0)


def each_joint(v: Values, key: str) -> Array:
    return as_array([v[key.format(i + 1)] for i in range(len(shown_units(v)))])


def start_of(v: Values) -> Array:
    return each_joint(v, "q{}") / shown_units(v)


def in_link(model: Model, link: int, point: Array) -> Array:
    """A point of a link's frame, in its body's. The two differ in a standard Denavit-Hartenberg table."""
    frame = model.frames[link + 1]
    return frame.p + frame.R @ point


def ends_of(v: Values, model: Model) -> list[Array]:
    """Each body's far end, in its own frame. The last is the tip."""
    return [in_link(model, i, as_array([part.value(v) for part in end])) for i, end in enumerate(table_of(v).ends)]


def motion_of(v: Values, model: Model) -> Motion:
    q = start_of(v)
    check_regular(model, q)
    still = (0.0,) * model.nv
    if v.motion == "release":
        start = np.hstack([q, each_joint(v, "qd{}")])
        return simulate_until_runaway(model, ConstantTorque(still), start, sample_times(v.duration, RATE), TOP_SPEED)
    if v.motion == "move":
        goal = each_joint(v, "q{}_goal") / shown_units(v)
        times = tuple(share * v.duration for share in (0.0, 0.4, 0.5, 0.9))
        return follow(model, waypoints([q, goal, goal, q], times), v.duration, breaks=times[1:], rate=300 / v.duration)
    rates = [tuple(each_joint(v, key).tolist()) if v.motion == "state" else still for key in ("qd{}", "qdd{}")]
    return follow(model, Instant(tuple(q.tolist()), *rates), 1.0, rate=1)
