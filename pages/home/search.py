"""Find a topic: the pages, topics, steps, presets, terms and questions that some words name."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from pages.kit.courses import INTERVIEW, question_titles
from pages.kit.searching import folded
from pages.kit.text import LANGUAGES, page_names, text_file

MAX_QUERY = 100  # characters
_LEAST_SHARE = 0.5  # of the query's words, in a result
_LEAST_LIKENESS = 0.87  # of a misspelt word to the right one
_FILLERS = {"a", "an", "and", "are", "do", "does", "how", "in", "is", "of", "on", "the", "to", "what", "why"}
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
    if INTERVIEW not in pages:
        return
    for page in pages:
        for term in text_file("glossary", lang)["terms"].get(page, []):
            yield Entry("term", page, {}, term["name"], term["meaning"], tuple(term.get("also", ())))
        for question in question_titles(page, lang).values():
            yield Entry("question", INTERVIEW, {"tab": "questions", "topic": page}, question)


def _words(text: str) -> list[str]:
    """Chinese has no spaces, so a run of its characters counts as one word."""
    found = re.findall(rf"{_CHINESE}+|(?:(?!{_CHINESE})[\w'’])+", unicodedata.normalize("NFKC", text))
    return [word for word in map(folded, found) if word]


class _Indexed(NamedTuple):
    entries: dict[str, Entry]  # by language
    names: list[list[str]]  # each as its words
    titles: str  # the words of its names, with a space before and after each
    everything: str  # likewise, with its details and its page's name


@cache
def _index() -> list[_Indexed]:
    index = []
    for versions in zip(*map(_entries, LANGUAGES), strict=True):
        names = [_words(name) for entry in versions for name in (entry.title, *entry.also)]
        titles = f" {' '.join(word for name in names for word in name)} "
        where = [text_file(versions[0].page, lang)["page"]["name"] for lang in LANGUAGES]
        details = _words(" ".join([*where, *(entry.detail for entry in versions)]))
        everything = f"{titles}{' '.join(details)} "
        index.append(_Indexed(dict(zip(LANGUAGES, versions, strict=True)), names, titles, everything))
    return index


def _pieces(word: str) -> list[str]:
    """What to look for. Chinese is matched two characters at a time, and a longer English word may be unfinished."""
    if re.match(_CHINESE, word):
        return [word[i : i + 2] for i in range(max(len(word) - 1, 1))]
    return [f" {word}" if len(word) > 2 else f" {word} "]


@cache
def _vocabulary() -> set[str]:
    return {word for each in _index() for word in each.everything.split()}


def _respelled(word: str) -> str:
    """An English word that begins none of the lab's own is taken for a slip, if one of them is nearly the same."""
    if not word.isascii() or any(known.startswith(word) for known in _vocabulary()):
        return word
    return next(iter(get_close_matches(word, _vocabulary(), n=1, cutoff=_LEAST_LIKENESS)), word)


def find(query: str, lang: str) -> list[Entry]:
    """The best first, and each scene once. A name in the glossary also finds what its other names would."""
    query = re.sub(_CHINESE_FILLERS, " ", query[:MAX_QUERY])
    wanted = [_respelled(word) for word in _words(query) if word not in _FILLERS]
    if not wanted:
        return []
    terms = [each for each in _index() if each.entries[lang].kind == "term" and wanted in each.names]
    synonyms = [name for term in terms for name in term.names if len("".join(name)) > 1]
    readings = [[piece for word in words for piece in _pieces(word)] for words in (wanted, *synonyms)]

    def score(each: _Indexed) -> tuple[float, bool, float]:
        """The share of the query that it has at all, whether that is its very name, and the share in its names."""
        anywhere, in_titles = (
            max(sum(piece in text for piece in pieces) / len(pieces) for pieces in readings)
            for text in (each.everything, each.titles)
        )
        return anywhere, wanted in each.names, in_titles

    scored = sorted(((score(each), each.entries[lang]) for each in _index()), key=lambda pair: pair[0], reverse=True)
    # Partial matches are shown only while nothing has more of the query.
    enough = max(scored[0][0][0], _LEAST_SHARE)
    best: dict[object, Entry] = {}
    for number, ((share, _, _), entry) in enumerate(scored):
        opens_a_scene = entry.link and entry.page != INTERVIEW
        if share >= enough:
            best.setdefault((entry.page, str(entry.link)) if opens_a_scene else number, entry)
    return list(best.values())
