"""Inside a plot: axes that hold still, the trace from before, any two quantities, and pinned runs."""

import csv
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from pages.kit.scene import load_scene
from tests.browser.support import stage_ready
from tests.browser.test_stage import click, downloaded, plotted, press, type_value, wait_for_mass


def test_a_change_moves_the_curve_and_not_its_axis_and_the_keyboard_hides_a_curve(visit):
    page = visit("pendulum")
    energy = page.locator("[data-plot=energy]")
    axis, before = plotted(page, "energy", "layout.yaxis.range"), plotted(page, "energy")
    type_value(page, "L", "0.5")
    wait_for_mass(page, 0.25)
    assert plotted(page, "energy", "layout.yaxis.range") == axis
    assert plotted(page, "energy")[-1][0] == pytest.approx(before[-1][0] / 2)
    expect(energy.locator(".afterimage .js-line")).to_have_count(len(before))

    entry = page.locator(".slot:has([data-plot=energy]) .entry button").first
    expect(entry).to_be_hidden()
    entry.press("Enter")
    page.wait_for_url(re.compile("hide=energy.kinetic"))
    press(page, "Reset")
    expect(energy.locator(".afterimage .js-line")).to_have_count(0)


def test_a_phase_portrait_and_four_pinned_runs_are_in_the_link_the_files_and_the_offline_copy(visit, browser, tmp_path):
    page, starts = visit("double_pendulum?theta1=10"), (10, 20, 30, 40, 50)
    page.locator(".slot-title select").first.select_option("pair")
    for start in starts[1:]:
        press(page, "Pin")
        type_value(page, "theta1", str(start))
        stage_ready(page)
    page.wait_for_url(re.compile(r"theta1=50.*show=state.omega1-vs-angle.q1.*pin=4.*pin4.theta1=40"))
    page.reload()
    stage_ready(page)
    expect(page.locator(".pin-values [role=cell]")).to_have_text(["10", "20", "30", "40"])
    press(page, "Share")
    (saved := tmp_path / "scene.html").write_bytes(downloaded(page, "offline"))

    with browser.new_context(offline=True, reduced_motion="reduce") as context:
        offline = context.new_page()
        offline.goto(saved.as_uri())
        expect(offline.locator(".pin-values [role=cell]")).to_have_text(["10", "20", "30", "40"])
        assert plotted(offline, "pair", "data.map(trace => trace.x[0])") == pytest.approx(starts)
        assert downloaded(offline, "Save as a picture").startswith(b"\x89PNG")
        rows = list(csv.DictReader(io.StringIO(downloaded(offline, "plot's numbers").decode("utf-8-sig"))))
        speeds = [float(row["pinned2.state.omega1 (rad/s)"]) for row in rows[:30]]
        expected = load_scene("double_pendulum").play(theta1=20).columns["omega1 (rad/s)"][:30]
        np.testing.assert_allclose(speeds, expected, atol=1e-4)
        click(offline.get_by_role("button", name="Unpin 1"))
        expect(offline.locator(".pin-values [role=cell]")).to_have_text(["20", "30", "40"])
