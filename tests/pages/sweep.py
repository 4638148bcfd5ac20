"""Seeded settings of a page's controls, for the tests that every page goes through."""

from importlib import import_module

import numpy as np

from pages.kit.controls import Choice, Grid, Slider
from pages.kit.scene import load_scene


def own_tests(name):
    return import_module(f"tests.pages.lessons.{name}.test_lesson")


def draw(control, rng, corner):
    if isinstance(control, Grid):
        return str(rng.choice(control.examples))
    if isinstance(control, Slider):
        return rng.choice([control.low, control.high]) if corner else rng.uniform(control.low, control.high)
    return str(rng.choice(control.options)) if isinstance(control, Choice) else bool(rng.integers(2))


def sweep(name, count, corner=False, live=False):
    """Every control at random: sliders at the ends of their ranges if `corner`, and else inside."""
    scene, rng = load_scene(name), np.random.default_rng(corner)
    scene = scene.hands_on() if live else scene
    for _ in range(count):
        raw = {control.name: draw(control, rng, corner) for control in scene.controls}
        yield raw | {c.name: draw(c, rng, corner) for c in scene.settings(raw).controls if c.name not in raw}
