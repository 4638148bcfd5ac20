"""Recorded swings, simulated here by SciPy or measured by others, give back the pendulum that made them."""

import io
from functools import cache

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import dynamics as dyn
from dynamics.forces import Damper
from dynamics.identification import examples
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import WORLD, Body, Model
from dynamics.systems.double_pendulum import ABSOLUTE
from tests.support import real_file

G, L, C = 9.81, 0.7, 0.06
PERIOD = 2 * np.pi * np.sqrt(L / G)


@cache
def solution(degrees, c):
    def rate(t, x):
        return x[1], -G / L * np.sin(x[0]) - c * x[1]

    return solve_ivp(rate, (0, 31), [np.radians(degrees), 0], "DOP853", rtol=1e-8, atol=1e-10, dense_output=True).sol


class Swing:
    """What each instrument would read, from a moment after the release. The phone sits at `reach` times L."""

    def __init__(self, degrees=35, c=C, seconds=8, rate=50, reach=1.0, seed=0):
        self.t, self.rng = np.arange(seconds * rate) / rate, np.random.default_rng(seed)
        self.theta, self.omega = solution(degrees, c)(self.t + 0.3)
        self.deg, self.x, self.y = np.degrees(self.theta), L * np.sin(self.theta), -L * np.cos(self.theta)
        self.inward, self.forward = reach * L * self.omega**2, reach * (-G * np.sin(self.theta) - L * c * self.omega)
        self.radial, self.tangential = self.inward + G * np.cos(self.theta), self.forward + G * np.sin(self.theta)

    def csv(self, header, *columns, noise=0.0):
        rows = np.column_stack(columns) + noise * self.rng.normal(size=(len(self.t), len(columns)))
        text = io.StringIO()
        np.savetxt(text, np.column_stack([self.t, rows]), "%.7g", ",", header=header, comments="")
        return text.getvalue().encode()


PHYPHOX = ",".join(f'"{name}"' for name in ["Time (s)", *(f"Acceleration {axis} (m/s^2)" for axis in "xyz")])
RECORDINGS = {
    "radians": lambda s: s.csv("t,theta_dot,swing_angle", s.omega, s.theta + 0.2, noise=0.002),
    "degrees without a unit": lambda s: s.csv("t,angle", s.deg + 90, noise=0.1),
    "degrees that wrap": lambda s: s.csv("t,angle", s.deg % 360),
    "radians that wrap": lambda s: s.csv("t,theta", s.theta % (2 * np.pi) - np.pi),
    "counts that wrap": lambda s: s.csv("t,angle", np.round(s.deg / 360 * 4096 - 50) % 4096),
    "a force sensor": lambda s: s.csv("t,Force (N)", 0.2 * (G * np.cos(s.theta) + L * s.omega**2), noise=0.005),
    "Chinese": lambda s: s.csv("时间/s,摆角/°", s.deg, noise=0.1).decode().encode("gbk"),
    "x and y": lambda s: s.csv("t,x,y", s.x + 3, s.y - 1, noise=3e-4),
    "pixels without a header": lambda s: s.csv("", 900 * s.x + 640, 50 - 900 * s.y, noise=0.2),
    "a named bob": lambda s: s.csv("t,bob x,bob y", s.x + 3, s.y - 1, noise=3e-4),
    "a tracker that loses the bob": lambda s: s.csv(
        "t,x_ball,y_ball", *np.array([900 * s.x + 640, 50 - 900 * s.y]) * (s.rng.random(len(s.t)) > 0.08)
    ),
    "x alone": lambda s: s.csv("t,x (cm)", 100 * s.x + 20, noise=0.02),
    "a height": lambda s: s.csv("t,y", s.y, noise=3e-4),
    "volts": lambda s: s.csv("t,angle (V)", 2.5 - 0.8 * s.theta, noise=0.002),
    "rate": lambda s: s.csv("t,omega", s.omega + 0.01, noise=0.005),
    "rate in degrees without a unit": lambda s: s.csv("t,gyro", np.degrees(s.omega), noise=0.2),
    "gyroscope": lambda s: s.csv("t,wx (rad/s),wy (rad/s),wz (rad/s)", *np.outer([0.6, 0, -0.8], s.omega), noise=0.005),
    "phone": lambda s: s.csv(PHYPHOX, s.tangential, 0 * s.t, s.radial, noise=0.01),
    "tilted phone": lambda s: s.csv(
        "t,ax,ay,az", 0.8 * s.tangential + 0.6 * s.radial, 0.6 * s.tangential - 0.8 * s.radial, 0 * s.t, noise=0.01
    ),
    "phone less gravity": lambda s: s.csv(PHYPHOX, s.forward, s.inward, 0 * s.t, noise=0.01),
    "along the rod": lambda s: s.csv("t,a (m/s^2)", -s.radial, noise=0.01),
    "along the rod in g": lambda s: s.csv("t,accel", s.radial / G, noise=0.001),
    "centripetal": lambda s: s.csv("t,a (m/s^2)", s.inward, noise=0.005),
    "across the rod": lambda s: s.csv("t,ax", s.forward, noise=0.01),
}


