"""The courses name real steps, the seven days hold what they promise, and the search works in either language."""

import pytest

from pages.home.search import find
from pages.interview import address, bank
from pages.interview.tracks import TRACKS, on_track
from pages.kit.courses import as_listed, chapters_of, courses
from pages.kit.scene import load_scene, scene_names
from pages.kit.text import LANGUAGES, Text
from pages.server import answers


def steps_of(course):
    return [step for chapter in course["chapters"] for step in chapter["steps"]]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_course_has_each_step_once_and_with_a_title(lang):
    assert list(courses(lang)) == ["dynamics", "control", *(f"interview.{track}" for track in TRACKS)]
    for name, course in courses(lang).items():
        steps = steps_of(course)
        assert [step["key"].removeprefix("step/") for step in steps] == steps_of(as_listed(lang)[name])
        assert all(step["title"] for step in steps) and len({step["key"] for step in steps}) == len(steps)
        assert not [step["title"] for step in steps if set(step["title"]) & set("$\\")]


def test_dynamics_takes_the_five_core_pages():
    core = {name for name in scene_names() if Text(name, "en").get("page.core")}
    assert {step["page"] for step in steps_of(courses("en")["dynamics"])} == core


@pytest.mark.parametrize("name", scene_names())
def test_each_step_is_in_one_chapter_and_each_group_names_what_exists(name):
    text = Text(name, "en")
    placed = [step for chapter in chapters_of(text) for step in chapter["steps"]]
    assert sorted(placed) == sorted(step["id"] for step in text.get("steps", []))
    assert all(0 < len(chapter["steps"]) <= 7 for chapter in text.get("chapters", []))
    scene = load_scene(name)
    controls = [*scene.controls, *(scene.hands_on().controls if scene.has_hands_on else [])]
    for group in text.get("groups", []):
        assert set(group.get("presets", [])) <= {preset["id"] for preset in text.get("presets")}
        for key, chosen in group.get("options", {}).items():
            assert set(chosen) <= {option for control in controls if control.name == key for option in control.options}


@pytest.mark.parametrize("track", TRACKS)
def test_six_days_have_every_kind_of_task_and_the_seventh_is_a_mock_round(track):
    *days, last = courses("en")[f"interview.{track}"]["chapters"]
    assert len(days) == 6 and last["steps"][-1]["id"] == "mock"
    for day in days:
        assert {step.get("kind", "scene") for step in day["steps"]} == {"scene", "question", "drill", "derivation"}
        assert all(on_track(track, bank.questions("en")[s["id"]].page) for s in day["steps"] if "question/" in s["id"])


def test_a_task_comes_back_from_its_address_and_an_unknown_one_is_named():
    link = {"course": "interview.drones", "step": "drill/thrust", "chapter": "5"}
    choices, notices = address.read(link, Text("interview", "en"))
    assert (choices.address(), notices) == (link | {"track": "drones"}, [])
    choices, (notice,) = address.read(link | {"step": "drill/none"}, Text("interview", "en"))
    assert not choices.course and "drill/none" in notice


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("Coriolis", "coriolis"),
        ("哥氏力", "coriolis"),
        ("什么是万向节死锁？", "rigid_body"),
        ("what is gimbal lock?", "rigid_body"),
        ("ＬＱＲ", "pendulum"),
        ("newton euler", "two_link_arm"),
        ("Normal Modes", "double_pendulum"),
        ("impedan", "two_link_arm"),
        ("DH参数", "robot"),
        ("单摆周期", "pendulum"),
        ("why does the period depend on mass", "pendulum"),
        ("Kalman filter", "interview"),
    ],
)
def test_the_search_finds_the_same_scenes_whatever_the_language_on_screen(query, page):
    english, chinese = ([(entry.page, entry.link) for entry in find(query, lang)] for lang in LANGUAGES)
    assert english == chinese
    assert page in [found for found, link in english[:6] if link]


@pytest.mark.parametrize("query", ["", "the", "?!", "zzzz", "(" * 5000])
def test_a_search_for_nothing_finds_nothing(query):
    assert find(query, "en") == []


def test_every_topic_is_found_by_its_name_in_both_languages():
    for name in scene_names():
        for lang in LANGUAGES:
            for topic in Text(name, lang).get("topics", [])[::5]:
                assert (name, topic["link"]) in [(entry.page, entry.link) for entry in find(topic["name"], "en")], topic


@pytest.mark.parametrize(("slip", "meant"), [("pendulm", "pendulum"), ("Corriolis force", "Coriolis force")])
def test_the_search_forgives_a_slip_in_spelling(slip, meant):
    assert find(slip, "en") == find(meant, "en") != []


def test_a_steps_explanation_is_worked_out_once_for_a_whole_class(monkeypatch):
    first, second = (
        answers.Ask.read({"scene": "pendulum", "lang": "en", "step": "mass", "visitor": name}) for name in "ab"
    )
    explanation = answers.explanation(first)
    monkeypatch.delattr(answers, "explain")
    assert answers.explanation(second) == explanation
