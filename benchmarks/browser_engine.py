"""The double pendulum as WebAssembly in Chromium, beside MuJoCo on the same processor."""

from statistics import median

import numpy as np
from playwright.sync_api import sync_playwright

import dynamics as dyn
from benchmarks.engine import mujoco_double_pendulum, race
from dynamics.model import GRAVITY
from dynamics.simulation import simulate
from dynamics.tracing import as_array
from dynamics.tracing.program import Program
from dynamics.tracing.tape import record
from tests.browser.support import launch, serving

PLAY = """async ([program, bytes, place]) => {
    const { IMPORTS, Machine } = await import("./runtime/machine.js");
    const { instance } = await WebAssembly.instantiate(Uint8Array.from(bytes), IMPORTS);
    const machine = new Machine(program, instance.exports);
    const rounds = 20;
    window.run = () => {
        const start = performance.now();
        for (let i = 0; i < rounds; i++) {
            machine.start([2, 2.5]);
            machine.rows(place);
        }
        return (performance.now() - start) / rounds / 1000;
    };
    run();
    const { at, stride, rows } = machine.rows(place);
    return Array.from({ length: rows }, (_, row) => machine.heap[at + row * stride]);
}"""


def main() -> None:
    with record() as tape:
        program = Program(tape, ["q1", "q2"])
        start = as_array(list(program.given.values()))
        place, _ = program.locate(simulate(dyn.double_pendulum(), start, [0, 0], 20.0).balance.total)
        description, module = program.finish()
    with sync_playwright() as playwright, serving() as (url, _):
        page = launch(playwright).new_page()
        page.goto(f"{url}/_lab/stage/stage.css")
        energy = np.array(page.evaluate(PLAY, [description, list(module), place]))
        page.wait_for_timeout(6000)  # the server traces the core pages as it starts
        times: list[float] = []
        _, peer = race(lambda: times.append(page.evaluate("run()")), mujoco_double_pendulum)
    mine = median(times)
    drifts = [np.abs(series - energy[0]).max() / (3 * GRAVITY) for series in (energy, mujoco_double_pendulum(1000))]
    print(f"20 s of double pendulum: {mine * 1e3:.2f} ms, MuJoCo {peer * 1e3:.0f} ms: {peer / mine:.0f}x faster")
    print(f"  energy drift / 3g: {drifts[0]:.0e}, MuJoCo {drifts[1]:.0e}")
