"""The visitor's own scene and question are never lost, and a link shows the same scene to everybody."""

import re

from playwright.sync_api import expect

from tests.browser.support import stage_ready
from tests.browser.test_stage import downloaded, press, type_value


def assert_own_scene(page):
    expect(page.locator(".walkthrough:visible")).to_have_count(0)
    expect(page.locator("[data-typed=L]")).to_have_value("2.37")
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    page.wait_for_url(re.compile(r"L=2\.37.*pin\.L=0\.7"))
    stage_ready(page)


def test_the_walkthrough_and_the_challenges_give_back_the_scene_and_the_pinned_run(visit):
    page = visit("pendulum?L=0.7&t=1.5")
    press(page, "Pin")
    type_value(page, "L", "2.37")

    def enter(label, key):
        press(page, label)
        page.wait_for_url(re.compile(f"{key}="))
        expect(page.locator("[data-typed=L]")).not_to_have_value("2.37")

    enter("Guide me", "step")
    page.go_back()
    assert_own_scene(page)
    enter("Guide me", "step")
    press(page, "Next step")
    page.reload()
    stage_ready(page)
    press(page, "Close")
    assert_own_scene(page)
    expect(page.locator(".time")).to_have_text("1.50 s")

    page.goto(page.url + "&live=1&pin.live=1")
    stage_ready(page)
    for leave in (page.go_back, lambda: press(page, "Close")):
        enter("Challenges", "challenge")
        leave()
        assert_own_scene(page)


def test_the_apps_own_links_return_to_the_scene_and_a_link_from_outside_does_not(visit, server):
    page = visit("pendulum?L=2")
    page.goto(f"{server}/")
    page.locator(".stMain a[href$='/pendulum']").first.click()
    expect(page.locator("[data-typed=L]")).to_have_value("2")
    page.goto(f"{server}/pendulum")
    expect(page.locator("[data-typed=L]")).to_have_value("1")


def test_a_question_being_written_is_kept_and_goes_into_the_link_and_the_offline_copy(visit, tmp_path):
    page = visit("rigid_body")
    press(page, "Share")
    press(page, "Add to a lecture")
    page.get_by_label("Multiple choice").check()
    box = page.locator("[name=text]")
    box.fill("Does it flip?")
    box.hover()
    page.mouse.down()
    page.mouse.move(5, 300)
    page.mouse.up()
    expect(box).to_be_visible()
    page.mouse.click(5, 300)
    expect(box).to_have_count(0)

    press(page, "Share")
    press(page, "Add to a lecture")
    expect(box).to_have_value("Does it flip?")
    page.get_by_label("A", exact=True).fill("yes")
    page.get_by_label("B", exact=True).fill("no")
    page.locator("[name=correct]").first.check()
    press(page, "Add this step")
    page.get_by_role("link", name="Does it flip?").click()
    press(page, "Share")
    expect(page.locator("dialog .link")).to_have_value(re.compile(r"question=Does\+it\+flip"))
    (saved := tmp_path / "scene.html").write_bytes(downloaded(page, "offline"))
    page.goto(saved.as_uri())
    expect(page.locator(".walkthrough p")).to_have_text("Does it flip?")
