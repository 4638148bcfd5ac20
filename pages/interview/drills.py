"""Drills with fresh numbers: drawing one from a seed, marking an answer, and showing the working."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, cycle, islice

from dynamics import InputError
from dynamics.formulas.expression import evaluate, parse
from dynamics.formulas.latex import latex, number, symbol
from dynamics.formulas.tokens import tokenise
from dynamics.model import GRAVITY
from pages.interview.catalogue import DRILLS, DYNAMICS_DRILLS, Drill, Given
from pages.interview.quantity import read_number

TOLERANCE = 0.01  # relative
MAX_SEED = 999_999
MAX_PROBLEMS = 40  # on a worksheet
_APART = 0.04  # between the answer and each slip, so that a mark is never in doubt


@dataclass(frozen=True)
class Problem:
    kind: str
    givens: dict[str, float]  # as shown, with angles in degrees

    @property
    def drill(self) -> Drill:
        return DRILLS[self.kind]

    @property
    def unknown(self) -> str:
        return symbol(list(self.drill.working)[-1])

    def _angles(self) -> list[str]:
        return [name for name, given in self.drill.givens.items() if given.unit == "°"]

    def _si(self) -> dict[str, float]:
        return self.givens | {name: math.radians(self.givens[name]) for name in self._angles()}

    def _work(self, givens: dict[str, float]) -> dict[str, float]:
        values = {"g": GRAVITY} | givens
        for name, formula in self.drill.working.items():
            values[name] = float(evaluate(parse(formula, values), values))
        return values

    def answer(self) -> float:
        return float(self.drill.engine(**self._si()))

    def by_hand(self) -> float:
        return list(self._work(self._si()).values())[-1]

    def slips(self) -> dict[str, float]:
        """The number that each of this drill's slips leads to."""
        values = self._work(self._si())
        found = {code: float(evaluate(parse(wrong, values), values)) for code, wrong in self.drill.slips.items()}
        if self._angles():
            found["degrees"] = list(self._work(self.givens).values())[-1]
        return found | {"sign": -self.by_hand()}

    def _shown(self) -> dict[str, str]:
        shown = {name: number(value) for name, value in self._work(self._si()).items()}
        return shown | {name: rf"{self.givens[name]:g}^\circ" for name in self._angles()}

    def data(self) -> list[str]:
        """Each given, in Markdown. Its braces keep it on one line."""
        shown, units = self._shown(), {name: given.unit.strip("°") for name, given in self.drill.givens.items()}
        if any("g" in tokenise(formula, shown) for formula in self.drill.working.values()):
            units["g"] = "m/s²"
        return [f"${{{symbol(name)} = {shown[name]}}}$\u00a0{unit}".strip() for name, unit in units.items()]

    def working(self) -> list[str]:
        """Each line in LaTeX: in symbols, with the numbers, and its value."""
        shown = self._shown()
        trees = {name: parse(formula, shown) for name, formula in self.drill.working.items()}
        return [
            f"{symbol(name)} = {latex(tree)} = {latex(tree, shown)} = {shown[name]}" for name, tree in trees.items()
        ]

    def result(self) -> str:
        return f"${self.unknown} = {number(self.answer())}$\u00a0{self.drill.unit}"

    def mark(self, typed: str) -> str:
        """One of "right", "close", "wrong", or the slip that gives this number. May raise `InputError`."""
        value = read_number(typed, self.drill.unit, self._si())
        answer = self.answer()
        general = {"half": answer / 2, "double": answer * 2}
        if self.drill.unit.startswith("rad"):
            general["in_degrees"] = math.degrees(answer)
        for code, expected in [("right", answer), *self.slips().items(), *general.items()]:
            if abs(value - expected) <= TOLERANCE * abs(expected):
                return code
        return "close" if abs(value - answer) <= 3 * TOLERANCE * abs(answer) else "wrong"


def _pick(rng: random.Random, given: Given) -> float:
    steps = range(round(given.low / given.step), round(given.high / given.step) + 1)
    choices = [round(k * given.step, 6) for k in steps if k]
    return choices[int(rng.random() * len(choices))]  # only random() is the same in every version of Python


def _fair(problem: Problem) -> bool:
    """The answer is no small difference of large numbers, and each slip gives a number of its own."""
    with suppress(InputError):
        answer = problem.by_hand()
        pairs = combinations([answer, *problem.slips().values()], 2)
        apart = all(abs(a - b) > _APART * max(abs(a), abs(b)) for a, b in pairs)
        return apart and abs(answer) > problem.drill.least
    return False


def _problems(kind: str, seed: int) -> Iterator[Problem]:
    """An endless run of problems of one kind, each unlike those before it."""
    rng = random.Random(f"{kind} {seed}")
    seen: list[Problem] = []
    while True:
        problem = Problem(kind, {name: _pick(rng, given) for name, given in DRILLS[kind].givens.items()})
        if problem not in seen and _fair(problem):
            seen = [*seen[-MAX_PROBLEMS:], problem]
            yield problem


def draw(kind: str, seed: int) -> Problem:
    return next(_problems(kind, seed))


def worksheet(seed: int, size: int, kinds: Sequence[str] = ()) -> list[Problem]:
    """The same problems for the same arguments, in the catalogue's order. No kind repeats until all have been used.

    With no kinds it takes those on dynamics. That set must never change, or printed sheets would lose their keys.
    """
    rng = random.Random(seed)
    order = sorted((kind for kind in DRILLS if kind in (kinds or DYNAMICS_DRILLS)), key=lambda _: rng.random())
    runs = {kind: _problems(kind, seed) for kind in order}
    return [next(runs[kind]) for kind in sorted(islice(cycle(order), size), key=list(DRILLS).index)]
