"""The quadrotor page: its claims, its formulas and its script, against the engine."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy.interpolate import CubicHermiteSpline

from dynamics import InputError
from dynamics.analysis.symbolic_lagrange import dot
from dynamics.flight.simpler_models import SHORTCUTS
from dynamics.flight.simulator import time_saturated
from dynamics.flight.trim import trim
from dynamics.systems.quadrotor import AIR_DENSITY, SPIN
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.for_tabs.symbolic import with_numbers
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.quadrotor import derivation
from pages.lessons.quadrotor import tabs as lesson
from pages.lessons.quadrotor.model import flown_with
from pages.lessons.quadrotor.scene import SCENE
from tests.pages.hands_on import attempt, play, steps
from tests.pages.lessons.quadrotor import picture
from tests.pages.pendulum_support import run_script
from tests.pages.picture_support import assert_same, curves, step_run
from tests.support import assert_close


def early_height(compared):
    run = step_run("quadrotor", "allocation", compared)
    return -np.interp(2.0, run.t, curves(run)["position", "down"])


CLAIMS = {
    "lean": lambda f: f["final.attitude.pitch"] < -1 and f["airspeed"] == pytest.approx(f["speed"], rel=0.01),
    "bandwidth": lambda f: f["late_pitch"] > 1 > 50 * f["before_late_pitch"],
    "allocation": lambda f: (
        f["before_greatest.attitude.pitch"] - f["before_least.attitude.pitch"]
        > 1.5 * (f["greatest.attitude.pitch"] - f["least.attitude.pitch"])
        and early_height(False) <= early_height(True)
    ),
    "rear_rotors": lambda f: (
        f["final.attitude.pitch"] < -60 and f["final_pitch_rate"] == pytest.approx(-f["peak_rate"])
    ),
    "chain": lambda f: (
        f["least.torque.differential"] < -0.05 < 0.05 < f["greatest.torque.differential"]
        and np.ptp([f[f"final.rotors.rotor{i}"] for i in (1, 2, 3, 4)]) < 0.1
        and f["final_thrust"] == pytest.approx(f["weight"] / np.cos(np.radians(f["final.attitude.pitch"])), abs=0.02)
    ),
    "yaw": lambda f: f["final.attitude.yaw"] > 100 and f["early_ccw"] > f["first.rotors.rotor1"] > f["early_cw"],
    "gyroscopic": lambda f: f["before_peak_gyroscopic"] < 1e-12 and f["peak_gyroscopic"] > 0.02,
    "airflow": lambda f: f["final.airflow.alpha"] < -10 and f["final.airflow.beta"] < -10,
    "saturation": lambda f: (
        time_saturated(*flown_with(SCENE.settings({"speed": f["speed"]}).values)) > 1
        and f["airspeed"] < f["top_speed"] < 30
        and round(f["final_thrust"] / f["weight"], 1) == 1.7
    ),
    "point_mass": lambda f: f["gap_position"] > 0.3,
    "flip": lambda f: f["gap_attitude"] > 2 and f["peak_angle_rate"] > 5 * f["peak_rate"],
}
PRESETS = {preset["id"]: preset["values"] for preset in Text("quadrotor", "en").get("presets")}
REFUSALS = ("cannot_hover", "impossible_airframe")
check_picture = picture.check_picture


def check_script(values, run, namespace, printed):
    """The script's rows lie on the flight, whose samples come at other times."""
    rows = np.loadtxt(printed.splitlines()[1:])
    _, flown = flown_with(values)
    position = CubicHermiteSpline(flown.t, flown["position"], flown["velocity"])
    rates = CubicHermiteSpline(flown.t, flown["w"], flown["dw"])
    assert 0 <= run.t[-1] - rows[-1, 0] < 0.25
    if values.manoeuvre == "tune" and np.abs(flown["w"][-40:]).max() > 1:
        rows = rows[:4]  # an unstable loop magnifies any difference
    assert_same(rows[:, 1:4], position(rows[:, 0]), 2e-3)
    assert_same(rows[:, 4:], rates(rows[:, 0]), 0.02)


def test_the_slots_can_show_the_chain_in_order():
    run = SCENE.play()
    for slot, name in zip(run.panels, ["rotors", "torque", "attitude", "velocity"], strict=True):
        assert name in [panel.name for panel in slot]
    y = curves(run)
    chain = [y["rotors", "rotor2"] - y["rotors", "rotor1"], -y["torque", "total"], -y["attitude", "pitch"]]
    halfway = [np.argmax(link > link.max() / 2) for link in [*chain, y["velocity", "north"]]]
    assert halfway[0] <= halfway[1] < halfway[2] < halfway[3]
    assert y["velocity", "north"][-1] == pytest.approx(8, abs=0.01)
    assert np.abs(y["position", "down"]).max() < 0.06 and not run.notes


