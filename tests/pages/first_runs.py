"""The runs that a visitor meets without moving a slider."""

from functools import cache

from pages.kit.scene import load_scene
from pages.kit.text import Text
from tests.pages.hands_on import every_move, frames


def live_run(name, **raw):
    """The first picture of Hands on."""
    return next(iter(frames(name, load_scene(name).hands_on().settings(raw).values, every_move(name))))


@cache
def first_runs(name):
    """The defaults, each preset, and Hands on."""
    scene = load_scene(name)
    presets = [preset["values"] for preset in Text(name, "en").get("presets", [])]
    runs = [scene.play(**raw) for raw in [{}, *presets]]
    return [*runs, live_run(name)] if scene.has_hands_on else runs
