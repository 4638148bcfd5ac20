"""Long computations stop at checkpoints, where whoever asked for one may hold it up or call it off.

A script never notices them. A server uses them to share its processor, and to drop work that nobody waits for.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_supervisor: ContextVar[Callable[[], None] | None] = ContextVar("supervisor", default=None)


@contextmanager
def supervised(supervisor: Callable[[], None]) -> Iterator[None]:
    """Call `supervisor` at each checkpoint that this thread reaches in the block. It may wait, or raise."""
    token = _supervisor.set(supervisor)
    try:
        yield
    finally:
        _supervisor.reset(token)


def checkpoint() -> None:
    """Never call this while holding a lock: the wait could be for a thread that needs it."""
    supervisor = _supervisor.get()
    if supervisor is not None:
        supervisor()


class cached_property(Generic[T]):
    """As in `functools`, which before Python 3.12 holds one lock for all the instances of a class while it computes.

    A thread that is tracing could wait for that lock for ever, while the thread that holds it waits to trace.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self.compute.__name__, self.compute(instance))
