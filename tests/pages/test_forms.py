"""A change of language changes only the words: on every lesson's page and tab, a form keeps what was filled in."""

import re

import pytest

from dynamics.identification.examples import arm_csv, swing_csv
from dynamics.measured.flight_logs.example import as_csv, example_flight
from pages.kit.folders import page_folders
from pages.kit.open_tab import OpenTab
from pages.kit.scene import scene_names
from tests.pages.lesson_app import opened, run

CHOICES = ("selectbox", "radio", "multiselect", "select_slider")
KINDS = (*CHOICES, "checkbox", "toggle", "slider", "number_input", "text_input", "text_area")
DRAWS_A_FIELD = re.compile(rf"\.({'|'.join(KINDS)})\b|\bfields\.")
FILES = {
    "flight_log": {"flight-file": lambda: as_csv(example_flight())},
    "identification": {"file-swing": swing_csv, "file-arm": arm_csv},
}


def has_forms(name):
    return any(DRAWS_A_FIELD.search(file.read_text("utf-8")) for file in page_folders()[name].glob("*.py"))


def fields(app):
    return [field for kind in KINDS for field in getattr(app, kind)]


def fill_in(field):
    """Anything but what it holds."""
    if field.type == "multiselect":
        field.set_value(field.value[:-1] or field.options[:1])
    elif field.type in CHOICES:
        field.label_chosen = field.options[-1 if field.value is None else field.options.index(shown(field)) - 1]
    elif field.type in ("checkbox", "toggle"):
        field.set_value(not field.value)
    elif field.type in ("slider", "number_input"):
        field.set_value(field.min + field.step if field.value is None else min(field.value + field.step, field.max))
    else:
        field.set_value(f"{field.value} ")


def shown(field):
    return str(field.format_func(field.value))


def send(app):
    """As a browser does, which knows an option only by its label."""
    states = app._tree.get_widget_states()
    labels = {field.id: field.label_chosen for field in fields(app) if hasattr(field, "label_chosen")}
    for state in states.widgets:
        if state.id in labels and state.WhichOneof("value") == "string_array_value":
            state.string_array_value.data[:] = [labels[state.id]]
        elif state.id in labels:
            state.string_value = labels[state.id]
    app._run(states)
    assert not app.exception


def check_a_change_of_language(app):
    empty = [field.value for field in fields(app)]
    for field in fields(app):
        fill_in(field)
    send(app)
    filled = [field.value for field in fields(app)]
    assert filled != empty
    labels = {field.id: field.options for field in fields(app) if field.type in CHOICES}

    app.session_state.lang = "zh"
    assert [field.value for field in fields(run(app))] == filled
    for field in fields(app):  # a widget that is still the same one would send back its English label
        assert field.id not in labels or field.options == labels[field.id], field.label

    edited = fields(app)[-1]
    fill_in(edited)
    send(app)
    assert [field.value for field in fields(app)][: len(filled) - 1] == filled[:-1]


@pytest.mark.parametrize("name", [name for name in scene_names() if has_forms(name)])
def test_every_form_outlasts_a_change_of_language(name):
    places = [place for place in OpenTab(name).all() if place.startswith(("experiments.", "equations", "check"))]
    for app in [opened(name, "", FILES[name])] if name in FILES else []:
        check_a_change_of_language(app)
    for app in (opened(name, place) for place in places):
        if fields(app):
            check_a_change_of_language(app)
