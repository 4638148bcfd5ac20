"""Uploads and their results, in memory under unguessable tokens, because the stage's routes have no session.

A visitor's upload can only displace that visitor's own. When the store is full of other people's, it is refused.
"""

import math
import secrets
import time
from threading import Lock
from typing import Any, NamedTuple

from cachetools import TTLCache

from dynamics import InputError

LIFETIME = 30 * 60  # seconds since the last use
CAPACITY = 600_000_000  # bytes in all
SHARE = 400_000_000  # bytes for one visitor, whose least recently used go first
_SMALLEST = 100_000  # bytes that any entry counts for


class _Entry(NamedTuple):
    parsed: Any
    size: int
    owner: str
    used: float


_store: TTLCache[str, _Entry] = TTLCache(math.inf, LIFETIME, getsizeof=lambda entry: entry.size)
_lock = Lock()


def _make_room(size: int, owner: str) -> None:
    _store.expire()
    own = sorted((entry.used, token, entry.size) for token, entry in _store.items() if entry.owner == owner)
    held = sum(entry_size for _, _, entry_size in own)
    room = min(SHARE, CAPACITY - (_store.currsize - held))
    if size > room:
        raise InputError("the server's memory for uploads is full", code="uploads_full", minutes=LIFETIME // 60)
    for _, token, entry_size in own:
        if held + size > room:
            _store.pop(token, None)
            held -= entry_size


def put(parsed: Any, size: int, owner: str) -> str:
    """Keep `parsed`, which takes about `size` bytes, and return its token."""
    token, size = secrets.token_urlsafe(24), min(max(size, _SMALLEST), SHARE)
    with _lock:
        _make_room(size, owner)
        _store[token] = _Entry(parsed, size, owner, time.monotonic())
    return token


def find(token: str) -> Any:
    """What the token stands for, or None. This counts as a use."""
    with _lock:
        if (entry := _store.get(token)) is None:
            return None
        _store[token] = entry._replace(used=time.monotonic())
    return entry.parsed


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
