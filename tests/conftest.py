"""What the tests share: traced graphs, one server under a sub-path, and the browsers."""

import gc
from functools import cache
from urllib.parse import urlsplit

import numpy as np
import pytest
from cachetools import LRUCache
from playwright.sync_api import expect, sync_playwright

from dynamics.tracing import keeping
from tests.browser.support import (
    LAPTOP,
    UNPAINTED,
    chromium_options,
    launch,
    next_frames,
    script_idle,
    serving,
    stage_ready,
)

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session", autouse=True)
def nothing_done_twice():
    with pytest.MonkeyPatch.context() as patch:
        # The tests go round all the scenes many times, which is more graphs than a server keeps.
        patch.setattr(keeping, "_kept", LRUCache(20 * keeping.MOST_OPERATIONS, keeping._kept.getsizeof))
        # Every AppTest would search all installed packages for components. The app's own are declared in its code.
        patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
        patch.setenv("DYNAMICS_LAB_WARM_UP_AFTER", "inf")  # a server traces only what a test asks for
        gc.freeze()  # collections need not walk the imported libraries
        yield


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
def profile(playwright, server, tmp_path_factory):
    """`profile(0)` and `profile(1)` are browsers that share nothing. They keep the app compiled between visits.

    Each has a cache on disk, and a first tab that keeps the site's process alive.
    """

    @cache
    def numbered(_):
        options = chromium_options()
        options["args"].append("--process-per-site")
        context = playwright.chromium.launch_persistent_context(tmp_path_factory.mktemp("profile"), **options)
        context.pages[0].goto(f"{server}/_stcore/health")
        return context

    return numbered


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
    The page is transparent until `paint(page)`.
    """
    profiles, contexts, faults = [], [], []

    def open_page(
        path, stage=True, site=server, viewport=LAPTOP, reduced_motion="reduce", color_scheme="light", **more
    ):
        if more or site != server:
            contexts.append(context := browser.new_context(**more))
        else:
            profiles.append(context := profile(len(profiles)))
        page = context.new_page()
        page.add_init_script(UNPAINTED)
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
            next_frames(page)
        return page

    yield open_page
    for context in profiles:
        forget_the_visitor(context, server)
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
