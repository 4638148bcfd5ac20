"""`make pictures`: the home page's cards and the README's recording, all taken from the running app."""

import io
import math

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from pages.kit.folders import page_folders
from pages.kit.scene import scene_names
from tests.browser.support import LAPTOP, ROOT, launch, serving, stage_ready

# The motion view without its grids and dials, cropped, with the text colour turned to a grey that suits both themes.
CARD = """() => {
    const plot = document.querySelector("[data-plot=motion]"), layer = plot.querySelector(".scatterlayer");
    const faint = getComputedStyle(plot).getPropertyValue("--faint").trim();
    for (const { uid, line, marker, text } of plot.data) {
        if ((line ?? marker).color === faint || /°$/.test(text)) layer.querySelector(`.trace${uid}`)?.remove();
    }
    const { x, y, width, height } = layer.getBBox();
    const [left, top] = [Math.max(x, 0) - 6, Math.max(y, 0) - 6];
    const [right, bottom] = [Math.min(x + width, plot.layout.width) + 6, Math.min(y + height, plot.layout.height) + 6];
    const ink = getComputedStyle(plot).color;
    const shapes = new XMLSerializer().serializeToString(layer).replaceAll(ink, "rgb(112, 120, 134)");
    const box = [left, top, right - left, bottom - top].map(Math.round).join(" ");
    return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" stroke-linecap="round">${shapes}</svg>\\n`;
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
    """Four seconds of the double pendulum, with a slider held and moved. Frames are stepped, so none is lost."""
    box = page.locator("input[name=m2]").bounding_box()
    assert box
    duration, frames = float(page.locator(".scrub").get_attribute("max") or 1), []
    for i in range(64):
        if i >= 20:
            page.mouse.move(box["x"] + box["width"] * (0.21 + 0.3 * math.sin((i - 20) / 14) ** 2), box["y"] + 10)
            page.mouse.down() if i == 20 else stage_ready(page)
        seek(page, i / 16 / duration)
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    frames[18].save(ROOT / "docs/screenshot.png", optimize=True)
    small = [frame.resize((1024, 576), Image.Resampling.LANCZOS) for frame in frames]
    palette = small[30].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in small)
    first.save(ROOT / "docs/recording.gif", save_all=True, append_images=rest, duration=62, loop=0)


def main() -> None:
    with sync_playwright() as playwright, serving() as (url, _):
        browser = launch(playwright)
        for name in scene_names():
            page = opened(browser, f"{url}/{name}")
            seek(page, 0.32)
            (page_folders()[name] / "card.svg").write_text(page.evaluate(CARD), "utf-8")
            page.close()
        recording(opened(browser, f"{url}/double_pendulum"))


if __name__ == "__main__":
    main()
