"""Live mode, used as a visitor uses it."""

import csv
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.support import next_frames, stage_ready
from tests.browser.test_stage import click, downloaded, playhead, plotted, press, type_value, wait_for_mass


def wait_for_readout(page, name, condition):
    value = f"Number(document.querySelector('[data-readout={name}]')?.dataset.value)"
    page.wait_for_function(condition.replace("value", value))


def run_for(page, seconds):
    page.wait_for_function("t => document.querySelector('.scrub').valueAsNumber > t", arg=playhead(page) + seconds)


def grab(page, handle):
    box = page.locator(f"[data-handle={handle}]").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y


def test_a_bob_is_held_and_thrown_and_history_stays_as_it_was(visit, server):
    """The page's clock stands still, save where the test moves it, so the throw is the same on any machine."""
    page = visit("_stcore/health", stage=None, locale="en")  # in a context of its own, since that keeps the clock
    page.clock.install(time=0)
    page.goto(f"{server}/pendulum?theta0=0&duration=5")
    stage_ready(page)
    page.get_by_role("button", name="Hands on").click()
    page.wait_for_url(re.compile("live=1"))
    press(page, "Pause")
    page.clock.pause_at(3600)
    press(page, "Start again")
    page.clock.run_for(100)
    x, y = grab(page, "bob")
    page.mouse.move(x + 100, y - 40, steps=4)
    page.clock.run_for(500)
    wait_for_readout(page, "theta", "value > 25")
    page.mouse.move(x - 160, y - 40)
    page.clock.run_for(50)
    page.mouse.up()
    page.clock.run_for(600)
    angles = page.locator("[data-plot=angle]").evaluate("plot => plot.data[0].y")
    assert min(y for y in angles if y) < -60  # higher than it was let go from
    press(page, "Pin")
    type_value(page, "m", "3")
    page.clock.run_for(400)
    press(page, "Pause")
    page.clock.resume()
    page.wait_for_function("document.querySelector('[data-plot=mass]').data.at(-1).y.at(-1) === 3")
    wait_for_mass(page, 1)
    expect(page.locator(".residual")).to_contain_text("✓")

    press(page, "Share")
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "CSV").decode("utf-8-sig"))))
    first, last = ({name: float(cell) for name, cell in row.items() if cell} for row in (rows[0], rows[-1]))
    gained = last["energy.energy (J)"] - first["energy.energy (J)"]
    assert gained == pytest.approx(last["energy.hand_work (J)"] + last["energy.changes (J)"], rel=1e-6)
    assert (last["pinned.mass.M11 (kg·m²)"], last["slider.m (kg)"], first["slider.m (kg)"]) == (1, 3, 1)
    press(page, "Close")

    now = playhead(page)
    press(page, "Step forward")
    page.wait_for_function("t => document.querySelector('.scrub').valueAsNumber > t", arg=now)
    page.locator(".scrub").evaluate("(s) => { s.value = 0.1; s.dispatchEvent(new Event('input')) }")
    expect(page.locator(".time")).to_have_text("0.10 s")
    expect(page.locator(".past")).to_be_visible()
    expect(page.locator("[data-typed=m]")).to_have_value("1")
    press(page, "Hands on")
    page.wait_for_url(re.compile(r"^(?!.*live)(?!.*m=3).*duration=5.*pin=1"))


def test_the_keyboard_pulls_the_arm_and_a_button_drops_a_load(visit):
    page = visit("two_link_arm?live=1")
    press(page, "Play")
    run_for(page, 1.2)
    page.keyboard.down("ArrowDown")
    wait_for_readout(page, "tip_error", "value > 50")
    page.keyboard.up("ArrowDown")
    wait_for_readout(page, "tip_error", "value < 2")
    press(page, "Drop 1 kg on it")
    expect(page.locator("[data-typed=extra_payload]")).to_have_value("1")
    wait_for_readout(page, "tip_error", "Math.abs(value - 9810 / 300) < 0.2")
    x, y = grab(page, "goal")
    page.mouse.move(x - 40, y + 90, steps=3)
    page.mouse.up()
    page.wait_for_url(re.compile("q1_goal="))


