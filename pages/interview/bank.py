"""The interview questions, gathered from every page's text file, and the glossary."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pages.kit.courses import GENERAL_QUESTIONS
from pages.kit.searching import folded
from pages.kit.text import LANGUAGES, page_names, text_file

LEVELS = (1, 2, 3)


@dataclass(frozen=True)
class Question:
    page: str  # its topic
    id: str
    level: int
    question: str
    answer: str
    mistake: str
    follow_up: str
    link: dict[str, Any]
    follow_up_answer: str = ""
    general: bool = False  # such a question has a scene only if it has a link

    @property
    def item(self) -> str:
        """Its name in the stored progress."""
        return f"question/{self.page}/{self.id}"


def topic_name(page: str, lang: str) -> str:
    return text_file(page, lang)["page"]["name"]


@cache
def questions(lang: str) -> dict[str, Question]:
    """By item, in the pages' order and then by level."""
    pages = page_names()
    own = [Question(page, **entry) for page in pages for entry in text_file(page, lang).get("questions", [])]
    general = [
        Question(**entry, general=True) for name in GENERAL_QUESTIONS for entry in text_file(name, lang)["general"]
    ]
    found = [question for question in own + general if question.page in pages]
    return {q.item: q for q in sorted(found, key=lambda q: (pages.index(q.page), q.level))}


@dataclass(frozen=True)
class GlossaryEntry:
    page: str
    en: str
    zh: str
    also: tuple[str, ...]
    meaning: dict[str, str]


@cache
def _terms() -> list[GlossaryEntry]:
    english, chinese = (text_file("glossary", lang)["terms"] for lang in LANGUAGES)
    return [
        GlossaryEntry(
            page, en["name"], zh["name"], tuple(en.get("also", ())), {"en": en["meaning"], "zh": zh["meaning"]}
        )
        for page in english
        for en, zh in zip(english[page], chinese[page], strict=True)
    ]


def look_up(query: str) -> list[GlossaryEntry]:
    """Terms with the query as a name, then within a name, then within the meaning. Either language will do."""
    wanted = folded(query)

    def rank(term: GlossaryEntry) -> int:
        names = [folded(name) for name in (term.en, term.zh, *term.also)]
        within = [any(wanted in text for text in texts) for texts in (names, map(folded, term.meaning.values()))]
        return [wanted in names, *within, True].index(True)

    return sorted((term for term in _terms() if rank(term) < 3), key=rank)
