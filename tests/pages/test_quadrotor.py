"""The quadrotor page: its claims, its formulas and its script, against the engine."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

from dynamics.shortcuts import SHORTCUTS
from dynamics.systems.quadrotor import AIR_DENSITY, SPIN
from dynamics.tracing import numeric
from dynamics.trim import trim
from pages.kit.context import Context
from pages.kit.text import Text
from pages.lessons import quadrotor as lesson
from pages.lessons._symbolic import dot, with_numbers
from pages.lessons.quadrotor import formulas
from pages.scenes.quadrotor import SCENE
from pages.scenes.quadrotor.controls import flown_with
from tests.support import assert_close

CLAIMS = {
    "rear_rotors": lambda f: f["final_pitch"] < -60 and f["final_pitch_rate"] == pytest.approx(-f["peak_rate"]),
    "chain": lambda f: (
        f["nose_down_moment"] < -0.05 < 0.05 < f["nose_up_moment"]
        and f["final_rotor_spread"] < 0.1
        and f["final_thrust"] == pytest.approx(f["weight"] / np.cos(np.radians(f["final_pitch"])), abs=0.02)
    ),
    "yaw": lambda f: f["final_yaw"] > 100 and f["early_ccw"] > f["hover_rotor"] > f["early_cw"],
    "gyroscopic": lambda f: f["before_peak_gyroscopic"] < 1e-12 and f["peak_gyroscopic"] > 0.02,
    "airflow": lambda f: f["final_alpha"] < -10 and f["final_beta"] < -10,
    "saturation": lambda f: (
        f["saturated"] > 1
        and f["final_speed"] < f["top_speed"] < 30
        and round(f["final_thrust"] / f["weight"], 1) == 1.7
    ),
    "point_mass": lambda f: f["gap_position"] > 0.3,
    "flip": lambda f: f["gap_attitude"] > 2 and f["peak_angle_rate"] > 5 * f["peak_rate"],
}
PRESETS = {preset["id"]: preset["values"] for preset in Text("quadrotor", "en").get("presets")}


def curves(run):
    return {(plot.name, curve.name): curve.y for slot in run.panels for plot in slot for curve in plot.curves}


def test_the_default_flight_shows_the_chain_in_order():
    run = SCENE.play()
    assert [slot[0].name for slot in run.panels] == ["rotors", "torque", "attitude", "velocity"]
    y = curves(run)
    chain = [y["rotors", "rotor2"] - y["rotors", "rotor1"], -y["torque", "total"], -y["attitude", "pitch"]]
    halfway = [np.argmax(link > link.max() / 2) for link in [*chain, y["velocity", "north"]]]
    assert halfway[0] <= halfway[1] < halfway[2] < halfway[3]
    assert y["velocity", "north"][-1] == pytest.approx(8, abs=0.01)
    assert np.abs(y["position", "down"]).max() < 0.06 and not run.notes


def test_each_manoeuvre_does_what_it_says():
    stop, climb, flip = (SCENE.play(**PRESETS[name]) for name in ("stop", "climb", "flip"))
    assert curves(stop)["velocity", "north"].max() == pytest.approx(8, abs=0.05) and stop.facts["final_speed"] < 0.05
    assert climb.facts["final_drop"] == pytest.approx(-4, abs=0.01)
    assert np.trapezoid(curves(flip)["rates", "q"], flip.t) == pytest.approx(2 * np.pi, abs=0.05)
    assert flip.facts["lowest_pitch"] < -85 and flip.facts["highest_pitch"] > 85


@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_each_shortcut_shows_in_its_preset_and_says_so_where_it_does_not(shortcut):
    facts = SCENE.play(**PRESETS[shortcut]).facts
    assert facts["gap_position"] > 0.2 or facts["gap_attitude"] > 0.5
    assert "No difference" in SCENE.play(speed=0, shortcut=shortcut).notes[0]


def test_a_speed_out_of_reach_is_named():
    assert "23.7" in SCENE.play(speed=30).notes[0] and "饱和" in SCENE.play("zh", speed=30).notes[0]


def test_enu_swaps_and_flips_what_it_should():
    ned, enu = (curves(SCENE.play(heading=30, payload=10, frame=frame)) for frame in ("ned", "enu"))
    assert_close(enu["attitude", "yaw"], 90 - ned["attitude", "yaw"])
    assert_close(enu["position", "up"], -ned["position", "down"])
    for name in [("attitude", "pitch"), ("torque", "total"), ("rates", "r"), ("mass", "M_roll_yaw")]:
        assert_close(enu[name], -ned[name])
    for name in [("attitude", "roll"), ("velocity", "north"), ("velocity", "commanded"), ("mass", "M_pitch_yaw")]:
        assert_close(enu[name], ned[name])


@pytest.mark.parametrize("payload", [0, 20])
def test_the_displayed_formulas_are_the_engines(payload):
    values = SCENE.settings({"manoeuvre": "roll_yaw", "payload": payload}).values
    now = formulas.instant(Context(Text("quadrotor", "en"), values, 1.2))
    vehicle, given = now.flight.vehicle, now.values

    def value(expression):
        return np.array(with_numbers(sp.Matrix(expression), given), dtype=float).squeeze()

    left, right = zip(*formulas.twelve(bool(payload)), strict=True)
    given |= dict(zip(formulas.RATES.applyfunc(dot), now("dw"), strict=True))
    assert_close(
        value(right), np.r_[vehicle.inertia.mass * now("dv"), value(left[3:6]), now("angle_rates"), now("velocity")]
    )
    assert payload or np.allclose(value(formulas.mass_matrix()), now("M"))

    squares, (x, y, _) = now("rotors") ** 2, vehicle.hubs.T
    rotor_rates = numeric(type(now.flight).rate, now.flight)([1.2], now.flown.x[now.row])[13:17]
    assert_close(now("differential"), vehicle.kT * np.array([-y @ squares, x @ squares, 0]))
    assert_close(now("reaction")[2], -np.dot(SPIN, vehicle.kQ * squares + vehicle.rotor_inertia * rotor_rates))
    assert_close(now("gyroscopic"), -np.cross(now("w"), [0, 0, vehicle.rotor_inertia * now("rotors") @ SPIN]))

    steady = trim(replace(vehicle, CdA=0.1), 9.0)
    given |= {formulas.rho: AIR_DENSITY, formulas.area: 0.1, formulas.SPEED: 9.0, formulas.DRAG_SIZE: steady.drag}
    assert_close(value(list(formulas.TRIM.values())), steady[:3])


def test_the_script_flies_as_the_engine_does(capsys):
    values = SCENE.settings({"manoeuvre": "open_loop", "payload": 10, "rotor1": 101, "rotor3": 99}).values
    source = lesson.script(values)
    assert "dynamics" not in source
    exec(source, {})
    printed, (_, flown) = np.loadtxt(capsys.readouterr().out.splitlines()[1:]), flown_with(values)
    assert_close(printed[-1], [2, *flown["position"][-1], *flown["w"][-1]], 1e-5)
