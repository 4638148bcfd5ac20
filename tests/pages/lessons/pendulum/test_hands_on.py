"""The pendulum in Hands on, and its challenges."""

import pytest

from tests.pages.hands_on import attempt, play
from tests.pages.lessons.pendulum.picture import preset


def thrown(energy):
    """Drawn back, swung forward along its arc, and let go once the energy plot shows so many joules."""
    return f"""
        const onArc = (angle) => ({{ held: "bob", pointer: [Math.sin(angle), -Math.cos(angle), 0] }});
        run(1.5, onArc(-1.5));
        for (let t = 0; t < 1 && read("energy", "energy") < {energy}; t += 1 / 60) run(0.01, onArc(-1.5 + 16 * t * t));
        run(3);"""


SOLUTIONS = {
    "seconds": """
        for (let changes = 0; changes < 4; changes++) {
            run(6);
            const L = live().session.settings.values.L * (2 / readout("period")) ** 2;
            await set({ L: Number(L.toFixed(2)) });
        }""",
    "top": thrown(2 * 9.81),
    "settle": "await set({ c: 2 * Math.sqrt(9.81) }); restart(); run(3);",
}


def test_a_throw_that_is_too_hard_is_refused_by_name():
    ended = attempt("pendulum", "top", thrown(3 * 9.81))
    assert [name for name, holds in ended["conditions"].items() if not holds] == ["slow"]


def test_damping_that_is_switched_on_at_the_turning_point_is_not_a_release():
    assert not attempt("pendulum", "settle", "run(2.15); await set({ c: 6.26 }); run(3);")["solved"]


def test_a_thrown_bob_keeps_its_velocity_and_the_measured_period_belongs_to_its_time():
    script = """
        run(1, { held: "bob", pointer: [0.5, -0.87, 0] });
        run(0.1, { held: "bob", pointer: [-0.5, -0.87, 0] });
        const letGo = read("energy", "energy");
        assert.ok(read("energy", "kinetic") > 0.1);
        run(6);
        assert.ok(Math.abs(read("energy", "energy") - letGo) < 1e-7);
        assert.ok(readout("period") > 2);
        assert.equal(readout("period", live().session.runAt(1.5)), undefined);
    """
    play("pendulum", {"theta0": 0}, script)


@pytest.mark.parametrize(
    ("values", "note"),
    [
        ({"control": "swing_up"}, "Push it over"),
        ({"control": "swing_up", "limit": 0.5, "c": 2}, "not been balanced"),
        ({"control": "swing_up", "theta0": 0}, "at rest at the bottom"),
        (preset("overdamped"), "Overdamped"),
        (preset("over_the_top"), "Over the top"),
        (preset("large"), "slack"),
    ],
)
def test_hands_on_has_the_clips_notes(values, note):
    assert note in play("pendulum", values, "run(12)")["notes"][0]
