"""What every page's stage does: it keeps what is on screen."""

import re

import pytest

from pages.kit.scene import scene_names
from tests.browser.support import ONE_OF_EACH_KIND, next_frames, stage_ready

ON_SCREEN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(`.stage ${selector}`)].map(read);
    return {
        controls: all(".controls [name]", (input) => [input.name, input.value, input.checked]),
        plots: all(".slot [data-plot]", (plot) => plot.dataset.plot),
        hidden: all(".slot .legend:not([hidden]) button", (entry) => entry.ariaPressed),
        numbers: all(":is(.time, .readouts, .equation .parts, .actions)", (part) => part.textContent),
    };
}"""
every_scene = pytest.mark.parametrize("name", scene_names())


def nudge(page):
    """Move the first slider by one step, whichever way it can go."""
    slider = page.locator(".controls input[type=range]:visible").first
    at_the_top = float(slider.input_value()) >= float(slider.get_attribute("max"))
    slider.press("ArrowLeft" if at_the_top else "ArrowRight")
    stage_ready(page)


def choose_the_last_panels(page):
    for menu in page.locator(".slot:visible .slot-title select").all():
        menu.select_option(index=menu.locator("option").count() - 1)


def assert_shows(page, expected):
    stage_ready(page)
    for _ in range(600):
        if page.evaluate(ON_SCREEN) == expected:
            break
        page.wait_for_timeout(100)
    assert page.evaluate(ON_SCREEN) == expected


@every_scene
def test_what_is_on_screen_survives_a_reload_back_and_the_link(visit, server, name):
    page = visit(f"{name}?lang=en")
    page.get_by_role("button", name="Pin", exact=True).click()
    nudge(page)
    choose_the_last_panels(page)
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
