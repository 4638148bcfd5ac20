"""Uploading a URDF: it reaches the stage, its names stay text, and no other visitor sees it."""

from html import escape

from playwright.sync_api import expect

from tests.browser.support import stage_ready
from tests.engine.urdf.urdf_samples import joint, link, robot

JOINT = "<b>elbow</b>"
LINK = "<img src=x onerror=alert(1)> ![a](a.png) **forearm**"


def upload(page, data):
    page.locator('input[type="file"]').set_input_files({"name": "arm.urdf", "mimeType": "text/xml", "buffer": data})


def test_an_upload_is_live_literal_and_private(visit):
    page, impossible = visit("robot?motion=hold"), 'ixx="1" iyy="1" izz="3"'
    page.get_by_role("button", name="Upload a URDF").click()
    upload(page, robot(link("base"), link(escape(LINK), 2, impossible), joint(escape(JOINT), "base", escape(LINK))))
    stage = page.locator(".stage")
    expect(stage.locator(".caption", has_text=JOINT).first).to_be_visible()
    expect(stage.locator('input[type="range"][name="q2"]')).to_have_count(0)
    page.keyboard.press("Escape")

    stage_ready(page)
    before = stage.locator(".notes").inner_text()
    stage.locator('input[type="range"][name="speed"]').fill("6")
    expect(stage.locator(".notes")).not_to_have_text(before)
    expect(stage.locator(".notes")).to_contain_text(JOINT)

    page.get_by_role("button", name="Impossible inertias: 1").click()
    expect(page.get_by_role("listitem").filter(has_text=LINK)).to_contain_text("triangle inequality")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Experiments").click()
    expect(page.locator("code", has_text=LINK)).to_contain_text(JOINT)
    assert page.locator('img[src="x"], img[src$="a.png"], b:text-is("elbow"), strong:text-is("forearm")').count() == 0

    other = visit("robot?" + page.url.partition("?")[2])
    expect(other.locator('.stage input[type="range"][name="q4"]')).to_be_visible()
    assert "elbow<" not in other.locator("body").inner_text() and "Your file" not in other.content()

    other.get_by_role("button", name="Upload a URDF").click()
    upload(other, robot(link("base"), joint("j", "base", "gone")))
    expect(other.get_by_role("alert").filter(has_text="Line 3")).to_contain_text("“gone”")
    expect(stage.locator(".caption", has_text=JOINT).first).to_be_attached()
