"""A lecturer types a mechanism, gets its equations, and hands out its link."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.support import script_idle
from tests.browser.test_stage import type_value, wait_for_mass


def type_cell(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Tab")
    return box


def test_a_table_is_typed_marked_and_handed_out(visit):
    page = visit("mechanism?motion=move")
    page.get_by_role("button", name="Remove body 2").click()
    type_cell(page, "Mass 1", "2 w")
    type_value(page, "w", "3")
    wait_for_mass(page, 1.5)

    box = type_cell(page, "Mass 1", "2 w +")
    expect(page.locator(".stage")).to_contain_text("“2 w +”")
    expect(box).to_have_value("2 w +")
    wait_for_mass(page, 1.5)
    type_cell(page, "Mass 1", "4 w")
    wait_for_mass(page, 3)
    labels = page.locator("[data-plot=mass]").locator(".ytick text:visible")
    assert 2 <= max(float(label.replace("−", "-")) for label in labels.all_text_contents()) <= 5  # the axis followed

    page.wait_for_url(re.compile("4.w"))
    student = visit(f"mechanism?{urlsplit(page.url).query}")
    expect(student.get_by_label("Mass 1", exact=True)).to_have_value("4 w")
    wait_for_mass(student, 3)
    script_idle(student)
    student.get_by_role("tab", name="Check my answer").click()
    student.locator(".st-key-answer input").fill("4 w l1^2")
    student.keyboard.press("Enter")
    expect(student.get_by_test_id("stAlertContentSuccess")).to_be_visible()
