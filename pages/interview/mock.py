"""A timed round of ten: questions to answer aloud, with drills between them."""

import random
from collections import Counter
from dataclasses import dataclass, field

from pages.interview import bank
from pages.interview.catalogue import DRILLS
from pages.interview.drills import MAX_SEED, Problem, draw
from pages.interview.progress import Progress
from pages.interview.tracks import on_track

SIZE = 10
MINUTES = 15
_DRILL_PLACES = (2, 5, 8)
_DRILL = "drill/"


def drill_item(kind: str) -> str:
    return _DRILL + kind


@dataclass
class Round:
    items: list[str]  # each task's name in the stored progress
    seed: int  # of the drills' numbers
    started: float  # in seconds since 1970
    place: int = 0
    reached: int = 1  # how many tasks have been on screen
    ended: float | None = None
    answers: dict[str, str] = field(default_factory=dict)  # to the drills, as handed in
    marks: dict[str, bool] = field(default_factory=dict)

    @property
    def seen(self) -> list[str]:
        return self.items[: self.reached]

    @property
    def unmarked(self) -> list[str]:
        """The questions that the visitor has yet to mark."""
        return [item for item in self.seen if item not in self.marks and not item.startswith(_DRILL)]

    def problem(self, item: str) -> Problem | None:
        """The drill, or nothing if this task is a question."""
        return draw(item.removeprefix(_DRILL), self.seed) if item.startswith(_DRILL) else None

    def field_name(self, item: str) -> str:
        return f"typed-mock-{self.seed}-{self.items.index(item)}"

    def go(self, place: int) -> None:
        self.place = place
        self.reached = max(self.reached, place + 1)

    def seconds_left(self, now: float) -> float:
        return max(0.0, self.started + 60 * MINUTES - now)


def next_drills(progress: Progress, rng: random.Random, track: str = "") -> list[str]:
    """Every kind of the track, the most needed first."""
    kinds = [kind for kind, drill in DRILLS.items() if on_track(track, drill.page)]
    return sorted(rng.sample(kinds, len(kinds)), key=lambda kind: progress.urgency(drill_item(kind)))


def deal(progress: Progress, rng: random.Random, now: float, track: str = "") -> Round:
    """What was missed comes back first. Other questions are spread over the topics, and all are asked easiest first."""
    questions = [question for question in bank.questions("en").values() if on_track(track, question.page)]
    rng.shuffle(questions)
    chosen: list[bank.Question] = []
    while questions and len(chosen) < SIZE - len(_DRILL_PLACES):
        asked = Counter(question.page for question in chosen)
        needs = [(need, asked[q.page], at) for q in questions for need, at in [progress.urgency(q.item)]]
        chosen.append(questions.pop(needs.index(min(needs))))
    items = [question.item for question in sorted(chosen, key=lambda q: q.level)]
    for place, kind in zip(_DRILL_PLACES, next_drills(progress, rng, track), strict=False):
        items.insert(place, drill_item(kind))
    return Round(items, rng.randint(1, MAX_SEED), float(now))
