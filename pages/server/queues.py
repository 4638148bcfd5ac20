"""Sharing two cores between sixty students.

A run's cost is not known beforehand, but a visitor's next run is much like the last. So whoever just had a heavy run
queues with the other heavy ones, and cannot hold up the light ones. A run that outlasts its turn goes to the back of
the heavy queue, and one that nobody waits for any more is dropped. Both queues are bounded.
"""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from anyio import CapacityLimiter, from_thread, to_thread
from cachetools import LRUCache

from dynamics.work import supervised

T = TypeVar("T")
HEAVY_SECONDS = 0.08  # of processor time
_GRACE = 3  # work that reaches no checkpoint runs on, but loses its worker after this many turns by the clock


class Busy(Exception):
    """The queue is full: ask again shortly."""


class Abandoned(Exception):
    """The visitor has left, or has asked something else."""


@dataclass
class _Lane:
    workers: asyncio.Semaphore
    places: int
    turn: float  # seconds of processor time


class _Job:
    def __init__(self, lane: _Lane, heavy: _Lane, abandoned: Event) -> None:
        self._lane = lane
        self._heavy = heavy
        self._abandoned = abandoned
        self._timer: asyncio.TimerHandle | None = None  # set while the job holds a worker
        self._turn_began = 0.0
        self.seconds = 0.0

    async def wait_for_turn(self) -> None:
        await self._lane.workers.acquire()
        self._timer = asyncio.get_running_loop().call_later(_GRACE * self._lane.turn, self.end_turn)

    def end_turn(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
            self._lane.workers.release()

    async def _queue_again(self) -> None:
        self.end_turn()
        self._lane = self._heavy
        await self.wait_for_turn()

    def _checkpoint(self) -> None:
        if time.thread_time() - self._turn_began > self._lane.turn:
            from_thread.run(self._queue_again)
            self._turn_began = time.thread_time()
        if self._abandoned.is_set():
            raise Abandoned

    def do(self, work: Callable[[], T]) -> T:
        """In a worker's thread."""
        began = self._turn_began = time.thread_time()
        try:
            self._checkpoint()
            with supervised(self._checkpoint):
                return work()
        finally:
            self.seconds = time.thread_time() - began


class Lanes:
    def __init__(self) -> None:
        self._light = _Lane(asyncio.Semaphore(3), places=80, turn=HEAVY_SECONDS)
        self._heavy = _Lane(asyncio.Semaphore(1), places=12, turn=0.4)
        self._threads = CapacityLimiter(self._light.places + self._heavy.places)
        self._was_heavy: LRUCache[Hashable, bool] = LRUCache(4096)
        self._waiting = 0
        self._idle = asyncio.Event()
        self._idle.set()

    @contextmanager
    def serving(self) -> Iterator[None]:
        """A visitor waits during this block, so `when_idle` holds back."""
        self._waiting += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._waiting -= 1
            if not self._waiting:
                self._idle.set()

    async def when_idle(self, chores: Iterator[None]) -> None:
        """Do work that nobody waits for, from one of its yields to the next, whenever no visitor is being served."""
        finished = object()
        while True:
            while self._waiting:
                await self._idle.wait()
            if await to_thread.run_sync(next, chores, finished) is finished:
                return

    async def run(self, visitor: Hashable, work: Callable[[], T], abandoned: Event) -> T:
        lane = self._heavy if self._was_heavy.get(visitor) else self._light
        if not lane.places:
            raise Busy
        lane.places -= 1
        job = _Job(lane, self._heavy, abandoned)
        try:
            with self.serving():
                await job.wait_for_turn()
                return await to_thread.run_sync(job.do, work, limiter=self._threads)
        finally:
            job.end_turn()
            lane.places += 1
            if not abandoned.is_set():
                self._was_heavy[visitor] = job.seconds > HEAVY_SECONDS
