"""Reading a run as the stage would, to hold its shapes and curves against the physics."""

import numpy as np

from tests.support import assert_close


def panel(run, name):
    return next(found for slot in run.panels for found in slot if found.name == name)


def curves(run, plot, names):
    """A column for each of these curves of a plot."""
    found = {curve.name: curve.y for curve in panel(run, plot).curves}
    return np.column_stack([found[name] for name in names.split()])


def table(run, name):
    return np.asarray(panel(run, name).values)


def named(view, name):
    return [shape for shape in view.shapes if shape.name == name]


def placed(line):
    """A line's points, after its turn and its shift."""
    points = np.asarray(line.points, dtype=float)
    if line.R is not None:
        points = points @ np.swapaxes(line.R, -1, -2)
    return points if line.origin is None else points + np.asarray(line.origin)[..., None, :]


def assert_along(drawn, expected):
    """Arrows point the way of these vectors, wherever those have a direction."""
    drawn, expected = np.broadcast_arrays(np.atleast_2d(drawn), np.atleast_2d(expected))
    sizes = np.linalg.norm(expected, axis=-1)
    seen = sizes > 1e-4 * sizes.max()
    directions = [vectors[seen] / np.linalg.norm(vectors[seen], axis=-1)[:, None] for vectors in (drawn, expected)]
    assert_close(*directions, 1e-3)
