"""What a teacher takes into class: a static site, an embedded stage, files for slides, a question and a vote."""

import base64
import csv
import gzip
import html
import io
import json
import re
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from pages.kit.text import LANGUAGES, Text
from pages.server import static_site
from tests.browser.support import free_port, paint, serving, stage_ready
from tests.browser.test_stage import downloaded, press, type_value, wait_for_mass

QUESTION = "=Is <b>m</b> felt & 质量?"


def unfold(page, title):
    press(page, "Share")
    page.locator("dialog summary", has_text=title).click()


def test_a_question_of_ones_own_travels_in_the_link_as_text(visit):
    choices = "question.choice=yes&question.choice=%3Ci%3Eno%3C%2Fi%3E&question.correct=1"
    student = visit(f"pendulum?L=2&{urlencode({'question': QUESTION})}&{choices}&question.explain=It+cancels.")
    expect(student.locator(".walkthrough[data-phase] p")).to_have_text(QUESTION)
    wait_for_mass(student, 4)
    press(student, "<i>no</i>")
    expect(student.locator(".walkthrough[data-phase] p")).to_have_text("Correct. It cancels.")
    type_value(student, "L", "3")
    student.wait_for_url(re.compile("L=3"))
    student.reload()
    press(student, Text("pendulum", "en")("stage.restore"))
    wait_for_mass(student, 4)
    student.wait_for_url(re.compile("question="))


def test_the_motion_goes_into_slides_and_onto_another_site(visit, server):
    page = visit("pendulum?L=2&duration=1&tab=derivation", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".katex-display .katex").first.click()
    page.wait_for_selector("[data-copied]", state="attached")
    assert "L^{2}" in page.evaluate("navigator.clipboard.readText()")

    unfold(page, "For slides")
    picture = Image.open(io.BytesIO(downloaded(page, "Save the motion as a picture")))
    assert len(picture.getcolors(1 << 24)) > 50
    film = downloaded(page, "Record a video")
    size = """async (encoded) => {
        const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
        const video = Object.assign(document.createElement("video"), { src: URL.createObjectURL(new Blob([bytes])) });
        await new Promise((resolve, reject) => Object.assign(video, { onloadeddata: resolve, onerror: reject }));
        video.currentTime = 100; // a recording may not state its length, so go to its end
        await new Promise((onseeked) => Object.assign(video, { onseeked }));
        return [video.videoWidth, video.videoHeight, video.currentTime];
    }"""
    width, height, seconds = page.evaluate(size, base64.b64encode(film).decode())
    assert (width, height) == (1280, 720) and 0 < seconds < 10  # one pass, however slow the machine

    snippet = page.locator(".snippet").input_value()
    page.goto(f"{server}/_stcore/health")
    page.evaluate("snippet => document.body.innerHTML = snippet", snippet)
    frame = page.frame_locator("iframe")
    expect(frame.locator(".slot:visible .trace").first).to_be_attached()
    assert "L=2" in html.unescape(snippet) and frame.locator(".slot:visible").count() == 1
    for part in (".views", ".slot:visible"):
        box = frame.locator(part).bounding_box()
        assert box["width"] > 400 and 400 < box["height"] < 600
    expect(frame.locator(".side")).to_be_hidden()


def test_the_static_site_works_under_a_sub_path_and_from_the_disk(browser, tmp_path):
    (tmp_path / "course/lab 1/.git").mkdir(parents=True)
    static_site.write(tmp_path / "course/lab 1", ["double_pendulum"])
    with pytest.raises(FileExistsError):
        static_site.write(tmp_path)
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    site, answers, errors = f"http://127.0.0.1:{host.server_port}/course/lab%201/", [], []
    with host, browser.new_context(reduced_motion="reduce", locale="zh-CN") as context:
        page = context.new_page()
        page.on("response", lambda response: answers.append((response.url, response.status)))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{site}?course=dynamics")
        expect(page.locator("[data-course=dynamics] li a").first).to_have_attribute(
            "href", re.compile("double_pendulum")
        )
        page.goto(site)
        page.locator(".cards a").click()
        stage_ready(page)
        files = [tmp_path / urllib.request.url2pathname(urlsplit(url).path[1:]) for url, _ in answers]
        assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in set(files) if file.is_file()) < 2e6

        type_value(page, "m2", "3")
        page.wait_for_url(re.compile("m2=3"))
        page.get_by_role("link", name="EN", exact=True).click()
        expect(page.locator("[data-typed=m2]")).to_have_value(re.compile("^3"))
        press(page, "Guide me")
        press(page, "Run it")
        press(page, "Show the answer")
        page.wait_for_selector("[data-phase=reveal]")
        press(page, "Hands on")
        press(page, "Challenges")
        page.wait_for_function("document.querySelector('.scrub').valueAsNumber > 0.3")
        page.locator("article summary").first.click()
        expect(page.locator("[data-latex] math").first).to_be_visible()
        assert not [text for text in page.locator("math").all_text_contents() if re.search(r"[&\\]", text)]
        host.shutdown()
        assert all(url.startswith(site) and status in (200, 304) for url, status in answers if url[:5] != "data:")

        page.goto((tmp_path / "course/lab 1/index.html").as_uri())
        page.locator(".cards a").click()
        stage_ready(page)
        type_value(page, "m2", "3")
        page.wait_for_url(re.compile("^file:.*m2=3"))
    assert not errors


