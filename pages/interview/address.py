"""What is chosen on the page, and its form in the address. Each field of `Choices` is a key of the URL."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache

from pages.interview import bank
from pages.interview.catalogue import DRILLS
from pages.interview.derivation import ROUTES
from pages.interview.drills import MAX_PROBLEMS, MAX_SEED
from pages.interview.tracks import TRACKS
from pages.interview.unseen import UNSEEN, gallery
from pages.kit.courses import INTERVIEW, courses
from pages.kit.text import Text

TABS = ("questions", "drills", "derive", "code", "mock", "print", "glossary", "progress")
STATUSES = ("new", "missed")
LARGEST = {"seed": MAX_SEED, "size": MAX_PROBLEMS}
MAX_SEARCH = 100  # characters
_MAX_NOTICES = 5


@dataclass
class Choices:
    """An empty choice means "any"."""

    tab: str = "questions"
    track: str = ""
    topic: str = ""
    level: str = ""
    status: str = ""
    drill: str = ""
    route: str = "lagrange"
    lagrange: str = "position"  # each route's open step
    newton_euler: str = "turning"
    mechanism: str = ""  # of the unseen route
    seed: int = 1
    size: int = 10
    kinds: tuple[str, ...] = ()
    search: str = ""
    course: str = ""  # with one, the page shows its `step` in place of the tabs
    step: str = ""
    chapter: str = ""  # the day on which a missed task has come back

    def go_to(self, step: str, chapter: str) -> bool:
        """Choose a task of the course, and say whether it has one of this name."""
        days = _plans()[self.course]
        if not any(step in day for day in days):
            return False
        self.step = step
        self.chapter = chapter if chapter in [str(number + 1) for number in range(len(days))] else ""
        return True

    def address(self) -> dict[str, str]:
        """The tab, and whatever differs from its default."""
        defaults = asdict(Choices())
        changed = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        if self.kinds:
            changed["kinds"] = ",".join(self.kinds)
        return ({} if self.course else {"tab": self.tab}) | {name: str(value) for name, value in changed.items()}


@cache
def _plans() -> dict[str, list[list[str]]]:
    """For each track's course, the tasks that each day has on this page."""
    return {
        name: [[step["id"] for step in day["steps"] if step["page"] == INTERVIEW] for day in course["chapters"]]
        for name, course in courses("en").items()
        if "track" in course
    }


def _options() -> dict[str, list[str]]:
    return {
        "tab": list(TABS),
        "topic": list(dict.fromkeys(question.page for question in bank.questions("en").values())),
        "level": [str(level) for level in bank.LEVELS],
        "status": list(STATUSES),
        "drill": list(DRILLS),
        "route": [*ROUTES, UNSEEN],
        "track": list(TRACKS),
        "course": list(_plans()),
        "mechanism": list(gallery("en")),
    } | {route: list(steps) for route, steps in ROUTES.items()}


def read(address: Mapping[str, str], text: Text) -> tuple[Choices, list[str]]:
    """The choices in a link, and a notice for each part of it that could not be used."""
    choices = Choices(tab="print" if "seed" in address else "questions")
    options = _options()
    notices = []
    for name, value in address.items():
        if name in options:
            if value in options[name]:
                setattr(choices, name, value)
            else:
                notices.append(text("errors.not_an_option", name=name, value=value, options=", ".join(options[name])))
        elif name in LARGEST:
            if re.fullmatch("[0-9]{1,9}", value) and 1 <= int(value) <= LARGEST[name]:
                setattr(choices, name, int(value))
            else:
                notices.append(text("print.bad_link", name=name, value=value, high=LARGEST[name]))
        elif name == "kinds":
            kinds = dict.fromkeys(kind for kind in value.split(",") if kind)
            choices.kinds = tuple(kind for kind in kinds if kind in DRILLS)
            if unknown := ", ".join(kind for kind in kinds if kind not in DRILLS):
                notices.append(text("errors.not_an_option", name=name, value=unknown, options=", ".join(DRILLS)))
        elif name == "search":
            choices.search = value[:MAX_SEARCH]
        elif name not in ("lang", "step", "chapter", "present"):
            notices.append(text("errors.unknown_key", name=name))
    if choices.course and choices.go_to(address.get("step", ""), address.get("chapter", "")):
        choices.track = choices.track or choices.course.partition(".")[2]
    elif choices.course or "step" in address:
        notices.append(text("stage.unknown_link", name="step", value=address.get("step", "")))
        choices.course = ""
    return choices, notices[:_MAX_NOTICES]
