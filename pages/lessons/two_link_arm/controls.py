"""The arm's controls. Which sliders are in front depends on how the arm is driven."""

from dataclasses import replace

from dynamics.control.trajectories import PEAK_SPEEDS
from pages.kit.controls import Choice, Control, Slider, Toggle, Values

PATHS = ("move", "circle", "hold")
JOINT_LAWS = ("pd", "pid", "pd_gravity", "feedforward", "computed")
SENSOR_LAWS = ("shaped", "admittance")
TIP_LAWS = ("impedance", *SENSOR_LAWS, "observer")
LAWS = (*JOINT_LAWS, *TIP_LAWS)
MODEL_LAWS = ("feedforward", "computed", *TIP_LAWS)
LAST_NE_STEP = 9

CHOICES = (
    Choice("motion", (*PATHS, "step", "reach", "manual", "state"), main=True),
    Choice("control", ("ideal", "off", *LAWS), main=True, when={"motion": PATHS}),
    Choice("joint", ("shoulder", "elbow"), main=True, when={"motion": ("step",)}),
)

_MOVE = {"motion": ("move",)}
_CIRCLE = {"motion": ("circle",)}
_MANUAL = {"motion": ("manual",)}
_STATE = {"motion": ("state",)}
_STEP = {"motion": ("step",)}
_REACH = {"motion": ("reach",)}
_POSED = {"motion": ("move", "hold", "step", "manual", "state")}
_GEARED = {"geared": (True,)}

# What can be typed
_MASS = (0.001, 1000)
_LOAD = (0, 1000)
_LENGTH = (0.05, 5)
_INERTIA = (0, 1000)
_TORQUE = (-10_000, 10_000)
_TORQUE_LIMIT = (0.001, 100_000)
_TURN = (-360, 360)
_ELBOW = (-180, 180)  # beyond this the forearm would pass through the upper arm
_VELOCITY = (-100, 100)
_ACCELERATION = (-10_000, 10_000)


def _under(*laws: str) -> dict[str, tuple[str, ...]]:
    return {"motion": PATHS, "control": laws}


def _servo_gains(joint: int, kp: float, kd: float) -> list[Control]:
    return [
        Slider(f"kp{joint}", kp / 10, 4 * kp, kp, 1, "N·m/rad", when=_STEP, limits=(0.01, 100_000)),
        Slider(f"kd{joint}", 0, 4 * kd, kd, 0.1, "N·m·s/rad", when=_STEP, limits=(0, 1000)),
        Slider(f"ki{joint}", 0, 10 * kp, 0, 5, "N·m/(rad·s)", when=_STEP, limits=(0, 1_000_000)),
    ]


