"""The interview page's tabs, driven without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from pages.kit.text import LANGUAGES, Text
from pages.practice.derivation import ROUTES
from pages.practice.views import common
from pages.practice.views.page import TABS

TEXT = Text("interview", "en")


def visit(lang="en", **address):
    common.component.cache_clear()  # each test app has its own registry of components
    app = AppTest.from_string(
        "from pages.practice.views.page import interview_page\ninterview_page()", default_timeout=60
    )
    app.query_params.update(address, lang=lang)
    return sound(app.run())


def sound(app):
    assert not app.exception
    return app


def press(app, label):
    return sound(next(button for button in app.button if button.label == TEXT(label)).click().run())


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
    problem = app.session_state["interview:attempt"].problem
    for typed, shown in [("1,5", "error"), (str(-problem.answer()), "warning"), (str(problem.answer()), "success")]:
        assert not app.latex
        app.text_input[0].set_value(typed)
        assert len(getattr(press(app, "drills.check"), shown)) == 1
    assert len(app.latex) == len(problem.drill.working)
    assert progress(app).items[f"drill/{problem.kind}"][1:] == (0, 1, True)
    assert press(app, "drills.next").session_state["interview:attempt"].problem.kind != problem.kind
    assert press(app, "drills.next").session_state["interview:attempt"].problem.kind == problem.kind


def test_a_derivation_can_be_walked_to_its_end():
    app, steps = visit(tab="derive"), list(ROUTES["lagrange"].values())
    for step in steps:
        for field, answer in zip(app.text_input, step.values(), strict=True):
            field.set_value(answer)
        press(app, "drills.check" if step is steps[-1] else "stage.next")
    assert [record.missed for record in progress(app).items.values()] == [False] * sum(map(len, steps))
    assert TEXT("derive.lagrange.moral") in [shown.value for shown in app.markdown]


def test_a_round_that_runs_out_of_time_is_reviewed_and_scored():
    app = press(press(press(visit(tab="mock"), "mock.start"), "mock.next"), "mock.next")
    round_ = app.session_state["interview:round"]
    app.text_input[0].set_value(str(round_.tasks[2].answer()))
    assert not press(app, "mock.next").latex and not progress(app).items
    round_.started -= 15 * 60
    assert sound(app.run()).caption[0].value == TEXT("mock.expired")
    for label in ["bank.missed"] + ["bank.known"] * 6:
        press(app, label)
    assert [score[1:] for score in progress(app).rounds] == [(7, 10)]
    assert app.success[-1].value == TEXT("mock.score", right=7, total=10)
