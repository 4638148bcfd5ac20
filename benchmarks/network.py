"""What a page needs of the network: a first visit and a drag with a student's share, and a drag with no network.

`PARTS=visit` or `PARTS=drag` runs one half, and `PAGES="pendulum robot"` selects pages.
"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.server import warm_server
from benchmarks.stage import first_move, frames_per_second, opened, redraws_per_second
from pages.kit.scene import load_scene, scene_names
from pages.server import answers, export
from tests.browser.support import chromium_options, script_idle

SHARE = {"offline": False, "latency": 40, "downloadThroughput": 2e6 / 8, "uploadThroughput": 2e6 / 8}
TRANSFERRED = """performance.getEntries().filter((entry) => entry.responseEnd < probe.firstMove)
    .reduce((sum, entry) => sum + entry.transferSize, 0) / 1e6"""
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"
CLASSROOM = "classroom.test"  # a name for loopback that the browser does not trust, so it takes no Brotli from it


def share_the_network(page: Page) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", SHARE)


def first_visit(browser: Browser, url: str) -> str:
    """With an empty cache. The first thing painted is the still picture, with its line of progress."""
    page = opened(browser, "about:blank")
    share_the_network(page)
    page.goto(url, wait_until="commit")
    page.wait_for_selector("#still img")
    moved = first_move(page)
    figures = f"still picture {page.evaluate(PAINTED):.1f} s, motion {moved:.1f} s, {page.evaluate(TRANSFERRED):.2f} MB"
    page.close()
    return figures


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
    share_the_network(page)
    shared = redraws_per_second(page)
    page.close()
    return f"redraws a second: {loopback:.1f} on loopback, {shared:.1f} at 2 Mbit/s and 40 ms"


def main() -> None:
    names = os.environ.get("PAGES", "").split() or scene_names()
    parts = os.environ.get("PARTS", "visit drag").split()
    options = chromium_options()
    options["args"] += [f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright, warm_server() as (url, _):
        browser = playwright.chromium.launch(**options)
        if "visit" in parts:
            for name in names:
                print(f"{name:16} with Brotli: {first_visit(browser, f'{url}/{name}')}", flush=True)
            plain = f"{url.replace('127.0.0.1', CLASSROOM)}/{names[0]}"
            print(f"{names[0]:16} over plain HTTP, with gzip: {first_visit(browser, plain)}", flush=True)
        for name in names if "drag" in parts else []:
            page = playing(browser, f"{url}/{name}")
            script_idle(page)
            traced = load_scene(name).traced_for is not None
            print(f"{name:16} {in_the_browser(browser, page, name) if traced else on_the_server(page)}", flush=True)
