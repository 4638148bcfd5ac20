"""An upload stays with its tab: through a reload, Back, a preset, another language and a bad file."""

from playwright.sync_api import expect

from tests.browser.support import script_idle, stage_ready
from tests.engine.urdf.urdf_samples import joint, link, robot

ARM = robot(link("base"), link("arm", 2), joint("shoulder", "base", "arm"))


def upload(page, name, data):
    script_idle(page)
    page.locator('input[type="file"]').set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_a_robot_stays_until_it_is_gone_and_that_is_said(visit):
    page = visit("robot?lang=en")
    stage = page.locator(".stage")

    def shows_the_file():
        stage_ready(page)
        expect(stage.locator(".controls")).to_contain_text("shoulder")

    page.get_by_role("button", name="Upload a URDF").click()
    upload(page, "mine.urdf", ARM)
    shows_the_file()
    upload(page, "mesh.stl", b"solid mesh\nendsolid")
    expect(page.get_by_role("alert").filter(has_text="not a URDF")).to_contain_text("mine.urdf is still shown")
    page.get_by_role("button", name="Remove mesh.stl").click()
    page.keyboard.press("Escape")
    stage.locator("select.presets").select_option(label="Let go")
    page.wait_for_url("**/*motion=fall*")
    stage.locator('input[type="range"][name="q1"]').fill("70")
    page.wait_for_url("**/*q1=70*")

    page.reload()
    shows_the_file()
    expect(stage.locator('input[type="range"][name="q1"]')).to_have_value("70")
    page.get_by_role("link", name="Pendulum", exact=True).click()
    page.wait_for_url("**/pendulum*")
    page.go_back()
    shows_the_file()
    page.get_by_text("中文").click()
    expect(stage).to_contain_text("你的文件")
    shows_the_file()
    token = page.evaluate("JSON.parse(sessionStorage['dynamics-lab:desk']).token")
    assert token not in page.url

    page.evaluate(
        "token => sessionStorage['dynamics-lab:desk'] = sessionStorage['dynamics-lab:desk'].replace(token, 'old')",
        token,
    )
    page.reload()
    expect(page.get_by_role("alert").filter(has_text="不再保留 mine.urdf")).to_be_visible()
    expect(stage.locator('input[type="range"][name="q1"]')).to_have_value("-30")  # the PUMA's own

    page.get_by_role("button", name="上传 URDF").click()
    upload(page, "huge.urdf", bytes(6_000_000))
    box = page.get_by_test_id("stFileUploader")
    expect(box.get_by_test_id("stFileChip")).to_be_visible()
    assert "文件过大" in box.evaluate("box => getComputedStyle(box, '::after').content")
