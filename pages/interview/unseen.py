"""Mechanisms that the candidate has not derived before: those of the mechanism page's gallery."""

from functools import cache
from typing import NamedTuple

from dynamics.builder import answers
from dynamics.builder.columns import FORMS
from dynamics.builder.table import MechanismTable, read_table
from dynamics.formulas.marking import Verdict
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

    def marked(self, entry: str, typed: str) -> Verdict:
        """Raises `InputError` if the formula cannot be read."""
        return answers.mark_entry(self.table, entry, typed)


@cache
def gallery(lang: str) -> dict[str, Task]:
    """Without the two-link arm of the guided routes, and the course problems, which have a notice."""
    presets = text_file(PAGE, lang)["presets"][1:] if PAGE in page_names() else []
    return {
        preset["id"]: Task(preset["label"], preset["values"]["table"]) for preset in presets if "notice" not in preset
    }
