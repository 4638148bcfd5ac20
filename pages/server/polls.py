"""A class's polls and their votes. Each change goes to a file at once, so a restart loses nothing."""

import json
import secrets
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MAX_VOTERS = 5000
MAX_POLLS = 200  # the oldest is then forgotten
ON_SHOW = 3600  # s after its last change, past which a poll belongs to an earlier class
MAX_BARS = 4  # of numeric answers, beside one for all the rest
LARGEST_ANSWER = 1e15
RETURN_WITHIN = 60  # s in which a presenter who left, as for a reload, finds the poll open again

_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS polls (
    number INTEGER PRIMARY KEY,
    name TEXT UNIQUE,  -- a vote names its poll, so that a late one cannot land in the next
    key TEXT,  -- what the presenter knows the question by, in any language
    question TEXT,
    choices TEXT,  -- a list, in JSON. It is empty if the question asks for a number
    state TEXT,  -- open, left, closed or revealed
    changed REAL  -- seconds since 1970
);
CREATE TABLE IF NOT EXISTS votes (
    poll INTEGER REFERENCES polls ON DELETE CASCADE,
    device TEXT,
    choice INTEGER,  -- its index, or the number that was typed
    PRIMARY KEY (poll, device)
) WITHOUT ROWID;
"""
# What the presenter may do to a poll: the states that it applies to, and the state that it leads to.
MOVES = {
    "leave": ({"open"}, "left"),
    "return": ({"left"}, "open"),
    "close": ({"open", "left"}, "closed"),
    "reveal": ({"open", "left", "closed"}, "revealed"),
}


class Polls:
    """For one thread at a time."""

    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(_TABLES)

    def _value(self, query: str, *given: Any) -> Any:
        row = self._db.execute(query, given).fetchone()
        return row[0] if row else None

    def _current(self) -> sqlite3.Row | None:
        latest = self._db.execute("SELECT * FROM polls ORDER BY number DESC LIMIT 1").fetchone()
        return latest if latest and time.time() - latest["changed"] < ON_SHOW else None

    def _count(self, poll: sqlite3.Row) -> int:
        return self._value("SELECT count(*) FROM votes WHERE poll = ?", poll["number"])

    def _choice(self, poll: sqlite3.Row, device: str) -> float | None:
        return self._value("SELECT choice FROM votes WHERE poll = ? AND device = ?", poll["number"], device)

    def _tally(self, poll: sqlite3.Row) -> list[tuple[str, int]]:
        """Each choice, or each number that was typed, with its votes."""
        query = "SELECT choice, count(*) FROM votes WHERE poll = ? GROUP BY choice"
        counts = dict(self._db.execute(query, (poll["number"],)).fetchall())
        if choices := json.loads(poll["choices"]):
            return [(choice, counts.get(i, 0)) for i, choice in enumerate(choices)]
        return [(f"{number:.15g}", counts[number]) for number in sorted(counts)]

    def _bars(self, poll: sqlite3.Row) -> list[tuple[str, int]]:
        """Numbers are rounded to two digits, and only the commonest get a bar of their own."""
        if json.loads(poll["choices"]):
            return self._tally(poll)
        rounded: Counter[float] = Counter()
        for number, votes in self._tally(poll):
            rounded[float(f"{float(number):.2g}")] += votes
        bars = [(f"≈ {number:g}", votes) for number, votes in sorted(rounded.most_common(MAX_BARS))]
        rest = rounded.total() - sum(votes for _, votes in bars)
        return bars + ([("…", rest)] if rest else [])

    def _set_state(self, poll: sqlite3.Row, state: str) -> None:
        query = "UPDATE polls SET state = ?, changed = ? WHERE number = ?"
        self._db.execute(query, (state, time.time(), poll["number"]))

    def open(self, key: str, question: str, choices: list[str]) -> None:
        row = (secrets.token_hex(4), key, question, json.dumps(choices), time.time())
        number = self._db.execute("INSERT INTO polls VALUES (NULL, ?, ?, ?, ?, 'open', ?)", row).lastrowid
        self._db.execute("DELETE FROM polls WHERE number <= ? - ?", (number, MAX_POLLS))

    def move(self, action: str, key: str) -> None:
        """One of `MOVES`, if the current poll is on this question."""
        sources, target = MOVES[action]
        poll = self._current()
        if poll and poll["key"] == key and poll["state"] in sources:
            too_late = action == "return" and time.time() - poll["changed"] > RETURN_WITHIN
            self._set_state(poll, "closed" if too_late else target)

    def cast(self, name: object, device: str, choice: object) -> None:
        """Counts if `name` is the open poll's. Raises `ValueError` if that has no such choice."""
        poll = self._current()
        if not poll or poll["state"] != "open" or poll["name"] != name:
            return
        choices = json.loads(poll["choices"])
        is_choice = type(choice) is int and 0 <= choice < len(choices)
        is_number = (type(choice) is int or type(choice) is float) and abs(choice) < LARGEST_ANSWER
        if not (is_choice if choices else is_number):
            raise ValueError("no such choice")
        if self._choice(poll, device) is not None or self._count(poll) < MAX_VOTERS:
            self._db.execute("REPLACE INTO votes VALUES (?, ?, ?)", (poll["number"], device, choice))
            self._set_state(poll, "open")

    def seen_by(self, device: str) -> dict[str, Any] | None:
        """The current poll. Its tally stays secret until it is revealed."""
        if not (poll := self._current()):
            return None
        seen = {field: poll[field] for field in ("name", "key", "question", "state")}
        seen |= {"choices": json.loads(poll["choices"]), "count": self._count(poll), "mine": self._choice(poll, device)}
        seen["numeric"] = not seen["choices"]
        if poll["state"] != "revealed":
            return seen
        bars = self._bars(poll)
        return seen | {"choices": [label for label, _ in bars], "tally": [votes for _, votes in bars]}

    def __len__(self) -> int:
        return self._value("SELECT count(*) FROM polls")

    def tallies(self) -> Iterator[tuple[int, str, str, int]]:
        """The poll's number, its question, a choice and its votes, the oldest poll first."""
        for poll in self._db.execute("SELECT * FROM polls ORDER BY number").fetchall():
            for choice, votes in self._tally(poll):
                yield poll["number"], poll["question"], choice, votes
