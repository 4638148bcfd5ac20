"""Mechanisms that the candidate has not derived before: those of the mechanism page's gallery."""

from functools import cache
from typing import NamedTuple

from dynamics.builder import answers
from dynamics.builder.table import FORMS, MechanismTable, read_table
from dynamics.formulas.expression import evaluate
from dynamics.formulas.latex import latex
from dynamics.formulas.marking import Mark, mark
from pages.kit.text import page_names, text_file

UNSEEN = "unseen"
PAGE = "mechanism"


class Task(NamedTuple):
    name: str
    source: str

    @property
    def table(self) -> MechanismTable:
        return read_table(self.source)

    @property
    def entries(self) -> list[str]:
        return answers.entry_names(len(self.table.description.links))

    def columns(self) -> dict[str, list[str]]:
        """The cells as they were typed, without the columns that are empty."""
        form, _, _, *rows = self.source.split(";")
        cells = [[*row.split("|"), *[""] * len(FORMS[form])] for row in rows]
        return {name: [row[i] for row in cells] for i, name in enumerate(FORMS[form]) if any(row[i] for row in cells)}

    def marked(self, entry: str, typed: str) -> tuple[Mark, str]:
        """The mark, and the formula as it was read. Raises `InputError` if it cannot be read."""
        tree = answers.read_answer(self.table, typed)
        given, true = answers.samples(self.table)
        return mark(evaluate(tree, given), true[entry]), latex(tree)


@cache
def gallery(lang: str) -> dict[str, Task]:
    """Without the first, which is the two-link arm of the guided routes."""
    presets = text_file(PAGE, lang)["presets"][1:] if PAGE in page_names() else []
    return {preset["id"]: Task(preset["label"], preset["values"]["table"]) for preset in presets}
