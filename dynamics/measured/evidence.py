"""Which reading of a file is right? One is taken on evidence, or the user is asked. Every reader decides here.

Evidence is what the file states, what the user gave, or physics that fits one reading clearly better than every other.
A reader lists the readings that the file and the user leave open, and says how badly its physics misses under each.
"""

from collections.abc import Callable, Iterable, Sequence
from math import exp
from typing import Any, NamedTuple, TypeVar

from dynamics.errors import InputError

# A reading's standing. A correction departs from what is written, so it must fit clearly better than all that do not.
# A rival, such as a scale between the usual units, is never taken. It shows when none of the others is right.
AS_WRITTEN, CORRECTION, RIVAL = range(3)
_LOG_ODDS = 12  # by which one reading must be likelier than another
Option = TypeVar("Option")
Found = TypeVar("Found")


class Reading(NamedTuple):
    keywords: dict[str, Any]  # of the reader, which choose this reading
    gives: dict[str, tuple[float, str]]  # figures by which a person can tell it from the others, each with its unit
    misfit: float = 1.0  # what the physics leaves unexplained, as a share of the signal
    standing: int = AS_WRITTEN
    result: Any = None


def clearly_worse(misfit: float, best: float, independent: float = 45, floor: float = 0.003) -> bool:
    """With n independent errors, the odds between two fits are (misfit / best)ⁿ. Rounding decides below the floor."""
    return misfit > best * exp(_LOG_ODDS / independent) + floor


def those_that_work(attempt: Callable[[Option], Found], options: Iterable[Option]) -> list[Found]:
    """A reading under which the analysis is impossible is no candidate. If that leaves none, the first says why."""
    readings, errors = [], []
    for option in options:
        try:
            readings.append(attempt(option))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def remaining(readings: Sequence[Reading], **strength: float) -> list[Reading]:
    """Those that the evidence does not rule out, in their order."""
    best = min(reading.misfit for reading in readings)
    left = [reading for reading in readings if not clearly_worse(reading.misfit, best, **strength)]
    standing = min(reading.standing for reading in left)
    return [reading for reading in left if reading.standing == standing]


def decide(readings: Sequence[Reading], agree: float = 0.0, **strength: float) -> list[Reading]:
    """The one reading that remains, or several whose figures `agree` to within this share. Otherwise a question."""
    first, *others = left = remaining(readings, **strength)
    if first.standing == RIVAL:
        raise question([reading for reading in readings if reading.standing == AS_WRITTEN])
    pairs = [(value, other.gives[name][0]) for other in others for name, (value, _) in first.gives.items()]
    if not all(abs(a - b) < agree * abs(a) for a, b in pairs):
        raise question(left)
    return left


def question(readings: Sequence[Reading]) -> InputError:
    """`details["answers"]` holds the readings, each with only the keywords that tell it from the others."""
    first = readings[0].keywords
    differing = [key for key in first if any(each.keywords.get(key) != first[key] for each in readings)] or first
    answers: dict[str, Reading] = {}
    for reading in readings:
        keywords = {key: value for key, value in reading.keywords.items() if key in differing or key not in first}
        call = ", ".join(f"{key}={value!r}" for key, value in keywords.items())
        answers.setdefault(call, Reading(keywords, reading.gives))
    lines = [
        "the file does not settle how it is to be read. Give one of these, or your own value (a unit may be a factor):"
    ]
    for call, answer in answers.items():
        figures = ", ".join(f"{name} = {value:.3g} {unit}" for name, (value, unit) in answer.gives.items())
        lines.append(f"  {call} gives {figures}")
    return InputError("\n".join(lines), code="question", answers=list(answers.values()))
