"""Ten minutes of playback, dragging and page switching in one tab, watching for leaks."""

import os
import time

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.classroom import CORE
from benchmarks.stage import SLIDER
from pages.kit.text import Text
from tests.browser.support import LAPTOP, launch, serving


def main() -> None:
    seconds = float(os.environ.get("SECONDS_OF_SOAK", 600))
    with sync_playwright() as playwright, serving() as (url, server):
        page = launch(playwright).new_page(viewport=LAPTOP)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        page.goto(f"{url}/?lang=en")
        start, rounds = time.monotonic(), 0
        while (elapsed := time.monotonic() - start) < seconds:
            for name in CORE:
                text = Text(name, "en")
                page.get_by_test_id("stHeader").get_by_role("link", name=text("page.name"), exact=True).click()
                page.locator(".stage h1", has_text=text("page.title")).wait_for()
                page.locator('.stage[data-state="ready"]').wait_for()
                for key in ("ArrowRight", "ArrowLeft") * 5:
                    page.locator(SLIDER).first.press(key)
                time.sleep(3)
            if rounds % 5 == 0:
                tools.send("HeapProfiler.collectGarbage")
                found = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
                print(
                    f"{elapsed:4.0f} s, {5 * rounds + 5:3} pages: heap {found['JSHeapUsedSize'] / 1e6:.1f} MB, "
                    f"{found['Nodes']:.0f} nodes, {found['JSEventListeners']:.0f} listeners, "
                    f"server {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB",
                    flush=True,
                )
            rounds += 1
