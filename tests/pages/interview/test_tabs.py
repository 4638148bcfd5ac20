"""The interview page's tabs, driven without a browser."""

import re
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from pages.interview.address import TABS
from pages.interview.derivation import ROUTES
from pages.interview.unseen import gallery
from pages.kit import site
from pages.kit.text import LANGUAGES, Text

TEXT = Text("interview", "en")


def visit(lang="en", **address):
    site.component.cache_clear()  # each test app has its own registry of components
    app = AppTest.from_string(
        "from pages.interview.views.page import interview_page\ninterview_page()", default_timeout=60
    )
    app.query_params.update(address, lang=lang)
    return sound(app.run())


def sound(app):
    assert not app.exception
    return app


def press(app, label):
    return sound(next(button for button in app.button if button.label == TEXT(label)).click().run())


def held(app):
    return app.session_state["interview:page_state"]


def progress(app):
    return app.session_state["interview:keeper"].progress


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_tab_opens_from_its_address(lang):
    for i, tab in enumerate(TABS):
        app = visit(lang, tab=tab)
        assert [bool(shown.children) for shown in app.tabs] == [k == i for k in range(len(TABS))]
        assert not app.warning and not app.error


@pytest.mark.parametrize("seed", ["0", "abc", "1e9", "-1", "٣", "9" * 5000], ids=lambda seed: seed[:5])
def test_a_bad_address_gives_notices_and_a_working_page(seed):
    app = visit(seed=seed, tab="nope")
    assert [notice.value[:3] for notice in app.warning] == ["see", "tab"] and app.number_input[0].value == 1


def test_only_the_first_readable_answer_to_a_drill_counts():
    app = visit(tab="drills")
    problem = held(app).work.attempt.problem
    for typed, shown in [("1,5", "error"), (str(-problem.answer()), "warning"), (str(problem.answer()), "success")]:
        assert not app.latex
        app.text_input[0].set_value(typed)
        assert len(getattr(press(app, "drills.check"), shown)) == 1
    assert len(app.latex) == len(problem.drill.working)
    assert progress(app).items[f"drill/{problem.kind}"][1:] == (0, 1, True)
    assert held(press(app, "drills.next")).work.attempt.kind != problem.kind
    assert held(press(app, "drills.next")).work.attempt.kind == problem.kind


def test_a_derivation_can_be_walked_to_its_end():
    app, steps = visit(tab="derive"), list(ROUTES["lagrange"].values())
    for step in steps:
        for field, answer in zip(app.text_input, step.values(), strict=True):
            field.set_value(answer)
        press(app, "drills.check" if step is steps[-1] else "stage.next")
    assert [record.missed for record in progress(app).items.values()] == [False] * sum(map(len, steps))
    assert TEXT("derive.lagrange.moral") in [shown.value for shown in app.markdown]


def test_next_step_stays_once_to_show_a_wrong_formula():
    app = visit(tab="derive")
    app.text_input[0].set_value("l1 c1 + lc2 c2")
    assert press(app, "stage.next").warning[0].value == TEXT("slips.absolute")
    assert held(app).choices.lagrange == "position"
    assert held(press(app, "stage.next")).choices.lagrange == "speed"
    assert [record[1:] for record in progress(app).items.values()] == [(0, 1, True)]


@pytest.mark.parametrize(("typed", "records"), [("{}", [(1, 0, False)]), ("", [(0, 1, True)]), ("{} cubits", [])])
def test_showing_the_solution_marks_what_was_typed(typed, records):
    app = visit(tab="drills")
    app.text_input[0].set_value(typed.format(held(app).work.attempt.problem.answer()))
    assert press(app, "drills.reveal").latex
    assert [record[1:] for record in progress(app).items.values()] == records


def at_first_drill():
    app = press(press(press(visit(tab="mock"), "mock.start"), "mock.next"), "mock.next")
    round_ = held(app).work.round
    return app, round_, round_.problem(round_.items[2]).answer()


def mark(app, place, status):
    return sound(app.button(f"review-{place}-{status}").click().run())


def scores(app):
    return [score[1:] for score in progress(app).rounds]


