"""The stage, used as a visitor uses it."""

import csv
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from pages.kit.courses import chapters_of
from pages.kit.text import Text
from tests.browser.support import free_port, next_frames, script_idle, serving, stage_ready

TEXT = Text("pendulum", "en")
CURVES = "[...document.querySelectorAll('.plots .js-line')].map((line) => line.getAttribute('d')).join()"


def plotted(page, name, what="data.map(trace => trace.y)"):
    next_frames(page)
    return page.evaluate(f"document.querySelector('[data-plot={name}]').{what}")


def wait_for_mass(page, value):
    """The pendulum's M is m L²."""
    check = "value => Math.abs(document.querySelector('[data-plot=mass]')?.data?.at(-1).y[0] - value) < 1e-4"
    page.wait_for_function(check, arg=value)


def type_value(page, name, value):
    page.locator(f"[data-typed={name}]").fill(value)
    page.keyboard.press("Enter")


def press(page, label):
    click(page.locator(".stage").get_by_role("button", name=label, exact=True))


def click(button):
    """A tool that waits to be asked for shows itself once it has the focus."""
    button.evaluate("button => button.matches('.on-demand') && button.focus()")
    button.click()


def choose_preset(page, label):
    page.locator("select.presets").select_option(label=label)


def at_fraction(page, selector, x, y=0.5):
    next_frames(page)
    box = page.locator(selector).bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def playhead(page):
    return float(page.locator(".scrub").input_value())


