"""Live mode without a GPU: its frame rate while a hand is at work, its share of real time, and its memory."""

import math
import os
import time

from playwright.sync_api import Page, sync_playwright

from benchmarks.server import warm_server
from benchmarks.stage import SECONDS, opened
from tests.browser.support import launch, stage_ready

PAGES = ("pendulum?", "double_pendulum?", "two_link_arm?", "coriolis?", "coriolis?system=turntable&", "quadrotor?")
FRAMES = """(seconds) => new Promise((done) => {
    const clock = () => document.querySelector(".scrub").valueAsNumber;
    const [start, first] = [performance.now(), clock()];
    let frames = 0;
    requestAnimationFrame(function count() {
        const elapsed = (performance.now() - start) / 1000;
        if (elapsed < seconds) requestAnimationFrame(count, frames++);
        else done([frames / elapsed, (clock() - first) / elapsed]);
    });
})"""


def stir(page: Page) -> None:
    """Keys, since the script that would move a mouse takes a good part of the processor itself."""
    for key in ("w", "d", "s", "a"):
        page.keyboard.down(key)
        time.sleep(0.3)
        page.keyboard.up(key)


def heap(page: Page) -> str:
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    usage = tools.send("Runtime.getHeapUsage")
    nodes = tools.send("Memory.getDOMCounters")["nodes"]
    return f"{(usage['usedSize'] + usage.get('backingStorageSize', 0)) / 1e6:.1f} MB, {nodes} nodes"


def main() -> None:
    minutes = float(os.environ.get("MINUTES_OF_LIVE", 0))
    with sync_playwright() as playwright, warm_server() as (url, _):
        browser = launch(playwright)
        for name in os.environ.get("PAGES", "").split() or PAGES:
            page = opened(browser, f"{url}/{name}live=1")
            stage_ready(page)
            for _ in range(9):  # until the plots are full, and scroll
                stir(page)
            page.keyboard.down("d")
            fps, pace = page.evaluate(FRAMES, SECONDS)
            page.keyboard.up("d")
            print(f"{name:28} {fps:.0f} fps, {pace:.0%} of real time", flush=True)
            for minute in range(math.ceil(minutes)):
                for _ in range(50):
                    stir(page)
                page.locator(".residual").dispatch_event("pointerenter")
                balance = page.locator(".meaning b").inner_text().split()[-1]
                print(f"  minute {minute + 1}: {heap(page)}, energy residual {balance}", flush=True)
            page.close()
