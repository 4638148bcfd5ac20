"""What holds for every scene: finite, balanced runs over all its ranges, and lessons that the engine bears out."""

import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dynamics import InputError
from pages.kit.drawing import Facts
from pages.kit.scene import load_scene, scene_names
from pages.kit.tabs import lesson_part
from pages.kit.text import LANGUAGES, Text
from pages.server import answers, wire
from pages.server.export import run_csv
from tests.pages.sweep import own_tests, sweep

RESERVED = {"lang", "embed", "t", "step", "preset", "tab", "experiment"}
RESERVED |= {"show", "hide", "zoom", "camera", "large", "challenge", "live", "pin", "present"}
MOST_IN_FRONT = 7  # sliders: the six numbers of a typed state or tensor, and the one that goes with them
every_scene = pytest.mark.parametrize("name", scene_names())


def entries(table):
    found = [(name, entry) for name in scene_names() for entry in Text(name, "en").get(table, [])]
    return pytest.mark.parametrize(("name", "entry"), found, ids=[f"{name}-{entry['id']}" for name, entry in found])


def check(name, raw, lang):
    """Play a scene as the server would, and return its run."""
    scene, text = load_scene(name), Text(name, lang)
    values, controls, problems = scene.settings(raw)
    assert not problems, [text.error(problem) for problem in problems]
    shown = [control.describe(text) for control in controls if control.shown(values)]
    assert sum(control["main"] and control["kind"] == "slider" for control in shown) <= MOST_IN_FRONT
    run = scene.run(values, text)
    wire.encode(run, text)  # refuses numbers that are not finite, and names without wording
    assert run.t[0] == 0 and (np.diff(run.t) > 0).all()
    assert run.balance is None or run.balance.error < 1e-6, raw
    return run


@every_scene
@pytest.mark.parametrize("corner", [True, False], ids=["corners", "inside"])
def test_a_sweep_of_the_controls_is_finite_and_balances(name, corner):
    played = 0
    for i, raw in enumerate(sweep(name, 16, corner)):
        try:
            check(name, raw, list(LANGUAGES)[i % 2])
            played += 1
        except InputError as error:
            assert error.code in getattr(own_tests(name), "REFUSALS", ()), (str(error), raw)
    assert played >= 6


@every_scene
def test_visitors_at_the_same_moment_get_the_answers_they_would_get_alone(name):
    asks = [answers.Ask(name, values=raw) for raw in sweep(name, 6)]
    alone = [answers.run(ask) for ask in asks]
    in_pairs = [ask for ask in asks for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(answers.run, in_pairs))
    assert together[0::2] == alone
    assert together[1::2] == alone


@every_scene
def test_controls_have_names_of_their_own_and_valid_defaults(name):
    controls = load_scene(name).settings({}).controls
    assert len({control.name for control in controls} - RESERVED) == len(controls)
    assert all(control.parse(control.initial()) == control.initial() for control in controls)


@every_scene
def test_a_control_that_is_not_offered_has_no_effect(name):
    whole = load_scene(name)
    for scene in [whole, whole.hands_on()] if whole.has_hands_on else [whole]:
        for raw in sweep(name, 6, live=scene.is_live):
            settings = scene.settings(raw)
            offered = {control.name: raw[control.name] for control in settings.offered if control.name in raw}
            assert settings.values == scene.settings(offered).values
            assert settings.chosen.items() >= {c.name: c.parse(raw[c.name]) for c in settings.controls}.items()


@every_scene
def test_csv_has_units_and_the_same_columns_in_both_languages(name):
    runs = [check(name, {}, lang) for lang in LANGUAGES]
    english, chinese = (list(csv.reader(io.StringIO(run_csv(run).decode("utf-8-sig")))) for run in runs)
    assert english == chinese
    assert all(heading.endswith(")") for heading in english[0])
    np.testing.assert_allclose([float(row[0]) for row in english[1:]], runs[0].t)


