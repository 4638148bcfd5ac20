"""Is a typed entry of M, C q̇ or G right? It is compared with the engine at random parameters and states."""

from functools import lru_cache

import numpy as np

from dynamics.builder.cells import spelled, token_of
from dynamics.builder.table import MechanismTable
from dynamics.equations import torque_terms
from dynamics.errors import InputError
from dynamics.formulas.expression import Node, parse
from dynamics.tracing import Array, numeric

_SAMPLES = 12
_TRIES = 200  # some values make no mechanism, as when a mass is a difference


def entry_names(joints: int) -> list[str]:
    """h is C q̇, which unlike C is the same in every textbook."""
    numbers = range(1, joints + 1)
    matrix = [f"M{i}{j}" for i in numbers for j in numbers if i <= j]
    return [*matrix, *(f"h{i}" for i in numbers), *(f"G{i}" for i in numbers)]


def _shorthand(q: Array) -> dict[str, float]:
    """c1, s2, c12, s123 and so on, for the sums of neighbouring angles."""
    found: dict[str, float] = {}
    for first in range(len(q)):
        for last in range(first, len(q)):
            digits = "".join(str(i + 1) for i in range(first, last + 1))
            angle = q[first : last + 1].sum()
            found |= {f"c{digits}": np.cos(angle), f"s{digits}": np.sin(angle)}
    return found


@lru_cache(64)
def samples(table: MechanismTable) -> tuple[dict[str, Array], dict[str, Array]]:
    """The values of all that an answer may use, and of each entry."""
    rng = np.random.default_rng(0)
    n = len(table.description.links)
    given, true = [], []
    for _ in range(_TRIES):
        values = {name: rng.uniform(0.4, 2.0) for name in table.names}
        q, qd = rng.uniform(-np.pi, np.pi, (2, n))
        try:
            terms = numeric(torque_terms, table.description.build(values))(q, qd, np.zeros(n))
        except InputError:
            continue
        state = {f"{stem}{i + 1}": x[i] for stem, x in (("q", q), ("qd", qd)) for i in range(n)}
        given.append(_shorthand(q) | state | {token_of(name): value for name, value in values.items()})
        entries = [*terms["M"][np.triu_indices(n)], *(terms["coriolis"] + terms["centrifugal"]), *terms["gravity"]]
        true.append(dict(zip(entry_names(n), entries, strict=True)))
        if len(true) == _SAMPLES:
            return _columns(given), _columns(true)
    raise InputError("no values between 0.4 and 2 make a mechanism of this table", code="cannot_mark")


def _columns(rows: list[dict[str, float]]) -> dict[str, Array]:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def read_answer(table: MechanismTable, typed: str) -> Node:
    return parse(spelled(typed), samples(table)[0])
