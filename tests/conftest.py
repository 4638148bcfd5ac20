"""One server, under a sub-path, and one Chromium for all browser tests."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.support import LAPTOP, launch, script_idle, serving, stage_ready

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server():
    with serving(base="school/lab") as (url, _):
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """`visit("pendulum?L=2")` opens a page as a new visitor. Script errors and outside requests fail the test.

    Visitors ask for reduced motion unless told otherwise, so the stage starts paused and leaves the processor free.
    """
    contexts, faults = [], []

    def open_page(path, stage=True, site=server, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, "reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(f"script error: {error.stack or error}"))
        home = urlsplit(site).netloc

        def note_outside(request):
            if urlsplit(request.url).scheme.startswith("http") and urlsplit(request.url).netloc != home:
                faults.append(f"outside request: {request.url}")

        page.on("request", note_outside)
        page.goto(f"{site}/{path}")
        (stage_ready if stage else script_idle)(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def bare_page(browser, server):
    """An empty page beside the stage's modules."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server}/_lab/stage/stage.css")
        yield page