def assert_shows(run, entry):
    names = {panel.name for slot in run.panels for panel in slot} | {equation.name for equation in run.equations}
    shown = set(entry.get("show", ()))
    curves = [(plot, curve) for slot in run.panels for plot in slot for curve in getattr(plot, "curves", ())]
    quantities = {f"{plot.name}.{curve.name}" for plot, curve in curves if curve.x is None} | {"t"}
    quantities |= {f"state.{heading.split(' (')[0]}" for heading in run.columns}
    quantities |= {f"readout.{readout.name}" for readout in run.readouts if np.ndim(readout.value)}
    assert all(name in names or ("-vs-" in name and set(name.split("-vs-")) <= quantities) for name in shown)
    assert all(len(shown & {panel.name for panel in slot}) <= 1 for slot in run.panels), "a slot shows one panel"


@entries("presets")
def test_presets_play(name, entry):
    assert_shows(check(name, entry["values"], "zh"), entry)


@entries("experiments")
def test_an_experiment_is_a_function_or_a_scene_that_plays_with_its_pinned_runs(name, entry):
    if "values" not in entry:
        assert callable(lesson_part(name, "EXPERIMENTS")[entry["id"]])
        return
    for changes in [{}, *entry.get("compare", [])]:
        assert_shows(check(name, entry["values"] | changes, "en"), entry)


@entries("steps")
def test_each_walkthrough_step_tells_the_truth(name, entry):
    scene = load_scene(name)
    assert_shows(check(name, entry["values"], "en"), entry)
    assert own_tests(name).CLAIMS[entry["id"]](scene.step_facts(entry))
    for lang in LANGUAGES:
        step = next(step for step in Text(name, lang).get("steps") if step["id"] == entry["id"])
        assert 0 <= step["correct"] < len(step["choices"])
        assert "{{" not in str(answers.explain(name, lang, step["id"]))


@entries("steps")
def test_each_wrong_choice_has_its_own_sentence(name, entry):
    wrong = {str(place) for place in range(len(entry["choices"])) if place != entry["correct"]}
    assert set(entry.get("wrong", {})) == wrong
    assert len(set(entry["wrong"].values())) == len(wrong)


@pytest.mark.parametrize("count", [2, 3])
def test_the_right_choice_cannot_be_told_from_its_place(count):
    steps = [step for name in scene_names() for step in Text(name, "en").get("steps", [])]
    places = Counter(step["correct"] for step in steps if len(step["choices"]) == count)
    for place in range(count):
        assert places[place] / places.total() == pytest.approx(1 / count, abs=0.12)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("pick", "allowance"), [(max, 0), (min, 0.05)], ids=["longest", "shortest"])
def test_the_right_choice_cannot_be_told_from_its_length(lang, pick, allowance):
    """Always picking the longest choice gains nothing over guessing, and neither does always avoiding it."""
    score, chance = [], []
    for step in (step for name in scene_names() for step in Text(name, lang).get("steps", [])):
        lengths = np.array([len(choice) for choice in step["choices"]])
        picked = lengths == pick(lengths)
        score.append(picked[step["correct"]] / picked.sum())
        chance.append(1 / len(lengths))
    assert np.mean(chance) - 0.1 <= np.mean(score) <= np.mean(chance) + allowance


@every_scene
def test_questions_and_topics_link_to_real_scenes(name):
    text = Text(name, "en")
    for entry in text.get("questions", []) + text.get("topics", []):
        link = dict(entry["link"])
        for key in ("step", "preset", "experiment"):
            if key in link:
                assert link.pop(key) in [item["id"] for item in text.get(f"{key}s")]
        assert not load_scene(name).settings({k: v for k, v in link.items() if k not in RESERVED}).problems


@pytest.mark.parametrize("name", [name for name in scene_names() if Text(name, "en").get("page.core")])
def test_a_slider_never_works_out_the_walkthroughs_facts(name, monkeypatch):
    run = load_scene(name).play()
    assert isinstance(run.facts, Facts)
    monkeypatch.setattr(Facts, "_found", property(lambda self: pytest.fail("the facts were worked out")))
    assert answers.run(answers.Ask(name))
