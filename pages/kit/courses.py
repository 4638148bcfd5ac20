"""Courses: ordered lists of steps across pages. `assets/stage/course/` plays them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pages.kit.text import Text, page_names

INTERVIEW = "interview"
GENERAL_QUESTIONS = ("interview_questions", "control_questions")  # the files of questions that span pages
_LETTERS = {r"\Omega": "Ω", r"\omega": "ω", r"\pi": "π", r"\times": "×", "^T": "ᵀ", "$": ""}


def chapters_of(text: Text) -> list[dict[str, Any]]:
    """A page's own chapters. The first is Guide me, and steps that are in none make a last one."""
    chapters = text.get("chapters", [])
    placed = {step for chapter in chapters for step in chapter["steps"]}
    others = [step["id"] for step in text.get("steps", []) if step["id"] not in placed]
    title = Text("course_words", text.lang)("course.other_steps") if chapters else text("page.name")
    return chapters + ([{"title": title, "steps": others}] if others else [])


def _with_id(entries: list[dict[str, Any]], wanted: str) -> dict[str, Any]:
    return {entry["id"]: entry for entry in entries}[wanted]


def _plain(question: str) -> str:
    """An outline is plain text, so the little LaTeX that a question holds becomes ordinary letters."""
    question = re.sub(r"\\dot (\w)", "\\1\u0307", question)
    question = re.sub(r"\\sqrt\{(.*?)\}", r"√(\1)", question)
    for latex, letters in _LETTERS.items():
        question = question.replace(latex, letters)
    return question


def question_titles(page: str, lang: str) -> dict[str, str]:
    """A page's interview questions by their ids, as plain text."""
    general = [each for file in GENERAL_QUESTIONS for each in Text(file, lang).get("general") if each["page"] == page]
    return {each["id"]: _plain(each["question"]) for each in Text(page, lang).get("questions", []) + general}


def _task_title(task: str, lang: str) -> str:
    text = Text(INTERVIEW, lang)
    match task.split("/"):
        case ["question", page, name]:
            return question_titles(page, lang)[name]
        case ["drill", kind]:
            return text(f"drill.{kind}.title")
        case ["derivation", "unseen", name]:
            return _with_id(Text("mechanism", lang).get("presets"), name)["label"]
        case ["derivation", route, step]:
            return f"{text(f'derive.{route}.name')} · {text(f'derive.{route}.{step}.title')}"
    return text(f"sections.{task}")


def _entry(name: str, lang: str) -> dict[str, str]:
    """A step as a course's file names it: a page's own step, or a task of the interview page."""
    first, _, step = name.partition("/")
    if first in page_names():
        title = _with_id(Text(first, lang).get("steps", []), step)["title"]
        return {"key": f"step/{name}", "page": first, "id": step, "title": title}
    return {"key": name, "page": INTERVIEW, "id": name, "title": _task_title(name, lang), "kind": first}


def _chapter(chapter: dict[str, Any], lang: str) -> dict[str, Any]:
    """Without the steps that no longer exist, so that removing a page or a step needs no edit elsewhere."""
    steps = []
    for name in chapter["steps"]:
        with suppress(KeyError):
            steps.append(_entry(name, lang))
    return {"title": chapter["title"], "steps": steps}


def _plans(lang: str) -> dict[str, dict[str, Any]]:
    plan = Text("plan", lang)
    about = {part: plan(f"plan.{part}") for part in ("title", "blurb", "note")}
    plans = {}
    for track, days in plan.get("days").items():
        chapters = [day | {"title": plan("plan.day", number=i, title=day["title"])} for i, day in enumerate(days, 1)]
        name = Text(INTERVIEW, lang)(f"tracks.{track}")
        plans[f"{INTERVIEW}.{track}"] = about | {"track": name, "reviews": True, "chapters": chapters}
    return plans


def as_listed(lang: str) -> dict[str, dict[str, Any]]:
    """The built-in courses, as their files have them. The interview plan is one for each track: `interview.arms`."""
    return Text("courses", lang).get("courses") | (_plans(lang) if INTERVIEW in page_names() else {})


def courses(lang: str) -> dict[str, dict[str, Any]]:
    return {
        name: course | {"id": name, "chapters": [_chapter(chapter, lang) for chapter in course["chapters"]]}
        for name, course in as_listed(lang).items()
    }


def catalogue(lang: str, paths: Mapping[str, str]) -> dict[str, Any]:
    """What the browser needs to play a course. `paths` has each page's address, relative to the others."""
    return {
        "courses": courses(lang) if paths else {},
        "pages": {page: {"name": Text(page, lang)("page.name"), "path": path} for page, path in paths.items()},
        "words": Text("course_words", lang).get("course"),
    }