def test_it_opens_moving_and_a_held_slider_reshapes_the_plots(visit):
    page = visit("pendulum", reduced_motion="no-preference")
    page.wait_for_function("document.querySelector('.scrub').valueAsNumber > 0.2")
    page.mouse.move(*at_fraction(page, "input[name=L]", 0.32))
    page.mouse.down()
    for x in (0.5, 0.9):
        page.mouse.move(*at_fraction(page, "input[name=L]", x), steps=3)
        wait_for_mass(page, float(page.locator("input[name=L]").input_value()) ** 2)
    assert "L=" not in page.url
    page.mouse.up()
    page.wait_for_url(re.compile(r"L=2\.\d"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_link_restores_the_scene_and_values_survive_another_page_a_language_and_a_reload(visit):
    page = visit("pendulum?L=2&m=3&t=1.5")
    wait_for_mass(page, 12)
    expect(page.locator(".time")).to_have_text("1.50 s")
    type_value(page, "m", "0,5")
    wait_for_mass(page, 2)
    page.get_by_text("中文").click()
    expect(page.locator(".stage h1")).to_have_text(Text("pendulum", "zh")("page.title"))
    expect(page.locator(".time")).to_have_text("1.50 s")
    page.wait_for_url(re.compile("lang=zh"))
    page.get_by_role("link", name="双摆").click()
    expect(page.locator("input[name=L1]")).to_be_visible()
    expect(page.locator(".stage .notice:visible")).to_have_count(0)
    for go in (page.get_by_role("link", name="单摆").click, page.reload):
        go()
        expect(page.locator("[data-typed=m]")).to_have_value("0.5")
        expect(page.locator(".stage h1")).to_have_text(Text("pendulum", "zh")("page.title"))
        page.wait_for_url(re.compile(r"pendulum\?L=2&m=0.5&t=1.5&lang=zh"))
    page.go_back()
    expect(page.locator("input[name=L1]")).to_be_visible()


def test_the_browsers_language_and_theme_are_followed_and_a_phone_sees_the_motion_first(visit):
    page = visit("pendulum", locale="zh-CN", color_scheme="dark", viewport={"width": 390, "height": 844})
    expect(page.locator(".stage h1")).to_have_text(Text("pendulum", "zh")("page.title"))
    assert min(map(int, re.findall(r"\d+", plotted(page, "angle", "layout.font.color")))) > 200
    tops = [page.locator(f".stage .{part}").first.bounding_box()["y"] for part in ("motion", "slot", "side")]
    assert tops == sorted(tops)
    assert page.evaluate("[...document.querySelectorAll('[data-testid=stMain]')].every(e => e.scrollWidth <= 391)")


def test_bad_values_are_named_and_the_page_still_works(visit):
    page = visit("pendulum?L=0&m=abc&g=nan&c=1e99&%3Cimg%20src=x%3E=1&theta0=10&preset=none&t=soon")
    for named in ("L = “0”", "m = “abc”", "g = “nan”", "c = “1e99”", "<img src", "preset = “none”", "t = “soon”"):
        expect(page.locator(".stage .notice:visible")).to_contain_text(named)
    expect(page.locator(".stage img")).to_have_count(0)
    expect(page.locator("[data-typed=theta0]")).to_have_value("10")
    type_value(page, "L", "2")
    wait_for_mass(page, 4)
    for bad in ("0", "abc", "nan", "1e99"):
        type_value(page, "L", bad)
        expect(page.locator(".stage .notice:visible")).to_contain_text(f"L = “{bad}”")
        expect(page.locator("[data-typed=L]")).to_have_value(bad)
    type_value(page, "L", "50 kg")
    expect(page.locator(".stage .notice:visible")).to_contain_text("type one number")
    expect(page.locator(".slider:has([data-typed=L]) .notice")).to_be_visible()
    wait_for_mass(page, 4)
    type_value(page, "L", "50 cm")
    wait_for_mass(page, 0.25)


def test_seek_zoom_and_hidden_curves_survive_a_change_and_the_keyboard_plays(visit):
    page = visit("pendulum")
    page.mouse.click(*at_fraction(page, "[data-plot=energy]", 0.55))
    page.wait_for_function("Math.abs(document.querySelector('.scrub').valueAsNumber - 5) < 1")
    moment, curves = playhead(page), len(plotted(page, "energy"))
    page.mouse.move(*at_fraction(page, "[data-plot=energy]", 0.4))
    page.mouse.down()
    page.mouse.move(*at_fraction(page, "[data-plot=energy]", 0.7))
    page.mouse.up()
    zoom = plotted(page, "torque", "layout.xaxis.range")
    assert 2 < zoom[0] < zoom[1] < 8
    page.locator(".slot:has([data-plot=energy]) .entry").first.click()
    type_value(page, "m", "2")
    wait_for_mass(page, 2)
    assert (playhead(page), plotted(page, "torque", "layout.xaxis.range")) == (moment, zoom)
    assert len(plotted(page, "energy")) == curves - 1

    page.locator(".stage h1").click()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".time")).to_have_text("0.02 s")
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_dragging_the_bob_poses_it(visit):
    page = visit("pendulum?theta0=90")
    bob = page.locator("[data-handle=bob]").bounding_box()
    level = bob["y"] + bob["height"] / 2
    page.mouse.move(bob["x"] + bob["width"] / 2, level)
    page.mouse.down()
    page.mouse.move(at_fraction(page, "[data-plot=motion]", 0.2)[0], level, steps=4)
    page.wait_for_function("Math.abs(document.querySelector('input[name=theta0]').valueAsNumber + 90) < 12")
    page.mouse.up()
    page.wait_for_url(re.compile("theta0=-"))


def test_a_pinned_run_stays_as_a_ghost(visit):
    page = visit("pendulum")
    shapes = len(plotted(page, "motion"))
    press(page, "Pin")
    type_value(page, "L", "2")
    wait_for_mass(page, 4)
    assert [curve[0] for curve in plotted(page, "mass")] == [1, 4]
    page.wait_for_function("n => document.querySelector('[data-plot=motion]').data.length > n", arg=shapes)
    press(page, "Reset")
    wait_for_mass(page, 1)
    assert len(plotted(page, "mass")) == 1


def test_a_step_asks_then_explains_and_the_tabs_follow_the_stage(visit):
    by_id = {step["id"]: step for step in TEXT.get("steps")}
    page, steps = visit("pendulum"), [by_id[name] for name in chapters_of(TEXT)[0]["steps"]]
    page.get_by_role("button", name=f"2 · {steps[1]['title']}").click()
    strip = page.locator(".walkthrough[data-phase]")
    expect(strip).to_have_attribute("data-phase", "predict")
    page.wait_for_url(re.compile(f"step={steps[1]['id']}"))
    page.reload()
    expect(strip).to_contain_text(steps[1]["title"])
    stage_ready(page)
    expect(strip).to_have_attribute("data-phase", "predict")
    strip.locator(".answers button").nth(steps[1]["correct"]).click()
    expect(strip).to_contain_text("Correct.")
    press(page, "Pause")

    type_value(page, "L", "2.37")
    page.get_by_role("tab", name="Code").click()
    expect(page.locator('[data-testid="stCode"]').first).to_contain_text("2.37")
    script_idle(page)
    expect(page.locator("[data-typed=L]")).to_have_value("2.37")  # the rerun did not repeat the command


