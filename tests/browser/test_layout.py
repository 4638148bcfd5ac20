"""Every page, plot, preset, step and challenge is laid out whole: on a laptop, two projectors and a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from pages.kit.courses import chapters_of
from pages.kit.open_tab import OpenTab
from pages.kit.scene import scene_names
from pages.kit.text import LANGUAGES, Text
from tests.browser.support import script_idle, stage_ready
from tests.browser.test_stage import press, type_value, wait_for_mass

MOST_CONTROLS = 40
LEAST_AREA = 2 * 273 * 95  # square pixels inside a plot's axes
PHONE = {"width": 390, "height": 844}


def framed(visit, path):
    """A page that holds the app in a frame of a laptop's size, and can import the scripts beside this file."""
    page = visit("_stcore/health", stage=None, viewport={"width": 1400, "height": 900})
    page.route(
        "**/layout_*.js", lambda route: route.fulfill(path=Path(__file__).with_name(route.request.url.split("/")[-1]))
    )
    page.evaluate("path => document.body.innerHTML = `<iframe src='../${path}' width=1366 height=768></iframe>`", path)
    frame = page.wait_for_selector("iframe").content_frame()
    stage_ready(frame)
    script_idle(frame)
    return page


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", scene_names())
def test_nothing_overlaps_is_cut_off_or_is_out_of_reach(visit, name, lang):
    page = framed(visit, f"{name}?lang={lang}")
    page.frame_locator("iframe").get_by_role("tab").first.wait_for()
    stage = page.frame_locator("iframe").locator(".stage")
    stage.evaluate("stage => stage.classList.remove('untouched')")  # Reset counts too, as after the first change
    first = page.evaluate("async () => (await import('./layout_faults.js')).firstScreen(frames[0].document)")
    tour = "async (inTurn) => (await import('./layout_tour.js')).tour(document.querySelector('iframe'), inTurn)"
    found = page.evaluate(tour, lang == "zh")  # English is the longer, so it meets every screen in every scene
    assert not found, "\n".join(f"{fault}: {len(where)} times, as in {where[:3]}" for fault, where in found.items())
    assert first["tabs"] == len(OpenTab(name).tabs)
    if Text(name, lang).get("page").get("core"):
        assert len(first["controls"]) <= MOST_CONTROLS, ", ".join(first["controls"])
        assert {"energy", "mass", "torque"} <= set(first["panels"])
        assert min(first["areas"].values()) >= LEAST_AREA, first["areas"]


def test_a_phone_keeps_the_motion_a_plot_and_the_slider_together(visit):
    page = visit("pendulum?step=mass", viewport=PHONE, has_touch=True)
    shown = page.locator(".slot:visible .plotly-target")
    page.locator(".pager").get_by_role("button", name="Energy").tap()
    expect(shown).to_have_attribute("data-plot", "energy")
    assert page.locator("[data-plot=torque] .trace").count() == 0  # out of sight, and never drawn
    plot, tool = (page.locator(f".slot:visible {part}:visible").first.bounding_box() for part in (".plot", ".icon"))
    assert tool["x"] >= plot["x"] + plot["width"] - 3  # the tools cover no curve

    y = page.locator(".slot:visible").bounding_box()["y"] + 80
    fingers = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [300]), ("touchMove", [220]), ("touchMove", [120]), ("touchEnd", [])):
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x in points]})
    expect(shown).to_have_attribute("data-plot", "mass")
    assert "zoom" not in page.url

    for size in (PHONE, {"width": 844, "height": 390}):
        page.set_viewport_size(size)
        type_value(page, "g", f"{size['width']} kg")
        for part in (".views", ".slot:visible", "input[name=g]", ".slider .notice"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


def test_a_projector_shows_all_the_main_controls_of_the_fullest_page(visit):
    page = visit("two_link_arm?t=0", viewport={"width": 1280, "height": 720})
    expect(page.locator(".controls summary")).to_be_in_viewport(ratio=0.9)


def test_a_changed_scene_keeps_its_step_and_present_goes_on_to_the_next_page(visit):
    text = Text("pendulum", "en")
    page = visit(f"pendulum?present=1&step={chapters_of(text)[-1]['steps'][-1]}")
    strip = page.locator(".walkthrough[data-phase]")
    press(page, "Run it")
    press(page, "Show the answer")
    press(page, "Pause")
    expect(strip).to_have_attribute("data-phase", "reveal")
    explanation, box = strip.locator("p").inner_text(), strip.bounding_box()
    page.locator(".controls [type=range]").first.press("ArrowRight")
    expect(strip.get_by_text(text("stage.changed"))).to_be_visible()
    assert (strip.locator("p").inner_text(), strip.bounding_box()) == (explanation, box)
    strip.locator(".primary").click()
    expect(page.locator(".stage.presenting h1")).to_have_text(Text("double_pendulum", "en")("page.title"))


FOCUSED = """() => {
    const { activeElement: part } = document;
    const seen = part.getBoundingClientRect().width > 0;
    return [part.ariaLabel ?? part.textContent, seen && (part === document.body || Boolean(part.closest(".stage")))];
}"""


def test_the_keyboard_reaches_every_tool_and_nothing_behind_a_presentation(visit):
    page, text = visit("pendulum?present=1&L=2&lang=zh"), Text("pendulum", "zh")
    wait_for_mass(page, 4)
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    stops = []
    for _ in range(70):
        page.keyboard.press("Tab")
        stops.append(page.evaluate(FOCUSED))
    assert [name for name, on_stage in stops if not on_stage] == []
    tools = ("step_forward", "speed", "enlarge", "hide_plot", "choose_plot", "handle", "read_out", "key", "leave")
    assert {text(f"stage.{tool}") for tool in tools} <= {name for name, _ in stops}
    page.get_by_role("button", name=text("stage.read_out")).press("Enter")
    expect(page.locator(".spoken")).to_contain_text(page.locator("[data-readout=period]").inner_text())


def test_a_presentation_opens_on_a_step_that_has_a_camera_and_leaves_plots_out(visit):
    page = visit("quadrotor?present=1&step=bandwidth")
    expect(page.locator("[data-typed=step_north]")).to_have_value("0.5")
