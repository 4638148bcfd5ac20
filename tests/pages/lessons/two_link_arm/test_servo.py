"""The joint servo's margin, response, crossover dots and words agree, with each other and with an exact delay."""

import numpy as np
import pytest
from pytest import approx

from pages.kit.text import Text
from pages.lessons.two_link_arm.scene import SCENE
from tests.pages.hands_on import steps
from tests.pages.lessons.two_link_arm.picture import textbook
from tests.pages.picture_support import curves, panel

UNSTABLE = Text("two_link_arm", "en")("notes.no_margin")
TINY_STEP = {"motion": "step", "q1": 0, "step_size": 0.01, "servo_limit": 100_000}
GAINS = [{}, {"kd1": 8, "kd2": 1.5, "kp2": 30}, {"kp1": 400, "kd1": 6, "ki1": 900, "payload": 2, "viscous": 0.5}]


def exactly_delayed(v, delays, h=1e-4):
    """The linear arm's response every 5 ms, for each delay at once. The controller reads a record of the past."""
    goal = np.radians(v.step_size) * np.eye(2)[["shoulder", "elbow"].index(v.joint)]
    inverse = np.linalg.inv(textbook(v).M(np.radians([[v.q1, v.q2]]) + goal)[0])
    kp, kd, ki = np.array([[v.kp1, v.kp2], [v.kd1, v.kd2], [v.ki1, v.ki2]])
    back, each = np.rint(delays / 1000 / h).astype(int), np.arange(len(delays))
    first, steps = back.max(), round(1.5 / h)
    q, qd = np.zeros((2, first + steps + 1, len(delays), 2))
    integral = np.zeros((len(delays), 2))
    for k in range(first, first + steps):  # by the trapezoidal rule
        late_q, late_qd = ((x[k - back, each] + x[k - back + 1, each]) / 2 for x in (q, qd))
        error = goal - late_q
        tau = kp * error - kd * late_qd + ki * (integral + h / 2 * error)
        guess = qd[k] + h / 2 * (tau - v.viscous * qd[k]) @ inverse
        qd[k + 1] = qd[k] + h * (tau - v.viscous * guess) @ inverse
        q[k + 1] = q[k] + h * (qd[k] + qd[k + 1]) / 2
        integral += h * error
    return np.degrees(q[first :: round(0.005 / h)]).swapaxes(0, 1)


def swing(response):
    return np.abs(np.diff(response, 2, axis=0)).max()


@pytest.mark.parametrize(("joint", "gains"), [("shoulder", each) for each in GAINS] + [("elbow", {})])
def test_over_the_delay_slider(joint, gains):
    raw = TINY_STEP | gains | {"joint": joint}
    delays = np.array([1, 5, 11, 12, 14, 15, 22, 30, 45, 60])
    margins = []
    for delay, exact in zip(delays, exactly_delayed(SCENE.settings(raw).values, delays), strict=True):
        run = SCENE.play(**raw, delay=delay)
        readouts = {readout.name: readout.value for readout in run.readouts}
        margins.append(readouts["phase_margin"])
        grows = swing(exact[-75:]) > swing(exact[75:150]) > 1e-9
        assert grows == (margins[-1] < 0) == (UNSTABLE in run.notes) == ("overshoot" not in readouts), delay

        shown = np.c_[curves(run)["response", "q1"], curves(run)["response", "q2"]]
        small = np.argmin(np.r_[np.abs(exact).max(axis=1) < 0.1, False])  # while the arm is linear
        assert shown[:small] == approx(exact[:small], abs=0.02 * np.abs(exact[:small]).max()), delay

        for name in ("gain", "phase"):
            slow, fast, _, dots = panel(run, name).curves
            for curve, x, y in zip((slow, fast), dots.x, dots.y, strict=True):
                assert np.interp(x, curve.x, curve.y, np.nan, np.nan) == approx(y, abs=0.1)
        assert min(dots.y) + 180 == approx(margins[-1])
    assert (np.diff(margins) < 0).all()
    assert margins[0] > 0 > margins[-1]


@pytest.mark.parametrize("delay", [1, 11, 14, 30])
def test_in_hands_on(delay):
    p = SCENE.hands_on().settings({"control": "servo", "delay": delay, "q1_goal": -55, "q2_goal": 60}).values
    *_, (system, state) = steps("two_link_arm", p, [{}] * 250)
    run = SCENE.picture(p, Text("two_link_arm", "en"), system.now(state))
    (margin,) = (readout.value for readout in run.readouts if readout.name == "phase_margin")
    shaking = max(np.abs(curves(run)[plot, "inertial"]).max() for plot in ("torque", "elbow_torque")) > 0.5
    assert shaking == (margin < 0) == (UNSTABLE in run.notes) == (delay > 12)