def test_a_round_that_runs_out_of_time_scores_what_was_seen_and_a_mark_can_be_changed():
    app, round_, answer = at_first_drill()
    app.text_input[0].set_value(str(answer))
    assert not press(app, "mock.next").latex and not progress(app).items
    round_.started -= 15 * 60
    assert sound(app.run()).caption[0].value == TEXT("mock.expired")
    for place, status in {0: "missed", 1: "known", 3: "known"}.items():
        assert not scores(app)
        mark(app, place, status)
    assert scores(app) == [(3, 4)] and set(progress(app).items) == set(round_.items[:4])
    assert mark(app, 0, "known").success[-1].value == TEXT("mock.score", right=4, total=4)
    assert scores(app) == [(4, 4)] and progress(app).items[round_.items[0]][1:] == (1, 0, False)


def test_an_unreadable_answer_in_a_round_is_asked_for_again_and_never_scored():
    app, round_, answer = at_first_drill()
    app.text_input[0].set_value("1,5")
    assert press(app, "mock.next").error and round_.place == 2
    press(press(app, "mock.finish"), "mock.finish_yes")
    assert app.error and not app.latex and not progress(app).items
    app.text_input[0].set_value(str(answer))
    assert press(app, "drills.check").latex and progress(app).status(round_.items[2]) == "known"


def test_finishing_and_dropping_a_round_are_confirmed_first():
    app, round_, _ = at_first_drill()
    assert TEXT("mock.finish_early", count=7) in [shown.value for shown in press(app, "mock.finish").markdown]
    assert held(press(app, "mock.finish_no")).work.round.ended is None
    press(press(app, "mock.finish"), "mock.finish_yes")
    assert {item: record.missed for item, record in progress(app).items.items()} == {round_.items[2]: True}
    assert held(press(press(app, "mock.again"), "mock.abandon_no")).work.round is round_
    assert held(press(press(app, "mock.again"), "mock.abandon_yes")).work.round.ended is None


def test_the_address_on_a_worksheet_makes_its_key_again():
    app = visit(tab="print")
    app.number_input("seed").set_value(42)
    app.number_input("size").set_value(3)
    app.multiselect[0].set_value(["rod", "gear"])
    sheet, key = held(press(press(app, "sheets.worksheet"), "sheets.key")).downloads.values()
    assert "Seed: 42. Problems: 3." in sheet["html"] and TEXT("drill.gear.title") in sheet["html"].split("<ol>")[0]
    query = re.search(r"/interview\?([^<]+)", sheet["html"])[1].replace("&amp;", "&")
    assert list(held(press(visit(**dict(parse_qsl(query))), "sheets.key")).downloads.values()) == [key]


def test_a_seed_out_of_range_gives_a_message_and_no_sheet():
    app = visit(tab="print")
    app.number_input("seed").set_value(0)
    assert "from 1 to 999999" in press(app, "sheets.worksheet").error[0].value and not held(app).downloads


def test_every_choice_has_its_place_in_the_address():
    address = {"tab": "derive", "topic": "scara", "level": "2", "status": "new", "drill": "rod", "seed": "7"}
    address |= {"route": "newton_euler", "lagrange": "mass", "newton_euler": "moving", "size": "4"}
    address |= {"kinds": "rod,gear", "search": "质心"}
    app = visit(**address)
    assert held(app).choices.address() == address and [field.label for field in app.text_input] == ["v2x", "v2y"]


def test_an_unseen_mechanisms_results_are_in_progress():
    name, task = next(iter(gallery("en").items()))
    app = visit(tab="derive", route="unseen", mechanism=name)
    app.text_input[0].set_value("17")
    press(app, "drills.check")
    held(app).choices.tab = "progress"
    bars = [bar.proto.text for bar in sound(app.run()).get("progress") if TEXT("derive.unseen.name") in bar.proto.text]
    assert len(bars) == 1 and f"{task.name} · 0/{len(task.entries)}" in bars[0] and "1 missed" in bars[0]


def visit_task(step, lang="en"):
    return visit(lang, course="interview.arms", step=step)


@pytest.mark.parametrize(
    "step",
    ["question/pendulum/recipe", "drill/swing", "derivation/newton_euler/turning", "derivation/unseen/rp", "mock"],
)
def test_a_task_of_the_plan_stands_in_place_of_the_tabs(step):
    app = visit_task(step, "zh")
    assert app.button and not app.tabs and not app.warning


def test_a_derivation_of_the_plan_is_missed_until_all_its_formulas_are_right():
    task = "derivation/lagrange/position"
    app = visit_task(task)
    first, second = ROUTES["lagrange"]["position"].values()
    for typed, status in [((first, ""), "new"), ((first, "l1"), "missed"), ((first, second), "known")]:
        for field, formula in zip(app.text_input, typed, strict=True):
            field.set_value(formula)
        assert progress(press(app, "drills.check")).status(task) == status
