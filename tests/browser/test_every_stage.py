"""What every page's stage does: it keeps what is on screen, its steps stay true, and no text is cut off."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pages.kit.scene import scene_names
from pages.kit.text import Text
from tests.browser.support import stage_ready

PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
CUT_OFF = Path(__file__).with_name("cut_off.js").read_text().strip().removesuffix(";")
ON_SCREEN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(`.stage ${selector}`)].map(read);
    return {
        controls: all(".controls [name]", (input) => [input.name, input.value, input.checked]),
        plots: all(".slot [data-plot]", (plot) => plot.dataset.plot),
        hidden: all(".slot .legend button", (entry) => entry.ariaPressed),
        numbers: all(":is(.time, .readouts, .equation .parts, .actions)", (part) => part.textContent),
    };
}"""
ONE_OF_EACH_KIND = ("pendulum", "mechanism", "robot")  # traced, traced from a table, and computed by the server
every_scene = pytest.mark.parametrize("name", scene_names())


def next_frames(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def nudge(page):
    """Move the first slider by one step, whichever way it can go."""
    slider = page.locator(".controls input[type=range]:visible").first
    at_the_top = float(slider.input_value()) >= float(slider.get_attribute("max"))
    slider.press("ArrowLeft" if at_the_top else "ArrowRight")
    stage_ready(page)


def each_panel(page):
    """Bring forward every plot and table in turn, and leave the last of each slot."""
    for slot in page.locator(".slot:visible").all():
        for tab in slot.locator(".tabs button").all():
            tab.click()
            yield
        for option in range(slot.locator(".tabs option").count()):
            slot.locator(".tabs select").select_option(index=option)
            yield


def assert_shows(page, expected):
    stage_ready(page)
    for _ in range(100):
        if page.evaluate(ON_SCREEN) == expected:
            break
        page.wait_for_timeout(100)
    assert page.evaluate(ON_SCREEN) == expected


@every_scene
def test_what_is_on_screen_survives_a_reload_back_and_the_link(visit, server, name):
    page = visit(f"{name}?lang=en")
    page.get_by_role("button", name="Pin", exact=True).click()
    nudge(page)
    list(each_panel(page))
    page.locator(".slot .entry:visible").first.click()
    page.locator(".stage h1").click()
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    page.wait_for_url(re.compile(r"[?&]t=.*hide=.*pin=1"))
    next_frames(page)
    shown = page.evaluate(ON_SCREEN)

    page.reload()
    assert_shows(page, shown)
    if name not in ONE_OF_EACH_KIND:
        return  # Back and the link are read by the same code as a reload
    page.goto(f"{server}/_stcore/health")
    page.go_back()
    assert_shows(page, shown)
    page.get_by_role("button", name="Share", exact=True).click()
    link = page.locator("dialog .link").input_value()
    assert_shows(visit(link.removeprefix(f"{server}/")), shown)


@every_scene
def test_no_text_is_cut_off_and_no_step_outlives_its_scene(visit, name):
    page, text = visit(f"{name}?lang=en", viewport=PROJECTOR), Text(name, "en")

    def assert_whole():
        next_frames(page)
        assert page.evaluate(CUT_OFF) == []

    for size in (PROJECTOR, PHONE):
        page.set_viewport_size(size)
        assert_whole()
        for _ in each_panel(page):
            assert_whole()

    page.set_viewport_size(PROJECTOR)
    page.get_by_role("button", name="Present").click()
    assert_whole()
    strip = page.locator(".walkthrough[data-phase]")
    for number, _ in enumerate(text.get("steps", []), 1):
        for phase in ("predict", "run", "reveal"):
            page.keyboard.press("PageDown")
            expect(strip).to_have_attribute("data-phase", phase)
            stage_ready(page)
        page.get_by_role("button", name="Pause").click()
        expect(strip.locator(".where")).to_contain_text(f"{number}/")
        assert_whole()
    if text.get("steps", []):
        explanation = strip.locator("p").inner_text()
        nudge(page)
        expect(strip).to_have_attribute("data-phase", "changed")
        expect(strip).not_to_contain_text(explanation)
        strip.get_by_role("button", name=text("stage.restore")).click()
        expect(strip).to_contain_text(explanation, use_inner_text=True)