def test_the_quadrotor_flies_by_key_by_touch_and_by_gamepad(visit):
    page = visit("quadrotor?live=1&lang=zh", viewport={"width": 390, "height": 844})
    page.keyboard.down("w")
    wait_for_readout(page, "pitch", "value < -10")
    page.keyboard.up("w")
    page.keyboard.press("r")
    wait_for_readout(page, "speed", "value < 0.01")
    pad = page.locator("[data-stick=right]").bounding_box()
    page.mouse.move(pad["x"] + pad["width"] / 2, pad["y"] + pad["height"] - 3)
    page.mouse.down()
    wait_for_readout(page, "height", "Math.abs(value) < 0.02")
    page.mouse.up()
    page.evaluate("navigator.getGamepads = () => [{ connected: true, axes: [0, 0, 0, -1] }]")
    wait_for_readout(page, "height", "value > 1")


def test_a_challenge_is_checked_and_survives_a_reload(visit):
    page = visit("double_pendulum?challenge=slow")
    expect(page.locator(".challenge")).to_have_attribute("data-solved", "false")
    expect(page.locator("[data-condition=share]")).to_have_attribute("data-holds", "false")
    type_value(page, "theta2", "14")
    expect(page.locator("[data-condition=share]")).to_have_attribute("data-holds", "true")
    press(page, "Try again")
    press(page, "Pause")
    expect(page.locator("[data-typed=theta2]")).to_have_value("14")
    page.locator(".speed").select_option("2")
    press(page, "Play")
    expect(page.locator(".challenge")).to_contain_text("Solved")
    page.reload()
    expect(page.locator(".challenge")).to_contain_text("Solved")
    page.locator(".challenge .primary").click()
    page.wait_for_url(re.compile("challenge=fast"))


def test_zero_curves_fold_a_plot_enlarges_and_a_term_lights_its_curve_and_arrow(visit):
    page = visit("two_link_arm")
    assert "friction" not in plotted(page, "torque", "data.map((trace) => trace.name)")
    expect(page.locator("[data-term=friction]")).to_have_count(0)
    page.locator("[data-term=gravity]").hover()
    expect(page.locator(".meaning")).to_contain_text("against gravity")
    opacities = dict(plotted(page, "torque", "data.map((trace) => [trace.name, trace.opacity])"))
    assert opacities.pop("gravity") == 1 and max(opacities.values()) < 0.2
    page.wait_for_function("document.querySelector('[data-plot=motion]').data.some((trace) => trace.opacity < 0.2)")

    click(page.get_by_role("button", name="Enlarge this plot").nth(2))
    page.wait_for_url(re.compile("large=torque"))
    page.reload()
    stage_ready(page)
    next_frames(page)
    assert page.locator("[data-plot=torque]").bounding_box()["height"] > 400
    expect(page.locator(".slot:visible")).to_have_count(1)


def test_rewritten_ticks_stand_where_their_values_are(visit):
    page = visit("pendulum")
    for mass in ("2", "5", "0.3", "40"):
        type_value(page, "m", mass)
        wait_for_mass(page, float(mass))
        low, high = plotted(page, "energy", "layout.yaxis.range")
        height = plotted(page, "energy", "layout.height")
        margin = plotted(page, "energy", "layout.margin")
        ticks = page.locator("[data-plot=energy] .ytick text:visible").evaluate_all(
            "(all) => all.map((t) => [Number(t.textContent.replace('−', '-')), t.transform.baseVal[0].matrix.f])"
        )
        values, pixels = np.transpose(ticks)
        assert len(values) >= 2
        np.testing.assert_allclose(pixels, np.interp(values, [low, high], [height - margin["b"], margin["t"]]), atol=1)
