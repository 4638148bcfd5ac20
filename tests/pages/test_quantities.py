"""The menus of a sweep and of a plot of two quantities name each quantity in words."""

import re

import pytest

from pages.kit.legend import column_label
from pages.kit.scene import scene_names
from pages.kit.text import Text
from pages.server.wire import WithNumbers
from tests.pages.first_runs import first_runs


@pytest.mark.parametrize("name", scene_names())
@pytest.mark.parametrize(("lang", "word"), [("en", "[a-z]{3}"), ("zh", "[一-鿿]{2}")], ids=["en", "zh"])
def test_no_column_is_offered_under_its_raw_name(name, lang, word):
    labels = {}
    for run in first_runs(name):
        labels |= {heading: column_label(heading, Text(name, lang)) for heading in run.columns if "." not in heading}
    raw = [
        heading for heading, label in labels.items() if heading.startswith(f"{label} (") or not re.search(word, label)
    ]
    assert not raw


def test_a_column_travels_with_its_label():
    packed = WithNumbers(Text("double_pendulum", "zh")).run(first_runs("double_pendulum")[0])
    assert packed["column_labels"].keys() == packed["columns"].keys()
    assert packed["column_labels"]["omega2 (rad/s)"] == "角速度 ω₂"


def test_a_column_without_words_keeps_its_name():
    assert column_label("stretch2 (m)", Text("pendulum", "en")) == "stretch2"
