"""`make pictures`: the home page's cards and the README's recording, all taken from the running app."""

import io
import math

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from pages.kit.folders import page_folders
from pages.kit.scene import scene_names
from tests.browser.support import LAPTOP, ROOT, launch, serving, stage_ready

# A motion view without its grids, dials and labels, cropped. The text colour becomes a grey that suits both themes.
CARD = """(view) => {
    const plot = document.querySelectorAll(".view .js-plotly-plot")[view], layer = plot.querySelector(".scatterlayer");
    const faint = getComputedStyle(plot).getPropertyValue("--faint").trim();
    for (const { uid, line, marker, mode, opacity } of plot.data) {
        const scenery = (line ?? marker)?.color === faint || mode === "text" || opacity < 0.25;
        if (scenery) layer.querySelector(`.trace${uid}`)?.remove();
    }
    const { x, y, width, height } = layer.getBBox();
    const [left, top] = [Math.max(x, 0) - 6, Math.max(y, 0) - 6];
    const [right, bottom] = [Math.min(x + width, plot.layout.width) + 6, Math.min(y + height, plot.layout.height) + 6];
    const ink = getComputedStyle(plot).color;
    const shapes = new XMLSerializer().serializeToString(layer).replaceAll(ink, "rgb(112, 120, 134)");
    const box = [left, top, right - left, bottom - top].map(Math.round).join(" ");
    return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" stroke-linecap="round">${shapes}</svg>\\n`;
}"""

CARD_POSES = {"coriolis": (1, 0.8)}  # which view, and when: the rotating frame, once the puck's path has curved

# A screenshot has no pointer, so one is drawn.
POINTER = """() => {
    const dot = document.body.appendChild(document.createElement("div"));
    dot.style = "position: fixed; z-index: 9999999; pointer-events: none; translate: -30% 0; font-size: 38px";
    dot.textContent = "☝";
    addEventListener("pointermove", ({ x, y }) => Object.assign(dot.style, { left: `${x}px`, top: `${y}px` }), true);
}"""


def opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport=LAPTOP, reduced_motion="reduce")
    page.goto(url)
    stage_ready(page)
    page.wait_for_timeout(600)
    return page


def seek(page: Page, part: float) -> None:
    page.locator(".scrub").evaluate(
        "(s, part) => { s.value = part * s.max; s.dispatchEvent(new Event('input')) }", part
    )
    page.wait_for_timeout(120)


def recording(page: Page) -> None:
    """A hand lifts the double pendulum and lets it go. The page's clock is stepped, so no frame is lost."""
    page.clock.install()
    page.reload()
    stage_ready(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.evaluate(POINTER)
    upper, box = (handle.bounding_box() for handle in page.locator("[data-handle]").all())
    assert upper and box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reach = 2 * (y - upper["y"] - upper["height"] / 2)
    page.mouse.move(x, y)
    frames = []
    for i in range(96):
        if i == 4:
            page.mouse.down()
        if i == 35:
            page.mouse.up()
        for step in range(i * 4, i * 4 + 4):  # the hand moves at each of the page's frames, or it would jerk
            if 4 <= i < 35:
                lift = math.sin((step - 16) / 96) ** 2  # along an arc that stays within the pendulum's reach
                angle, radius = 2.3 * lift, reach * (1 - 0.18 * lift)
                page.mouse.move(x + radius * math.sin(angle), y - reach + radius * math.cos(angle))
            page.clock.run_for(16)
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    frames[-1].save(ROOT / "docs/screenshot.png", optimize=True)
    small = [frame.resize((1024, 576), Image.Resampling.LANCZOS) for frame in frames]
    palette = small[30].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in small)
    first.save(ROOT / "docs/recording.gif", save_all=True, append_images=rest, duration=64, loop=0)


def main() -> None:
    with sync_playwright() as playwright, serving() as (url, _):
        browser = launch(playwright)
        for name in scene_names():
            page = opened(browser, f"{url}/{name}")
            view, moment = CARD_POSES.get(name, (0, 0.32))
            seek(page, moment)
            (page_folders()[name] / "card.svg").write_text(page.evaluate(CARD, view), "utf-8")
            page.close()
        page = browser.new_page(viewport=LAPTOP)
        page.goto(f"{url}/double_pendulum?live=1&theta1=0&theta2=0")
        recording(page)


if __name__ == "__main__":
    main()