def test_presenting_fills_a_projector_and_a_clicker_reveals_each_answer(visit):
    page = visit("pendulum", viewport={"width": 1280, "height": 720})
    press(page, "Present")
    assert page.locator(".stage").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    page.wait_for_function("document.querySelector('[data-plot=energy]').data[0].line.width > 3")
    for phase, count in (("predict", "1/"), ("run", "1/"), ("reveal", "1/"), ("predict", "2/")):
        page.keyboard.press("PageDown")
        expect(page.locator(".walkthrough[data-phase]")).to_have_attribute("data-phase", phase)
        expect(page.locator(".walkthrough[data-phase] .where")).to_contain_text(count)
        stage_ready(page)
    next_frames(page)
    assert page.locator(".slot:visible").count() < page.locator(".slot").count()
    press(page, "Exit")
    expect(page.locator(".stage.presenting")).to_have_count(0)


def downloaded(page, label):
    with page.expect_download() as download:
        click(page.get_by_role("button", name=label).first)
    return download.value.path().read_bytes()


def test_sharing_gives_a_link_a_code_a_table_and_a_picture(visit):
    page = visit("pendulum?L=2&t=3&show=phase")
    assert downloaded(page, "Save as a picture").startswith(b"\x89PNG")
    press(page, "Share")
    expect(page.locator("dialog .link")).to_have_value(re.compile(r"/school/lab/pendulum\?L=2&t=3&show=phase$"))
    page.wait_for_function("document.querySelector('dialog .qr').naturalWidth > 0")
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "CSV").decode("utf-8-sig"))))
    assert float(rows[5]["mass.M11 (kg·m²)"]) == pytest.approx(4)


def test_a_page_on_the_server_is_saved_as_one_run_that_plays_offline(visit, browser, tmp_path):
    page = visit("rigid_body?t=3")
    press(page, "Share")
    (saved := tmp_path / "scene.html").write_bytes(downloaded(page, "offline"))
    with browser.new_context(offline=True) as context:
        offline, requests = context.new_page(), []
        offline.on("request", lambda request: requests.append(request.url[:5]))
        offline.goto(saved.as_uri())
        stage_ready(offline)
        assert float(offline.locator(".scrub").input_value()) >= 3
        offline.wait_for_function("document.querySelector('.scrub').valueAsNumber > 3.1")
        expect(offline.locator(".plots .js-line").first).to_be_attached()
        assert set(requests) <= {"file:", "data:"}


def test_a_lost_server_is_shown_blocks_nothing_and_the_stage_recovers(visit):
    port = free_port()
    with serving(port=port) as (url, _):
        page, core = visit("rigid_body", site=url), visit("pendulum", site=url)
        script_idle(core)
        core.evaluate("""() => {
            const note = () => (window.warned ||= Boolean(document.querySelector("[data-testid=stDialog]")));
            new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
        }""")
    core.wait_for_function("window.warned")
    expect(core.get_by_test_id("stDialog")).to_have_count(0)
    notice = core.get_by_test_id("stApp").evaluate("app => getComputedStyle(app, '::before').content")
    assert TEXT("streamlit.disconnected") in notice
    press(core, "Pin")
    type_value(core, "L", "2")
    wait_for_mass(core, 4)
    before = page.evaluate(CURVES)
    page.evaluate("""() => {
        const slider = document.querySelector(".controls input[type=range]");
        slider.stepUp(5);
        for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind));
    }""")
    expect(page.locator(".trouble")).to_have_text(TEXT("stage.lost"))
    with serving(port=port):
        expect(page.locator(".trouble")).to_be_hidden()
        stage_ready(page)
        assert page.evaluate(CURVES) != before


