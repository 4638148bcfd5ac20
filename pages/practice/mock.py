"""A timed round of ten: questions to answer aloud, with drills between them."""

import random
from collections import Counter
from dataclasses import dataclass, field

from pages.practice import bank
from pages.practice.catalogue import DRILLS
from pages.practice.drills import MAX_SEED, Problem, draw
from pages.practice.progress import Progress

SIZE = 10
MINUTES = 15
_DRILL_PLACES = (2, 5, 8)


def drill_item(kind: str) -> str:
    return f"drill/{kind}"


@dataclass
class Round:
    tasks: list[str | Problem]  # a question's item, or a drill
    started: float
    place: int = 0
    typed: dict[int, str] = field(default_factory=dict)
    marks: dict[int, bool] = field(default_factory=dict)
    ended: float | None = None

    def seconds_left(self, now: float) -> float:
        return max(0.0, self.started + 60 * MINUTES - now)


def next_drills(progress: Progress, rng: random.Random) -> list[str]:
    """Every kind, the most needed first."""
    return sorted(rng.sample(list(DRILLS), len(DRILLS)), key=lambda kind: progress.urgency(drill_item(kind)))


def deal(progress: Progress, rng: random.Random, now: float) -> Round:
    """What was missed comes back first. Other questions are spread over the topics, and all are asked easiest first."""
    questions = list(bank.questions("en").values())
    rng.shuffle(questions)
    chosen: list[bank.Question] = []
    while questions and len(chosen) < SIZE - len(_DRILL_PLACES):
        asked = Counter(question.page for question in chosen)
        needs = [(need, asked[q.page], at) for q in questions for need, at in [progress.urgency(q.item)]]
        chosen.append(questions.pop(needs.index(min(needs))))
    tasks: list[str | Problem] = [question.item for question in sorted(chosen, key=lambda q: q.level)]
    for place, kind in zip(_DRILL_PLACES, next_drills(progress, rng), strict=False):
        tasks.insert(place, draw(kind, rng.randint(1, MAX_SEED)))
    return Round(tasks, now)
