"""From the controls' values to the mechanism and its motion."""

import numpy as np

from dynamics.builder.cells import values_of
from dynamics.builder.links import Description
from dynamics.builder.loads import shaking_rate
from dynamics.builder.regularity import check_regular
from dynamics.constraints.loops import Pins
from dynamics.control.stability import simulate_until_runaway
from dynamics.control.trajectories import Instant, waypoints
from dynamics.forces import Spring
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Drive, Motion, follow
from dynamics.tracing import Array, as_array, is_traced, numeric, where
from dynamics.tracing.remembering import remembered
from pages.lessons.mechanism.controls import Params, angles_of, rows_of, table_of, turning

RATE = 60.0  # samples a second, or more if the motion is fast
TOP_SPEED = 120.0  # rad/s or m/s, or more if it starts fast
HANDLES = ("body1", "body2", "tip")
_MOST_SAMPLES = 4000
_FASTEST = 900.0  # rad/s: beyond this, a clip's energy no longer balances to one part in a million


@remembered
def _traced_model(description: Description, *values: float) -> Model:
    return description.build(dict(zip(description.names, values, strict=True)))


def model_of(p: Params) -> Model:
    description = table_of(p).description
    values = [p[name] for name in description.names]
    return _traced_model(description, *values) if is_traced(values) else description.build(p)


def shown_units(p: Params) -> Array:
    """What each coordinate is multiplied by on screen: degrees for an angle."""
    return np.where(angles_of(p), 180 / np.pi, 1.0)


def each_joint(p: Params, key: str) -> Array:
    """The value of one kind of control for each coordinate."""
    return as_array([p[key.format(row)] for row in rows_of(p)])


def start_of(p: Params) -> Array:
    """As the sliders have it. It may leave a loop open."""
    return each_joint(p, "q{}") / shown_units(p)


def possible(model: Model, q: Array, qd: Array) -> tuple[Array, Array]:
    """A state from which the mechanism can move, or else a refusal."""
    if model.loops:
        q, qd = model.loops.assembled(model, q, qd)
    check_regular(model, q)
    return q, qd


def is_jammed(model: Model, q: Array) -> bool:
    """Whether it has loops that have reached a singular configuration."""
    return numeric(Pins.jammed, model.loops, model)(q)[0] > 0 if model.loops else False


def is_sprung(model: Model, body: int) -> bool:
    return any(isinstance(element, Spring) and element.body == body for element in model.elements)


def in_link(model: Model, link: int, point: Array) -> Array:
    """A point of a link's frame, in its body's. The two differ in a standard Denavit-Hartenberg table."""
    frame = model.frames[link + 1]
    return frame.p + frame.R @ point


def ends_of(p: Params, model: Model) -> list[Array]:
    """Each body's far end, in its own frame. The last is the tip."""
    return [in_link(model, i, values_of(end, p)) for i, end in enumerate(table_of(p).ends)]


def sizes_of(p: Params, body: int) -> Array:
    """Of its shape."""
    size = table_of(p).shapes[body].size
    return np.abs(values_of(size, p)) if size else np.zeros(1)


def size_of(p: Params, model: Model) -> float:
    """About how far it can reach."""
    table, ends = table_of(p), ends_of(p, model)
    joints = numeric(Model.joints, model)(start_of(p))
    seats, reaches = [0.0], [0.05]  # the first seat is the ground's
    for i, (body, turns, shape) in enumerate(zip(model.bodies, turning(table), table.shapes, strict=True)):
        travel = 0.0 if turns else np.fmax(abs(joints[i]), 0) + (0.0 if i in model.placed else 0.3)
        seats.append(seats[body.parent + 1] + np.linalg.norm(body.origin) + travel)
        bulk = np.linalg.norm(body.inertia.com) + sizes_of(p, i).max() / (2 if shape.kind in ("rod", "block") else 1)
        reaches.append(seats[-1] + np.maximum(np.linalg.norm(ends[i]), bulk))
    return as_array(reaches).max()


def handles_of(p: Params, model: Model) -> dict[str, tuple[int, Array]]:
    """The body and the point of each. A long chain has only its tip, since each handle adds to the work."""
    table, ends = table_of(p), ends_of(p, model)
    moving = [i for i, link in enumerate(table.description.links) if not link.position or link.position.rows]
    *inner, last = [i for i in moving if table.shapes[i].kind != "hidden"] or moving
    named = dict(zip(HANDLES, inner, strict=False)) if len(inner) < len(HANDLES) else {}
    points = {name: (i, ends[i]) for name, i in named.items()}
    return points | {"tip": (last, where(np.linalg.norm(ends[last]) > 0, ends[last], model.bodies[last].inertia.com))}


def pace_of(model: Model, q: Array, qd: Array) -> float:
    """In rad/s: the fastest spin or shaking that is known from the start."""
    spin = np.abs(qd).max()
    return np.maximum(spin, numeric(shaking_rate, model)(q)) if model.prescribed else spin


def top_speed(pace: float, usual: float = TOP_SPEED) -> float:
    return np.clip(4 * pace, usual, _FASTEST)


def released(p: Params, model: Model, q: Array, qd: Array, drive: Drive | None = None, frequency: float = 0) -> Motion:
    """There are enough samples to follow a fast start, and a swing of this `frequency`."""
    pace = np.maximum(pace_of(model, q, qd), frequency)
    rate = np.clip(np.ceil(2 * pace), RATE, np.maximum(RATE, _MOST_SAMPLES / p.duration))
    drive = drive or ConstantTorque((0.0,) * model.nv)
    return simulate_until_runaway(model, drive, np.hstack([q, qd]), sample_times(p.duration, rate), top_speed(pace))


def guided(p: Params, model: Model) -> Motion:
    """The motions that the motors impose."""
    q = start_of(p)
    check_regular(model, q)
    if p.motion == "move":
        goal = each_joint(p, "q{}_goal") / shown_units(p)
        times = tuple(share * p.duration for share in (0.0, 0.4, 0.5, 0.9))
        return follow(model, waypoints([q, goal, goal, q], times), p.duration, breaks=times[1:], rate=300 / p.duration)
    still = (0.0,) * model.nv
    rates = [tuple(each_joint(p, key).tolist()) if p.motion == "state" else still for key in ("qd{}", "qdd{}")]
    return follow(model, Instant(tuple(q.tolist()), *rates), 1.0, rate=1)
