"""Find a topic: the pages, topics, steps, presets and terms that some words name, in either language."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pages.kit.searching import folded
from pages.kit.text import LANGUAGES, page_names, text_file

MAX_QUERY = 100  # characters
_FILLERS = {"a", "an", "and", "are", "do", "does", "how", "in", "is", "of", "the", "to", "what", "why"}
_CHINESE = "[\u4e00-\u9fff]"
_CHINESE_FILLERS = "什么是|是什么|为什么|怎么|如何|的"


class Entry(NamedTuple):
    kind: str
    page: str
    link: dict[str, Any]
    title: str
    detail: str = ""
    also: tuple[str, ...] = ()  # a term's other names


def _entries(lang: str) -> Iterator[Entry]:
    """In the same order in every language."""
    pages = [name for name in page_names() if name != "home"]
    for page in pages:
        text = text_file(page, lang)
        yield Entry("page", page, {}, text["page"]["name"], text["page"]["blurb"])
        for topic in text.get("topics", []):
            kind = "claim" if "claim" in topic else "topic"
            yield Entry(kind, page, topic["link"], topic["name"], topic.get("claim", ""))
        for step in text.get("steps", []):
            yield Entry("step", page, {"step": step["id"]}, step["title"], step["question"])
        for preset in text.get("presets", []):
            yield Entry("preset", page, {"preset": preset["id"]}, preset["label"])
    glossary = text_file("glossary", lang)["terms"] if "interview" in pages else {}
    for page, terms in glossary.items():
        for term in terms if page in pages else ():
            yield Entry("term", page, {}, term["name"], term["meaning"], tuple(term.get("also", ())))


def _words(text: str) -> list[str]:
    """Chinese has no spaces, so a run of its characters counts as one word."""
    found = re.findall(rf"{_CHINESE}+|(?:(?!{_CHINESE})[\w'’])+", unicodedata.normalize("NFKC", text))
    return [word for word in map(folded, found) if word]


class _Indexed(NamedTuple):
    entries: dict[str, Entry]  # by language
    names: list[str]
    title_words: list[str]
    words: list[str]


@cache
def _index() -> list[_Indexed]:
    index = []
    for versions in zip(*map(_entries, LANGUAGES), strict=True):
        names = [name for entry in versions for name in (entry.title, *entry.also)]
        title_words = _words(" ".join(names))
        where = [text_file(versions[0].page, lang)["page"]["name"] for lang in LANGUAGES]
        words = title_words + _words(" ".join([*where, *(entry.detail for entry in versions)]))
        index.append(_Indexed(dict(zip(LANGUAGES, versions, strict=True)), names, title_words, words))
    return index


def _has(words: list[str], wanted: str) -> bool:
    """A word may be unfinished, unless it is so short that it would begin too many."""
    if re.match(_CHINESE, wanted):
        # It may be several words, each of two characters or more. The longest that is found is taken first.
        for end in range(len(wanted), min(len(wanted), 2) - 1, -1):
            if len(wanted) - end != 1 and any(wanted[:end] in word for word in words):
                return end == len(wanted) or _has(words, wanted[end:])
        return False
    return any(word.startswith(wanted) for word in words) if len(wanted) > 2 else wanted in words


def find(query: str, lang: str) -> list[Entry]:
    """The best first, and each scene once. A name in the glossary also finds what its other names would."""
    query = re.sub(_CHINESE_FILLERS, " ", query[:MAX_QUERY])
    wanted = [word for word in _words(query) if word not in _FILLERS]
    named = [each for each in _index() if "".join(wanted) in map(folded, each.names)]
    synonyms = [name for each in named if each.entries[lang].kind == "term" for name in each.names if len(name) > 1]
    readings = [words for words in (wanted, *map(_words, synonyms)) if words]

    def rank(each: _Indexed) -> int:
        matches = [
            any(all(_has(words, word) for word in reading) for reading in readings)
            for words in (each.title_words, each.words)
        ]
        return [each in named, *matches, True].index(True)

    best: dict[tuple[str, str], Entry] = {}
    for place, number in sorted((rank(each), number) for number, each in enumerate(_index())):
        entry = _index()[number].entries[lang]
        if place < 3 and wanted:
            best.setdefault((entry.page, str(entry.link or number)), entry)
    return list(best.values())
