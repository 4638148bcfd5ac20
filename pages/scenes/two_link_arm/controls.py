"""The arm's controls. Which sliders are in front depends on how the arm is driven."""

from dataclasses import replace

from pages.kit.controls import Choice, Control, Slider, Toggle, Values

PATHS = ("move", "circle", "hold")
JOINT_LAWS = ("pid", "pd_gravity", "feedforward", "computed")
LAWS = (*JOINT_LAWS, "impedance")
MODEL_LAWS = ("feedforward", "computed", "impedance")
LAST_NE_STEP = 9

CHOICES = (
    Choice("motion", (*PATHS, "manual"), main=True),
    Choice("control", ("ideal", "off", *LAWS), main=True, when={"motion": PATHS}),
)

_MOVE, _CIRCLE, _MANUAL = ({"motion": (name,)} for name in ("move", "circle", "manual"))
_POSED = {"motion": ("move", "hold", "manual")}


def _under(*laws: str) -> dict[str, tuple[str, ...]]:
    return {"motion": PATHS, "control": laws}


_REST: tuple[Control, ...] = (
    Slider("speed", 0.25, 8, 3, 0.05, "rad/s", when=_MOVE),
    Slider("lap_speed", 1, 10, 4, 0.1, "rad/s", when=_CIRCLE),
    Slider("tau1", -25, 25, 6, 0.1, "N·m", when=_MANUAL),
    Slider("tau2", -8, 8, 1, 0.05, "N·m", when=_MANUAL),
    Slider("kp", 10, 1600, 400, 10, "1/s²", when=_under(*JOINT_LAWS)),
    Slider("kd", 0, 80, 40, 0.5, "1/s", when=_under(*JOINT_LAWS)),
    Slider("ki", 0, 8000, 2000, 50, "1/s³", when=_under("pid")),
    Slider("stiffness", 50, 2000, 300, 10, "N/m", when=_under("impedance")),
    Slider("damping", 0, 150, 40, 1, "N·s/m", when=_under("impedance")),
    Slider("extra_payload", 0, 3, 0, 0.05, "kg", when=_under(*LAWS)),
    Toggle("use_inertia", True, when=_under(*MODEL_LAWS)),
    Toggle("use_velocity", True, when=_under(*MODEL_LAWS)),
    Toggle("use_gravity", True, when=_under("pd_gravity", *MODEL_LAWS)),
    Toggle("use_friction", True, when=_under(*MODEL_LAWS)),
    Slider("limit1", 2, 200, 100, 1, "N·m", when=_under(*LAWS)),
    Slider("limit2", 1, 100, 50, 0.5, "N·m", when=_under(*LAWS)),
    Choice("plane", ("vertical", "horizontal")),
    Slider("payload", 0, 5, 0, 0.05, "kg"),
    Slider("m1", 0.5, 8, 2, 0.05, "kg"),
    Slider("m2", 0.5, 8, 1.5, 0.05, "kg"),
    Slider("l1", 0.2, 0.8, 0.5, 0.01, "m"),
    Slider("l2", 0.2, 0.8, 0.4, 0.01, "m"),
    Slider("com1", 0, 100, 44, 1, "%"),
    Slider("com2", 0, 100, 45, 1, "%"),
    Slider("I1", 0.01, 0.5, 0.05, 0.005, "kg·m²"),
    Slider("I2", 0.01, 0.5, 0.025, 0.005, "kg·m²"),
    Slider("force", 0, 50, 0, 0.5, "N"),
    Slider("force_angle", -180, 180, 120, 1, "°"),
    Slider("viscous", 0, 2, 0, 0.02, "N·m·s"),
    Slider("dry", 0, 2, 0, 0.02, "N·m"),
    Slider("q1", -180, 180, -60, 1, "°", when=_POSED),
    Slider("q2", -180, 180, 60, 1, "°", when=_POSED),
    Slider("q1_goal", -180, 180, 45, 1, "°", when=_MOVE),
    Slider("q2_goal", -180, 180, 115, 1, "°", when=_MOVE),
    Slider("circle_angle", -180, 180, 10, 1, "°", when=_CIRCLE),
    Slider("circle_distance", 20, 80, 60, 1, "%", when=_CIRCLE),
    Slider("circle_size", 10, 95, 70, 1, "%", when=_CIRCLE),
    Toggle("geared"),
    Slider("gear", 1, 160, 100, 1, when={"geared": (True,)}),
    Slider("rotor", 10, 2000, 500, 10, "g·cm²", when={"geared": (True,)}),
    Toggle("ellipse"),
    Slider("ne_step", 0, LAST_NE_STEP, 0, 1, whole=True),
)

_PACE = {
    "move": ("speed",),
    "circle": ("lap_speed",),
    "hold": ("q1", "q2"),
    "manual": ("tau1", "tau2"),
}
_TUNING = {
    "pid": ("kp", "kd", "ki", "extra_payload", "force"),
    "pd_gravity": ("kp", "kd", "extra_payload", "force", "use_gravity"),
    "feedforward": ("kp", "kd", "extra_payload", "use_inertia", "use_velocity", "use_gravity"),
    "computed": ("kp", "kd", "extra_payload", "use_inertia", "use_velocity", "use_gravity"),
    "impedance": ("stiffness", "damping", "extra_payload", "force", "force_angle"),
}


def law_of(v: Values) -> str:
    """What drives the joints: one of `control`'s options, or "manual"."""
    return "manual" if v.motion == "manual" else v.control


def more_controls(v: Values) -> list[Control]:
    pace = _PACE[v.motion]
    if tuning := _TUNING.get(law_of(v)):
        main = (*tuning, *(() if v.motion == "hold" else pace))
    else:
        main = (*pace, "ne_step", "payload", "force", "l2", "m2")[:6]
    return [replace(control, main=True) if control.name in main else control for control in _REST]
