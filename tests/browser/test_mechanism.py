"""A lecturer types a mechanism, gets its equations, and hands out its link."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.support import script_idle, stage_ready, wait_until
from tests.browser.test_stage import choose_preset, downloaded, press, type_value, wait_for_mass


def type_cell(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Tab")
    return box


def test_a_table_is_typed_marked_and_handed_out(visit, tmp_path):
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
    student.locator(".st-key-kept-answer input").fill("4 w l1^2")
    student.keyboard.press("Enter")
    expect(student.get_by_test_id("stAlertContentSuccess")).to_be_visible()

    press(page, "Share")
    (saved := tmp_path / "homework.html").write_bytes(downloaded(page, "offline"))
    page.goto(saved.as_uri())
    wait_for_mass(page, 3)
    assert page.locator("[data-latex^='M_{11}']").get_attribute("data-latex").replace(" ", "") == "M_{11}=4l_{1}^{2}w"


def test_a_change_of_mind_loses_nothing(visit):
    page = visit("mechanism?table=planar;0,-g,0;;R||1|w|1&w=3")
    kind = page.get_by_label("Kind of table")
    kind.select_option("spatial")
    expect(page.locator("[data-typed=w]")).to_have_count(0)
    kind.select_option("planar")
    wait_for_mass(page, 3)

    faulty = type_cell(page, "Length 1", "9O")
    expect(faulty).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("last values that worked")
    type_cell(page, "Mass 1", "2 w")
    press(page, "Go back to them")
    wait_for_mass(page, 6)
    expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)

    choose_preset(page, "Cart-pole")
    expect(page.get_by_label("Mass 2", exact=True)).to_have_value("m2")
    page.wait_for_url(re.compile("m2"))
    page.go_back()
    wait_for_mass(page, 6)
    expect(page.get_by_label("Mass 1", exact=True)).to_have_value("2 w")


def test_a_refusal_goes_while_the_corrected_table_is_computed(visit):
    page = visit("mechanism")
    type_cell(page, "Length 1", "9O")
    expect(page.locator(".notices .notice:visible")).to_have_count(1)
    page.route("**/_lab/bundle", lambda route: None, times=1)  # never answered
    type_cell(page, "Length 1", "0.9")
    expect(page.locator(".notices .working")).to_be_visible()
    expect(page.locator(".notices .notice:visible")).to_have_count(0)


def type_with_no_answer(page, label, text):
    """Returns once the edit's request is held, so that no later request can be held in its place."""
    held = []
    page.route("**/_lab/bundle", lambda route: held.append(route), times=1)
    type_cell(page, label, text)
    wait_until(page, lambda: held)


def test_typing_outlasts_a_slow_server(visit):
    page = visit("mechanism?tab=check")
    answer = page.locator(".st-key-kept-answer input")
    answer.fill("m1 l1^2")
    answer.press("Enter")
    expect(page.get_by_test_id("stAlertContentWarning")).to_be_visible()
    for mass, leave in {"7": page.reload, "8": page.get_by_role("radio", name="中文").click}.items():
        type_with_no_answer(page, "Mass 1", mass)
        assert f"%7C{mass}%7C" in page.evaluate("sessionStorage['dynamics-lab:stage:mechanism']")
        leave()
        expect(page).to_have_url(re.compile(f"%7C{mass}%7C"))
        stage_ready(page)
        expect(page.locator(".stage table input").nth(2)).to_have_value(mass)
        expect(answer).to_have_value("m1 l1^2")


def test_an_answer_that_was_not_handed_in_outlasts_a_reload(visit):
    page = visit("mechanism?tab=check&t=0")
    answer = page.locator(".st-key-kept-answer input")
    answer.fill("m1 l1^2 + m2 (l1^2 +")
    page.reload()
    expect(answer).to_have_value("m1 l1^2 + m2 (l1^2 +")


def test_a_phone_shows_the_whole_table_and_what_is_wrong_with_a_cell(visit):
    page = visit("mechanism?t=0", viewport={"width": 390, "height": 844})
    for part in (".views", ".slot:visible", ".deck", ".grid-head > select >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    page.locator(".grid").evaluate("grid => grid.scrollIntoView({ block: 'center' })")
    type_cell(page, "Mass 2", "1,5")
    for part in (".grid", ".notices .notice:visible"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_fault_in_a_lesson_is_not_called_a_lost_connection(visit):
    page = visit("pendulum")
    page.route("**/_lab/bundles/**/live*", lambda route: route.fulfill(status=500))
    press(page, "Hands on")
    expect(page.locator(".stage")).to_contain_text("Something went wrong on our side")
