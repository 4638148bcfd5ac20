"""A learner, a candidate and a teacher each cross pages in a course."""

import re

from playwright.sync_api import expect

from pages.kit.courses import courses
from tests.browser.support import stage_ready
from tests.browser.test_stage import downloaded

NOTE = "=Is <b>m</b> felt & 质量?"


def press(page, label):
    page.get_by_role("button", name=re.compile(rf"(^| ){re.escape(label)}$")).last.click()


def test_a_miss_comes_back_the_next_day_and_the_home_page_continues(visit):
    first, second, *_ = courses("en")["interview.drones"]["chapters"]
    question = next(step for step in first["steps"] if step.get("kind") == "question")
    page = visit("?course=interview&track=drones", stage=False)
    page.locator("[data-course=interview] a", has_text=question["title"]).click()
    page.get_by_text("Model answer", exact=True).click()
    press(page, "I missed it")
    page.locator(".bar .main").wait_for()
    page.locator(".to-outline").click()
    page.locator("[data-course] a", has_text=first["steps"][-1]["title"]).click()
    press(page, f"Next: {second['title']}")
    page.wait_for_url(re.compile("chapter=2"))
    expect(page.locator(".bar")).to_contain_text("Review")
    expect(page.locator("strong", has_text=question["title"])).to_be_visible()

    press(page, "Next step")
    stage_ready(page)
    expect(page.locator(".where")).to_contain_text(second["steps"][0]["title"])
    page.get_by_role("link", name="Home").click()
    expect(page.locator(".offers section", has_text="Interview")).to_contain_text(second["steps"][0]["title"])
    page.get_by_placeholder("Find a topic").fill("万向节死锁")
    expect(page.locator(".found a").first).to_contain_text(re.compile("gimbal lock", re.IGNORECASE))


def test_a_lecture_is_presented_across_pages_and_travels_as_a_link_and_a_file(visit, server):
    page = visit("double_pendulum?m2=3")
    press(page, "Share")
    press(page, "Add to a lecture")
    page.locator("[name=text]").fill(NOTE)
    press(page, "Add this step")
    page.goto(f"{server}/pendulum?L=4&theta0=5")
    page.locator("button.lecture").click()
    press(page, "Add the scene on screen")
    page.get_by_label("Numeric answer").check()
    page.locator("[name=text]").fill("What is the period?")
    page.locator("[name=readout]").select_option("period")
    press(page, "Add this step")
    page.get_by_title("Move up").last.click()
    press(page, "Copy its link")
    link, saved = page.locator("dialog .link").input_value(), downloaded(page, "Save as a file")

    page.get_by_role("link", name="Present").click()
    for phase in ("predict", "run", "reveal"):
        page.wait_for_selector(f".presenting[data-state=ready] [data-phase={phase}]")
        page.keyboard.press("PageDown")
    expect(page.locator(".presenting .walkthrough p")).to_have_text(NOTE)
    expect(page.locator("[data-typed=m2]")).to_have_value("3")
    assert page.evaluate("Boolean(document.fullscreenElement)")

    student = visit(link.removeprefix(f"{server}/"), stage=False)
    expect(student.locator("[data-course=lecture] li")).to_have_text(["What is the period?", NOTE])
    student.get_by_role("link", name="Start").click()
    student.get_by_label("Your answer").fill("4 s")  # 2π √(4 / 9.81) = 4.01
    press(student, "Check")
    expect(student.locator(".walkthrough[data-phase] p")).to_contain_text("Correct.")

    student.evaluate("localStorage.clear()")
    student.goto(server)
    picker = student.locator(".offers [type=file]")
    picker.set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": saved[:-9]})
    expect(student.get_by_role("alert")).to_contain_text("not valid JSON at line")
    as_notepad_saves = b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n")
    picker.set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": as_notepad_saves})
    expect(student.locator("[data-course=lecture] li")).to_have_count(2)