SAME_PICTURE = """async (name) => {
    const plot = document.querySelector(`[data-plot=${name}]`);
    const fresh = document.body.appendChild(document.createElement("div"));
    await Plotly.newPlot(fresh, structuredClone(plot.data), structuredClone(plot.layout), {staticPlot: true});
    const boxes = (root) => [...root.querySelectorAll(".trace")].map((trace) => {
        const { x, y, width, height } = trace.getBoundingClientRect(), frame = root.getBoundingClientRect();
        const inside = x >= frame.left && y >= frame.top && x + width <= frame.right && y + height <= frame.bottom;
        return inside && width + height > 0 ? [x - frame.x, y - frame.y, width, height] : [0, 0, 0, 0];
    });
    return [boxes(plot), boxes(fresh)];
}"""


def test_moved_traces_are_where_plotly_would_draw_them_and_the_camera_survives(visit):
    page = visit("quadrotor")
    page.mouse.move(*at_fraction(page, "[data-plot=motion]", 0.3))
    page.mouse.down()
    page.mouse.move(*at_fraction(page, "[data-plot=motion]", 0.5, 0.6))
    page.mouse.up()
    page.wait_for_url(re.compile("camera="))
    turned = plotted(page, "motion", "data.at(-1).x")
    page.locator(".controls input[type=range]").first.press("ArrowRight")
    stage_ready(page)
    assert plotted(page, "motion", "data.at(-1).x") == pytest.approx(turned, abs=1e-3)
    page.mouse.click(*at_fraction(page, ".scrub", 0.4))
    next_frames(page)
    for name in ("motion", "torque"):
        moved, redrawn = page.evaluate(SAME_PICTURE, name)
        assert np.any(moved)
        np.testing.assert_allclose(moved, redrawn, atol=1.5)


def test_a_link_opens_an_experiment_and_a_click_opens_another(visit):
    other, _, experiment, *_ = TEXT.get("experiments")
    page = visit(f"pendulum?experiment={experiment['id']}")
    expect(page.get_by_role("radio", name=experiment["title"])).to_be_checked()
    expect(page.get_by_role("tab", name="Experiments")).to_be_in_viewport()
    expect(page.locator(".stage .notice:visible")).to_have_count(0)
    description = page.get_by_role("tabpanel", name="Experiments").get_by_test_id("stMarkdown").first
    expect(description).not_to_be_empty()
    before = description.text_content()
    page.get_by_role("radio", name=other["title"]).click()
    expect(description).not_to_have_text(before)


def test_an_experiment_pins_its_runs_only_beside_its_own_scene(visit):
    page = visit("pendulum?experiment=separatrix&L=2")
    pinned = page.locator(".pin-values [role=cell]")
    show = page.get_by_role("button", name=TEXT("tabs.show_above"))
    expect(show).to_be_visible()
    expect(pinned).to_have_count(0)
    show.click()
    expect(pinned).to_have_text(["2", "4.2", "6.33", "8"])
    page.wait_for_url(lambda url: "pin=4" in url and "L=2" not in url)


def test_a_step_shows_the_curves_that_were_hidden(visit):
    page = visit("pendulum?hide=energy.kinetic,torque.gravity")
    switched_off = page.locator(".slot .legend button[aria-pressed=false]")
    expect(switched_off).not_to_have_count(0)
    press(page, TEXT("stage.walkthrough"))
    expect(switched_off).to_have_count(0)


def test_a_key_enters_present_where_the_clicker_keeps_a_preset_and_works_from_anywhere(visit):
    page = visit("pendulum?L=2")
    page.get_by_role("tab", name="Walkthrough").press("p")
    expect(page.locator(".stage.presenting")).to_have_count(0)
    page.locator(".stage").press("p")
    expect(page.locator(".stage.presenting")).to_be_visible()
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("PageDown")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("[data-typed=L]")).to_have_value("2")
    page.wait_for_url(re.compile("present=1"))


def test_a_failed_download_says_so_in_its_dialog_and_a_failed_stage_in_its_box(visit):
    page = visit("pendulum")
    page.route("**/_lab/csv", lambda route: route.abort())
    press(page, "Share")
    page.get_by_role("button", name="CSV").click()
    expect(page.locator("dialog [role=alert]:visible")).to_have_text(TEXT("stage.not_saved"))
    page.route("**/stage/drawing/board.js", lambda route: route.abort())
    page.reload()
    expect(page.locator(".stage-host")).to_have_text(TEXT("stage.not_loaded"))
