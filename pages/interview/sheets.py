"""Sheets to print. Each is one HTML file, with its formulas in MathML: no script, font or outside request."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from dynamics.formulas.expression import parse
from dynamics.formulas.latex import latex, symbol
from pages.interview import derivation, drills
from pages.interview.bank import topic_name
from pages.interview.catalogue import DRILLS
from pages.interview.drills import Problem
from pages.kit.folders import ASSETS
from pages.kit.markup import inline, mathml
from pages.kit.text import Text, page_names, text_file


class Paper(NamedTuple):
    """All that makes one worksheet, and the address that opens the page with the same."""

    seed: int
    size: int
    kinds: tuple[str, ...]
    link: str

    def problems(self) -> list[Problem]:
        return drills.worksheet(self.seed, self.size, self.kinds)


def _equation(line: str) -> str:
    """MathML never wraps by itself, so each side of an equals sign is a formula of its own."""
    sides = re.split(r" (?==)", line)
    return "<p class='equation'>" + " ".join(mathml(rf"\displaystyle {side}") for side in sides) + "</p>"


def _list(tag: str, items: Sequence[str]) -> str:
    return f"<{tag}>" + "".join(f"<li>{item}</li>" for item in items) + f"</{tag}>"


def _page(text: Text, name: str, note: str, body: str) -> str:
    title, style = escape(text(f"sheets.{name}")), (ASSETS / "interview/sheet.css").read_text("utf-8")
    return (
        f"<!doctype html><html lang='{text.lang}'><meta charset='utf-8'><title>{title}</title>"
        "<meta name='viewport' content='width=device-width, initial-scale=1'><link rel='icon' href='data:,'>"
        f"<style>{style}</style><body class='{name}'><h1>{title}</h1>"
        f"<p class='note'>{escape(text('site.name'))} · {inline(note)}</p>{body}</body></html>"
    )


def _statement(text: Text, problem: Problem) -> str:
    title, task = (text(f"drill.{problem.kind}.{part}") for part in ("title", "task"))
    data = "".join(f"<span>{inline(given)}</span> " for given in problem.data())
    return f"<p><b>{escape(title)}</b> {inline(task)}</p><p class='data'>{data}</p>"


def _recipe(text: Text, paper: Paper) -> str:
    titles = " · ".join(text(f"drill.{kind}.title") for kind in paper.kinds) or text("print.all_kinds")
    recipe = text("sheets.recipe", seed=paper.seed, size=paper.size)
    return f"<p class='note'>{escape(recipe)} {escape(titles)}<br><small>{escape(paper.link)}</small></p>"


def worksheet(text: Text, paper: Paper) -> str:
    problems = paper.problems()
    blanks = [f"<p class='blank'>{inline(f'${p.unknown} =$')} <span></span> {p.drill.unit}</p>" for p in problems]
    items = [_statement(text, problem) + blank for problem, blank in zip(problems, blanks, strict=True)]
    name = f"<p class='blank'>{escape(text('sheets.name'))} <span></span></p>"
    return _page(text, "worksheet", text("sheets.worksheet_note"), _recipe(text, paper) + name + _list("ol", items))


def answer_key(text: Text, paper: Paper) -> str:
    items = []
    for problem in paper.problems():
        slips = [f"{value:.4g}: {text(f'slips.{code}')}" for code, value in problem.slips().items()]
        items.append(
            f"<p><b>{escape(text(f'drill.{problem.kind}.title'))}</b> <mark>{inline(problem.result())}</mark></p>"
            f"<p>{inline(text(f'drill.{problem.kind}.method'))}</p>"
            + "".join(map(_equation, problem.working()))
            + _list("ul", [inline(re.sub("^-", "−", slip)) for slip in slips])
        )
    return _page(text, "key", text("sheets.key_note"), _recipe(text, paper) + _list("ol", items))


def summary(text: Text) -> str:
    """Its formulas are the model answers and the drills' working, which tests hold to the engine."""
    steps = [(step, name) for step in ("mass", "velocity", "gravity") for name in derivation.ROUTES["lagrange"][step]]
    arm = [f"{symbol(name)} = {latex(derivation.model_answer('lagrange', step, name))}" for step, name in steps]
    results = []
    for kind, label in text.get("summary.results").items():
        drill = DRILLS[kind]
        names = ["g", *drill.givens, *drill.working]
        lines = [f"{symbol(name)} = {latex(parse(formula, names))}" for name, formula in drill.working.items()]
        results.append(inline(label) + _equation(r",\quad ".join(lines)))
    traps = {}  # by claim, as two pages may correct the same one
    for page in page_names():
        for topic in text_file(page, text.lang).get("topics", []):
            if "claim" in topic:
                claim = f"<small>{escape(topic_name(page, text.lang))}</small> <q>{escape(topic['claim'])}</q>"
                traps[topic["claim"].rstrip(".。")] = f"{claim}<br>{escape(topic['name'])}"
    sections = {
        "ideas": _list("ul", [inline(idea) for idea in text.get("summary.ideas")]),
        "arm": f"<p>{inline(text('derive.setting'))}</p>" + "".join(map(_equation, arm)),
        "results": _list("ul", results),
        "traps": _list("ul", list(traps.values())),
    }
    body = "".join(
        f"<section class='{name}'><h2>{escape(text(f'summary.headings.{name}'))}</h2>{section}</section>"
        for name, section in sections.items()
    )
    return _page(text, "summary", text("sheets.summary_note"), body)
