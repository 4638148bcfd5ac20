"""Finding things in a run, for the tests of the pendulums' and the quadrotor's pictures."""

import numpy as np

from pages.kit.drawing import Arrow, Plot, Term
from pages.kit.scene import load_scene
from pages.kit.text import Text


def curves(run):
    """Every curve's values, by the names of its plot and itself."""
    plots = [panel for slot in run.panels for panel in slot if isinstance(panel, Plot)]
    return {(plot.name, curve.name): np.asarray(curve.y) for plot in plots for curve in plot.curves}


def step_run(page, step, compared=False):
    """The run of a walkthrough step, or the one that it pins."""
    entry = next(each for each in Text(page, "en").get("steps") if each["id"] == step)
    return load_scene(page).play(**entry["compare" if compared else "values"])


def panel(run, name):
    return next(panel for slot in run.panels for panel in slot if panel.name == name)


def terms(equation):
    return [part.value for part in equation.parts if isinstance(part, Term)]


def shapes(run, kind, **fields):
    """The shapes of this class that have these fields."""
    found = [shape for shape in run.views[0].shapes if isinstance(shape, kind)]
    return [shape for shape in found if all(getattr(shape, name) == value for name, value in fields.items())]


def hand_force(run):
    """As a visitor reads it in Hands on: the arrow's direction, and the readout's size. Zero in a clip."""
    arrows = shapes(run, Arrow, name="hand")
    if not arrows:
        return np.zeros((len(run.t), 2))
    (size,) = [readout.value for readout in run.readouts if readout.name == "hand_force"]
    direction = np.asarray(arrows[0].vector)
    return direction * (size / np.maximum(np.linalg.norm(direction, axis=1), 1e-300))[:, None]


def assert_same(actual, expected, tolerance=1e-7, what=""):
    """Equal, to a share of the largest value. Either may be a constant."""
    actual, expected = np.broadcast_arrays(actual, expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * (1 + np.abs(expected).max()), err_msg=what)


def assert_same_angle(actual, expected, tolerance=1e-6):
    """In degrees, give or take whole turns."""
    assert_same((np.asarray(actual) - expected + 180) % 360, 180, tolerance / 181)


def assert_curves(run, expected, checked_elsewhere=()):
    """Each curve is the expected one, and none goes unchecked."""
    for key, y in curves(run).items():
        if key not in checked_elsewhere and key[0] not in checked_elsewhere:
            assert_same(y, expected[key], what=str(key))


def assert_to_scale(*pairs):
    """Each arrow is its force, at one scale that all share."""
    drawn = np.vstack([np.broadcast_arrays(arrow.vector, force)[0] for arrow, force in pairs])
    forces = np.vstack([np.broadcast_arrays(arrow.vector, force)[1] for arrow, force in pairs])
    scale = np.abs(drawn).max() / np.abs(forces).max()
    assert scale > 0
    assert_same(drawn, scale * forces)


def assert_in_sight(run, points):
    view = run.views[0]
    assert (np.abs(points - np.asarray(view.centre)) <= view.reach).all()
