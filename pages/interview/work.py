"""Work in hand: the open drill, the checked formulas and the mock round. A browser tab keeps it through a reload."""

import json
from dataclasses import asdict, dataclass, field
from types import UnionType
from typing import Any, get_args, get_origin

from pages.interview import bank
from pages.interview.catalogue import DRILLS
from pages.interview.drills import Problem, draw
from pages.interview.mock import Round, drill_item


@dataclass
class Attempt:
    """One drill on the Drills tab."""

    choice: str  # a kind, or "" for a mix
    kind: str
    seed: int
    checked: str | None = None  # the last answer handed in
    counted: bool = False  # only the first answer counts towards progress
    revealed: bool = False

    @property
    def problem(self) -> Problem:
        return draw(self.kind, self.seed)


@dataclass
class Work:
    attempt: Attempt | None = None
    round: Round | None = None
    checked: dict[str, str] = field(default_factory=dict)  # the last formula handed in for each quantity
    unfolded: dict[str, bool] = field(default_factory=dict)  # the questions, hints and model answers


def dumps(work: Work) -> str:
    return json.dumps(asdict(work))


def _rebuilt(kind: Any, data: Any) -> Any:
    """JSON's `data` as the annotated type `kind`. Raises if it is anything else."""
    if isinstance(kind, UnionType):  # always "something | None"
        return None if data is None else _rebuilt(get_args(kind)[0], data)
    if get_origin(kind) is list:
        return [_rebuilt(get_args(kind)[0], entry) for entry in data]
    if get_origin(kind) is dict:
        return {name: _rebuilt(get_args(kind)[1], entry) for name, entry in data.items()}
    if kind in (Work, Attempt, Round):
        return kind(**{name: _rebuilt(kind.__annotations__[name], entry) for name, entry in data.items()})
    if type(data) is not kind:
        raise TypeError
    return data


def loads(stored: str) -> Work:
    """What no longer fits, as after an update of the app, is started afresh."""
    try:
        work = _rebuilt(Work, json.loads(stored))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return Work()
    if work.attempt and work.attempt.kind not in DRILLS:
        work.attempt = None
    if round_ := work.round:
        known = {*bank.questions("en"), *map(drill_item, DRILLS)}
        if not (set(round_.items) <= known and 0 <= round_.place < round_.reached <= len(round_.items)):
            work.round = None
    return work
