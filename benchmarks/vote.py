"""600 phones on loopback, which all join, vote and change their minds within ten seconds, and look as the page does."""

import asyncio
import json
import random
import time
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from benchmarks.server import warm_server

PHONES = 600
SECONDS = 10
CHOICES = ["a", "b", "c"]


async def request(port: int, path: str, body: Any = None, device: str = "") -> bytes:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    data = b"" if body is None else json.dumps(body).encode()
    head = f"{'POST' if data else 'GET'} /_lab/{path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n"
    writer.write(f"{head}Cookie: dynamics-lab-voter={device}\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)
    answer = await reader.read()
    writer.close()
    return answer.partition(b"\r\n\r\n")[2]


async def phone(port: int, number: int, poll: str, waits: list[float]) -> int:
    """Gives the bytes of its page. Its last choice is its number, modulo three."""
    rng, device = random.Random(number), f"phone{number}"
    await asyncio.sleep(rng.uniform(0, SECONDS - 5))
    files = [await request(port, path, device=device) for path in ("vote", "vote/voter.js", "stage/dom.js")]
    for choice in (rng.randrange(3), number % 3):
        await request(port, "vote/state", device=device)
        await asyncio.sleep(2)
        sent = time.monotonic()
        await request(port, "vote/cast", {"name": poll, "choice": choice}, device)
        waits.append(time.monotonic() - sent)
    return sum(map(len, files))


async def vote(port: int) -> None:
    opening = {"action": "open", "question": "?", "choices": CHOICES}
    poll = json.loads(await request(port, "vote/control", opening))["name"]
    waits: list[float] = []
    start = time.monotonic()
    sizes = await asyncio.gather(*(phone(port, number, poll, waits) for number in range(PHONES)))
    took = time.monotonic() - start
    tally = json.loads(await request(port, "vote/control", {"action": "reveal"}))["tally"]
    p50, p95 = np.percentile(waits, [50, 95]) * 1e3
    print(f"{len(waits)} votes from {PHONES} phones in {took:.1f} s: median {p50:.0f} ms, 95% within {p95:.0f} ms")
    print(f"tally {tally}, which should be {PHONES // 3} each; a phone's page is {max(sizes) / 1e3:.1f} kB")


def main() -> None:
    with warm_server(classroom=True) as (url, _):
        asyncio.run(vote(urlsplit(url).port or 0))
