"""What has been traced is kept, up to a total size, so a server's memory stays level whatever its visitors type."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache
from cachetools.keys import hashkey

from dynamics.tracing.tape import SYMBOLS

F = TypeVar("F", bound=Callable[..., Any])

MOST_OPERATIONS = 1_000_000  # in all the graphs that are kept. Each takes about 70 bytes
_LIGHTEST = 500  # what even the smallest graph counts as
_HEAVIEST = MOST_OPERATIONS // 8  # and the largest, so that a few huge ones do not keep driving each other out


class _Kept(NamedTuple):
    value: Any
    operations: int


_kept: LRUCache[Hashable, _Kept] = LRUCache(MOST_OPERATIONS, getsizeof=lambda kept: kept.operations)
_in_use = Lock()  # unlike SYMBOLS, it is never held for long
_operations_so_far = 0


def weigh(operations: int) -> None:
    """Count a new graph toward the size of whatever is being built."""
    global _operations_so_far
    _operations_so_far += operations


def _find(key: Hashable) -> _Kept | None:
    with _in_use:
        return _kept.get(key)


def _build_and_keep(key: Hashable, build: Callable[..., Any], arguments: tuple[Hashable, ...]) -> _Kept:
    before = _operations_so_far
    value = build(*arguments)
    kept = _Kept(value, min(_LIGHTEST + _operations_so_far - before, _HEAVIEST))
    with _in_use:
        _kept[key] = kept
    return kept


def traced_once(build: F) -> F:
    """Cache a function that builds a graph, and let one thread build at a time."""

    @wraps(build, updated=())
    def cached(*arguments: Hashable) -> Any:
        key = hashkey(build, *arguments)
        kept = _find(key)
        if kept is None:
            with SYMBOLS:  # a thread that waited here finds what the one before it built
                kept = _find(key) or _build_and_keep(key, build, arguments)
        return kept.value

    return cast(F, cached)
