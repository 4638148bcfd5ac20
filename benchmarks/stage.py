"""The stage in Chromium without a GPU, beside a plain Streamlit page with the same content."""

import os
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from benchmarks.server import warm_server
from pages.kit.scene import scene_names
from pages.kit.text import Text, page_names
from tests.browser.support import LAPTOP, launch, script_idle, serving

SECONDS = float(os.environ.get("SECONDS_OF_DRAG", 4))
HEAVY = ("two_link_arm?preset=unknown_payload", "constraints?preset=delta", "robot?preset=fall")
PHONE: ViewportSize = {"width": 390, "height": 844}
SLOWDOWN = 4  # a student's phone, beside a fast laptop
SLIDER = ".controls input[type=range]"  # the first one, which every page puts where it matters most


def opened(browser: Browser, url: str, screen: ViewportSize = LAPTOP) -> Page:
    page = browser.new_page(viewport=screen)
    page.add_init_script(path=Path(__file__).with_name("probe.js"))
    page.goto(url)
    return page


def track(page: Page, selector: str) -> tuple[float, float, float]:
    """The left end, width and height on screen of a slider."""
    box = page.locator(selector).first.bounding_box()
    assert box
    return box["x"], box["width"], box["y"] + box["height"] / 2


def pictures(page: Page) -> int:
    return page.evaluate("probe.pictures.length")


def first_move(page: Page) -> float:
    return page.wait_for_function("probe.firstMove", polling=200).json_value() / 1000


def frames_per_second(page: Page) -> float:
    page.evaluate("probe.watch('[data-plot=motion]', 'input')")
    time.sleep(SECONDS)
    return page.evaluate("probe.pictures.length") / SECONDS


def redraws_per_second(page: Page) -> float:
    """A held slider swept back and forth over the middle 60% of its range, once every two seconds, during playback."""
    left, width, y = track(page, SLIDER)
    page.mouse.move(left + width / 2, y)
    page.mouse.down()
    page.evaluate("probe.watch('.plots', 'input')")
    # Playwright's own move waits to see if a drag-and-drop has begun, and so comes in every other frame at best.
    tools = page.context.new_cdp_session(page)
    move = {"type": "mouseMoved", "button": "left", "buttons": 1, "y": y}
    start = time.perf_counter()
    while (now := time.perf_counter() - start) < SECONDS:
        tools.send("Input.dispatchMouseEvent", move | {"x": left + width * (0.2 + 0.6 * abs((now + 0.5) % 2 - 1))})
    count = pictures(page)
    page.mouse.up()
    return count / now


def slowed_redraws(browser: Browser, url: str, screen: ViewportSize) -> str:
    """Redraws a second in a drag, with the processor slowed."""
    page = opened(browser, url, screen)
    first_move(page)
    script_idle(page)
    page.locator(SLIDER).first.scroll_into_view_if_needed()
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    redraws = redraws_per_second(page)
    page.close()
    return f"{redraws:4.1f} /s"


def latency(page: Page, slider: str, plots: str, held: bool) -> float:
    """Median milliseconds from a move (or, for Streamlit's slider, its release) to the redrawn plots."""
    left, width, y = track(page, slider)
    page.mouse.move(left + width / 2, y)
    times = []
    for i in range(16 if held else 8):
        if not held or i == 0:
            page.mouse.down()
        time.sleep(0.2 if held else 0.8)
        page.evaluate("([plots, event]) => probe.watch(plots, event)", [plots, "pointermove" if held else "pointerup"])
        page.mouse.move(left + width * (0.5 + (-1) ** i * (0.04 + 0.004 * i)), y)
        if not held:
            page.mouse.up()
        page.wait_for_function("probe.pictures.length > 0", polling=100)
        time.sleep(0.1)
        times.append(page.evaluate("probe.pictures.at(-1) - probe.inputs.at(-1)"))
    page.mouse.up()
    return median(times[1:])


def print_slowed(browser: Browser, url: str, chosen: list[str]) -> None:
    print(f"{f'a drag, {SLOWDOWN} times slower':36} phone      laptop")
    for name in chosen:
        if name in scene_names() and Text(name, "en").get("page.core"):
            rates = [slowed_redraws(browser, f"{url}/{name}", screen) for screen in (PHONE, LAPTOP)]
            print(f"{name:36} {'    '.join(rates)}", flush=True)


def main() -> None:
    chosen = os.environ.get("PAGES", "").split() or [*scene_names(), *HEAVY]
    with (
        sync_playwright() as playwright,
        warm_server() as (url, server),
        serving("benchmarks/plain_page.py") as (peer, _),
    ):
        browser = launch(playwright)
        print_slowed(browser, url, chosen)
        print(f"{'page':36} opens, again   playback   drag        input to picture   plain Streamlit")
        for name in chosen:
            page = opened(browser, f"{url}/{name}")
            first = first_move(page)
            page.reload()
            again = first_move(page)
            time.sleep(1)
            fps, redraws = frames_per_second(page), redraws_per_second(page)
            ours, slider = latency(page, SLIDER, ".plots", held=True), page.locator(SLIDER).first.get_attribute("name")
            page.close()
            line = f"{name:36} {first:3.1f} s, {again:3.1f} s   {fps:3.0f} fps   {redraws:4.1f} /s     {ours:4.0f} ms"
            if name in scene_names() and Text(name, "en").get("page.core"):
                page = opened(browser, f"{peer}/?scene={name}&slider={slider}")
                page.wait_for_selector("[class*=st-key-plot-] .js-line", state="attached")
                script_idle(page)
                plain = latency(
                    page,
                    "[data-testid=stSlider] [data-orientation=horizontal] >> nth=1",
                    "[class*=st-key-plot-]",
                    False,
                )
                page.close()
                line += f"            {plain:5.0f} ms: 1/{plain / ours:.1f}"
            print(line, flush=True)
        for name in set(page_names()) - set(scene_names()):
            script_idle(opened(browser, f"{url}/{'' if name == 'home' else name}"))
        print(f"server memory after these pages: {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")
