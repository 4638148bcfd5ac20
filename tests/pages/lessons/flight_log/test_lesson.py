"""The flight log page."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation

from dynamics import read_flight_log
from dynamics.measured.flight_logs.comparison import FlightStudy, angle_between, follow_path
from dynamics.measured.flight_logs.example import VEHICLE, as_csv, example_flight
from dynamics.measured.flight_logs.reader import checked
from dynamics.measured.flight_logs.record import to_angles, track
from pages.kit.text import Text
from pages.lessons.flight_log.derivation import DRIFT, PITCH, PITCH_RATE, g, jerk, k, u, v
from pages.lessons.flight_log.derivation import a as lesson_a
from pages.lessons.flight_log.derivation import t as lesson_t
from pages.lessons.flight_log.model import study_of
from pages.lessons.flight_log.scene import SCENE
from pages.lessons.flight_log.tabs import script as lesson_script
from pages.server import wire
from pages.server.export import run_csv
from tests.flights import known_flight
from tests.pages.drawn import assert_along, curves, named
from tests.support import assert_close

REFUSALS = ("impossible_airframe", "flight_motors_idle")
CLAIMS = {
    "position": lambda f: f["position_error"] < 0.01 and f["tilt_error"] > 3,
    "drag": lambda f: 0.5 < f["tilt_error"] < f["before_tilt_error"] / 3,
    "drift": lambda f: 0.2 < f["position_error"] < 1 and f["before_tilt_error"] < 4,
    "slow": lambda f: not f["revealed"] and f["effect"] < 0.2 and f["tilt_error"] < 0.5,
    "faster": lambda f: (
        1.8 < f["fit"] / f["before_fit"] < 2.2 and f["fit"] - f["margin"] > f["before_fit"] + f["before_margin"]
    ),
    "wind": lambda f: f["tilt_error"] / f["before_tilt_error"] > 3 * f["rates_error"] / f["before_rates_error"],
    "frames": lambda f: f["upright"] > 0.5 and f["tilt_error"] > 20 and f["warnings"] > f["before_warnings"],
}


def study(flight):
    return FlightStudy.of(checked(flight))


@pytest.mark.parametrize("given", ["path", "attitude"])
def test_an_upload_is_replayed_in_any_window(given):
    upload = study(known_flight(seconds=150, rate=20))
    for start, span in ((0, 60), (60, 5), (149, 30)):
        run = SCENE.play("zh", upload, given=given, model="fitted", start=start, span=span)
        assert len(wire.encode(run, Text("flight_log", "zh"))) < 170_000
        assert run.columns["log time (s)"][0] == pytest.approx(start)
        assert run.facts["tilt_error"] < 0.1 and run.facts["position_error"] < 0.02
    assert SCENE.play("en", upload, source="example").facts == SCENE.play().facts


def test_a_flight_too_short_to_compare_is_still_replayed():
    run = SCENE.play("en", study(known_flight(seconds=0.5)), model="fitted")
    wire.encode(run, Text("flight_log", "en"))
    assert "tilt_error" not in run.facts and "Nothing to compare" in run.notes[0]


def test_the_equation_adds_up_and_the_fit_leaves_nothing_unexplained():
    equation = SCENE.play("en", study(known_flight(push=(0.2, 0.1, 0))), model="fitted").equations[0]
    total, *terms = [part.value for part in equation.parts if not isinstance(part, str)]
    assert_close(sum(terms), total)
    assert np.abs(terms[-1][20:-20]).max() < 0.01


def test_the_derivation_agrees_with_the_model():
    smooth = track(known_flight(yaw=0, climb=0))
    north = [1, 0, 0]
    smooth = replace(smooth, velocity=smooth.velocity * north, acceleration=smooth.acceleration * north)
    model, a = follow_path(smooth, 0.3), smooth.acceleration[:, 0]
    at = (a, smooth.velocity[:, 0], np.gradient(a, smooth.t), 0.3, 9.81)
    pitch, rate = sp.lambdify((lesson_a, v, jerk, k, g), (PITCH, PITCH_RATE), dummify=True)(*at)
    assert_close(to_angles(model.R)[:, 1], pitch)
    assert_close(model.rates[20:-20, 1], rate[20:-20], 1e-4)
    drift, t = DRIFT, lesson_t
    assert sp.simplify(drift.diff(t, 2) + k * drift.diff(t) - u) == 0
    assert drift.subs(t, 0) == drift.diff(t).subs(t, 0) == 0


def test_the_script_reads_a_log_and_its_window(tmp_path, monkeypatch):
    (log := tmp_path / "log.csv").write_bytes(as_csv(example_flight(3)))
    upload, raw, namespace = FlightStudy.of(read_flight_log(log)), {"drag": 0.1, "start": 3, "span": 6}, {}
    monkeypatch.setattr("sys.argv", ["script.py", str(log)])
    exec(lesson_script(SCENE.settings(raw, upload).values), namespace)
    check_script(SCENE.settings(raw, upload).values, SCENE.play("en", upload, **raw), namespace, "")


def check_script(values, run, namespace, printed):
    if values.given == "motors":
        assert_close(np.linalg.norm(namespace["missed"]), run.facts["missed"])
        return
    found = namespace["position"], np.degrees(namespace["tilt"]), np.degrees(namespace["rates"])
    assert_close(found, [run.facts[f"{name}_error"] for name in ("position", "tilt", "rates")])


def check_picture(values, run):
    flight = study_of(values).flight
    if values.given == "motors":
        angles = np.column_stack([curves(run, f"full_{name}", "model") for name in ("roll", "pitch", "yaw")])
        down = Rotation.from_euler("xyz", angles, degrees=True).apply([0, 0, 1])
        assert_along(named(run.views[0], "model")[-1].vector, down * [-1, 1, 1])
        return
    logged = np.column_stack([np.interp(run.t, flight.t, column) for column in flight.position.T])
    assert_close(curves(run, "position", "north east height") * [1, 1, -1], logged, 0.05)
    thrust = {name: named(run.views[0], name)[-1] for name in ("logged", "model")}
    for name, suffix in (("logged", ""), ("model", "_model")):
        assert_close(thrust[name].at[:, :2], curves(run, "position", f"north{suffix} east{suffix}") * [1, -1])
        angles = np.c_[curves(run, "attitude", f"roll{suffix} pitch{suffix}"), curves(run, "heading", "yaw")]
        down = Rotation.from_euler("xyz", angles, degrees=True).apply([0, 0, 1])
        assert_close(thrust[name].vector[:, 2] / np.linalg.norm(thrust[name].vector, axis=1), down[:, 2])
        if name == "logged":
            assert_along(thrust[name].vector, -down * [1, -1, -1])
    between = np.degrees(angle_between(thrust["logged"].vector, thrust["model"].vector))
    assert_close(curves(run, "tilt_error", "error")[:, 0], between * run.columns["compared (1)"], 1e-5)


def test_a_log_and_the_simulated_flight_are_never_mixed():
    upload = FlightStudy.of(known_flight(drag=0.31))
    (fitting,) = [preset for preset in Text("flight_log", "en").get("presets") if preset["id"] == "fitted"]
    assert_close(SCENE.play("en", upload, **fitting["values"]).facts["fit"], 0.31, 0.01)
    beside_a_log = SCENE.play("en", upload, source="example", given="motors")
    ratio = {readout.name: readout.value for readout in beside_a_log.readouts}["torque_ratio"]
    assert ratio == pytest.approx(VEHICLE.kQ / VEHICLE.kT, rel=0.3)


def test_the_csv_has_no_error_where_nothing_was_compared():
    rows = list(csv.DictReader(io.StringIO(run_csv(SCENE.play()).decode("utf-8-sig"))))
    assert {(row["compared (1)"], row["tilt_error.error (°)"] == "") for row in rows} == {("0", True), ("1", False)}
