"""What the candidate has tried, and its stored form. `docs/interview.md` describes the format."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dynamics import InputError

VERSION = 1
MAX_SIZE = 500_000  # characters
KEPT_ROUNDS = 50
_LARGEST = 10**14  # exact in JavaScript, and still a date as milliseconds


class Record(NamedTuple):
    at: int = 0  # of the last attempt, in milliseconds since 1970
    right: int = 0
    wrong: int = 0
    missed: bool = False  # the last attempt was wrong


class Score(NamedTuple):
    at: int
    right: int
    total: int


@dataclass(frozen=True)
class Progress:
    items: dict[str, Record] = field(default_factory=dict)
    rounds: tuple[Score, ...] = ()

    def status(self, item: str) -> str:
        if item not in self.items:
            return "new"
        return "missed" if self.items[item].missed else "known"

    def urgency(self, item: str) -> tuple[int, int]:
        """Sorts the missed first, then the untried, then the known; and within each, the longest unseen."""
        return ("missed", "new", "known").index(self.status(item)), self.items.get(item, Record()).at

    def attempt(self, item: str, right: bool, now: int) -> "Progress":
        """The change that one attempt makes, ready to merge. It is the newest record even if a clock ran ahead."""
        old = self.items.get(item, Record())
        counts = (max(now, old.at + 1), old.right + right, old.wrong + (not right))
        at, rights, wrongs = (min(count, _LARGEST) for count in counts)
        return Progress({item: Record(at, rights, wrongs, not right)})

    def correction(self, item: str, right: bool, now: int) -> "Progress":
        """The change that turns the last attempt the other way, without adding one."""
        old = self.items.get(item, Record())
        rights = old.right if right else max(old.right - 1, 0)
        wrongs = max(old.wrong - 1, 0) if right else old.wrong
        undone = Record(old.at, rights, wrongs)
        return Progress({item: undone}).attempt(item, right, now)

    def merged(self, other: "Progress") -> "Progress":
        """Each item's newer record, and the rounds of both. Merging twice changes nothing, so a retry is harmless."""
        items = self.items | {item: max(new, self.items.get(item, new)) for item, new in other.items.items()}
        rounds = {score.at: score for score in (*self.rounds, *other.rounds)}
        return Progress(items, tuple(sorted(rounds.values())[-KEPT_ROUNDS:]))


def dumps(progress: Progress) -> str:
    items = {item: record._asdict() for item, record in sorted(progress.items.items())}
    rounds = [score._asdict() for score in progress.rounds]
    return json.dumps({"version": VERSION, "items": items, "rounds": rounds}, separators=(",", ":"))


def _entry(kind: Any, data: dict[str, Any]) -> Any:
    types = {name: type(value) for name, value in data.items()}
    if types != kind.__annotations__ or not all(0 <= value <= _LARGEST for value in data.values()):
        raise ValueError
    return kind(**data)


def loads(stored: str | bytes) -> Progress:
    """Refuses anything that it could not write back without loss."""
    if len(stored) > MAX_SIZE:
        raise InputError("the progress is too large", code="progress_large", limit=MAX_SIZE)
    try:
        data = json.loads(stored)
        version = data["version"]
        if type(version) is not int or not VERSION <= version <= _LARGEST:
            raise ValueError
        if version == VERSION:
            if set(data) != {"version", "items", "rounds"} or not isinstance(data["rounds"], list):
                raise ValueError
            items = {item: _entry(Record, record) for item, record in data["items"].items()}
            rounds = tuple(_entry(Score, score) for score in data["rounds"])
            if any(score.right > score.total for score in rounds):
                raise ValueError
            return Progress(items, rounds)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("the progress is damaged", code="progress_damaged") from None
    raise InputError(f"the progress has the newer version {version}", code="progress_newer", version=version)
