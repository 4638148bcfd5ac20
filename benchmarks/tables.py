"""The server's memory while one visitor types `TABLES` different tables into Your mechanism, 1,000 unless it is set.

For each it asks, on loopback, for the bundles of both modes, the equations in symbols, the CSV, and the
page in a new Streamlit session.
"""

import asyncio
import json
import os
import random
import time
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

import psutil
import websockets

from benchmarks.classroom import Log, rerun
from pages.server import bundles
from tests.browser.support import serving

TABLES = int(os.environ.get("TABLES", "1000"))
SECONDS = float(os.environ.get("SECONDS_OF_TABLES", "inf"))  # after which it stops early


def table(rng: random.Random) -> str:
    """Its angles are written into its graphs, so no two tables share any."""
    rows = [
        f"{rng.choice('RRP')}|{rng.uniform(7, 170):.2f}|l{i}|m{i}|l{i}/2|{rng.uniform(0.01, 0.1):.3f}"
        for i in range(1, rng.randint(2, 4) + 1)
    ]
    return ";".join(["planar", "0, -g, 0", "", *rows])


def _post(server: HTTPConnection, route: str, **ask: Any) -> None:
    server.request("POST", f"/_lab/{route}", json.dumps({"scene": "mechanism", **ask}))
    answer = server.getresponse()
    body = answer.read()
    assert answer.status == 200 and not body.startswith(b'{"error"'), (route, ask, body[:200])


async def _open_page(address: str, values: dict[str, Any]) -> None:
    log = Log()
    async with websockets.connect(f"ws://{address}/_stcore/stream", proxy=None, max_size=None) as socket:
        await rerun(socket, "mechanism", values, log)
    assert not log.events["errors"], values


def main() -> None:
    rng = random.Random(0)
    with serving() as (url, process):
        server, main_process = HTTPConnection(urlsplit(url).netloc), psutil.Process(process.pid)
        stop = time.monotonic() + SECONDS
        for count in range(1, TABLES + 1):
            values = {"table": table(rng), "duration": 1}
            clip, *_, live = bundles.keys("mechanism", values)
            for variant in (clip, live):
                _post(server, "bundle", values=values, variant=variant)
            _post(server, "symbols", values=values)
            _post(server, "csv", values=values)
            asyncio.run(_open_page(urlsplit(url).netloc, values))
            last = count == TABLES or time.monotonic() > stop
            if last or count % max(TABLES // 20, 1) == 0:
                own = main_process.memory_info().rss / 1e6
                workers = sum(child.memory_info().rss for child in main_process.children()) / 1e6
                print(f"{count:5} tables: {own:.0f} MB, and {workers:.0f} MB in its workers", flush=True)
            if last:
                break
