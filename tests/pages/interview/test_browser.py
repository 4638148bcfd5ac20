"""A candidate works through the interview page, and the browser keeps the progress."""

import json
import re

from playwright.sync_api import expect

from pages.kit.text import Text
from tests.browser.support import free_port, script_idle, serving, stage_ready, wait_until
from tests.support import RELEASED_PROGRESS

STORED = "localStorage.getItem('dynamics-lab.progress')"
NEWER = '{"version":2,"items":"kept"}'
TIME_IS_UP = """
const work = JSON.parse(JSON.parse(sessionStorage.getItem("dynamics-lab.work")));
work.round.started = 0.5;
sessionStorage.setItem("dynamics-lab.work", JSON.stringify(JSON.stringify(work)));
"""


def open_tab(page, name):
    script_idle(page)
    page.get_by_role("tab", name=name, exact=True).click()
    return page.get_by_role("tabpanel", name=name)


def answer(field, typed):
    field.fill(typed)
    field.press("Enter")


def wait_until_stored(page, words):
    page.wait_for_function(f"words => {STORED}?.includes(words)", arg=words)


def test_a_candidate_practises_and_the_browser_remembers(visit):
    page = visit("interview?lang=en&tab=derive&seed=42&colour=red", stage=False)
    expect(page.get_by_text("This page has no setting called “colour”.")).to_be_visible()
    answer(page.get_by_label("x2", exact=True), "l1 cos q1 + lc2 cos q2")
    expect(page.get_by_text("was taken as an absolute angle")).to_be_visible()
    answer(page.get_by_label("x2", exact=True), "l1c1+lc2cos（q1+q2）")
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    wait_until_stored(page, '"right":1,"wrong":1')

    with page.expect_download() as download:
        open_tab(page, "Print").get_by_role("button", name="Answer key").click()
    assert download.value.suggested_filename == "answer-key-42.html"

    panel = open_tab(page, "Mock round")
    panel.get_by_role("button", name="Start the clock").click()
    expect(panel.get_by_role("timer")).to_contain_text("14:")
    panel.get_by_role("textbox").fill("**my** <b>notes</b>")
    panel.get_by_role("button", name="Finish and review").click()
    panel.get_by_role("button", name="Yes, finish").click()
    expect(panel.get_by_text("**my** <b>notes</b>")).to_be_visible()
    page.locator(".st-key-review-0-missed button").click()
    wait_until_stored(page, "question/")
    assert page.locator(".katex-error").count() == 0

    open_tab(page, "Questions")
    page.wait_for_url("**tab=questions**")
    page.reload()
    page.get_by_role("radio", name="Missed").click()
    expect(page.get_by_text("Questions shown: 1.")).to_be_visible()
    page.get_by_role("radio", name="中文").click()
    expect(page.get_by_text("共 1 题")).to_be_visible()
    panel = open_tab(page, "术语表")
    panel.get_by_role("searchbox").fill("哥氏力")
    expect(panel.locator("td b")).to_have_text(["Coriolis force", "科氏力"])


def test_what_is_on_screen_survives_other_tabs_a_reload_and_back(visit):
    page = visit("interview?tab=derive", stage=False)
    answer(page.get_by_label("x2", exact=True), "l1 c1 + lc2 c12")
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    page.get_by_label("y2", exact=True).fill("l1 s1 +")
    expect(open_tab(page, "Glossary").get_by_role("searchbox")).to_be_visible()
    expect(open_tab(page, "Derive it yourself").get_by_label("y2", exact=True)).to_have_value("l1 s1 +")
    panel = open_tab(page, "Drills")
    numbers = panel.locator("annotation")
    panel.get_by_role("textbox").fill("1.23")
    expect(numbers.first).to_be_attached()  # KaTeX loads late
    drawn = numbers.all_text_contents()
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("1.23")
    expect(numbers).to_have_text(drawn)

    page.get_by_role("radio", name="中文").click()
    open_tab(page, "问答题").get_by_role("radio", name="较难").click()
    page.wait_for_url("**level=3&lang=zh")
    page.get_by_role("link", name="单摆").first.click()
    stage_ready(page)
    page.go_back()
    expect(page.get_by_role("radio", name="较难")).to_be_checked()
    page.reload()
    expect(page.get_by_role("radio", name="较难")).to_be_checked()
    open_tab(page, "自己推一遍")
    expect(page.get_by_label("y2", exact=True)).to_have_value("l1 s1 +")
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()