SLIDERS: tuple[Control, ...] = (
    Slider("speed", 0.25, 8, 3, 0.05, "rad/s", when=_MOVE, limits=(0.05, 25)),
    Slider("lap_speed", 1, 10, 4, 0.1, "rad/s", when=_CIRCLE, limits=(0.1, 25)),
    Slider("tau1", -25, 25, 6, 0.1, "N·m", when=_MANUAL, limits=_TORQUE),
    Slider("tau2", -8, 8, 1, 0.05, "N·m", when=_MANUAL, limits=_TORQUE),
    Slider("kp", 10, 1600, 400, 10, "1/s²", when=_under(*JOINT_LAWS), limits=(0, 100_000)),
    Slider("kd", 0, 80, 40, 0.5, "1/s", when=_under(*JOINT_LAWS), limits=(0, 1000)),
    Slider("ki", 0, 8000, 2000, 50, "1/s³", when=_under("pid"), limits=(0, 1_000_000)),
    Slider("stiffness", 50, 2000, 300, 10, "N/m", when=_under(*TIP_LAWS), limits=(0, 100_000)),
    Slider("damping", 0, 150, 40, 1, "N·s/m", when=_under(*TIP_LAWS), limits=(0, 2000)),
    Slider("apparent_mass", 0.5, 10, 3, 0.1, "kg", when=_under(*SENSOR_LAWS), limits=(0.1, 1000)),
    Slider("observer_gain", 2, 100, 20, 1, "1/s", when=_under("observer"), limits=(0.01, 1000)),
    Choice("profile", tuple(PEAK_SPEEDS), comes_forward=True, when=_MOVE),
    Slider("step_size", 1, 90, 5, 1, "°", comes_forward=True, when=_STEP, limits=(0.01, 180)),
    *_servo_gains(1, 150, 15),
    *_servo_gains(2, 80, 5),
    Slider("delay", 1, 60, 5, 1, "ms", when=_STEP, limits=(0.5, 500)),
    Slider("servo_limit", 15, 200, 100, 1, "N·m", comes_forward=True, when=_STEP, limits=_TORQUE_LIMIT),
    Toggle("anti_windup", when=_STEP),
    Choice("branch", ("down", "up"), when=_REACH),
    Slider("tip_speed", 0.05, 1, 0.2, 0.01, "m/s", when=_REACH, limits=(0.01, 10)),
    Slider("extension", 60, 99.9, 99.5, 0.1, "%", when=_REACH, limits=(30, 99.99)),
    Slider("bearing", -180, 180, 15, 1, "°", when=_REACH, limits=_TURN),
    Slider("extra_payload", 0, 3, 0, 0.05, "kg", when=_under(*LAWS), limits=_LOAD),
    Toggle("use_inertia", True, when=_under(*MODEL_LAWS)),
    Toggle("use_velocity", True, when=_under(*MODEL_LAWS)),
    Toggle("use_gravity", True, when=_under("pd_gravity", *MODEL_LAWS)),
    Toggle("use_friction", True, when=_under(*MODEL_LAWS)),
    Slider("limit1", 2, 200, 100, 1, "N·m", when=_under(*LAWS), limits=_TORQUE_LIMIT),
    Slider("limit2", 1, 100, 50, 0.5, "N·m", when=_under(*LAWS), limits=_TORQUE_LIMIT),
    Choice("plane", ("vertical", "horizontal")),
    Slider("g", 0, 25, 9.81, 0.01, "m/s²", when={"plane": ("vertical",)}, limits=(0, 300)),
    Slider("payload", 0, 5, 0, 0.05, "kg", limits=_LOAD),
    Slider("m1", 0.5, 8, 2, 0.05, "kg", limits=_MASS),
    Slider("m2", 0.5, 8, 1.5, 0.05, "kg", limits=_MASS),
    Slider("l1", 0.2, 1, 0.5, 0.01, "m", limits=_LENGTH),
    Slider("l2", 0.2, 1, 0.4, 0.01, "m", limits=_LENGTH),
    Slider("com1", 0, 100, 44, 1, "%", limits=(0, 100)),
    Slider("com2", 0, 100, 45, 1, "%", limits=(0, 100)),
    Slider("I1", 0.01, 0.5, 0.05, 0.005, "kg·m²", limits=_INERTIA),
    Slider("I2", 0.01, 0.5, 0.025, 0.005, "kg·m²", limits=_INERTIA),
    Slider("force", 0, 50, 0, 0.5, "N", comes_forward=True, limits=(0, 10_000)),
    Slider("force_angle", -180, 180, 120, 1, "°", limits=_TURN),
    Slider("viscous", 0, 2, 0, 0.02, "N·m·s", limits=(0, 100)),
    Slider("dry", 0, 2, 0, 0.02, "N·m", limits=(0, 100)),
    Slider("q1", -180, 180, -60, 1, "°", when=_POSED, limits=_TURN),
    Slider("q2", -180, 180, 60, 1, "°", when=_POSED, limits=_ELBOW),
    Slider("qd1", -8, 8, 1, 0.05, "rad/s", when=_STATE, limits=_VELOCITY),
    Slider("qd2", -8, 8, 2, 0.05, "rad/s", when=_STATE, limits=_VELOCITY),
    Slider("qdd1", -20, 20, 3, 0.1, "rad/s²", when=_STATE, limits=_ACCELERATION),
    Slider("qdd2", -20, 20, -1, 0.1, "rad/s²", when=_STATE, limits=_ACCELERATION),
    Slider("q1_goal", -180, 180, 45, 1, "°", when=_MOVE, limits=_TURN),
    Slider("q2_goal", -180, 180, 115, 1, "°", when=_MOVE, limits=_ELBOW),
    Slider("circle_angle", -180, 180, 10, 1, "°", when=_CIRCLE, limits=_TURN),
    Slider("circle_distance", 20, 80, 60, 1, "%", when=_CIRCLE, limits=(1, 99)),
    Slider("circle_size", 10, 95, 70, 1, "%", when=_CIRCLE, limits=(1, 99)),
    Toggle("geared"),
    Slider("gear", 1, 160, 100, 1, when=_GEARED, limits=(1, 1000)),
    Slider("rotor", 10, 2000, 500, 10, "g·cm²", when=_GEARED, limits=(0, 1_000_000)),
    Toggle("ellipse"),
    Slider("ne_step", 0, LAST_NE_STEP, 0, 1, whole=True, comes_forward=True),
)

_IN_FRONT = {
    "move": ("speed", "payload", "m2", "l1", "l2"),
    "circle": ("lap_speed", "payload", "m2", "l1", "l2"),
    "hold": ("q1", "q2", "payload", "force", "l2"),
    "reach": ("branch", "tip_speed", "extension", "l1", "l2"),
    "manual": ("tau1", "tau2", "payload", "force", "l2"),
    "state": ("q1", "q2", "qd1", "qd2", "qdd1", "qdd2"),
}
_TUNING = {
    "pd": ("kp", "kd", "extra_payload", "force"),
    "pid": ("kp", "kd", "ki", "extra_payload", "force"),
    "pd_gravity": ("kp", "kd", "extra_payload", "force", "use_gravity"),
    "feedforward": ("kp", "kd", "extra_payload", "use_inertia", "use_velocity", "use_gravity"),
    "computed": ("kp", "kd", "extra_payload", "use_inertia", "use_velocity", "use_gravity"),
    "impedance": ("stiffness", "damping", "extra_payload", "force", "force_angle"),
    "shaped": ("stiffness", "damping", "apparent_mass", "extra_payload", "force"),
    "admittance": ("stiffness", "damping", "apparent_mass", "extra_payload", "force"),
    "observer": ("observer_gain", "stiffness", "extra_payload", "force", "force_angle"),
}


def law_of(v: Values) -> str:
    """What drives the joints: one of `control`'s options, "manual" or "servo"."""
    return {"manual": "manual", "step": "servo", "state": "ideal", "reach": "ideal"}.get(v.motion, v.control)


def more_controls(v: Values) -> list[Control]:
    law = law_of(v)
    if law == "servo":
        number = 1 if v.joint == "shoulder" else 2
        main: tuple[str, ...] = (f"kp{number}", f"kd{number}", f"ki{number}", "delay", "q2", "payload", "anti_windup")
    else:
        main = (*_TUNING[law], "speed", "lap_speed") if law in LAWS else _IN_FRONT[v.motion]
    return [replace(control, main=control.name in main) for control in SLIDERS]
