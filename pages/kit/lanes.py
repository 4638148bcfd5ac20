"""Sharing two cores between sixty students.

A run's cost is not known beforehand, but a visitor's next run is much like the last. So whoever just had a heavy run
queues with the other heavy ones, one at a time, and cannot hold up the light ones. Both queues are bounded.
"""

import time
from collections.abc import Callable, Hashable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from cachetools import LRUCache

T = TypeVar("T")
HEAVY_SECONDS = 0.08  # of processor time


class Busy(Exception):
    """The queue is full: ask again shortly."""


class _Lane:
    def __init__(self, workers: int, places: int) -> None:
        self.workers = CapacityLimiter(workers)
        self.places = places

    async def run(self, work: Callable[[], T]) -> T:
        if not self.places:
            raise Busy
        self.places -= 1
        try:
            return await to_thread.run_sync(work, limiter=self.workers)
        finally:
            self.places += 1


class Lanes:
    def __init__(self) -> None:
        self._light, self._heavy = _Lane(workers=3, places=80), _Lane(workers=1, places=12)
        self._was_heavy: LRUCache[Hashable, bool] = LRUCache(4096)

    async def run(self, visitor: Hashable, work: Callable[[], T]) -> T:
        spent = 0.0

        def timed() -> T:
            nonlocal spent
            start = time.thread_time()
            try:
                return work()
            finally:
                spent = time.thread_time() - start

        try:
            return await (self._heavy if self._was_heavy.get(visitor) else self._light).run(timed)
        finally:
            if spent:
                self._was_heavy[visitor] = spent > HEAVY_SECONDS