def test_a_round_survives_a_double_click_a_reload_and_the_clock(visit):
    page = visit("interview?lang=en&tab=mock", stage=False)
    page.get_by_role("button", name="Start the clock").click()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_text("Task 2 of 10")).to_be_visible()
    script_idle(page)
    page.get_by_role("button", name="Next", exact=True).hover()
    for count in (1, 2):  # a double click so slow that the next task is there for its second half
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.get_by_text("Task 3 of 10")).to_be_visible()
        script_idle(page)
        page.get_by_role("button", name="Next", exact=True).hover()
    page.get_by_role("button", name="Previous").click()
    page.locator("textarea").fill("first")
    expect(page.get_by_text("Task 2 of 10")).to_be_visible()

    page.reload()
    expect(page.locator("textarea")).to_have_value("first")
    page.locator("textarea").fill("first and last")  # and the field is never left
    page.add_init_script(TIME_IS_UP)
    page.reload()
    expect(page.get_by_text("Time is up")).to_be_visible()
    expect(page.get_by_text("You wrote: first and last")).to_be_visible()
    expect(page.get_by_text("Tasks not reached, and not scored: 7.")).to_be_visible()


def test_a_worksheet_asked_for_at_once_has_the_seed_just_typed(visit):
    page = visit("interview?lang=en&tab=print", stage=False)
    files = []
    page.on("download", lambda download: files.append(download.suggested_filename))
    page.get_by_label("Seed number").fill("42")
    with page.expect_download(lambda download: "key" in download.suggested_filename):
        page.get_by_role("button", name="Worksheet").click()
        page.get_by_role("button", name="Answer key").click()
    page.wait_for_url("**seed=42**")
    expect(open_tab(page, "Glossary").get_by_role("searchbox")).to_be_visible()
    assert files == ["worksheet-42.html", "answer-key-42.html"]


def holding(server, progress):
    origin = "/".join(server.split("/")[:3])
    return {"origins": [{"origin": origin, "localStorage": [{"name": "dynamics-lab.progress", "value": progress}]}]}


def test_progress_from_the_first_release_opens_whole(visit, server):
    saved = json.loads(RELEASED_PROGRESS)
    page = visit("interview?lang=en&tab=progress", stage=False, storage_state=holding(server, RELEASED_PROGRESS))
    scores = " · ".join(f"{score['right']}/10" for score in saved["rounds"][-10:])
    expect(page.get_by_text(scores)).to_be_visible()
    expect(page.get_by_role("tabpanel")).to_contain_text(re.compile(r"\d missed"))  # the bars' script loads later
    script_idle(page)
    expect(page.locator("[data-testid=stProgress]").filter(has_not_text="/")).to_have_count(0)
    expect(page.locator("[data-testid=stSkeleton]")).to_have_count(0)
    bars = page.get_by_role("tabpanel").inner_text()
    known = sum(map(int, re.findall(r"\D · (\d+)/", bars)))
    missed = sum(map(int, re.findall(r"(\d+) missed", bars)))
    assert missed == sum(record["missed"] for record in saved["items"].values())
    assert known + missed == len(saved["items"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a copy").click()
    assert json.loads(download.value.path().read_text()) == saved


def test_newer_progress_is_left_alone_until_the_visitor_replaces_it(visit, server):
    page = visit("interview?lang=en&tab=drills", stage=False, storage_state=holding(server, NEWER))
    expect(page.get_by_text("comes from a newer Dynamics Lab")).to_be_visible()
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_text("The engine gives")).to_be_visible()
    script_idle(page)
    assert page.evaluate(STORED) == NEWER
    page.get_by_role("button", name="Replace it and start afresh").click()
    wait_until_stored(page, "drill/")
    assert json.loads(page.evaluate(STORED))["version"] == 1


def test_the_language_holds_when_its_switch_loads_after_a_rerun(visit):
    page, late = visit("pendulum"), []
    page.route("**/ButtonGroup*.js", lambda route: late.append(route))
    page.goto(page.url.replace("pendulum", "interview?lang=zh"), wait_until="commit")
    page.get_by_role("tab").nth(1).click()
    script_idle(page)
    wait_until(page, lambda: late)
    page.unroute("**/ButtonGroup*.js")  # lets the held request go on
    expect(page.get_by_role("radio", name="中文")).to_be_checked()
    page.get_by_role("tab").first.click()
    script_idle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_phone_does_not_scroll_sideways(visit):
    page = visit("interview?tab=derive&route=unseen", stage=False, viewport={"width": 390, "height": 844})
    expect(page.get_by_role("table")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390


def test_the_first_click_after_a_restart_counts_and_the_progress_is_safeguarded(browser):
    port = free_port()
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script("navigator.storage.persist = async () => (window.persisting = true)")
        with serving(port=port) as (url, _):
            page.goto(f"{url}/interview?tab=drills")
            page.get_by_role("radio", name="中文").click()
            page.wait_for_url("**lang=zh")
            script_idle(page)
        page.wait_for_selector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])")
        reports = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: reports.append(frame)))
        with serving(port=port):
            wait_until(page, lambda: len(reports) > 1)  # the new session has been told what the page kept
            script_idle(page)
            page.get_by_role("button", name=Text("interview", "zh")("drills.reveal")).click()
            wait_until_stored(page, "drill/")
            with page.expect_download() as download:
                page.get_by_role("button", name="备份进度").click()
            assert download.value.path().read_text() == page.evaluate(STORED) and page.evaluate("window.persisting")