@pytest.mark.parametrize("page", ["pendulum", "double_pendulum", "two_link_arm", "coriolis", "quadrotor", "mechanism"])
def test_exported_texts_point_to_no_tab(page):
    for lang in LANGUAGES:
        text = Text(page, lang)
        exported = str([text.get(part, []) for part in ("page", "steps", "challenges", "derivation", "notes")])
        assert not re.search(r"(Code|Experiments) tab|“(代码|实验)”", exported)


@pytest.fixture(scope="module")
def classroom():
    with serving(classroom=True) as (url, _):
        yield url


def post(url, body, **headers):
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)
    except urllib.error.HTTPError as error:
        return error.code


def test_a_class_votes_and_only_the_presenter_steers(visit, browser, classroom):
    query = urlencode({"question": QUESTION}) + "&question.choice=a&question.choice=b&question.correct=0"
    teacher = visit(f"pendulum?present=1&{query}", site=classroom)
    teacher.wait_for_function("document.querySelector('.vote img').naturalWidth")
    paint(teacher)
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(teacher.screenshot())))  # as a phone sees the projector
    press(teacher, "Open the vote")
    with browser.new_context() as phone:
        student = phone.new_page()
        student.goto(code.text)
        expect(student.locator("h1")).to_have_text(QUESTION)
        student.get_by_role("button", name="a").click()
        phone.set_offline(True)
        student.get_by_role("button", name="b").click()
        expect(student.get_by_role("status")).to_contain_text("No connection")
        phone.set_offline(False)
        expect(student.get_by_role("status")).to_contain_text("counted")
        student.reload()
        expect(student.locator("[aria-pressed=true]")).to_have_text("b")

        route = f"{classroom}/_lab/vote"
        poll = post(f"{route}/control", {"action": "look"})
        assert poll["count"] == 1 and "tally" not in poll

        def cast(i, choice=0):
            return post(f"{route}/cast", {"name": poll["name"], "choice": choice}, Cookie=f"dynamics-lab-voter={i}")

        with ThreadPoolExecutor(30) as crowd:
            assert all(answer["mine"] == 0 for answer in crowd.map(cast, range(600)))
        assert cast(0, choice=2) == 400
        for stranger in ({"Host": "teacher.invalid"}, {"Origin": "http://other.invalid"}, {"X-Forwarded-For": "x"}):
            assert post(f"{route}/control", {"action": "reveal"}, **stranger) == 403
        expect(teacher.locator(".vote .count")).to_have_text("Votes: 601")
        press(teacher, "Show the votes")
        expect(student.locator("button")).to_have_text([re.compile(r"^a\W*600$"), re.compile(r"^b\W*1$")])
        assert cast(600)["count"] == 601

    with teacher.expect_download() as saved:
        teacher.get_by_role("link", name="Save the tallies").click()
    rows = list(csv.reader(io.StringIO(saved.value.path().read_text("utf-8-sig"))))
    assert rows[1:] == [["1", f"'{QUESTION}", "a", "600"], ["1", f"'{QUESTION}", "b", "1"]]


def test_a_vote_outlasts_a_restart_and_a_reload_but_not_its_page(browser, tmp_path):
    port = free_port()
    with browser.new_context(reduced_motion="reduce") as desk, browser.new_context() as phone:
        teacher, student = desk.new_page(), phone.new_page()
        status = student.get_by_role("status")
        with serving(port=port, classroom=True, votes=tmp_path) as (url, _):
            teacher.goto(f"{url}/pendulum?present=1&step=mass")
            press(teacher, "Open the vote")
            student.goto(f"{url}/_lab/vote")
            student.get_by_role("button").first.wait_for()
            phone.clear_cookies()
            student.get_by_role("button").first.click()
            expect(status).to_contain_text("is counted")
        with serving(port=port, classroom=True, votes=tmp_path):
            teacher.reload()
            expect(teacher.get_by_role("button", name="Close the vote")).to_be_visible()
            expect(teacher.locator(".vote .count")).to_have_text("Votes: 1")
            expect(status).to_contain_text("is counted")
            teacher.goto(f"{url}/double_pendulum?present=1")
            expect(teacher.get_by_role("link", name="Save the tallies")).to_be_visible()
            expect(status).to_have_text("The vote is closed.")
