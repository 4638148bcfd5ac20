"""Uploads and their results, in memory under unguessable tokens, because the stage's routes have no session."""

import secrets
from threading import Lock
from typing import Any

from cachetools import TTLCache

from dynamics import InputError

LIFETIME = 30 * 60  # seconds since the last use
CAPACITY = 400_000_000  # bytes in all; the least recently used go first

_store: TTLCache[str, tuple[Any, int]] = TTLCache(CAPACITY, LIFETIME, getsizeof=lambda entry: entry[1])
_lock = Lock()


def put(parsed: Any, size: int) -> str:
    """Keep `parsed`, which takes about `size` bytes, and return its token."""
    token = secrets.token_urlsafe(24)
    with _lock:
        _store[token] = (parsed, min(max(size, 100_000), CAPACITY))
    return token


def find(token: str) -> Any:
    """What the token stands for, or None. This counts as a use."""
    with _lock:
        if (entry := _store.get(token)) is None:
            return None
        _store[token] = entry
    return entry[0]


def get(token: str) -> Any:
    if (found := find(token)) is None:
        raise InputError("the upload has expired", code="upload_expired")
    return found


def drop(token: str) -> None:
    with _lock:
        _store.pop(token, None)


def sweep() -> None:
    """Free what has expired, even if nobody asks for anything."""
    with _lock:
        _store.expire()
