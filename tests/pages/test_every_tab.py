"""Every step of a derivation, every experiment and every other tab fills without a fault, and its formulas typeset."""

import json
import re
import subprocess

import pytest

from pages.kit.open_tab import OpenTab
from pages.kit.scene import scene_names
from pages.kit.text import LANGUAGES, Text
from pages.server.static import STREAMLIT
from tests.pages.lesson_app import opened

NOT_MATHS = re.compile(r"`[^`]*`|\\\$")
MATHS = re.compile(r"(\$\$?)(.+?)\1", re.DOTALL)
TYPESET = """
import { readFileSync } from "node:fs";
const { default: katex } = await import(`data:text/javascript;base64,${readFileSync(process.argv[1], "base64")}`);
for (const [fence, formula] of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(formula, { displayMode: fence === "$$", strict: false });
  } catch (error) {
    console.log(error.message.replaceAll("\\n", " "));
  }
}
"""


def typeset(texts):
    """The formulas in these texts, and the complaints of the KaTeX that Streamlit sends to the browser."""
    (katex,) = STREAMLIT.glob("static/js/katex.*.js")
    formulas = sorted({found for text in texts for found in MATHS.findall(NOT_MATHS.sub("", text))})
    command = ["node", "--input-type=module", "-e", TYPESET, katex]
    return formulas, subprocess.check_output(command, input=json.dumps(formulas), encoding="utf-8").splitlines()


def written(app):
    """The Markdown of every text, label and cell."""
    for element in app.main:
        if element.type == "table":
            yield from map(str, [*element.value.columns, *element.value.index, *element.value.to_numpy().flat])
        elif element.type not in ("code", "html"):
            yield from (getattr(getattr(element, "proto", None), part, "") for part in ("body", "label"))


def test_a_formula_that_cannot_be_typeset_is_noticed():
    formulas, faults = typeset([r"costs \$5, `$x^` and $a^2$", r"$$\fract{1}{2}$$"])
    assert len(formulas) == 2 and "Undefined control sequence" in faults[0]


@pytest.mark.parametrize("name", scene_names())
def test_every_entry_of_every_tab_is_sound(name):
    presets = Text(name, "en").get("presets", [])
    opening = next((preset["values"] for preset in presets if "opens" in preset), {})
    texts = set()
    for lang in LANGUAGES:
        text = Text(name, lang)
        for place in OpenTab(name).all():
            app = opened(name, place, lang=lang, values=opening)
            assert not app.error, place
            shown = set(written(app))
            tab, _, entry = place.partition(".")
            if entry:
                assert next(each["text"] for each in text.get(tab) if each["id"] == entry).strip() in shown
            texts |= shown
    assert not [each for each in texts if re.search(r"\b(NaN|nan|undefined)\b|\{\{\w+[}:]", MATHS.sub("", each))]
    formulas, faults = typeset(texts)
    assert formulas and not faults
    assert not [formula for _, formula in formulas if re.search(r"\b(NaN|nan)\b", formula)]
