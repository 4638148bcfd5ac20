"""What a page needs of the network: a first visit's bytes, and a drag with no network or with a student's share."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.server import warm_server
from benchmarks.stage import first_move, frames_per_second, opened, redraws_per_second
from pages.kit.scene import load_scene, scene_names
from pages.server import answers, export
from tests.browser.support import launch, script_idle

SHARE = {"offline": False, "latency": 40, "downloadThroughput": 2e6 / 8, "uploadThroughput": 2e6 / 8}
TRANSFERRED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0) / 1e6"


def playing(browser: Browser, url: str) -> Page:
    page = opened(browser, url)
    first_move(page)
    time.sleep(1)
    return page


def in_the_browser(browser: Browser, page: Page, name: str) -> str:
    fps, connected = frames_per_second(page), redraws_per_second(page)
    page.context.set_offline(True)
    cut = redraws_per_second(page)
    page.close()
    with TemporaryDirectory() as folder:
        saved = Path(folder) / "scene.html"
        saved.write_bytes(export.offline_page(answers.Ask(name)))
        page = playing(browser, saved.as_uri())
        offline = redraws_per_second(page)
        page.close()
    shares = ", ".join(f"{redraws / fps:.0%}" for redraws in (connected, cut, offline))
    return f"{fps:.0f} fps; a drag's share of that connected, cut off, and in the offline copy: {shares}"


def on_the_server(page: Page) -> str:
    loopback = redraws_per_second(page)
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", SHARE)
    shared = redraws_per_second(page)
    page.close()
    return f"redraws a second: {loopback:.1f} on loopback, {shared:.1f} at 2 Mbit/s and 40 ms"


def main() -> None:
    with sync_playwright() as playwright, warm_server() as (url, _):
        browser = launch(playwright)
        for name in os.environ.get("PAGES", "").split() or scene_names():
            page = playing(browser, f"{url}/{name}")
            script_idle(page)
            megabytes = page.evaluate(TRANSFERRED)
            traced = load_scene(name).traced_for is not None
            drag = in_the_browser(browser, page, name) if traced else on_the_server(page)
            print(f"{name:16} first visit {megabytes:.2f} MB; {drag}", flush=True)