def test_each_manoeuvre_does_what_it_says():
    stop, climb, flip = (SCENE.play(**PRESETS[name]) for name in ("stop", "climb", "flip"))
    assert curves(stop)["velocity", "north"].max() == pytest.approx(8, abs=0.05) and measures(stop)["airspeed"] < 0.05
    assert measures(climb)["final.position.down"] == pytest.approx(-4, abs=0.01)
    assert np.trapezoid(curves(flip)["rates", "q"], flip.t) == pytest.approx(2 * np.pi, abs=0.05)
    assert measures(flip)["least.attitude.pitch"] < -85 and measures(flip)["greatest.attitude.pitch"] > 85


@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_each_shortcut_shows_in_its_preset_and_says_so_where_it_does_not(shortcut):
    facts = measures(SCENE.play(**PRESETS[shortcut]))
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
    now = derivation.instant(Context(Text("quadrotor", "en"), values, 1.2))
    vehicle, given = now.flight.vehicle, now.values

    def value(expression):
        return np.array(with_numbers(sp.Matrix(expression), given), dtype=float).squeeze()

    left, right = zip(*derivation.twelve(bool(payload)), strict=True)
    given |= dict(zip(derivation.RATES.applyfunc(dot), now("dw"), strict=True))
    assert_close(
        value(right), np.r_[vehicle.inertia.mass * now("dv"), value(left[3:6]), now("angle_rates"), now("velocity")]
    )
    assert payload or np.allclose(value(derivation.mass_matrix()), now("M"))

    squares, (x, y, _) = now("rotors") ** 2, vehicle.hubs.T
    rotor_rates = numeric(type(now.flight).rate, now.flight)([1.2], now.flown.x[now.row])[13:17]
    assert_close(now("differential"), vehicle.kT * np.array([-y @ squares, x @ squares, 0]))
    assert_close(now("reaction")[2], -np.dot(SPIN, vehicle.kQ * squares + vehicle.rotor_inertia * rotor_rates))
    assert_close(now("gyroscopic"), -np.cross(now("w"), [0, 0, vehicle.rotor_inertia * now("rotors") @ SPIN]))

    steady = trim(replace(vehicle, CdA=0.1), 9.0)
    given |= {
        derivation.rho: AIR_DENSITY,
        derivation.area: 0.1,
        derivation.SPEED: 9.0,
        derivation.DRAG_SIZE: steady.drag,
    }
    assert_close(value(list(derivation.TRIM.values())), steady[:3])


def test_the_script_in_open_loop_is_as_exact_as_the_engine(capsys):
    values = SCENE.settings({"manoeuvre": "open_loop", "payload": 10, "rotor1": 101, "rotor3": 99}).values
    run_script(lesson.script(values))
    printed = np.loadtxt(capsys.readouterr().out.splitlines()[1:])
    _, flown = flown_with(values)
    assert_close(printed[-1], [2.5, *flown["position"][-1], *flown["w"][-1]], 1e-5)


def test_a_textbooks_mass_and_inertia_can_be_typed():
    typed = {"mass": 4.34, "Ixx": 0.082, "Iyy": 0.0845, "Izz": 0.1377, "rotor_limit": 1500, "manoeuvre": "open_loop"}
    run = SCENE.play(**typed)
    y = curves(run)
    moment = -0.174 * 4.34 * 9.81 / 2 * (1.004**2 - 1)
    assert y["rotors", "rotor1"][0] == pytest.approx(np.sqrt(4.34 * 9.81 / 4 / 8.54858e-6))
    assert (y["rates", "q"][-1] - y["rates", "q"][-2]) / run.t[1] == pytest.approx(moment / 0.0845)


@pytest.mark.parametrize(
    ("values", "code", "quoted"),
    [
        ({"mass": 4.34}, "cannot_hover", "1116 rad/s"),
        ({"Izz": 0.05}, "impossible_airframe", "0.0478"),
        ({"payload": 200, "offset": 100}, "off_balance", "pull down"),
    ],
)
def test_a_vehicle_that_cannot_fly_is_refused_with_the_reason(values, code, quoted):
    with pytest.raises(InputError) as refusal:
        SCENE.play(**values)
    assert refusal.value.code == code
    assert quoted in Text("quadrotor", "en").error(refusal.value)


def test_every_value_that_belongs_to_a_vehicle_resets_with_it():
    x500, crazyflie = (SCENE.settings({"vehicle": name}).controls for name in ("x500", "crazyflie"))
    own = [ours for ours, theirs in zip(x500, crazyflie, strict=True) if ours != theirs]
    assert {"CdA", "mass"} < {control.name for control in own}
    assert all(control.resets_with == ("vehicle",) for control in own)


