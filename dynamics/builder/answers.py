"""Is a typed entry of M, C q̇ or G right? It is compared with the engine at random parameters and states."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from dynamics.builder.cells import token_of
from dynamics.builder.table import MechanismTable, read_table
from dynamics.builder.worker import in_worker
from dynamics.equations import torque_terms
from dynamics.errors import InputError
from dynamics.formulas import names
from dynamics.formulas.expression import Node, evaluate, parse
from dynamics.formulas.latex import symbol
from dynamics.formulas.marking import Verdict, mark, read_answer, shorthand
from dynamics.model import GRAVITY, Model
from dynamics.tracing import Array, numeric

_SAMPLES = 12
_TRIES = 200  # some values make no mechanism, as when a mass is a difference
_MOST_TERMS = 40


def entry_names(joints: int) -> list[str]:
    """h is C q̇, which unlike C is the same in every textbook."""
    numbers = range(1, joints + 1)
    matrix = [f"M{i}{j}" for i in numbers for j in numbers if i <= j]
    return [*matrix, *(f"h{i}" for i in numbers), *(f"G{i}" for i in numbers)]


def _columns(rows: list[dict[str, float]]) -> dict[str, Array]:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


@lru_cache(64)
def _samples(table: MechanismTable) -> tuple[dict[str, Array], dict[str, Array]]:
    """The values of the table's names and its state, and those of each entry. 9.81 and g are the same answer."""
    rng = np.random.default_rng(0)
    n = len(table.description.coordinates)
    of_gravity = {name for part in table.description.gravity for name in part.names}
    fixed = dict.fromkeys(of_gravity if len(of_gravity) == 1 else of_gravity & {"g"}, GRAVITY)
    given, true = [], []
    for _ in range(_TRIES):
        values = {name: rng.uniform(0.4, 2.0) for name in table.names} | fixed
        q, qd = rng.uniform(-np.pi, np.pi, (2, n))
        t = rng.uniform(0, 2) if table.description.positions else 0.0
        try:
            model = table.description.build(values).after(t)
        except InputError:
            continue
        terms = numeric(torque_terms, model)(q, qd, np.zeros(n))
        if not np.isfinite(terms["total"]).all():
            continue
        joints, rates = numeric(Model.joints, model)(q), numeric(Model.joint_rates, model)(q, qd)
        state = {f"{stem}{i + 1}": x for stem, each in (("q", joints), ("qd", rates)) for i, x in enumerate(each)}
        state |= {token_of(name): joints[i] for name, i in table.variables} | ({"t": t} if model.prescribed else {})
        state["g"] = float(np.linalg.norm(model.gravity))
        given.append(state | {token_of(name): value for name, value in values.items()})
        G = terms["gravity"] + terms.get("carried", 0)
        entries = [*terms["M"][np.triu_indices(n)], *(terms["coriolis"] + terms["centrifugal"]), *G]
        true.append(dict(zip(entry_names(n), entries, strict=True)))
        if len(true) == _SAMPLES:
            return _columns(given), _columns(true)
    raise InputError("no values between 0.4 and 2 make a mechanism of this table", code="cannot_mark")


def _mirrored(entry: str) -> str:
    """M21 for M12."""
    return entry[0] + entry[:0:-1]


def _terms(source: str, entry: str, known: list[str]) -> list[Node]:
    """The right answer's, if it is short enough to be written out."""
    from dynamics.builder.equations import equations_of  # only now, since SymPy is slow to load

    found = equations_of(source)
    place = [int(digit) - 1 for digit in entry[1:]]
    whole = found.C * found.qd if entry[0] == "h" else getattr(found, entry[0])
    formula = whole[tuple(place) if entry[0] == "M" else place[0]]
    if len(str(formula)) > 50 * _MOST_TERMS:
        return []
    return [parse(str(term), known) for term in formula.expand().as_ordered_terms()[:_MOST_TERMS]]


def _verdict(source: str, entry: str, typed: str, by_terms: bool) -> Verdict:
    table = read_table(source)
    given, true = _samples(table)
    short = shorthand(len(table.description.links))
    values = {name: evaluate(parse(meaning, given), given) for name, meaning in short.items()}
    values |= true | {_mirrored(name): value for name, value in true.items()}
    values |= given  # a damper may well be called c1
    answer = read_answer(typed, values, {entry, _mirrored(entry)} - set(given))
    terms = _terms(source, entry, list(given)) if by_terms else []
    own = {token_of(name): names.typeset(name) for name in table.names}
    return mark(answer, true[entry], values, terms, symbol=lambda name: own.get(name) or symbol(name))


def mark_entry(table: MechanismTable, entry: str, typed: str) -> Verdict:
    """Raises `InputError` if the formula cannot be read. Only a wrong answer is worth deriving the right one for."""
    verdict = in_worker(_verdict, table.source, entry, typed, False)
    if verdict.code == "wrong":
        with suppress(InputError):
            return in_worker(_verdict, table.source, entry, typed, True)
    return verdict
