"""A saved picture, a video and a CSV give back what was on screen."""

import csv
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from pages.kit.text import Text
from tests.browser.test_stage import downloaded, plotted
from tests.browser.test_teaching import unfold

NOTE_WHAT_IS_DRAWN = """() => {
    window.drawn = { fillText: [], translate: [] };
    for (const [name, calls] of Object.entries(drawn)) {
        const draw = CanvasRenderingContext2D.prototype[name];
        CanvasRenderingContext2D.prototype[name] = function (...parts) {
            calls.push(parts);
            draw.apply(this, parts);
        };
    }
}"""


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def having(pixels, colour):
    return np.abs(pixels - tuple(bytes.fromhex(colour[1:]))).max(axis=-1) < 12


def disc_in(mask, width):
    """The middle of the one patch that is wider than any line, as (x, y)."""
    patches, count = ndimage.label(ndimage.binary_erosion(mask, np.ones((width, width))))
    assert count == 1
    return np.array(ndimage.center_of_mass(patches))[::-1]


def test_the_pendulums_pictures_can_be_measured_and_its_table_has_the_legends_numbers(visit):
    page = visit("pendulum?L=2&duration=4&t=0.4&show=phase")
    blue, ink = plotted(page, "phase", "data[0].line.color"), "#1F2430"
    portrait = having(pixels_of(downloaded(page, "Save as a picture")), blue)[:, :1500]  # without the legend
    unfold(page, "For slides")
    motion = pixels_of(downloaded(page, "Save the motion as a picture"))
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "CSV").decode("utf-8-sig"))))
    (now,) = [row for row in rows if float(row["t (s)"]) == pytest.approx(0.4)]

    for plot, unit in (("energy", "J"), ("torque", "N·m")):
        saved = [float(cell) for heading, cell in now.items() if heading.startswith(f"{plot}.") and unit in heading]
        printed = page.locator(f".slot:has([data-plot={plot}]) .value").all_inner_texts()
        assert len(printed) > 1
        for number in printed:
            assert pytest.approx(float(number.replace("−", "-")), rel=1e-3) in saved

    angle = float(now["angle.theta (°)"])
    across = np.flatnonzero(portrait.any(axis=0))[[0, -1]]  # the loop runs from −60° to 60°
    assert np.interp(disc_in(portrait, 10)[0], across, [-60, 60]) == pytest.approx(angle, abs=1)

    metre = having(motion, ink)[65, 700:].sum() / float(page.locator(".ruler").inner_text().removesuffix(" m"))
    page.locator(".scrub").evaluate("scrub => { scrub.value = 0; scrub.dispatchEvent(new Event('input')); }")
    expect(page.locator(".time")).to_contain_text("0.00 s")
    start = pixels_of(downloaded(page, "Save the motion as a picture"))
    swung = (disc_in(having(motion, blue), 24) - disc_in(having(start, blue), 24)) / metre
    right, down = swung + 2 * np.array([np.sin(np.pi / 3), np.cos(np.pi / 3)])
    assert (np.hypot(right, down), np.degrees(np.arctan2(right, down))) == pytest.approx((2, angle), rel=0.03)

    page.evaluate(NOTE_WHAT_IS_DRAWN)
    page.locator(".speed").evaluate("menu => menu.value = '2'")
    downloaded(page, "Record a video")
    dots = page.evaluate("drawn.translate")
    assert len({tuple(dot) for dot in dots}) > 1 and all(640 < x < 1280 for x, *_ in dots)


@pytest.mark.parametrize("name", ["coriolis?system=turntable", "quadrotor"])
def test_a_picture_of_the_motion_has_every_title_and_scale_bar(visit, name):
    page = visit(name)
    expect(page.locator(".view-title").first).not_to_be_empty()
    page.evaluate(NOTE_WHAT_IS_DRAWN)
    unfold(page, "For slides")
    height, width, _ = pixels_of(downloaded(page, "Save the motion as a picture")).shape
    written = {text for text, x, y, *_ in page.evaluate("drawn.fillText") if x < width / 2 and y < height / 2}
    assert set(page.locator(".view-title, .ruler").all_text_contents()) <= written


def test_a_download_holds_what_was_just_typed_in_a_form_or_in_a_table(visit):
    page = visit("identification")
    page.locator(".st-key-intake").get_by_text("Your own data").click()
    page.get_by_label(Text("identification", "en")("own.known_g")).first.fill("19.62")
    rows = csv.reader(io.StringIO(downloaded(page, Text("identification", "en")("own.download")).decode("utf-8-sig")))
    assert [float(row[1]) for row in rows if row[-1] == "m"] == [pytest.approx(1.6, rel=0.01)]  # 0.8 m under 9.81

    page = visit("mechanism?tab=equations")
    expect(page.get_by_role("button", name="URDF")).to_be_visible()
    page.get_by_label("Mass 1", exact=True).fill("7.25")
    assert b'<mass value="7.25"' in downloaded(page, "URDF")
