"""Live runs as the stage's modules compute them: the challenges, wild hands, rewinding, and agreement with Python."""

import json

import numpy as np
import pytest

from pages.kit.scene import load_scene
from pages.kit.simulation import RATE
from pages.kit.text import Text
from pages.server.live_bundle import StateForm
from tests.pages.hands_on import LIVE, attempt, every_move, play, steps
from tests.pages.sweep import draw, own_tests

VARIANTS = [(name, variant) for name in LIVE for variant in load_scene(name).hands_on().variants()]
CHALLENGES = [(name, challenge) for name in LIVE for challenge in Text(name, "en").get("challenges", [])]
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
            run(0.01, { pressed: any(live().session.live.actions) });
            run(0.4 * random(), { held: any(live().session.live.handles), pointer, sticks });
        }
    }
"""


@pytest.mark.parametrize(("name", "challenge"), CHALLENGES, ids=[f"{name}-{c['id']}" for name, c in CHALLENGES])
def test_a_challenge_is_solved_by_following_its_hint_and_does_not_solve_itself(name, challenge):
    waited = attempt(name, challenge["id"], "run(20)")
    assert not waited["solved"]
    assert set(waited["conditions"]) == set(challenge["conditions"])
    ended = attempt(name, challenge["id"], own_tests(name).SOLUTIONS[challenge["id"]])
    assert ended["solved"] and not ended["refusal"], ended["conditions"]
    assert ended["residual"] < 1e-6


@pytest.mark.parametrize("name", [name for name in LIVE if Text(name, "en").get("page.core")])
def test_a_core_page_has_three_challenges(name):
    assert len(Text(name, "en").get("challenges")) == 3


@every_variant
def test_a_wild_hand_and_changing_parts_leave_the_run_finite_and_its_energy_balanced(name, variant):
    scene, rng = load_scene(name), np.random.default_rng(0)
    fixed = {*variant, "live", "tau"}  # a constant torque spins it up until it is refused
    controls = [control for control in scene.hands_on().controls if control.name not in fixed and not control.restarts]
    changes = [{control.name: draw(control, rng, corner=False) for control in controls} for _ in range(8)]
    ended = play(name, variant, WILD.replace("CHANGES", json.dumps(changes)))
    assert ended["finite"] and ended["residual"] < 1e-6
    assert "150 rad/s" in ended["refusal"] or ended["rows"] == 30 * RATE + 1


@every_variant
def test_a_live_run_is_the_same_in_javascript(name, variant):
    moves = every_move(name) * 3
    *_, (_, state) = steps(name, load_scene(name).hands_on().settings(variant).values, moves)
    ended = play(name, variant, f"for (const move of {json.dumps(moves)}) run(0.01, move);")
    np.testing.assert_allclose(ended["state"], StateForm.of(state).layout.pick(vars(state)), rtol=1e-7, atol=1e-8)


def test_a_run_that_cannot_go_on_says_why_and_keeps_its_last_sample():
    ended = play("pendulum", {"tau": 100}, "run(5)")
    assert "150 rad/s" in ended["refusal"] and ended["finite"]


def test_rewinding_restores_the_state_the_values_and_the_picture():
    script = """
        run(1);
        const then = [...live().session.state];
        run(1);
        const onward = [...live().session.state];
        await set({ m2: 3, twin: false });
        run(1);
        const { session } = live();
        assert.deepEqual([session.settingsAt(1).values.m2, session.settingsAt(2.5).values.m2], [1, 3]);
        assert.notDeepEqual(session.runAt(1).notes, session.run.notes);
        live().rewind(1);
        assert.deepEqual([[...session.state], session.settings.values.m2], [then, 1]);
        run(1);
        assert.deepEqual([...session.state], onward);
    """
    assert play("double_pendulum", {}, script)["rows"] == 2 * RATE + 1


@pytest.mark.parametrize("back_to", [0.2, 1, 3])
def test_a_pinned_run_keeps_time_with_the_run_however_far_that_is_rewound(back_to):
    script = f"""
        run(2);
        live().pin([live().session]);
        run(2);
        live().rewind({back_to});
        run(0.5);
        const [headings, ...rows] = (await csv()).trim().split("\\r\\n").map((line) => line.split(","));
        const paired = rows.map((row) => [row[0], row[headings.indexOf("pinned.t (s)")]]).filter(([, t]) => t);
        assert.ok(paired.length > 30 && paired.every(([t, pinned]) => t === pinned));
    """
    assert play("double_pendulum", {}, script)["state"][0] == pytest.approx(back_to + 0.5)


def test_an_edit_is_not_letting_go():
    lifted = 'run(1.5, { held: "upper", pointer: [1, -0.25, 0] }); run(0.1); await set({ g: 9.8 }); run(10);'
    ended = attempt("double_pendulum", "flip", lifted)
    assert not ended["solved"] and not ended["conditions"]["alone"]
