"""Starting the real app and a real Chromium, for tests and benchmarks."""

import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import ViewportSize

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAPTOP: ViewportSize = {"width": 1366, "height": 768}
ONE_OF_EACH_KIND = ("pendulum", "mechanism", "robot")  # traced, traced from a table, and computed by the server
# A transparent page is laid out, drawn into and clicked as any other, and spares the processor a fifth of the work.
UNPAINTED = """if (window === top) {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("html { opacity: 0 }");
}"""


def free_port():
    """Below those that the system hands to connections, so that none takes it while a server starts or restarts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().randrange(20_000, 32_000)))
            return probe.getsockname()[1]


@contextmanager
def running(command, url, cwd=ROOT, env=None, **options):
    """A server of our own, from when it answers at `url` until the block ends."""
    options.setdefault("stdout", subprocess.DEVNULL)
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | (env or {}), **options)
    try:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(900):
            assert process.poll() is None, f"{command} stopped"
            try:
                opener.open(f"{url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def serving(script="app.py", base="", port=None, classroom=False, votes=None):
    """`streamlit run`, on loopback. Gives the address and the process. A classroom's students use that address too."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}" + (f"/{base}" if base else "")
    flags = [
        f"--server.port={port}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
        f"--server.baseUrlPath={base}",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        env = {"DYNAMICS_LAB_CLASSROOM": url, "DYNAMICS_LAB_VOTES": str(votes or scratch)} if classroom else {}
        with running([sys.executable, "-m", "streamlit", "run", script, *flags], url, env=env) as process:
            yield url, process


def chromium_options():
    """The system's Chromium, or else Playwright's own. With neither a launch raises: these tests are never skipped."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the first has no window to draw
    return {"executable_path": program, "args": [*QUIET, "--disable-gpu"]}


def launch(playwright):
    return playwright.chromium.launch(**chromium_options())


def stage_ready(page):
    """Wait until the stage shows the answer to its last question."""
    page.wait_for_selector('.stage[data-state="ready"] [data-plot="motion"] .trace', state="attached")


def script_idle(page):
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]', state="attached")


def paint(page):
    """Undo `UNPAINTED`, before looking at pixels or contrasts."""
    page.evaluate("document.adoptedStyleSheets = []")


def next_frames(page):
    """The stage draws in the frame after a change, and again in the next if that changed its layout."""
    page.evaluate("async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); }")


def wait_until(page, condition):
    """For what only Python can see, such as a request that is held. Playwright passes on events while it waits."""
    for _ in range(1200):
        if condition():
            return
        page.wait_for_timeout(50)
    raise TimeoutError("the condition never held")
