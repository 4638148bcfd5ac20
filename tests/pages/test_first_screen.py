"""What a page shows before anything is chosen, and that a change looks like a change."""

import numpy as np
import pytest

from pages.kit.controls import Slider
from pages.kit.drawing import Bar, Dot
from pages.kit.for_scenes import parts
from pages.kit.scene import load_scene
from pages.kit.simulation import begin
from pages.kit.text import Text
from pages.server import bundles
from tests.pages.first_runs import live_run

VIEW = np.array([500, 400])  # pixels, on a laptop
CORE = [(name, {}) for name in ("pendulum", "double_pendulum", "two_link_arm", "coriolis", "quadrotor")]
CORE += [("coriolis", {"system": "turntable"}), ("coriolis", {"system": "bead"})]
# Every scene with lengths on sliders. Your mechanism's can reach four times its size, so it has a test of its own.
LENGTHS = [
    ("pendulum", {}, "L"),
    ("double_pendulum", {}, "L1 L2"),
    ("two_link_arm", {}, "l1 l2"),
    ("coriolis", {}, "l1 l2"),
    ("rigid_body", {}, "a b c"),
    ("rigid_body", {"mode": "shape", "body": "cylinder"}, "radius length"),
    ("constraints", {}, "coupler rocker ground"),
    ("constraints", {"mechanism": "slider_crank"}, "crank coupler"),
    ("constraints", {"mechanism": "swing"}, "L"),
    ("constraints", {"mechanism": "delta"}, "arm forearm"),
    ("constraints", {"mechanism": "foot"}, "height"),
]
MASSES = [("pendulum", "m"), ("double_pendulum", "m1 m2"), ("two_link_arm", "m1 m2 payload"), ("coriolis", "m1 m2")]
MASSES += [("mechanism", "m1 m2")]


def modes(name):
    scene = load_scene(name)
    yield scene, lambda **raw: scene.play(**raw)
    if scene.has_hands_on:
        yield scene.hands_on(), lambda **raw: live_run(name, **raw)


def ends(scene, raw, key):
    slider = next(control for control in scene.settings(raw).controls if control.name == key)
    return slider.low, slider.high


def pixels_a_metre(run):
    return (VIEW / 2 / np.asarray(run.views[0].reach)).min()


@pytest.mark.parametrize("name, raw", CORE)
def test_energy_mass_and_torque_are_in_front_with_few_controls(name, raw):
    for scene, play in modes(name):
        slots = play(**raw).panels
        assert {"energy", "mass", "torque"} <= {slot[0].name for slot in slots} and len(slots) <= 4
        in_front = [control for control in scene.settings(raw).offered if control.main]
        assert sum(2 if isinstance(control, Slider) else 1 for control in in_front) <= 13


@pytest.mark.parametrize("name, raw, keys", LENGTHS)
def test_the_view_keeps_its_scale_over_the_range_of_a_length(name, raw, keys):
    for scene, play in modes(name):
        usual = pixels_a_metre(play(**raw))
        for key in keys.split():
            scales = [pixels_a_metre(play(**raw, **{key: end})) for end in ends(scene, raw, key)]
            assert scales == pytest.approx([usual, usual], rel=0.03), (key, scene.is_live)


def test_a_longer_link_of_your_mechanism_is_drawn_longer():
    for _, play in modes("mechanism"):
        drawn = [length * pixels_a_metre(play(l1=length)) for length in (0.05, 0.25, 0.5, 0.75, 1.2, 2)]
        assert (np.diff(drawn) > 8).all()


@pytest.mark.parametrize("name, keys", MASSES)
def test_a_heavier_body_is_drawn_bigger(name, keys):
    def bulk(run):
        bodies = [shape for shape in run.views[0].shapes if isinstance(shape, Bar | Dot)]
        return sum(shape.size if isinstance(shape, Dot) else shape.width for shape in bodies)

    for scene, play in modes(name):
        for key in keys.split():
            light, heavy = (bulk(play(**{key: end})) for end in ends(scene, {}, key))
            assert heavy > light + 8, key


def test_the_ground_and_the_mark_stay_in_sight_of_a_high_quadrotor():
    scene = load_scene("quadrotor").hands_on()
    p = scene.settings({}).values
    system = scene.system(p)
    state = begin(system)
    for height in (0, 10, 25):
        state.position = np.array([0.0, 0.0, -height])
        (view,) = scene.picture(p, Text("quadrotor", "en"), system.now(state)).views
        mark = next(shape for shape in view.shapes if shape.name == "mark").points.mean(axis=0)
        around, above = np.radians(view.camera)
        right = [-np.sin(around), np.cos(around), 0]
        up = [-np.sin(above) * np.cos(around), -np.sin(above) * np.sin(around), np.cos(above)]
        seen = (np.array([mark, (0, 0, 0), (0, 0, height)]) - view.centre) @ np.transpose([right, up])
        assert (np.abs(seen) * (VIEW.min() / 2 / view.reach) < VIEW / 2).all(), height


def area(outline):
    x, y = np.asarray(outline.points).T
    return (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() / 2


def test_the_bodies_are_drawn_to_scale():
    assert area(parts.block((0, 0), 0.4, 0.25)) == pytest.approx(0.1)
    assert area(parts.disc((0, 0), 2)) == pytest.approx(4 * np.pi, rel=0.01)
    assert 0 < area(parts.hoop((0, 0), 2)) < 0.3 * 4 * np.pi
    for body in (parts.hoop, parts.sphere):
        assert np.linalg.norm(body((1, 1), 2).points, axis=1).max() == pytest.approx(2)


def test_the_scene_that_a_bare_address_opens_is_traced_ahead():
    systems = [key.split(".")[:2] for key in bundles.first_keys("coriolis")]
    assert systems == [[mode, system] for system in ("turntable", "arm") for mode in ("variant", "live")]
