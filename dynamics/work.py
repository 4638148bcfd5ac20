"""Long computations stop at checkpoints, where whoever asked for one may hold it up or call it off.

A script never notices them. A server uses them to share its processor, and to drop work that nobody waits for.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
