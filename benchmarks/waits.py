"""The server's processor time for all that a visitor waits for, the first time that anybody asks for it and the second.

The server is new, so nothing is traced yet, and its workers count too. `PAGES="pendulum robot"` selects pages, and
`PARTS=export` times the static site in their place.
"""

import asyncio
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.server import ask, open_page, with_workers
from pages.kit.open_tab import OpenTab
from pages.kit.scene import scene_names
from pages.kit.text import page_names
from pages.server import bundles, static_site
from tests.browser.support import serving


def visit(url: str, name: str, values: dict[str, str]) -> None:
    asyncio.run(open_page(url, name, values))


def waits_of(url: str, name: str) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "page", partial(visit, url, name, {})
    if name not in scene_names():
        return
    keys = bundles.keys(name)
    yield "picture", partial(ask, url, "bundle", name, variant=keys[0]) if keys else partial(ask, url, "run", name)
    for key in keys[len(keys) // 2 :: len(keys) // 2 - 1] if keys else []:  # one from the middle, and Hands on
        yield key[:30], partial(ask, url, "bundle", name, variant=key)
    for place in OpenTab(name).all():
        if place not in ("steps", "experiments") and not place.startswith("derivation."):
            yield place, partial(visit, url, name, {"tab": place})
    for download in ("csv", "offline"):
        yield download, partial(ask, url, download, name)


def worked(server: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in with_workers(server))


def seconds_of(server: psutil.Process, wait: Callable[[], object]) -> float:
    before = worked(server)
    wait()
    return worked(server) - before


def export(names: list[str]) -> str:
    began = time.monotonic()
    with TemporaryDirectory() as folder:
        before = worked(psutil.Process())
        static_site.write(Path(folder), names)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6
    return f"{worked(psutil.Process()) - before:.0f} s of work in {time.monotonic() - began:.0f} s, {size:.0f} MB"


def main() -> None:
    names = os.environ.get("PAGES", "").split()
    if os.environ.get("PARTS") == "export":
        print(export(names))
        return
    os.environ["DYNAMICS_LAB_WARM_UP_AFTER"] = "inf"
    with serving() as (url, process):
        server = psutil.Process(process.pid)
        for name in names or page_names():
            for what, wait in waits_of(url, name):
                print(
                    f"{name:16}{what:32}{seconds_of(server, wait):6.2f} s,{seconds_of(server, wait):6.2f} s", flush=True
                )