def assert_found(fit, c=C, period=0.004):
    assert fit.period == pytest.approx(PERIOD, rel=period)
    assert fit.length == pytest.approx(L, rel=2 * period)
    assert fit.damping == pytest.approx(c, abs=0.01 + 0.05 * c)
    assert abs(fit.period - PERIOD) < 5 * fit.uncertainties["period"] + 1e-4


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_instrument_gives_the_small_swing_period(name):
    assert_found(dyn.fit_pendulum(RECORDINGS[name](Swing(70, reach=0.6, seconds=8, rate=30))))


@pytest.mark.parametrize("name", ["degrees without a unit", "x and y", "phone", "along the rod", "centripetal"])
def test_small_swings_of_a_simple_pendulum(name):
    assert_found(dyn.fit_pendulum(RECORDINGS[name](Swing(9, seconds=8, rate=30))))


@pytest.mark.parametrize("name", ["radians", "phone", "along the rod"])
def test_an_undamped_swing_gives_no_clue_by_decaying(name):
    assert_found(dyn.fit_pendulum(RECORDINGS[name](Swing(c=0))), c=0, period=0.01)


@pytest.mark.parametrize("swing", [{"degrees": 170}, {"c": 1.2}, {"seconds": 2}, {"rate": 4}, {"degrees": 2}])
def test_extreme_swings(swing):
    s = Swing(**swing)
    assert_found(dyn.fit_pendulum(s.csv("t,angle", s.deg, noise=0.01)), swing.get("c", C))


@pytest.mark.parametrize(("degrees", "c"), [(8, 0.01), (40, C)])
def test_a_tension_under_an_unknown_heading_is_not_taken_for_a_quicker_swing(degrees, c):
    s = Swing(degrees, c, rate=30)
    data = s.csv("t,CH1", 3 - 0.2 * s.radial, noise=0.001)
    try:
        fit = dyn.fit_pendulum(data)
    except dyn.InputError as asked:
        assert {"signal": "tension"} in [answer.keywords for answer in asked.details["answers"]]
        fit = dyn.fit_pendulum(data, signal="tension")
    assert fit.signal == "tension"
    assert_found(fit, c, period=0.01)


def test_rest_angle_and_g_from_a_known_length():
    fit = dyn.fit_pendulum(RECORDINGS["radians"](Swing()), length=L)
    assert (fit.g, fit.length, fit.rest_angle) == pytest.approx((G, L, 0.2), abs=2e-3)
    assert set(fit.uncertainties) == {"period", "g", "damping", "rest_angle"}
    assert fit.residual.std() == pytest.approx(0.002, rel=0.1)


def test_holding_catching_and_glitches_are_left_out():
    s = Swing(seconds=30)
    theta = np.where(s.t < 4, np.radians(35), solution(35, C)(np.maximum(s.t - 4, 0))[0]) * (s.t < 25)
    theta[[500, 700, 900]] = 1.5
    fit = dyn.fit_pendulum(s.csv("t,theta", theta, noise=0.002))
    assert_found(fit, period=2e-4)
    assert 4 <= fit.t[0] < 8 and 20 < fit.t[-1] <= 25
    assert dyn.fit_pendulum(s.csv("t,theta", theta), start=5, end=9).t[[0, -1]] == pytest.approx([5, 9], abs=0.03)


