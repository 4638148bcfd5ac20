"""One server, under a sub-path, and one Chromium for all browser tests."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.support import LAPTOP, chromium_options, launch, script_idle, serving, stage_ready

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def own_print_options():
    """A script that a test runs may change how arrays print, and the doctests must not see that."""
    with np.printoptions():
        yield


@pytest.fixture(scope="session")
def server():
    with serving(base="school/lab") as (url, _):
        yield url


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def profile(playwright, tmp_path_factory):
    """A browser with a cache on disk. It keeps Streamlit and Plotly compiled, which saves a third of each visit."""
    return playwright.chromium.launch_persistent_context(tmp_path_factory.mktemp("profile"), **chromium_options())


def forget_the_visitor(profile, server):
    tools = profile.new_cdp_session(profile.pages[0])
    for page in profile.pages[1:]:
        page.close()
    stores = "cookies,local_storage,indexeddb"
    tools.send("Storage.clearDataForOrigin", {"origin": f"http://{urlsplit(server).netloc}", "storageTypes": stores})
    tools.detach()
    profile.clear_cookies()
    profile.set_offline(False)


@pytest.fixture
def visit(browser, profile, server):
    """`visit("pendulum?L=2")` opens a page as a new visitor. Script errors and outside requests fail the test.

    Visitors ask for reduced motion unless told otherwise, so the stage starts paused and leaves the processor free.
    """
    contexts, faults = [], []

    def open_page(
        path, stage=True, site=server, viewport=LAPTOP, reduced_motion="reduce", color_scheme="light", **more
    ):
        if more or site != server or profile in contexts:  # a second visitor shares nothing with the first
            contexts.append(browser.new_context(**more))
        else:
            contexts.append(profile)
        page = contexts[-1].new_page()
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(f"script error: {error.stack or error}"))
        home = urlsplit(site).netloc

        def note_outside(request):
            if urlsplit(request.url).scheme.startswith("http") and urlsplit(request.url).netloc != home:
                faults.append(f"outside request: {request.url}")

        page.on("request", note_outside)
        page.goto(f"{site}/{path}")
        if stage is not None:  # None for what is no page of the app
            (stage_ready if stage else script_idle)(page)
        return page

    yield open_page
    for context in contexts:
        if context is profile:
            forget_the_visitor(profile, server)
        else:
            context.close()
    assert not faults


@pytest.fixture(scope="session")
def bare_page(browser, server):
    """An empty page beside the stage's modules."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server}/_lab/stage/stage.css")
        yield page
