"""The sweep on the page. Its numbers are tested in Node: see tests/pages/test_sweeps.py."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import expect
from pytest import approx
from scipy.special import ellipk

from tests.browser.support import LAPTOP, stage_ready
from tests.browser.test_stage import downloaded, press, type_value

PLOT = "[data-plot=sweep]"


def first_trace(page):
    stage_ready(page)
    page.wait_for_selector(f".sweep[data-state=done] {PLOT}")
    found = page.evaluate(f"(({{x, y, z}}) => [x, y, z ?? []])(document.querySelector('{PLOT}').data[0])")
    return [np.array(axis, float) for axis in found]


def click_at(page, across, down):
    box = page.locator(PLOT).bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    stage_ready(page)


def typed(page, name):
    return float(page.locator(f"[data-typed={name}]").input_value())


def assert_periods(page, g):
    L, T, _ = first_trace(page)
    assert len(L) >= 50 and T == approx(4 * np.sqrt(L / g) * ellipk(0.25), rel=1e-5)


def test_a_slider_is_swept_followed_shared_and_saved(visit, browser, tmp_path):
    page = visit("pendulum")
    page.hover("input[name=L]")
    page.click("[data-sweep=L]")
    assert_periods(page, 9.81)
    type_value(page, "g", "4")
    assert_periods(page, 4)
    click_at(page, 0.8, 0.5)
    assert 2 < typed(page, "L") < 3
    page.get_by_label("Fit a power law").check()
    expect(page.locator(".sweep-legend sup")).to_have_text("0.50")
    press(page, "Ranges")
    page.locator("[data-range=slider]").first.fill("0,5")
    page.keyboard.press("Enter")
    assert first_trace(page)[0][0] == 0.5
    assert downloaded(page, "CSV").decode("utf-8-sig").startswith("L (m),period (s),exact_period (s),")
    (tmp_path / "sweep.png").write_bytes(picture := downloaded(page, "Picture"))
    assert picture.startswith(b"\x89PNG")

    query = parse_qs(urlsplit(page.url).query)
    assert [query[key] for key in ("sweep", "measure", "sweep.fit")] == [["L"], ["period"], ["power"]]
    press(page, "Share")
    (saved := tmp_path / "copy.html").write_bytes(downloaded(page, "offline"))
    with browser.new_context(offline=True, viewport=LAPTOP, reduced_motion="reduce") as context:
        copy = context.new_page()
        copy.goto(saved.as_uri())
        assert_periods(copy, 4)
        press(copy, "What matters most?")
        expect(copy.locator("[data-slider=m]")).to_contain_text("0.00%")


def test_a_map_can_be_stopped_and_a_click_opens_its_run(visit):
    page = visit("double_pendulum?duration=200&sweep=theta1&sweep.second=theta2&measure=flip_time")
    page.wait_for_function("document.querySelector('.sweep progress').value > 16")
    press(page, "Stop")
    expect(page.locator(".sweep")).to_have_attribute("data-state", "stopped")
    click_at(page, 0.8, 0.1)
    assert typed(page, "theta1") > 100 and typed(page, "theta2") > 100
    expect(page.get_by_role("button", name="Continue")).to_be_visible()


def test_an_experiments_link_opens_a_coarse_sweep_on_the_server(visit):
    nudge, first_flip, _ = first_trace(visit("rigid_body?experiment=flips"))
    assert len(nudge) == 25 and np.corrcoef(np.log(nudge), first_flip)[0, 1] < -0.999


def test_closing_a_sweep_returns_to_hands_on_only_if_it_came_from_there(visit):
    page = visit("pendulum?live=1&L=2")
    toggle, sweep = page.locator(".actions").get_by_role("button", name="Sweep"), page.locator(".sweep")
    for was_live in (True, False):
        toggle.click()
        expect(sweep).to_be_visible()
        toggle.click()
        expect(sweep).to_be_hidden()
        expect(page.locator(".stage.live")).to_have_count(int(was_live))
        expect(page.locator("input[name=L]")).to_have_value("2")
        if was_live:
            page.locator("button.modes").click()
            expect(page.locator(".stage.live")).to_have_count(0)