def test_standard_errors_match_the_scatter():
    swings = [Swing(seconds=5, rate=20, seed=seed) for seed in range(10)]
    fits = [dyn.fit_pendulum(s.csv("t,theta (rad)", s.theta, noise=0.02)) for s in swings]
    for name, truth in (("period", PERIOD), ("damping", C), ("rest_angle", 0)):
        scores = [(getattr(fit, name) - truth) / fit.uncertainties[name] for fit in fits]
        assert 0.5 < np.sqrt(np.mean(np.square(scores))) < 1.5


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda s: s.csv("t,theta", solution(35, C)(s.t / 10)[0], noise=0.001), "swing_short"),
        (lambda s: s.csv("t,theta", 0 * s.t), "swing_short"),
        (lambda s: s.csv("t,theta", 0 * s.t, noise=0.01), ("swing_poor", "swing_coarse")),
        (lambda s: s.csv("t,theta", s.t / 5), ("swing_poor", "swing_short")),
        (lambda s: s.csv("t,theta (rad)", 7 * s.t + np.sin(7 * s.t)), ("swing_poor", "swing_short")),
        (lambda s: s.csv("t,theta", np.exp(-s.t)), "swing_short"),
        (lambda s: s.csv("t,speed (m/s)", L * abs(s.omega)), "swing_signal"),
        (lambda s: s.csv("t,theta1,theta2", s.theta, solution(35, C)(1.2 * s.t)[0]), "question"),
        (lambda s: s.csv("t,y", Swing(3, c=0).y, noise=1e-5), "question"),
        (lambda s: s.csv("t,x,y", s.x, s.omega / 5, noise=0.2), ("swing_no_arc", "swing_poor")),
        (lambda s: s.csv("t,ax", 0.2 * s.radial), "swing_axis"),
        (lambda s: s.csv("t (ms),theta", s.theta), "swing_period"),
    ],
)
def test_what_cannot_be_fitted_is_explained(make, code):
    with pytest.raises(dyn.InputError) as caught:
        dyn.fit_pendulum(make(Swing()))
    assert caught.value.code in code


def test_keywords_settle_what_the_file_does_not():
    s = Swing()
    assert_found(dyn.fit_pendulum(s.csv("t,u,v", s.x, s.deg), columns="v", signal="angle", unit="deg"))
    assert_found(dyn.fit_pendulum(s.csv("t,ax", 0.8 * s.radial - 0.5), signal="radial"), period=0.02)


def test_the_template_is_what_it_says():
    fit = dyn.fit_pendulum(examples.swing_csv())
    assert (fit.length, fit.damping) == pytest.approx((examples.SWING["L"], examples.SWING["c"]), abs=1e-3)


@pytest.mark.parametrize("column", [None, "dtheta"])
def test_a_real_encoder(column):
    fit = dyn.fit_pendulum(real_file("measured/single_swing_encoder.csv"), columns=column)
    assert fit.g / fit.length == pytest.approx(64.22, rel=0.005) and 0.05 < fit.damping < 0.067
    assert column or (fit.residual.std() < 0.002 and fit.rest_angle == pytest.approx(np.pi, abs=0.002))


def test_a_real_video():
    fit = dyn.fit_pendulum(real_file("measured/single_swing_video.txt"))
    assert fit.length == pytest.approx(0.65, abs=0.02) and fit.period == pytest.approx(1.65, abs=0.02)
    assert 2 * np.pi / fit.period / fit.damping == pytest.approx(142, rel=0.15) and fit.t[-1] > 116


def test_a_real_double_pendulum_follows_the_engine_and_is_no_single_pendulum():
    path = real_file("measured/double_swing_encoder.csv")
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    upper = Body("upper", WORLD, Revolute(), Inertia(0.093844, (0, -0.108565, 0), (0, 0, 4.3753e-4)))
    lower = Body("lower", 0, Revolute(), Inertia(0.137596, (0, -0.116779, 0), (0, 0, 1.26883e-3)), (0, -0.172719, 0))
    model = Model((upper, lower), (0, -9.80858, 0), (Damper(0, 2.3714e-4), Damper(1, 1e-5)), ABSOLUTE)
    run = dyn.simulate(model, rows[0, 1:3] - np.pi, rows[0, 3:], rows[-1, 0])
    measured = np.column_stack([np.interp(run.t, rows[:, 0], rows[:, k]) for k in (1, 2)]) - np.pi
    assert np.sqrt(np.mean((run.q - measured) ** 2, axis=0)) == pytest.approx([0.026, 0.036], abs=0.002)
    with pytest.raises(dyn.InputError, match="not a free swing"):
        dyn.fit_pendulum(path, columns="theta2")
