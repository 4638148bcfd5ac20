"""The server's memory while one visitor types `TABLES` different tables into Your mechanism, 1,000 unless it is set.

For each it asks, on loopback, for the bundles of both modes, the equations in symbols, the CSV, and the
page in a new Streamlit session.
"""

import asyncio
import os
import random
import time

import psutil

from benchmarks.server import ask, open_page, with_workers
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


def memory_of(server: psutil.Process) -> str:
    """A worker's resident memory includes libraries that the server has loaded too, so its own part is given apart."""
    own, *workers = (each.memory_full_info() for each in with_workers(server))
    resident, unshared = sum(each.rss for each in workers), sum(each.uss for each in workers)
    return f"{own.rss / 1e6:.0f} MB, and {resident / 1e6:.0f} MB in workers, {unshared / 1e6:.0f} of them their own"


def main() -> None:
    rng = random.Random(0)
    with serving() as (url, process):
        stop = time.monotonic() + SECONDS
        for count in range(1, TABLES + 1):
            values = {"table": table(rng), "duration": 1}
            clip, *_, live = bundles.keys("mechanism", values)
            for variant in (clip, live):
                ask(url, "bundle", "mechanism", values=values, variant=variant)
            ask(url, "symbols", "mechanism", values=values)
            ask(url, "csv", "mechanism", values=values)
            assert not asyncio.run(open_page(url, "mechanism", values)), values
            last = count == TABLES or time.monotonic() > stop
            if last or count % max(TABLES // 20, 1) == 0:
                print(f"{count:5} tables: {memory_of(psutil.Process(process.pid))}", flush=True)
            if last:
                break
