"""How is a server kept safe from SymPy? By running it in another process, which ends when its time is up.

A thread cannot be stopped, and one long multiplication in it holds up every other thread. There is no physics here.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from queue import LifoQueue
from threading import Condition
from typing import Any, TypeVar

from cachetools import TTLCache, cached

from dynamics.errors import InputError

T = TypeVar("T")
TIME_LIMIT = 15.0  # s
_WORKERS = 2  # so that one slow table keeps nobody waiting


class _Worker:
    """Its process starts with its first job, and ends with the process that started it."""

    def __init__(self) -> None:
        self._process: Any = None

    def do(self, job: bytes) -> Any:
        if self._process and self._process.poll() is not None:
            self._forget()
        if not self._process:
            command = [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        try:
            self._process.stdin.write(job)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._forget()
            return InputError("the formulas take too long to write out", code="formulas_too_long")

    def _forget(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._process = None


_idle: LifoQueue[_Worker] = LifoQueue()  # the worker that was used last has the last table's equations at hand
for _ in range(_WORKERS):
    _idle.put(_Worker())


@cached(TTLCache(256, ttl=600), condition=Condition())  # a class that opens one link waits for one job
def _outcome(function: Callable[..., Any], arguments: tuple[Hashable, ...], seconds: float) -> Any:
    worker = _idle.get()
    try:
        return worker.do(pickle.dumps((function, arguments, seconds)))
    finally:
        _idle.put(worker)


def in_worker(function: Callable[..., T], *arguments: Hashable, seconds: float = TIME_LIMIT) -> T:
    """The result of a pure function, which must hold no SymPy: even rebuilding an expression can take for ever."""
    outcome = _outcome(function, arguments, seconds)
    if isinstance(outcome, Exception):
        raise pickle.loads(pickle.dumps(outcome))  # a copy, since the outcome is shared
    return outcome


def serve() -> None:
    """The worker's side. The watchdog is written in C, so it ends the process whatever Python is doing."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    jobs, outcomes, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with open(os.devnull, "w") as nowhere, suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, seconds = pickle.load(jobs)
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                outcome = function(*arguments)
            except Exception as error:
                outcome = error
            faulthandler.cancel_dump_traceback_later()
            outcomes.write(pickle.dumps(outcome))
            outcomes.flush()
