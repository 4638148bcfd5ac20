"""A visitor's file, and what has been worked out from it. All that is large lies in the store of uploads."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dynamics import InputError
from pages.kit import uploads


class Outcome(NamedTuple):
    """What one step of reading gave, for these choices: a token or an error."""

    choices: Any
    token: str = ""
    error: InputError | None = None

    @property
    def value(self) -> Any:
        return uploads.find(self.token)


@dataclass
class File:
    name: str
    owner: str
    contents: str = ""  # a token
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    used: bool = False  # it has given a result

    def read(self) -> bytes:
        return uploads.get(self.contents)

    def work(self, step: str, choices: Any, make: Callable[[], tuple[Any, int]]) -> Outcome:
        """What `make` returns (with its size in bytes), or raises. It runs again only if `choices` change."""
        last = self.outcomes.get(step)
        if last and last.choices == choices and (last.error or last.value is not None):
            return last
        try:
            outcome = Outcome(choices, uploads.put(*make(), self.owner))
        except InputError as error:
            bare = InputError(str(error), error.code, **error.details)  # without the frames that it holds
            outcome = Outcome(choices, error=bare)
        if last:
            uploads.drop(last.token)
        self.outcomes[step] = outcome
        return outcome

    def forget(self, step: str) -> None:
        if outcome := self.outcomes.pop(step, None):
            uploads.drop(outcome.token)

    def tokens(self) -> list[str]:
        return [self.contents, *(outcome.token for outcome in self.outcomes.values())]

    def drop(self) -> None:
        for token in self.tokens():
            uploads.drop(token)


@dataclass
class Slot:
    """One place to upload to. The last file that gave a result stays until a newer one gives its own."""

    key: str
    owner: str
    file: File | None = None
    previous: File | None = None
    lost: str = ""  # the name of a file that has expired
    turned_away: str = ""  # the name of a file for which there was no room
    count: int = 0  # of uploads so far

    def put(self, name: str, data: bytes) -> None:
        self.count += 1
        try:
            contents = uploads.put(data, len(data), self.owner)
        except InputError:
            self.turned_away = name
            return
        if self.file and self.file.used:
            self.previous = self.file
        elif self.file:
            self.file.drop()
        self.file = File(name, self.owner, contents)
        self.lost = self.turned_away = ""

    def remove(self) -> None:
        """Removing a file that could not be used goes back to the one before."""
        if self.file:
            self.file.drop()
        self.file = self.previous
        self.previous = None

    def refresh(self) -> None:
        """Keep the file from expiring, or note that it has."""
        if self.file is None:
            return
        found = [uploads.find(token) for token in self.file.tokens()]
        if all(part is None for part in found):
            self.lost = self.file.name
            self.remove()

    def accept(self) -> bool:
        """The file has given a result. True the first time."""
        if self.file is None or self.file.used:
            return False
        self.file.used = True
        if self.previous:
            self.previous.drop()
        self.previous = None
        return True

    def result(self, step: str) -> tuple[File, Outcome] | None:
        """The newest file that has a result for this step."""
        for file in (self.file, self.previous):
            if file and step in file.outcomes and file.outcomes[step].value is not None:
                return file, file.outcomes[step]
        return None
