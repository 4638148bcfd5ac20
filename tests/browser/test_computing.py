"""What Chromium computes is what Python computes: operation by operation, and scene by scene."""

import json
from pathlib import Path

import casadi as ca
import numpy as np
import pytest

from dynamics.tracing.opcodes import OPERATIONS
from dynamics.tracing.wasm import Module
from pages.kit.scene import load_scene, scene_names
from pages.kit.setup import stage_setup
from pages.kit.text import Text
from tests.pages.sweep import sweep

TRACED = [name for name in scene_names() if load_scene(name).traced_for is not None]
DIFFERENCES = Path(__file__).with_name("differences.js").read_text().strip().removesuffix(";")
EVERY_ROW = 10**6
BEFORE_CHAOS = 60  # samples

PLAY = """async ([bytes, index, inputs, width]) => {
    const { IMPORTS } = await import("./runtime/machine.js");
    const { exports } = (await WebAssembly.instantiate(Uint8Array.from(bytes), IMPORTS)).instance;
    exports.memory.grow(8);
    const heap = new Float64Array(exports.memory.buffer);
    const given = inputs.flat().map(Number);
    heap.set(given);
    exports[index](inputs.length, 8 * given.length, 0, 8 * inputs[0].length);
    return Array.from(heap.subarray(given.length, given.length + inputs.length * width), String);
}"""

COMPARE = f"""async ([setup, questions, rows, tolerance]) => {{
    const {{ Local }} = await import("./runtime/local.js");
    const {{ Refusal, Server }} = await import("./runtime/server.js");
    const differences = (
{DIFFERENCES});
    const [local, server] = [new Local({{ ...setup, api: ".." }}), new Server({{ ...setup, api: ".." }})];
    const found = [];
    for (const question of questions) {{
        const answer = (source) => source.fetchRun(question).catch((error) => {{
            if (question.from_link && error instanceof Refusal) return {{ refused: error.message }};
            throw error;
        }});
        const [ours, theirs] = await Promise.all([answer(local), answer(server)]);
        const listed = differences(ours, theirs, rows, tolerance);
        if (listed.length) found.push([JSON.stringify(question), ...listed.slice(0, 6)].join("\\n  "));
    }}
    return found;
}}"""


@pytest.fixture
def page(bare_page):
    return bare_page


def apply(kind, a, b):
    return ca.SX.binary(kind, a, b) if kind in BINARY else ca.SX.unary(kind, a)


BINARY = {kind for kind, write in OPERATIONS.items() if write.__code__.co_argcount == 2}
BINARY |= {ca.OP_POW, ca.OP_CONSTPOW, ca.OP_ATAN2, ca.OP_FMOD, ca.OP_HYPOT, ca.OP_REMAINDER}
AWKWARD = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 3.0, np.nan, np.inf, -np.inf]


def agree(page, graph, inputs):
    module = Module()
    index = module.add(graph)
    spelled = [[repr(x).replace("inf", "Infinity") for x in row] for row in inputs.tolist()]
    ours = page.evaluate(PLAY, [list(module.to_bytes()), index, spelled, graph.nnz_out(0)])
    theirs = graph.map(len(inputs))(inputs.T).full().T
    np.testing.assert_allclose(np.array(ours, float).reshape(theirs.shape), theirs, rtol=1e-9, atol=1e-12)


def test_every_operation_agrees_with_casadi_on_awkward_numbers(page):
    x = ca.SX.sym("x", 2)
    graph = ca.Function("each", [x], [ca.vertcat(*[apply(kind, x[0], x[1]) for kind in OPERATIONS])])
    agree(page, graph, np.array([[a, b] for a in AWKWARD for b in AWKWARD]))


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_agree_with_casadi(page, seed):
    rng = np.random.default_rng(seed)
    x = ca.SX.sym("x", 6)
    nodes = [*ca.vertsplit(x), *map(ca.SX, rng.normal(size=2))]
    for kind in rng.permutation(list(OPERATIONS)):
        a, b = rng.choice(len(nodes), 2, replace=False)
        nodes.append(apply(int(kind), nodes[a], nodes[b]))
    inputs = np.where(
        rng.random((40, 6)) < 0.1, rng.choice([np.nan, np.inf, -np.inf], (40, 6)), rng.normal(size=(40, 6))
    )
    agree(page, ca.Function("random", [x], [ca.densify(ca.vertcat(*nodes))]), inputs)


def assert_same(page, name, questions, lang="en"):
    questions = json.loads(json.dumps(questions, default=float))
    found = page.evaluate(COMPARE, [stage_setup(Text(name, lang)), questions, BEFORE_CHAOS, 1e-6])
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", TRACED)
def test_a_scene_is_the_same_in_the_browser(page, name):
    chosen = [preset["values"] for preset in Text(name, "en").get("presets")]
    questions = [{"values": values} for values in [{}, *chosen, *sweep(name, 10), *sweep(name, 4, corner=True)]]
    assert_same(page, name, questions)


@pytest.mark.parametrize("name", TRACED)
def test_handles_and_bad_links_are_the_same_in_the_browser(page, name):
    shapes = [shape for view in load_scene(name).play().views for shape in view.shapes]
    handles = {shape.handle for shape in shapes if getattr(shape, "handle", "")}
    questions = [{"values": {}, "drag": [handle, *to]} for handle in handles for to in ([0.4, -0.7], [9, -2])]
    controls = load_scene(name).controls
    for bad in ("nan", "<b>", "1e99"):
        questions.append({"values": {controls[0].name: bad, controls[-1].name: bad, "what": 1}, "from_link": True})
    assert_same(page, name, questions, "zh")


@pytest.mark.parametrize("name", [name for name in scene_names() if name not in TRACED])
def test_a_draft_is_the_run_to_ten_bits(page, name):
    script = f"""async (setup) => {{
        const {{ Server }} = await import("./runtime/server.js");
        const server = new Server({{ ...setup, api: ".." }});
        const onShow = async (draft) => {{
            const {{ run }} = await server.fetchRun({{ values: {{}}, draft, show: ["state.q1-vs-t"] }});
            const panels = run.panels.map(([first]) => first);
            return {{ run: {{ ...run, panels, equations: run.equations.slice(0, 1) }} }};
        }};
        const differences = (
{DIFFERENCES});
        return differences(await onShow(true), await onShow(false), {EVERY_ROW}, 2 ** -10 * 1.01);
    }}"""
    assert not page.evaluate(script, stage_setup(Text(name, "en")))
