"""Textbook code asks for one body's pose again and again. While it is traced, the first answer serves for all."""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, TypeVar, cast

import casadi as ca
from cachetools import LRUCache

from dynamics.tracing.tape import SYMBOLS

F = TypeVar("F", bound=Callable[..., Any])

_answers: LRUCache[Hashable, tuple[Any, list[Any]]] = LRUCache(256)


def _identity(item: Any, held: list[Any], opened: bool = True) -> Hashable:
    """An expression is known by its nodes, and a dataclass by its fields. `held` keeps their addresses from reuse."""
    if isinstance(item, ca.SX):
        nodes = item.elements()
        held += nodes
        return tuple(node.element_hash() for node in nodes)
    if opened and is_dataclass(item):
        return id(type(item)), *[_identity(part, held, opened=False) for part in vars(item).values()]
    held.append(item)
    return id(item)


def remembered(function: F) -> F:
    """For a function of symbols, whose callers do not change its result in place."""

    @wraps(function)
    def asked(*arguments: Any) -> Any:
        with SYMBOLS:
            held: list[Any] = []
            key = (function, *[_identity(each, held) for each in arguments])
            if key not in _answers:
                _answers[key] = (function(*arguments), held)
            return _answers[key][0]

    return cast(F, asked)
