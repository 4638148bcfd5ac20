"""From the controls' values to the mechanism and its motion."""

import numpy as np

from dynamics.builder.regularity import check_regular
from dynamics.control.stability import simulate_until_runaway
from dynamics.control.trajectories import Instant, waypoints
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Motion, follow
from dynamics.tracing import Array, as_array, where
from pages.lessons.mechanism.controls import Params, table_of, turning

RATE = 60.0  # samples a second
TOP_SPEED = 120.0  # rad/s or m/s
HANDLES = ("body1", "body2", "tip")


def model_of(p: Params) -> Model:
    return table_of(p).description.build(p)


def shown_units(p: Params) -> Array:
    """What each joint's position is multiplied by on screen: degrees for a revolute one."""
    return np.where(turning(table_of(p)), 180 / np.pi, 1.0)


def each_joint(p: Params, key: str) -> Array:
    return as_array([p[key.format(i + 1)] for i in range(len(shown_units(p)))])


def start_of(p: Params) -> Array:
    return each_joint(p, "q{}") / shown_units(p)


def in_link(model: Model, link: int, point: Array) -> Array:
    """A point of a link's frame, in its body's. The two differ in a standard Denavit-Hartenberg table."""
    frame = model.frames[link + 1]
    return frame.p + frame.R @ point


def ends_of(p: Params, model: Model) -> list[Array]:
    """Each body's far end, in its own frame. The last is the tip."""
    return [in_link(model, i, as_array([part.value(p) for part in end])) for i, end in enumerate(table_of(p).ends)]


def handles_of(p: Params, model: Model) -> dict[str, tuple[int, Array]]:
    """The body and the point of each. A long chain has only its tip, since each handle adds to the work."""
    last = model.nv - 1
    ends = ends_of(p, model)
    inner = {name: (i, ends[i]) for i, name in enumerate(HANDLES[:last])} if model.nv <= len(HANDLES) else {}
    tip = where(np.linalg.norm(ends[last]) > 0, ends[last], model.bodies[last].inertia.com)
    return inner | {"tip": (last, tip)}


def motion_of(p: Params, model: Model) -> Motion:
    q = start_of(p)
    check_regular(model, q)
    still = (0.0,) * model.nv
    if p.motion == "release":
        start = np.hstack([q, each_joint(p, "qd{}")])
        return simulate_until_runaway(model, ConstantTorque(still), start, sample_times(p.duration, RATE), TOP_SPEED)
    if p.motion == "move":
        goal = each_joint(p, "q{}_goal") / shown_units(p)
        times = tuple(share * p.duration for share in (0.0, 0.4, 0.5, 0.9))
        return follow(model, waypoints([q, goal, goal, q], times), p.duration, breaks=times[1:], rate=300 / p.duration)
    rates = [tuple(each_joint(p, key).tolist()) if p.motion == "state" else still for key in ("qd{}", "qdd{}")]
    return follow(model, Instant(tuple(q.tolist()), *rates), 1.0, rate=1)
