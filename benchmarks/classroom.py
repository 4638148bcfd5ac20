"""A class on one server, on loopback: 600 students on the core pages, then 60 on the pages that the server computes.

Each fetches what the stage would, holds a real Streamlit connection, and drags a slider for two seconds in every ten.
A share of them (`READERS`) have the Derivation tab in view, so their releases rerun the page: that is the tab's lag.
On a core page the drag asks for nothing. On another it goes as on the stage: one request in flight, at most one every
25 ms, and a rest as long as it queued. This script shares the processor with the server.

`PARTS=core` runs the 600 alone. They arrive within a minute, and go on for `SECONDS_OF_CLASS`.
"""

import asyncio
import gzip
import json
import os
import random
import struct
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
import websockets

from benchmarks.server import rerun, session, warm_server
from pages.kit.controls import Slider
from pages.kit.scene import load_scene, scene_names
from pages.kit.text import Text
from pages.server import answers, bundles
from pages.server.first_screen import first_modules
from pages.server.standalone import style_sheets

CORE = [name for name in scene_names() if Text(name, "en").get("page.core")]
OTHERS = [name for name in scene_names() if name not in CORE]
FALL = next(preset["values"] for preset in Text("robot", "en").get("presets") if preset["id"] == "fall")
HEAVY = {"scene": "robot", "values": FALL}
READERS = float(os.environ.get("READERS", 0.1))
ARRIVALS = 10  # students a second


@dataclass
class Log:
    seconds: list[float] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    kept: list[tuple[dict[str, Any], bytes]] = field(default_factory=list)  # to compute again afterwards


async def post(
    stream: tuple[asyncio.StreamReader, asyncio.StreamWriter], ask: dict[str, Any]
) -> tuple[int, bytes, float]:
    """The status, the body, and the seconds that the request queued."""
    reader, writer = stream
    body = json.dumps(ask).encode()
    writer.write(b"POST /_lab/run HTTP/1.1\r\nHost: lab\r\nAccept-Encoding: gzip\r\n")
    writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    body = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
    queued = float(head.partition(b"x-queued-ms: ")[2].split(b"\r")[0] or 0) / 1000
    return int(head[9:12]), gzip.decompress(body) if b"content-encoding: gzip" in head else body, queued


