"""Sweeps on the lessons' real bundles, in Node: against closed forms, and against Python's own runs."""

import base64
import csv
import gzip
import io
import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from pages.kit.drawing import Plot
from pages.kit.measures import measures
from pages.kit.scene import load_scene, scene_names
from pages.kit.setup import stage_setup
from pages.kit.text import Text
from pages.server import bundles

WORDS = Text("sweep", "en").get("sweep")
G = 9.81


def swept(name, values=(), curve=21, side=5, lang="en", **request):
    values = dict(values)
    scene = load_scene(name)
    p = scene.settings(values).values
    key = ".".join(["variant", *[p[choice.name] for choice in scene.variant_choices]])
    task = {
        "setup": stage_setup(Text(name, lang)),
        "bundle": base64.b64encode(gzip.decompress(bundles.packed(name, lang, key, values))).decode(),
        "values": values,
        "request": request,
        "sizes": {"curve": curve, "map": side, "family": 3},
    }
    sweeper = Path(__file__).with_name("sweeper.js")
    done = subprocess.run(["node", sweeper], input=json.dumps(task), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    return SimpleNamespace(**found | {axis: np.array(found.get(axis, []), float) for axis in ("x", "second", "y")})


def in_python(name, values, measure):
    """The measure in Python's own run, from its samples. NaN if the run lacks it."""
    run = load_scene(name).play(**values)
    measure = measure.removeprefix("final.readout.")
    if "." not in measure:
        return next((np.ravel(each.value)[-1] for each in run.readouts if each.name == measure), np.nan)
    statistic, plot, curve = measure.split(".")
    panel = next(each for slot in run.panels for each in slot if isinstance(each, Plot) and each.name == plot)
    y = np.asarray(next(each.y for each in panel.curves if each.name == curve))
    rms = np.sqrt(np.trapezoid(y**2, run.t) / run.t[-1])
    return {"peak": np.abs(y).max(), "greatest": y.max(), "least": y.min(), "rms": rms, "final": y[-1]}[statistic]


def entry(name, table, entry_id):
    return next(each for each in Text(name, "en").get(table) if each["id"] == entry_id)


def swept_as(name, table, entry_id, **sizes):
    found = entry(name, table, entry_id)
    return swept(name, found["values"], **sizes, **found["sweep"])


def test_the_period_against_the_length_is_the_elliptic_integral_and_a_square_root():
    found = swept("pendulum", slider="L", measure="period")
    assert (found.x[0], found.x[-1]) == (0.1, 3)
    assert found.y == approx(4 * np.sqrt(found.x / G) * ellipk(0.25), rel=1e-5)
    assert found.forms["exact_period"] == approx(found.y, rel=1e-5)
    assert found.forms["small_period"] == approx(2 * np.pi * np.sqrt(found.x / G), rel=1e-6)
    assert found.law["exponent"] == approx(0.5, abs=1e-5)
    assert found.present == approx(4 * np.sqrt(1 / G) * ellipk(0.25), rel=1e-5)


def test_a_peak_between_two_samples_is_found():
    found = swept("pendulum", {"L": 0.3, "duration": 1}, slider="theta0", measure="peak.tension.tension", range="5,90")
    assert found.y == approx(G * (3 - 2 * np.cos(np.radians(found.x))), rel=1e-4)


def test_the_arms_coriolis_torque_goes_as_the_square_of_its_speed():
    found = swept("two_link_arm", slider="speed", measure="peak.torque.coriolis", log="slider")
    assert found.law["exponent"] == approx(2, abs=1e-3)
    assert np.diff(np.log(found.x)) == approx(np.log(32) / 20, rel=0.05)


@pytest.mark.parametrize(
    "measure", ["peak.torque.product", "peak.torque.second_squared", "peak.elbow_torque.first_squared"]
)
def test_the_coriolis_pages_formulas_are_drawn_where_they_hold(measure):
    found = swept("coriolis", {"system": "arm"}, slider="qd2", measure=measure, range="0,5")
    assert found.forms["formula"][:2] == [None, None]
    assert found.forms["formula"][2:] == approx(found.y[2:], rel=1e-3)


@pytest.mark.parametrize(
    ("name", "values", "slider", "measure"),
    [
        ("pendulum", {"c": 0.4}, "theta0", "rms.angle.theta"),
        ("pendulum", {"c": 0.4}, "m", "least.tension.tension"),
        ("pendulum", {"control": "swing_up"}, "limit", "peak.energy.kinetic"),
        ("double_pendulum", {"duration": 3}, "L2", "final.energy.potential"),
        ("double_pendulum", {"duration": 4}, "theta2", "flip_time"),
        ("two_link_arm", {"motion": "step"}, "kd1", "overshoot"),
        ("two_link_arm", {"control": "pd"}, "kp", "peak_error"),
        ("coriolis", {"system": "turntable"}, "Omega", "greatest.forces.coriolis"),
        ("quadrotor", {}, "mass", "rms.attitude.pitch"),
        ("mechanism", {"duration": 2}, "g", "rms.energy.kinetic"),
    ],
)
def test_each_point_is_pythons_own_run(name, values, slider, measure):
    found = swept(name, values, curve=4, slider=slider, measure=measure)
    expected = [in_python(name, values | {slider: x}, measure) for x in found.x]
    between_samples = measure.startswith(("peak.", "least.", "greatest."))
    assert found.y == approx(expected, rel=3e-3 if between_samples else 1e-5, abs=1e-6, nan_ok=True)
    assert np.isfinite(found.y).sum() >= 2


def test_a_family_starts_with_the_present_value():
    found = swept("pendulum", {"g": 4}, curve=3, slider="L", second="g", view="family", measure="small_period")
    assert found.second.tolist() == [4, 0.5, 12.8, 25]
    assert found.y.reshape(4, 3) == approx(2 * np.pi * np.sqrt(found.x / found.second[:, None]))


def first_flip(theta1, theta2):
    """Of two unit masses on unit rods, by SciPy."""

    def rates(t, state):
        a, b, da, db = state
        c, s = np.cos(a - b), np.sin(a - b)
        forces = [-s * db**2 - 2 * G * np.sin(a), s * da**2 - G * np.sin(b)]
        return [da, db, *np.linalg.solve([[2, c], [c, 1]], forces)]

    def over(t, state):
        return np.abs(state[:2]).max() - np.pi

    over.terminal = True
    start = [*np.radians([theta1, theta2]), 0, 0]
    (times,) = solve_ivp(rates, (0, 4), start, "DOP853", events=over, rtol=1e-10, atol=1e-10).t_events
    return times[0] if len(times) else np.nan


def test_the_map_of_the_time_to_flip_is_scipys():
    ranges = {"range": "20,170", "second_range": "-170,170"}
    found = swept("double_pendulum", {"duration": 4}, slider="theta1", second="theta2", measure="flip_time", **ranges)
    expected = [first_flip(theta1, theta2) for theta2 in found.second for theta1 in found.x]
    assert found.y == approx(expected, abs=5e-5, nan_ok=True)
    assert 5 < np.isnan(found.y).sum() < 20
    assert all("too short" in why for why, y in zip(found.why, found.y, strict=True) if np.isnan(y))


def test_what_matters_most_to_the_period():
    ranks = swept_as("pendulum", "steps", "matters").ranks
    angle = np.log(ellipk(np.sin(np.radians(30.3)) ** 2) / ellipk(np.sin(np.radians(29.7)) ** 2)) / 0.02
    assert list(ranks)[:3] == ["L", "g", "theta0"]
    assert [ranks[name] for name in ("L", "g", "theta0", "m")] == approx([0.5, -0.5, angle, 0], abs=1e-3)
    assert ranks["c"] == WORDS["at_zero"]


def test_a_chaotic_run_has_no_sensitivities_and_a_gentle_one_has():
    request = {"slider": "L1", "view": "ranking", "measure": "rms.energy.kinetic"}
    wild = swept("double_pendulum", {"duration": 30}, **request).ranks
    assert [wild[name] for name in ("L1", "L2", "m1", "m2", "g", "theta1")] == [WORDS["chaotic"]] * 6
    gentle = swept("double_pendulum", {"theta1": 5, "theta2": 7}, **request).ranks
    assert gentle["theta1"] + gentle["theta2"] == approx(2, abs=0.02)


@pytest.mark.parametrize(
    ("name", "values", "request_", "reason"),
    [
        ("pendulum", {}, {"slider": "c", "measure": "period"}, "Overdamped"),
        ("pendulum", {}, {"slider": "tau", "measure": "peak.energy.kinetic", "range": "0,100"}, "diverges"),
        ("pendulum", {}, {"slider": "c", "measure": "amplitude.angle.theta", "range": "0,0.5"}, "too short"),
        ("two_link_arm", {"motion": "step"}, {"slider": "delay", "measure": "overshoot"}, "simulation stops"),
        ("quadrotor", {}, {"slider": "payload", "measure": "peak.attitude.pitch", "range": "0,400"}, "hover"),
    ],
)
def test_a_run_without_a_value_is_a_gap_with_its_reason(name, values, request_, reason):
    found = swept(name, values, curve=7, **request_)
    assert np.isfinite(found.y[0]) and np.isnan(found.y[-1]) and reason in found.why[-1]
    assert any(reason in remark for remark in found.remarks)
    heading, *rows = csv.reader(io.StringIO(found.csv.removeprefix("\ufeff")))
    assert heading[1].startswith(f"{request_['measure']} (")
    assert [float(row[0]) for row in rows] == found.x.tolist()
    assert (rows[-1][1], rows[-1][-1]) == ("", found.why[-1])


def test_the_steps_and_experiments_show_what_they_say():
    assert swept_as("pendulum", "experiments", "planets").law["exponent"] == approx(-0.5, abs=1e-4)
    period = swept_as("pendulum", "experiments", "period")
    assert period.y == approx(period.forms["exact_period"], rel=1e-4)
    twins = swept_as("double_pendulum", "experiments", "twins")
    assert twins.x.tolist() == list(range(-6, 1)) and 1 < -2 * np.polyfit(twins.x, twins.y, 1)[0] < 6
    assert swept_as("coriolis", "steps", "power_law").law["exponent"] == approx(1, abs=1e-3)
    assert swept_as("coriolis", "experiments", "squares").law["exponent"] == approx(2, abs=1e-3)
    gears = swept_as("two_link_arm", "experiments", "gears")
    assert (np.diff(gears.y) < 0).all() and gears.y[-1] < gears.y[0] / 4
    lean = swept_as("quadrotor", "steps", "lean", curve=5)
    assert lean.law["exponent"] == approx(2, abs=0.1) and not lean.remarks
    assert lean.y == approx(lean.forms["trim_pitch"], rel=0.03)


def test_the_experiments_on_the_servers_pages_show_what_they_say():
    def measured(name, experiment, points, **changes):
        found = entry(name, "experiments", experiment)
        slider, measure = found["sweep"]["slider"], found["sweep"]["measure"]
        return [measures(load_scene(name).play(**found["values"] | changes | {slider: x}))[measure] for x in points]

    weak, strong, unstable = measured("constraints", "drift", (1, 100, 250))
    assert strong < weak / 10 and unstable > 10 * weak
    short, long = measured("identification", "bias", (5, 40))
    assert long <= short - 2 and min(measured("identification", "bias", (5, 40), axis_error=0)) > short


def test_twice_the_damping_keeps_the_overshoot_at_four_times_the_stiffness():
    values = entry("two_link_arm", "steps", "gain_map")["values"]
    kp, kd = values["kp1"], values["kd1"]
    stiffer = [in_python("two_link_arm", values | {"kp1": 4 * kp, "kd1": k * kd}, "overshoot") for k in (1, 2, 4)]
    assert np.abs(np.subtract(stiffer, in_python("two_link_arm", values, "overshoot"))).argmin() == 1


@pytest.mark.parametrize(
    ("name", "experiment", "changes", "within"),
    [
        ("rigid_body", "flips", {"wx": 0.001}, 1e-2),
        ("rigid_body", "lock", {"roll": 10}, 1e-2),
        ("scara", "rigid", {"stiffness": 0.5}, 0.3),
    ],
)
def test_the_closed_forms_of_the_servers_pages_agree_with_their_runs(name, experiment, changes, within):
    values = entry(name, "experiments", experiment)["values"] | changes
    (form,) = load_scene(name).play(**values).closed_forms
    assert form.value == approx(in_python(name, values, form.measure), rel=within)


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        pytest.param(name, each, id=f"{name}-{each['id']}")
        for name in scene_names()
        for table in ("steps", "experiments")
        for each in Text(name, "en").get(table, [])
        if "sweep" in each
    ],
)
def test_every_sweep_of_a_lesson_is_of_its_own_sliders_and_measures(name, asked):
    settings = load_scene(name).settings(asked["values"])
    request = asked["sweep"]
    assert not settings.problems
    assert {request["slider"], request.get("second", request["slider"])} <= {each.name for each in settings.offered}
    assert np.isfinite(in_python(name, asked["values"], request["measure"]))


def test_a_rest_that_only_higher_terms_make_unstable_is_not_drawn_as_stable():
    values = {"table": "planar;;;P|||m||||||(c - 1) q1^3", "motion": "modes", "q1": 0}
    found = swept("mechanism", values, curve=2, slider="c", measure="rest1", range="0.5,1.5")
    assert found.y == approx([0, 0], abs=1e-3)
    assert found.forms["twin"] == [approx(0, abs=1e-3)]  # at the first of the two points alone
