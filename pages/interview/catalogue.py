"""The kinds of drill. The engine gives the answer, and a test holds `working`, the route by hand, to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dynamics.analysis import control_exercises, exercises


class Given(NamedTuple):
    """A value drawn from low to high in steps, and never zero. Angles are given in degrees."""

    low: float
    high: float
    step: float
    unit: str


@dataclass(frozen=True)
class Drill:
    page: str
    engine: Callable[..., float]
    givens: dict[str, Given]
    working: dict[str, str]  # name = formula, line by line. The last line is the answer
    unit: str
    slips: dict[str, str] = field(default_factory=dict)  # what the last line becomes with each slip
    least: float = 0.1  # a smaller answer would be a small difference of large numbers


_MASS, _LENGTH, _CENTRE = Given(1, 5, 0.5, "kg"), Given(0.4, 0.9, 0.05, "m"), Given(0.15, 0.35, 0.05, "m")
_STRING, _INERTIA = Given(0.4, 2.5, 0.1, "m"), Given(0.02, 0.09, 0.01, "kg·m²")
_ACUTE, _ANGLE, _RATE = Given(15, 75, 5, "°"), Given(-140, 140, 5, "°"), Given(-4, 4, 0.5, "rad/s")
_FORCE, _TILT = Given(-30, 30, 5, "N"), Given(-40, 40, 5, "°")

DYNAMICS_DRILLS = {
    "swing": Drill(
        "pendulum",
        exercises.pendulum_acceleration,
        {"L": _STRING, "c": Given(0.2, 1, 0.1, "s⁻¹"), "theta": _ANGLE, "thetad": _RATE},
        {"thetadd": "-(g/L) sin theta - c thetad"},
        "rad/s²",
        {"small_angle": "-g/L theta - c thetad", "one_sign": "-g/L sin theta + c thetad"},
    ),
    "bottom": Drill(
        "pendulum",
        exercises.speed_at_bottom,
        {"L": _STRING, "theta0": Given(50, 160, 5, "°")},
        {"w": "sqrt(2 g (1 - cos theta0)/L)"},
        "rad/s",
        {"missing_two": "sqrt(g (1 - cos theta0)/L)", "small_angle": "theta0 sqrt(g/L)"},
    ),
    "rod": Drill(
        "pendulum",
        exercises.rod_period,
        {"m": _MASS, "L": _STRING},
        {"Io": "m L^2/12 + m (L/2)^2", "T0": "2 pi sqrt(2 Io/(m g L))"},
        "s",
        {"point_mass": "2 pi sqrt(L/g)", "no_rotation": "2 pi sqrt(L/(2 g))", "missing_two": "2 pi sqrt(Io/(m g L))"},
    ),
    "energy": Drill(
        "double_pendulum",
        exercises.double_pendulum_energy,
        {"m1": _MASS, "m2": _MASS, "L1": _LENGTH, "L2": _LENGTH}
        | {"theta1": _ACUTE, "theta2": _ANGLE, "thetad1": _RATE, "thetad2": _RATE},
        {
            "v1": "L1 thetad1",
            "u": "L2 thetad2",
            "T": "1/2 m1 v1^2 + 1/2 m2 (v1^2 + u^2 + 2 v1 u cos(theta1 - theta2))",
        },
        "J",
        {
            "missing_two": "1/2 m1 v1^2 + 1/2 m2 (v1^2 + u^2 + v1 u cos(theta1 - theta2))",
            "relative": "m1 v1^2/2 + m2/2 (v1^2 + (u + L2 thetad1)^2 + 2 v1 (u + L2 thetad1) cos theta2)",
        },
    ),
    "inertia": Drill(
        "two_link_arm",
        exercises.shoulder_inertia,
        {"m1": _MASS, "m2": _MASS, "l1": _LENGTH, "lc1": _CENTRE, "lc2": _CENTRE}
        | {"I1": _INERTIA, "I2": _INERTIA, "q2": _ANGLE},
        {"dsq": "l1^2 + lc2^2 + 2 l1 lc2 cos q2", "M11": "I1 + m1 lc1^2 + I2 + m2 dsq"},
        "kg·m²",
        {
            "missing_two": "M11 - m2 l1 lc2 cos q2",
            "one_sign": "M11 - 4 m2 l1 lc2 cos q2",
            "no_rotation": "M11 - I1 - I2",
        },
    ),
    "gravity": Drill(
        "two_link_arm",
        exercises.shoulder_gravity,
        {"m1": _MASS, "m2": _MASS, "l1": _LENGTH, "lc1": _CENTRE, "lc2": _CENTRE, "q1": _ACUTE, "q2": _ANGLE},
        {"x1": "lc1 cos q1", "x2": "l1 cos q1 + lc2 cos(q1 + q2)", "G1": "g (m1 x1 + m2 x2)"},
        "N·m",
        {
            "absolute": "g (m1 x1 + m2 (l1 cos q1 + lc2 cos q2))",
            "sine": "g (m1 lc1 sin q1 + m2 (l1 sin q1 + lc2 sin(q1 + q2)))",
        },
    ),
    "force": Drill(
        "two_link_arm",
        exercises.shoulder_against_force,
        {"l1": _LENGTH, "l2": _LENGTH, "q1": _ACUTE, "q2": _ANGLE, "Fx": _FORCE, "Fy": _FORCE},
        {"J11": "-l1 sin q1 - l2 sin(q1 + q2)", "J21": "l1 cos q1 + l2 cos(q1 + q2)", "tau1": "-(J11 Fx + J21 Fy)"},
        "N·m",
        {
            "absolute": "(l1 sin q1 + l2 sin q2) Fx - (l1 cos q1 + l2 cos q2) Fy",
            "transpose": "-(J11 Fx - l2 sin(q1 + q2) Fy)",
            "one_sign": "J11 Fx - J21 Fy",
        },
    ),
    "velocity": Drill(
        "coriolis",
        exercises.shoulder_velocity_torque,
        {"m2": _MASS, "l1": _LENGTH, "lc2": _CENTRE, "q2": _ANGLE, "qd1": _RATE, "qd2": _RATE},
        {"k": "m2 l1 lc2 sin q2", "h1": "-k (2 qd1 qd2 + qd2^2)"},
        "N·m",
        {"missing_two": "-k (qd1 qd2 + qd2^2)", "no_square": "-2 k qd1 qd2"},
    ),
    "bead": Drill(
        "coriolis",
        exercises.bead_drive_torque,
        {
            "m": Given(0.1, 0.9, 0.1, "kg"),
            "r": _LENGTH,
            "rd": Given(-2, 2, 0.1, "m/s"),
            "Omega": Given(2, 9, 1, "rad/s"),
        },
        {"Fc": "2 m Omega rd", "tau": "Fc r"},
        "N·m",
        {"missing_two": "m Omega rd r"},
    ),
    "thrust": Drill(
        "quadrotor",
        exercises.level_flight_thrust,
        {"m": Given(0.5, 2.5, 0.1, "kg"), "phi": _TILT, "theta": _TILT},
        {"F": "m g/(cos phi cos theta)"},
        "N",
        {"no_tilt": "m g", "times_cosine": "m g cos phi cos theta"},
    ),
    "yaw": Drill(
        "rigid_body",
        exercises.yaw_rate,
        {"phi": _ACUTE, "theta": _ACUTE, "q": Given(-1, 1, 0.1, "rad/s"), "r": Given(-1, 1, 0.1, "rad/s")},
        {"psid": "(q sin phi + r cos phi)/cos theta"},
        "rad/s",
        {"body_rate": "r", "one_sign": "(r cos phi - q sin phi)/cos theta"},
    ),
    "spin": Drill(
        "rigid_body",
        exercises.free_spin_acceleration,
        {"Ixx": Given(0.2, 0.3, 0.02, "kg·m²"), "Iyy": Given(0.34, 0.4, 0.02, "kg·m²")}
        | {"Izz": Given(0.44, 0.52, 0.02, "kg·m²"), "wx": _RATE, "wz": _RATE},
        {"wdy": "(Izz - Ixx) wz wx/Iyy"},
        "rad/s²",
        {"no_gyroscopic": "0"},
    ),
    "product": Drill(
        "rigid_body",
        exercises.turned_product,
        {"Ia": Given(0.1, 0.9, 0.1, "kg·m²"), "Ib": Given(1, 2.5, 0.1, "kg·m²"), "alpha": _ACUTE},
        {"Ixy": "(Ia - Ib) sin alpha cos alpha"},
        "kg·m²",
    ),
    "tension": Drill(
        "constraints",
        exercises.rod_tension,
        {"m": _MASS, "L": _STRING, "theta": _ACUTE, "thetad": _RATE},
        {"Ft": "m g cos theta + m L thetad^2"},
        "N",
        {"one_sign": "m g cos theta - m L thetad^2", "sine": "m g sin theta + m L thetad^2", "static": "m g cos theta"},
    ),
    "gear": Drill(
        "robot",
        exercises.geared_acceleration,
        {"Il": Given(0.5, 4, 0.5, "kg·m²"), "Im": Given(0.0001, 0.0009, 0.0001, "kg·m²")}
        | {"N": Given(50, 160, 10, ""), "taum": Given(0.2, 1.5, 0.1, "N·m")},
        {"M": "Il + N^2 Im", "qdd": "N taum/M"},
        "rad/s²",
        {"gear_squared": "N taum/(Il + N Im)", "gear_torque": "taum/M"},
    ),
    "payload": Drill(
        "identification",
        exercises.payload_mass,
        {"l1": _LENGTH, "l2": Given(0.2, 0.4, 0.05, "m"), "q1": Given(10, 45, 5, "°"), "q2": Given(-90, 60, 5, "°")}
        | {"dtau1": Given(4, 20, 0.5, "N·m")},
        {"Y": "g (l1 cos q1 + l2 cos(q1 + q2))", "m": "dtau1/Y"},
        "kg",
        {"absolute": "dtau1/(g (l1 cos q1 + l2 cos q2))", "weight": "m g"},
    ),
}

_CONTROL_DRILLS = {
    "lqr": Drill(
        "pendulum",
        control_exercises.balancing_gain,
        {"m": Given(0.2, 1.5, 0.1, "kg"), "L": _LENGTH, "Q": Given(20, 200, 10, ""), "R": Given(0.5, 4, 0.5, "")},
        {"k": "m g L", "K1": "k + sqrt(k^2 + Q/R)"},
        "N·m/rad",
        {"no_stiffness": "sqrt(Q/R)", "one_sign": "sqrt(k^2 + Q/R) - k"},
    ),
    "damping": Drill(
        "two_link_arm",
        control_exercises.derivative_gain,
        {"M": Given(1.5, 6, 0.5, "kg·m²"), "Kp": Given(100, 900, 50, "N·m/rad"), "zeta": Given(0.5, 0.9, 0.1, "")},
        {"wn": "sqrt(Kp/M)", "Kd": "2 zeta wn M"},
        "N·m·s/rad",
        {"missing_two": "zeta wn M", "no_inertia": "2 zeta wn"},
    ),
    "delay": Drill(
        "two_link_arm",
        control_exercises.delay_margin,
        {"phi": Given(30, 75, 5, "°"), "wc": Given(2, 8, 0.5, "rad/s")},
        {"T": "phi/wc"},
        "s",
        {"hertz": "phi/(2 pi wc)"},
    ),
    "trapezoid": Drill(
        "two_link_arm",
        control_exercises.trapezoid_time,
        {"D": Given(1.5, 3, 0.1, "rad"), "v": Given(1, 2, 0.25, "rad/s"), "a": Given(3, 8, 1, "rad/s²")},
        {"ta": "v/a", "T": "D/v + ta"},
        "s",
        {"no_ramps": "D/v", "two_ramps": "D/v + 2 ta"},
    ),
    "singular": Drill(
        "two_link_arm",
        control_exercises.elbow_velocity,
        {"l1": _LENGTH, "l2": _LENGTH, "q2": Given(5, 40, 5, "°"), "v": Given(0.1, 0.5, 0.1, "m/s")},
        {"r": "sqrt(l1^2 + l2^2 + 2 l1 l2 cos q2)", "qd2": "-r v/(l1 l2 sin q2)"},
        "rad/s",
        {"sine": "-r v/(l1 l2 cos q2)"},
    ),
    "complementary": Drill(
        "rigid_body",
        control_exercises.complementary_offset,
        {
            "alpha": Given(0.96, 0.995, 0.005, ""),
            "dt": Given(0.002, 0.01, 0.002, "s"),
            "b": Given(0.005, 0.03, 0.005, "rad/s"),
        },
        {"tau": "alpha dt/(1 - alpha)", "E": "b tau"},
        "rad",
        least=0.001,
    ),
    "kalman": Drill(
        "flight_log",
        control_exercises.kalman_estimate,
        {"x": Given(1, 5, 0.5, "m"), "P": Given(0.1, 0.5, 0.1, "m²"), "Q": Given(0.1, 0.5, 0.1, "m²")}
        | {"z": Given(6, 10, 0.5, "m"), "R": Given(0.5, 2, 0.5, "m²")},
        {"K": "(P + Q)/(P + Q + R)", "x1": "x + K (z - x)"},
        "m",
        {"no_prediction": "x + P/(P + R) (z - x)", "swapped_weights": "z + K (x - z)"},
    ),
    "cone": Drill(
        "constraints",
        control_exercises.greatest_acceleration,
        {"mu": Given(0.2, 0.9, 0.1, ""), "ay": Given(-4, 4, 0.5, "m/s²")},
        {"ax": "mu (g + ay)"},
        "m/s²",
        {"normal_force": "mu g", "one_sign": "mu (g - ay)"},
    ),
}
DRILLS = DYNAMICS_DRILLS | _CONTROL_DRILLS