async def fetch(port: int, paths: list[str], log: Log) -> None:
    """With an empty cache, on one connection, and with gzip, as over plain HTTP."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
    for path in paths:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: lab\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        log.events["errors"] += head[9:12] != b"200"
    writer.close()


async def drag(port: int, ask: dict[str, Any], slider: Slider, rng: random.Random, log: Log) -> None:
    stream, stop = await asyncio.open_connection("127.0.0.1", port, limit=2**20), time.monotonic() + 2
    while (start := time.monotonic()) < stop:
        ask["values"][slider.name] = slider.parse(rng.uniform(slider.low, slider.high))
        status, body, queued = await post(stream, ask)
        if status == 503:
            log.events["busy"] += 1
            await asyncio.sleep(0.5 + rng.random())
        elif status != 200 or body.startswith(b'{"error"'):
            log.events["errors"] += 1
        else:
            log.seconds.append(time.monotonic() - start)
            echoed = json.loads(body[4 : 4 + struct.unpack("<I", body[:4])[0]])["values"]
            log.events["wrong"] += echoed.get(slider.name, slider.default) != ask["values"][slider.name]
            if rng.random() < 0.01:
                log.kept.append((json.loads(json.dumps(ask)), body))
        await asyncio.sleep(max(start + 0.025 - time.monotonic(), min(queued, 1) - 0.005))
    stream[1].close()


async def student(
    port: int, scene: str, number: int, arrival: float, stop: float, log: Log, heavy: bool = False
) -> None:
    rng = random.Random(number)
    ask: dict[str, Any] = {"scene": scene, "values": {}, "visitor": str(number), "draft": True}
    ask |= json.loads(json.dumps(HEAVY)) if heavy else {}
    values, controls, _ = load_scene(ask["scene"]).settings(ask["values"])
    sliders = [
        c for c in controls if isinstance(c, Slider) and c.main and c.shown(values) and c.name not in ask["values"]
    ]
    fixed = dict(ask["values"])
    tab = {"tab": "derivation"} if rng.random() < READERS else {}
    await asyncio.sleep(rng.uniform(0, arrival))
    try:
        files = ["plotly.js", "courses/en", *(f"stage/{name}" for name in first_modules() + style_sheets())]
        files += [f"bundles/{scene}/en/{variant}" for variant in bundles.keys(scene)[:1]]
        await fetch(port, [f"/{scene}", *(f"/_lab/{file}" for file in files)], log)
        async with session(f"http://127.0.0.1:{port}") as socket:
            log.events.update(errors=await rerun(socket, ask["scene"], tab))
            while (start := time.monotonic()) < stop:
                ask["values"] = dict(fixed)
                slider = rng.choice(sliders)
                if scene in CORE:
                    ask["values"][slider.name] = slider.parse(rng.uniform(slider.low, slider.high))
                    await asyncio.sleep(2)
                else:
                    await drag(port, ask, slider, rng, log)
                released = time.monotonic()
                if tab:
                    log.events.update(errors=await rerun(socket, scene, ask["values"] | tab))
                if tab and scene in CORE:
                    log.seconds.append(time.monotonic() - released)
                await asyncio.sleep(0 if heavy else start + 10 - time.monotonic())
    except (OSError, EOFError, websockets.WebSocketException):
        log.events["errors"] += 1


async def lesson(
    title: str, port: int, server: psutil.Process, pages: list[str], seconds: float, heavy: int = 0
) -> None:
    """`pages` has each student's page."""
    arrival = len(pages) / ARRIVALS
    log, hogs, stop = Log(), Log(), time.monotonic() + arrival + seconds
    worked = sum(server.cpu_times()[:2])
    crowd = asyncio.gather(
        *(student(port, page, i, arrival, stop, log) for i, page in enumerate(pages)),
        *(student(port, "robot", -1 - i, arrival, stop, hogs, heavy=True) for i in range(heavy)),
    )
    memory = []
    while not crowd.done():
        await asyncio.sleep(1)
        memory.append(server.memory_info().rss / 1e6)
    await crowd
    wrong = sum(answers.run(answers.Ask.read(ask)) != body for ask, body in log.kept)
    p50, p95 = np.percentile(log.seconds, [50, 95]) * 1e3
    print(
        f"{title}: {len(log.seconds)} updates, median {p50:.0f} ms, 95% within {p95:.0f} ms; "
        f"{log.events['errors']} errors, {log.events['busy']} told busy, "
        f"{log.events['wrong'] + wrong} wrong results ({len(log.kept)} recomputed); "
        f"the server worked for {sum(server.cpu_times()[:2]) - worked:.0f} s; "
        f"MB by quarter: {[round(part.max()) for part in np.array_split(np.array(memory), 4)]}"
        + (f"; the heavy runs took {np.median(hogs.seconds) * 1e3:.0f} ms" if heavy else ""),
        flush=True,
    )


def main() -> None:
    seconds = float(os.environ.get("SECONDS_OF_CLASS", 10))
    parts = os.environ.get("PARTS", "core others").split()
    with warm_server() as (url, process):
        port, server = urlsplit(url).port or 0, psutil.Process(process.pid)
        if "core" in parts:
            title = f"600 on the core pages, {READERS:.0%} with a tab in view"
            asyncio.run(lesson(title, port, server, CORE * 120, seconds))
        if "others" in parts:
            asyncio.run(lesson("60 on the other pages", port, server, OTHERS * 10, seconds))
            asyncio.run(lesson("with 3 more on heavy runs", port, server, OTHERS * 10, seconds, heavy=3))
