"""Tracks, unseen mechanisms and the coding exercises."""

import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import dynamics as dyn
from pages.interview import bank, mock
from pages.interview.catalogue import DRILLS, DYNAMICS_DRILLS
from pages.interview.drills import worksheet
from pages.interview.progress import Progress
from pages.interview.tracks import TRACKS
from pages.interview.unseen import gallery
from pages.interview.views.coding import checker, skeleton
from pages.kit.text import Text
from tests.support import assert_close

SOLVED = Path(__file__).with_name("solved_exercises.py").read_text("utf-8")


def loaded(source):
    namespace = {"__name__": "loaded"}
    exec(source, namespace)
    return SimpleNamespace(**namespace)


@pytest.mark.parametrize("track", TRACKS)
def test_a_round_keeps_to_its_track(track):
    items = mock.deal(Progress(), random.Random(1), 0, track).items
    asked = bank.questions("en") | {mock.drill_item(kind): drill for kind, drill in DRILLS.items()}
    assert len(items) == mock.SIZE and {asked[item].page for item in items} <= set(TRACKS[track])


def test_a_worksheet_with_no_kinds_chosen_keeps_its_sixteen():
    assert {problem.kind for problem in worksheet(3, 40)} == set(DYNAMICS_DRILLS) and len(DYNAMICS_DRILLS) == 16


def test_an_unseen_mechanism_is_marked():
    task = gallery("en")["rp"]
    assert task.marked("M11", "I1 + I2 + m1 l1^2 + m2 q2^2").code == "right"
    assert task.marked("h2", "m2 q2 qd1^2").code == "sign"
    assert task.columns()["mass"] == ["m1", "m2"]


def test_the_tasks_are_in_the_candidates_language():
    tasks = loaded(skeleton(Text("interview", "zh")))
    assert "面试" in tasks.__doc__ and "龙格-库塔" in tasks.rk4_step.__doc__
    assert "Runge-Kutta" in loaded(skeleton(Text("interview", "en"))).rk4_step.__doc__


def test_the_checkers_reference_is_the_engines():
    rng = np.random.default_rng(0)
    links, state = rng.uniform(0.2, 1, (4, 4)), rng.normal(size=(3, 4))
    rows = [{"a": length, "mass": m, "com": (c - length, 0, 0), "inertia": inertia} for length, m, c, inertia in links]
    expected = dyn.inverse_dynamics(dyn.from_dh(rows, gravity=(0, -9.81, 0)), *state)
    assert_close(loaded(checker(Text("interview", "en"))).torques(links, *state, 9.81), expected)


@pytest.mark.parametrize(
    ("source", "words", "code"),
    [(SOLVED, "正确", 0), (skeleton(Text("interview", "zh")), "还没有写", 1), ("", "还没有写", 1)],
    ids=["solved", "blank", "deleted"],
)
def test_the_downloads_run_on_their_own(source, words, code, tmp_path):
    (tmp_path / "exercises.py").write_text(source, "utf-8")
    (tmp_path / "check.py").write_text(checker(Text("interview", "zh")), "utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "check.py"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert (done.stdout.count(words), done.returncode) == (5, code), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        ("np.array([0, g])", "np.array([0, -g])", "gravity_sign"),
        ("- omega[i] ** 2 * u", "", "no_velocity"),
        ("- omega[i] ** 2 * u", "+ omega[i] ** 2 * u", "velocity_sign"),
        ("inertia * alpha[i] + ", "", "no_inertia"),
        ("np.cumsum(q),", "q,", "absolute_angles"),
        ("n = n + inertia", "n = inertia", "no_child_moment"),
        ("unit, 0)", "unit, 9.81)", "gravity_in_m"),
        ("x + h * k3", "x + h / 2 * k3", "half_last"),
        ("(q, qd, qdd_d +", "(q_d, qd_d, qdd_d +", "on_the_path"),
        ("np.cross(quat[1:], v)", "np.cross(v, quat[1:])", "world_axes"),
        ("speed == 0", "False", "not_finite"),
    ],
)
def test_the_checker_names_the_mistake(right, wrong, mistake):
    check = loaded(checker(Text("interview", "en")))
    assert right in SOLVED
    verdicts = set(check.check(loaded(SOLVED.replace(right, wrong))).values())
    assert verdicts == {check.MESSAGES["right"], check.MESSAGES[mistake]}
