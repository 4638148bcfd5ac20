"""Progress between the browser, which owns it, and a visitor's session, which holds changes until they are stored."""

import time
from dataclasses import dataclass, field

from dynamics import InputError
from pages.interview.progress import Progress, Score, dumps, loads


@dataclass
class Keeper:
    heard: bool = False  # the browser has said what it holds
    text: str | None = None
    blocked: bool = False
    fault: InputError | None = None  # why `text` cannot be used
    stored: Progress = field(default_factory=Progress)
    unsaved: Progress = field(default_factory=Progress)
    erasing: bool = False  # the visitor has asked for `text` to be replaced

    @property
    def progress(self) -> Progress:
        return self.stored.merged(self.unsaved)

    def hear(self, text: str | None, blocked: bool = False) -> None:
        if not self.heard or text != self.text:
            self.stored, self.fault, self.erasing = Progress(), None, False
            try:
                self.stored = Progress() if text is None else loads(text)
            except InputError as error:
                self.fault = InputError(str(error), error.code, **error.details)  # without the frames that it holds
        self.heard, self.text, self.blocked = True, text, blocked
        if self.progress == self.stored:
            self.unsaved = Progress()

    def to_write(self) -> str | None:
        """What should replace `text`, if anything."""
        if self.heard and not self.fault and (self.erasing or self.unsaved != Progress()):
            return dumps(self.progress)
        return None

    def add(self, change: Progress) -> None:
        self.unsaved = self.unsaved.merged(change)

    def record(self, item: str, right: bool) -> None:
        self.add(self.progress.attempt(item, right, _now()))

    def correct(self, item: str, right: bool) -> None:
        self.add(self.progress.correction(item, right, _now()))

    def record_round(self, started: float, right: int, total: int) -> None:
        """A round is known by its start, so a second score for it replaces the first."""
        self.add(Progress(rounds=(Score(int(started * 1000), right, total),)))

    def discard_stored(self) -> None:
        self.stored, self.fault, self.erasing = Progress(), None, True

    def erase(self) -> None:
        self.discard_stored()
        self.unsaved = Progress()


def _now() -> int:
    return int(time.time() * 1000)
