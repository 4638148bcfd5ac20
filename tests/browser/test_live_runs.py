"""Live runs as Chromium computes them: the challenges, wild hands, and agreement with Python."""

import json
from pathlib import Path

import numpy as np
import pytest

from pages.kit import live
from pages.kit.scene import load_scene, scene_names
from pages.kit.setup import stage_setup
from pages.kit.text import Text
from pages.server.live_bundle import state_layout
from tests.pages.sweep import draw, own_tests

LIVE = [name for name in scene_names() if load_scene(name).live]
VARIANTS = [(name, variant) for name in LIVE for variant in load_scene(name).hands_on().variants()]
CHALLENGES = [(name, challenge) for name in LIVE for challenge in Text(name, "en").get("challenges", [])]
SCRIPTED = Path(__file__).with_name("scripted.js").read_text().strip().removesuffix(";")
every_variant = pytest.mark.parametrize(("name", "variant"), VARIANTS, ids=str)

WILD = """
    let seed = 1;
    const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    const any = (list) => list[Math.floor(random() * (list.length + 1))] ?? "";
    for (const change of CHANGES) {
        await set(change);
        for (let i = 0; i < 25; i++) {
            const far = random() < 0.2 ? 1e6 : 3;
            const pointer = [far * (random() - 0.5), far * (random() - 0.5), 0];
            const sticks = [0, 0, 0, 0].map(() => Math.round(2 * random() - 1));
            run(0.01, { pressed: any(live().actions) });
            run(0.4 * random(), { held: any(live().handles), pointer, sticks });
        }
    }
"""


def play(page, name, values, script, challenge=None):
    call = f"""([setup, values, challenge]) => (
{SCRIPTED})(setup, values, challenge, async ({{ set, read, run, live }}) => {{ {script} }})"""
    return page.evaluate(call, [stage_setup(Text(name, "en")), values, challenge])


@pytest.mark.parametrize(("name", "challenge"), CHALLENGES, ids=[f"{name}-{c['id']}" for name, c in CHALLENGES])
def test_a_challenge_can_be_solved_and_does_not_solve_itself(bare_page, name, challenge):
    assert not play(bare_page, name, challenge["values"], "run(20)", challenge)["solved"]
    ended = play(bare_page, name, challenge["values"], own_tests(name).SOLUTIONS[challenge["id"]], challenge)
    assert ended["solved"] and not ended["refusal"]
    assert ended["residual"] < 1e-6


@pytest.mark.parametrize("name", [name for name in LIVE if Text(name, "en").get("page.core")])
def test_a_core_page_has_three_challenges(name):
    assert len(Text(name, "en").get("challenges")) == 3


@every_variant
def test_a_wild_hand_and_changing_parts_leave_the_run_finite_and_its_energy_balanced(bare_page, name, variant):
    scene, rng = load_scene(name), np.random.default_rng(0)
    fixed = {*variant, *scene.live.restarts, "live", "tau"}  # a constant torque spins it up until it is refused
    controls = [control for control in scene.hands_on().controls if control.name not in fixed]
    changes = [{control.name: draw(control, rng, corner=False) for control in controls} for _ in range(8)]
    ended = play(bare_page, name, variant, WILD.replace("CHANGES", json.dumps(changes)))
    assert ended["finite"] and ended["residual"] < 1e-6
    assert "150 rad/s" in ended["refusal"] or ended["rows"] == 30 * live.RATE + 1


@every_variant
def test_a_live_run_is_the_same_in_the_browser(bare_page, name, variant):
    scene = load_scene(name)
    values = scene.hands_on().settings(variant).values
    moves = [{"held": handle, "pointer": [0.3, -0.4, 0]} for handle in scene.live.handles]
    moves += [{"pressed": button.name, "sticks": [1, -0.5, 0.3, 1]} for button in scene.live.buttons]
    state = live.begin(scene.live, values)
    for move in [*moves, {}] * 3:
        hand = live.Hand(**{key: np.array(x, float) if isinstance(x, list) else x for key, x in move.items()})
        state = live.step(scene.live, values, hand, state)
    ended = play(bare_page, name, variant, f"for (const move of {json.dumps([*moves, {}] * 3)}) run(0.01, move);")
    np.testing.assert_allclose(ended["state"], state_layout(scene.live, values).pick(state), rtol=1e-7, atol=1e-8)


def test_a_run_that_cannot_go_on_says_why_and_keeps_its_last_sample(bare_page):
    ended = play(bare_page, "pendulum", {"tau": 100}, "run(5)")
    assert "150 rad/s" in ended["refusal"] and ended["finite"]
