"""The stage in a frame on a course page, which has another origin and may forbid things."""

import html
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from pages.server import answers, export
from tests.browser.support import LAPTOP, stage_ready

READY = '.stage[data-state="ready"]'


@pytest.fixture
def course(browser, tmp_path):
    """`course(attributes)` shows a page with a text box that has the focus, and a frame."""
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    allowed, errors = ["clipboard-read", "clipboard-write"], []
    with host, browser.new_context(viewport=LAPTOP, reduced_motion="reduce", permissions=allowed) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.stack))

        def show(attributes):
            frame = f"<iframe width=1300 height=720 {attributes}></iframe>"
            (tmp_path / "index.html").write_text(f"<meta charset=utf-8><input id=notes autofocus>{frame}", "utf-8")
            page.goto(f"http://127.0.0.1:{host.server_port}/")
            page.frame_locator("iframe").locator(READY).wait_for()
            return page, page.frame_locator("iframe")

        yield show
        host.shutdown()
    assert not errors


def test_an_embed_leaves_the_focus_and_the_tab_alone_and_needs_no_permission(course, server):
    page, frame = course(f"""src="{server}/quadrotor?live=1" allow="gamepad 'none'" """)
    expect(page.locator("#notes")).to_be_focused()
    frame.locator(".pad").first.click()
    page.frames[1].wait_for_function("document.querySelector('.scrub').valueAsNumber > 0.2")
    frame.get_by_role("button", name="Pause").click()
    frame.get_by_role("button", name="Share").click()
    frame.get_by_role("button", name="Copy").first.click()
    expect(frame.get_by_role("button", name="Copied")).to_be_visible()
    link = frame.locator("dialog .link").input_value()
    page.locator("#notes").press("ControlOrMeta+v")
    expect(page.locator("#notes")).to_have_value(link)

    page.goto(f"{server}/_stcore/health")
    assert not [key for key in page.evaluate("Object.keys(sessionStorage)") if "stage" in key]
    page.goto(f"{server}/pendulum?bare=1")
    stage_ready(page)
    assert not [key for key in page.evaluate("Object.keys(sessionStorage)") if "stage" in key]


def test_the_offline_copy_starts_in_srcdoc_with_its_question(course):
    question = {"question": "Is it slower?", "choices": ["yes", "no"], "correct": 0}
    saved = export.offline_page(answers.Ask("pendulum", values={"L": 2}, view={"question": question}))
    page, frame = course(f'srcdoc="{html.escape(saved.decode())}"')
    expect(page.locator("#notes")).to_be_focused()
    expect(frame.locator("[data-typed=L]")).to_have_value("2")
    expect(frame.locator(".walkthrough[data-phase] p")).to_have_text("Is it slower?")
    frame.get_by_role("button", name="Guide me").click()
    expect(frame.locator("[data-typed=L]")).not_to_have_value("2")
    frame.get_by_role("button", name="Close").click()
    expect(frame.locator("[data-typed=L]")).to_have_value("2")
