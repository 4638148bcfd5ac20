"""What a visitor sees while the stage loads, and when the tabs under it are told its values."""

from playwright.sync_api import expect

from pages.kit.text import Text
from tests.browser.support import script_idle, stage_ready, wait_until
from tests.browser.test_stage import type_value


def test_a_still_picture_stands_in_until_the_stage_draws_and_nothing_moves(visit, server):
    page, held = visit("_stcore/health", stage=None, color_scheme="dark", locale="zh-CN"), []
    page.route("**/plotly.js", lambda route: held.append(route))
    page.goto(f"{server}/coriolis", wait_until="commit")
    expect(page.locator("#still")).to_contain_text(Text("coriolis", "zh")("page.title"))
    expect(page.locator("#still")).to_have_css("color-scheme", "dark")
    page.get_by_role("tab").first.wait_for()
    script_idle(page)
    assert page.locator("#still img").evaluate("picture => picture.naturalWidth") > 0
    tabs = page.get_by_role("tablist").bounding_box()

    wait_until(page, lambda: held)
    held[0].continue_()
    stage_ready(page)
    expect(page.locator("#still")).to_have_count(0)
    assert page.get_by_role("tablist").bounding_box() == tabs
    fetched = page.evaluate("performance.getEntriesByType('resource').map(e => [e.name, e.initiatorType])")
    assert [by for name, by in fetched if "/bundles/" in name] == ["link"]  # the first HTML named the right one
    assert [by for name, by in fetched if name.endswith("/plotly.js")] == ["link"]


def test_a_tab_out_of_sight_is_told_nothing_and_never_shows_earlier_values(visit):
    page = visit("pendulum")
    page.get_by_role("tab", name="Code").click()
    contents, script = page.locator(".st-key-follows-stage"), page.get_by_test_id("stCode").first
    script.wait_for()
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    type_value(page, "L", "2.37")
    expect(contents).to_have_css("opacity", "0")
    script_idle(page)
    assert "2.37" not in script.inner_text()

    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 200)")
    expect(script).to_contain_text("2.37")
    expect(contents).to_have_css("opacity", "1")
    type_value(page, "L", "1.83")  # with the tab in view
    expect(script).to_contain_text("1.83")