def test_trim_is_given_with_its_units():
    drag, pitch, thrust = derivation.derivation(Context(Text("quadrotor", "en"), SCENE.settings({}).values, 0.0))[
        "trim"
    ]
    assert drag.numbers.endswith(r"D = 3.136\ \mathrm{N}")
    assert pitch.numbers == r"\theta = -0.1537\ \mathrm{rad} = -8.804^\circ"
    assert thrust.numbers == r"T = 20.49\ \mathrm{N}"


def test_a_whole_flight_by_hand_is_drawn_truly_and_ends_on_its_feet():
    p = SCENE.hands_on().settings({"payload": 10}).values
    moves = [{"pressed": "gust"}] + [{"sticks": [0.5, 0.3, -1, 0.4]}] * 50 + [{"sticks": [0, 0, -1, 0]}] * 100
    runs = []
    for system, state in list(steps("quadrotor", p, moves))[10::20]:
        runs.append(SCENE.picture(p, Text("quadrotor", "en"), system.now(state)))
        check_picture(p, runs[-1])
    y = curves(runs[2])
    assert min(y["velocity", "commanded"], y["velocity", "down"], y["rates", "r"]) > 0.3
    forces = {term.name: term.value[0, 2] for term in runs[-1].equations[0].parts[::2]}
    assert forces["ground"] == pytest.approx(-forces["weight"] - forces["thrust"], rel=0.05) and forces["ground"] < -5


def test_gains_act_only_where_they_are_offered():
    assert_close(*(curves(SCENE.play(**raw))["attitude", "pitch"] for raw in ({}, {"k_rate": 3})))
    hands_on = SCENE.hands_on()
    gains = [control for control in hands_on.settings({}).offered if control.name.startswith("k_")]
    assert len(gains) == 4 and all(control.comes_forward for control in gains)
    assert hands_on.settings({"mode": "rotors", "k_rate": 3}).values.k_rate == SCENE.defaults().k_rate


@pytest.mark.parametrize(
    ("values", "script", "words"),
    [
        ({}, "run(1)", "the autopilot brakes"),
        ({"health": 70}, "run(0.1)", "Motor 1 cannot reach"),
        ({"mode": "rotors"}, "run(0.5, { sticks: [1, 0, 0, 0] }); run(5)", "tipped over"),
        ({"payload": 30, "offset": 0}, "run(0.4, { sticks: [1, 0, 1, 0] })", "a rotor is at its limit"),
    ],
)
def test_the_note_says_what_is_happening(values, script, words):
    (note,) = play("quadrotor", values, script)["notes"]
    assert words in note


def tapped_down(seconds):
    return f"run(1); run(20, (t) => ({{ sticks: [0, 0, t % 1 < {seconds} ? -1 : 0, 0] }})); run(2);"


SOLUTIONS = {
    "mark": """
        for (let i = 0; i < 15 && readout("to_mark") > 0.6; i++) {
            const forward = 4 - read("position", "north") > 2 - read("position", "east");
            run(0.2, { sticks: forward ? [1, 0, 0, 0] : [0, 1, 0, 0] });
            run(2);
        }
        run(3);""",
    "tilt": """
        const tap = (way) => run(0.5, { sticks: [way, way / 2, 0, 0] });
        tap(1);
        for (let i = 0; i < 200 && readout("to_mark") > 1.2; i++) run(0.05);
        tap(-1);
        run(4);""",
    "land": tapped_down(0.1),
}


def failing(ended):
    return [name for name, holds in ended["conditions"].items() if not holds]


@pytest.mark.parametrize("seconds", [0.05, 0.12])
def test_any_short_taps_land_it(seconds):
    assert attempt("quadrotor", "land", tapped_down(seconds))["solved"]


def test_a_hard_landing_is_refused_by_name_and_can_be_made_good():
    dive = "run(4, { sticks: [0, 0, -1, 0] }); run(2);"
    ended = attempt("quadrotor", "land", dive)
    assert failing(ended) == ["gentle"] and "A hard landing, at " in ended["notes"][0]
    assert attempt("quadrotor", "land", dive + "run(1, { sticks: [0, 0, 1, 0] });" + SOLUTIONS["land"])["solved"]


def test_a_setting_made_on_arrival_does_not_count():
    landed = attempt(
        "quadrotor", "land", f"await set({{ health: 100 }}); {SOLUTIONS['land']} await set({{ health: 85 }}); run(3);"
    )
    assert failing(landed) == ["weak"]
    script = f"await set({{ mode: 'velocity' }}); {SOLUTIONS['mark']} await set({{ mode: 'attitude' }}); run(3);"
    assert failing(attempt("quadrotor", "tilt", script)) == ["by_tilt"]
