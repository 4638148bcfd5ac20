"""Sweeps of the two pendulums in Chromium, beside a loop of SciPy's `solve_ivp` that is just as accurate."""

import time
from collections.abc import Callable
from math import cos, radians, sin
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright
from scipy.integrate import solve_ivp

from dynamics.model import GRAVITY
from pages.kit.setup import stage_setup
from pages.kit.text import Text
from tests.browser.support import LAPTOP, launch, serving, stage_ready

PEER_RUNS = 40  # of each sweep, evenly spread
SWEEP = """async ([setup, request, sizes]) => {
    const { Local } = await import("./runtime/local.js");
    const { InWorkers } = await import("./sweep/engines.js");
    const { sampler } = await import("./sweep/sampler.js");
    const { Study } = await import("./sweep/study.js");
    const local = new Local({ ...setup, api: "/_lab" });
    const study = new Study(request, await local.fetchRun({ values: {} }), sizes);
    const { runs } = study.task;
    const workers = new InWorkers(local, setup.sweep.words);
    const start = performance.now();
    await new Promise((done, failed) => {
        workers.start(study.task, { found: (points) => (study.add(points), study.complete && done()), failed });
    });
    const seconds = (performance.now() - start) / 1000;
    workers.close();

    const sample = sampler(await local.playerFor({ values: {} }), request.measure, setup.sweep.words);
    const some = runs.slice(0, 256);
    const alone = performance.now();
    for (const [, changes] of some) sample(changes);
    const each = (performance.now() - alone) / 1000 / some.length;
    return { seconds, each, runs: runs.map(([index, changes]) => [changes, study.points[index].value]) };
}"""
FRAMES = """async (seconds) => {
    let frames = 0;
    const working = () => document.querySelector(".sweep").dataset.state === "working";
    const start = performance.now();
    while (seconds ? performance.now() - start < 1000 * seconds : working()) {
        await new Promise(requestAnimationFrame);
        frames++;
    }
    return (1000 * frames) / (performance.now() - start);
}"""


def period(tolerance: float, L: float, theta0: float = 60.0) -> float:
    """From the turning points of the page's 10 s."""

    def turns(t: float, state: Any) -> float:
        return state[1]

    def rates(t: float, state: Any) -> list[float]:
        return [state[1], -GRAVITY / L * sin(state[0])]

    run = solve_ivp(rates, (0, 10), [radians(theta0), 0], "DOP853", events=turns, rtol=tolerance, atol=tolerance)
    (times,) = run.t_events
    return 2 * np.diff(times).mean() if len(times) > 2 else np.nan


def flip_time(tolerance: float, theta1: float, theta2: float) -> float:
    """It stops at the flip, where the page integrates all of its 8 s."""

    def over(t: float, state: Any) -> float:
        return max(abs(state[0]), abs(state[1])) - np.pi

    def rates(t: float, state: Any) -> list[float]:
        a, b, da, db = state
        c, s = cos(a - b), sin(a - b)
        upper, lower = -s * db**2 - 2 * GRAVITY * sin(a), s * da**2 - GRAVITY * sin(b)
        return [da, db, (upper - c * lower) / (2 - c * c), (2 * lower - c * upper) / (2 - c * c)]

    vars(over)["terminal"] = True
    start = [radians(theta1), radians(theta2), 0, 0]
    (times,) = solve_ivp(rates, (0, 8), start, "DOP853", events=over, rtol=tolerance, atol=tolerance).t_events
    return times[0] if len(times) else np.nan


def compare(page: Page, name: str, request: dict[str, str], peer: Callable[..., float]) -> None:
    """The peer gets the loosest tolerance at which its median error is no larger than ours."""
    found = page.evaluate(SWEEP, [stage_setup(Text(name, "en")), request, {"curve": 50, "map": 64}])
    inside = [run for run in found["runs"] if all(abs(value) < 180 for value in run[0].values())]
    changes, ours = zip(*inside[:: max(len(inside) // PEER_RUNS, 1)], strict=True)
    exact = np.array([peer(1e-12, **each) for each in changes])
    error = np.nanmedian(np.abs(ours / exact - 1))
    for tolerance in np.logspace(-3, -11, 9):
        start = time.process_time()
        theirs = [peer(tolerance, **each) for each in changes]
        each = (time.process_time() - start) / len(changes)
        if np.nanmedian(np.abs(theirs / exact - 1)) <= error:
            break
    count, seconds = len(found["runs"]), found["seconds"]
    print(f"{name}, {request['measure']}: {count} runs in {seconds:.2f} s, with a median error of {error:.0e}")
    print(f"  solve_ivp at {tolerance:.0e}: {each * count:.1f} s, so {each * count / seconds:.0f}x faster")
    print(
        f"  on one processor: {found['each'] * 1e3:.2f} ms a run against {each * 1e3:.1f}: {each / found['each']:.0f}x"
    )


def main() -> None:
    with sync_playwright() as playwright, serving() as (url, _):
        page = launch(playwright).new_page(viewport=LAPTOP)
        page.goto(f"{url}/_lab/stage/stage.css")
        compare(page, "pendulum", {"slider": "L", "measure": "period"}, period)
        compare(page, "pendulum", {"slider": "L", "second": "theta0", "measure": "period"}, period)
        compare(page, "double_pendulum", {"slider": "theta1", "second": "theta2", "measure": "flip_time"}, flip_time)

        page.goto(f"{url}/double_pendulum?sweep=theta1&measure=flip_time")
        stage_ready(page)
        page.wait_for_selector(".sweep[data-state=done]")
        before = page.evaluate(FRAMES, 2)
        page.click("button[data-view=map]")
        print(f"Frames a second: {page.evaluate(FRAMES, 0):.0f} while a map fills in, and {before:.0f} before")
