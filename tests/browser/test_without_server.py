"""The core pages once they have loaded: with the network cut, from a file, and with no WebAssembly."""

import pytest
from playwright.sync_api import expect

from pages.kit.text import Text
from tests.browser.support import LAPTOP, stage_ready
from tests.browser.test_stage import CURVES, downloaded, press, type_value, wait_for_mass

TEXT = Text("pendulum", "en")


def drag(page, slider, *shares):
    """Leaves the slider held. Gives the curves at each stop."""
    box = page.locator(slider).first.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    curves = []
    for share in shares:
        page.mouse.move(box["x"] + box["width"] * share, y)
        stage_ready(page)
        curves.append(page.evaluate(CURVES))
    return curves


def test_a_drag_makes_no_request(visit):
    page, requests = visit("pendulum"), []
    page.on("request", lambda request: "/_lab/" in request.url and requests.append(request.url))
    page.context.set_offline(True)
    assert len(set(drag(page, "input[name=L]", 0.3, 0.6, 0.9))) == 3
    page.mouse.up()
    wait_for_mass(page, float(page.locator("input[name=L]").input_value()) ** 2)
    assert not requests


def test_the_offline_copy_is_the_live_page(visit, browser, tmp_path):
    online = visit("pendulum?L=2&t=3&show=phase")
    press(online, "Share")
    (saved := tmp_path / "my scene.html").write_bytes(downloaded(online, "offline"))
    with browser.new_context(offline=True, viewport=LAPTOP, reduced_motion="reduce") as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url[:5]))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(saved.as_uri())
        wait_for_mass(page, 4)
        assert float(page.locator(".scrub").input_value()) == pytest.approx(3, abs=0.02)
        expect(page.locator("[data-plot=phase]")).to_be_visible()

        drag(page, "input[name=L]", 0.3, 0.9)
        page.mouse.up()
        length = float(page.locator("input[name=L]").input_value())
        page.reload()
        wait_for_mass(page, length**2)

        for preset in (each for each in TEXT.get("presets") if each.get("listed", True)):
            page.get_by_role("combobox", name=TEXT("stage.presets")).select_option(preset["id"])
            stage_ready(page)
            expect(page.locator(".notice:visible")).to_have_count(0)
        press(page, TEXT("stage.walkthrough"))
        press(page, TEXT("stage.run_it"))
        press(page, TEXT("stage.reveal"))
        expect(page.locator(".walkthrough[data-phase]")).to_have_attribute("data-phase", "reveal")
        assert set(requests) <= {"file:", "data:"}
        assert not errors


def test_a_browser_without_webassembly_is_told_so(browser, server):
    with browser.new_context() as context:
        context.add_init_script("delete window.WebAssembly")
        page = context.new_page()
        page.goto(f"{server}/pendulum?lang=zh")
        expect(page.locator(".stage")).to_contain_text(Text("pendulum", "zh")("stage.no_webassembly"))


def test_a_page_on_the_server_sends_drafts_in_a_drag_and_the_whole_run_after_it(visit):
    page, sizes = visit("rigid_body"), []
    page.on("response", lambda answer: answer.url.endswith("/run") and sizes.append(answer.headers["content-length"]))
    held = drag(page, ".controls input[type=range]", 0.3, 0.4, 0.6)
    assert len(set(held)) == 3
    page.mouse.up()
    stage_ready(page)
    *_, draft, whole = map(int, sizes)
    assert draft < whole / 4


def test_a_drag_on_a_slow_link_ends_on_the_last_value(visit):
    page = visit("rigid_body")
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    slow = {"offline": False, "latency": 120, "downloadThroughput": 250_000, "uploadThroughput": 250_000}
    tools.send("Network.emulateNetworkConditions", slow)
    slider = page.locator(".controls input[type=range]").first
    box = slider.bounding_box()
    drag(page, ".controls input[type=range]", 0.3)
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2, steps=25)
    page.mouse.up()
    stage_ready(page)
    fresh = visit(f"rigid_body?{slider.get_attribute('name')}={slider.input_value()}")
    # Which points lie between a curve's ends depends on its axes, and those hold still during a drag.
    numbers = """[...document.querySelectorAll('.plots .plotly-target')]
        .map((plot) => plot.data?.map(({ y }) => [y[0], y.at(-1)]))"""
    assert page.evaluate(numbers) == fresh.evaluate(numbers)


def test_a_run_past_the_work_limit_is_refused_while_the_page_keeps_answering(visit):
    page = visit("double_pendulum?m2=0.001&L2=0.1")
    before = page.evaluate(CURVES)
    page.locator(".controls summary").click()
    page.evaluate("""() => {
        const stage = document.querySelector(".stage");
        window.turns = 0;
        setInterval(() => (window.turns += stage.dataset.state === "asking"), 10);
    }""")
    type_value(page, "b", "100")
    expect(page.locator(".notice:visible")).to_contain_text("reached its work limit")
    assert page.evaluate("turns") > 3
    assert page.evaluate(CURVES) == before
    expect(page.locator("[data-typed=b]")).to_have_value("100")
