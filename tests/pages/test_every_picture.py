"""What is drawn, and what the Code tab's script prints, agree with the physics on every page.

Each page's own tests say how, in `check_picture` and `check_script`. Here those meet many settings.
"""

from importlib import import_module

import pytest

from dynamics import InputError
from pages.kit.controls import Slider
from pages.kit.scene import load_scene, scene_names
from pages.kit.text import Text
from pages.server import wire
from tests.pages.hands_on import LIVE, every_move, frames
from tests.pages.sums import check_sums
from tests.pages.sweep import own_tests, sweep

every_scene = pytest.mark.parametrize("name", scene_names())


def runs(name, count):
    """The values and the run for the defaults, each preset, and what the scene accepts of a sweep."""
    scene = load_scene(name)
    text = Text(name, "en")
    presets = [preset["values"] for preset in text.get("presets", [])]
    for raw in [{}, *presets, *sweep(name, count)]:
        print(raw, flush=True)  # shown if a check fails
        values = scene.settings(raw).values
        try:
            run = scene.run(values, text)
        except InputError as error:
            assert error.code in getattr(own_tests(name), "REFUSALS", ())
            continue
        yield values, run


@every_scene
def test_the_picture_and_the_script_agree_with_the_physics(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["script.py"])
    with_script = 1 + len(Text(name, "en").get("presets", [])) + 8
    for number, (values, run) in enumerate(runs(name, 12)):
        own_tests(name).check_picture(values, run)
        check_sums(run)
        if number >= with_script:
            continue
        script = import_module(f"pages.lessons.{name}.tabs").script(values)
        namespace = {"__name__": "__main__"}
        settings = capsys.readouterr().out
        exec(compile(script, f"{name}_example.py", "exec"), namespace)
        printed = capsys.readouterr().out
        print(settings)
        own_tests(name).check_script(values, run, namespace, printed)


@pytest.mark.parametrize("name", LIVE)
def test_the_picture_agrees_with_the_physics_in_hands_on(name):
    scene = load_scene(name).hands_on()
    for raw in [*scene.variants(), *sweep(name, 4, live=True)]:
        print(raw, flush=True)
        values = scene.settings(raw).values
        try:
            pictures = list(frames(name, values, every_move(name) * 2))
        except InputError as error:
            assert error.code in getattr(own_tests(name), "REFUSALS", ())
            continue
        for run in pictures:
            own_tests(name).check_picture(values, run)
            check_sums(run)


def at_limits(name):
    """Each slider at each of its limits, with the other controls at defaults under which it is shown."""
    for control in load_scene(name).settings({}).controls:
        if isinstance(control, Slider):
            showing = {key: allowed[0] for key, allowed in control.when.items()}
            for limit in set(control.allowed) - {control.low, control.high}:
                yield showing | {control.name: limit}


@every_scene
def test_whatever_can_be_typed_gives_a_true_run_or_a_reason(name):
    scene = load_scene(name)
    text = Text(name, "zh")
    for raw in at_limits(name):
        print(raw)
        try:
            run = scene.play("zh", **raw)
            wire.encode(run, text)
        except InputError as error:
            assert text.error(error) != str(error), raw
        else:
            assert run.balance is None or run.balance.error < 1e-6, raw
