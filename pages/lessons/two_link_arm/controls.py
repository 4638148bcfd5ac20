"""The arm's parameters. Which sliders are in front depends on how the arm is driven."""

from typing import Any

from dynamics.control.trajectories import PEAK_SPEEDS
from dynamics.model import GRAVITY
from pages.kit.controls import Parameters, choice, slider, toggle

PATHS = ("move", "circle", "hold")
JOINT_LAWS = ("pd", "pid", "pd_gravity", "feedforward", "computed")
SENSOR_LAWS = ("shaped", "admittance")
TIP_LAWS = ("impedance", *SENSOR_LAWS, "observer")
LAWS = (*JOINT_LAWS, *TIP_LAWS)
MODEL_LAWS = ("feedforward", "computed", *TIP_LAWS)
LIVE_LAWS = ("impedance", "float", *JOINT_LAWS, "servo", *TIP_LAWS[1:])
LAST_NE_STEP = 9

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
_KP = (0.01, 100_000)
_KD = (0, 1000)
_KI = (0, 1_000_000)


def _in_clips_of(*motions: str) -> dict[str, Any]:
    return {"when": {"motion": motions}, "only": "clip"}


def _under(*laws: str) -> dict[str, Any]:
    return {"when": {"motion": PATHS, "control": laws}}


_MOVE = _in_clips_of("move")
_CIRCLE = _in_clips_of("circle")
_MANUAL = _in_clips_of("manual")
_STATE = _in_clips_of("state")
_STEP = _in_clips_of("step")
_REACH = _in_clips_of("reach")
_POSED = _in_clips_of("move", "hold", "step", "manual", "state")
_GOAL = {"motion": ("move",)}
_SERVO: dict[str, Any] = {"when": {"motion": ("step",)}, "live": {"when": {"control": ("servo",)}}}
_GEARED = {"geared": (True,)}

_IN_FRONT = {
    "move": "speed payload m2 l1 l2",
    "circle": "lap_speed payload m2 l1 l2",
    "hold": "q1 q2 payload force l2",
    "reach": "branch tip_speed extension l1 l2",
    "manual": "tau1 tau2 payload force l2",
    "state": "q1 q2 qd1 qd2 qdd1 qdd2 ne_step",
}
_TUNING = {
    "pd": "kp kd extra_payload force",
    "pid": "kp kd ki extra_payload force",
    "pd_gravity": "kp kd extra_payload force use_gravity",
    "feedforward": "kp kd extra_payload use_inertia use_velocity use_gravity",
    "computed": "kp kd extra_payload use_inertia use_velocity use_gravity",
    "impedance": "stiffness damping extra_payload force force_angle",
    "shaped": "stiffness damping apparent_mass extra_payload force",
    "admittance": "stiffness damping apparent_mass extra_payload force",
    "observer": "observer_gain stiffness extra_payload force force_angle",
}
_LIVE = "observer_gain stiffness damping apparent_mass kp kd ki kp1 kd1 ki1 delay anti_windup extra_payload"


class Params(Parameters):
    """Hands on holds a goal that can be dragged, so it has no choice of motion."""

    motion: str = choice(*PATHS, "step", "reach", "manual", "state", only="clip", live={"options": ("hold",)})
    control: str = choice("ideal", "off", *LAWS, when={"motion": PATHS}, live={"options": (*LIVE_LAWS, "off")})
    joint: str = choice("shoulder", "elbow", **_STEP)
    speed: float = slider(0.25, 8, 3, 0.05, "rad/s", limits=(0.05, 25), **_MOVE)
    lap_speed: float = slider(1, 10, 4, 0.1, "rad/s", limits=(0.1, 25), **_CIRCLE)
    tau1: float = slider(-25, 25, 6, 0.1, "N·m", limits=_TORQUE, **_MANUAL)
    tau2: float = slider(-8, 8, 1, 0.05, "N·m", limits=_TORQUE, **_MANUAL)
    kp: float = slider(10, 1600, 400, 10, "1/s²", limits=(0, 100_000), **_under(*JOINT_LAWS))
    kd: float = slider(0, 80, 40, 0.5, "1/s", limits=_KD, **_under(*JOINT_LAWS))
    ki: float = slider(0, 8000, 2000, 50, "1/s³", limits=_KI, **_under("pid"))
    stiffness: float = slider(50, 2000, 300, 10, "N/m", limits=(0, 100_000), **_under(*TIP_LAWS))
    damping: float = slider(0, 150, 40, 1, "N·s/m", limits=(0, 2000), **_under(*TIP_LAWS))
    apparent_mass: float = slider(0.5, 10, 3, 0.1, "kg", limits=(0.1, 1000), **_under(*SENSOR_LAWS))
    observer_gain: float = slider(2, 100, 20, 1, "1/s", limits=(0.01, 1000), **_under("observer"))
    profile: str = choice(*PEAK_SPEEDS, comes_forward=True, **_MOVE)
    step_size: float = slider(1, 90, 5, 1, "°", comes_forward=True, limits=(0.01, 180), **_STEP)
    kp1: float = slider(15, 600, 150, 1, "N·m/rad", limits=_KP, **_SERVO)
    kd1: float = slider(0, 60, 15, 0.1, "N·m·s/rad", limits=_KD, **_SERVO)
    ki1: float = slider(0, 1500, 0, 5, "N·m/(rad·s)", limits=_KI, **_SERVO)
    kp2: float = slider(8, 320, 80, 1, "N·m/rad", limits=_KP, **_SERVO)
    kd2: float = slider(0, 20, 5, 0.1, "N·m·s/rad", limits=_KD, **_SERVO)
    ki2: float = slider(0, 800, 0, 5, "N·m/(rad·s)", limits=_KI, **_SERVO)
    delay: float = slider(1, 60, 5, 1, "ms", limits=(0.5, 500), **_SERVO)
    servo_limit: float = slider(15, 200, 100, 1, "N·m", comes_forward=True, limits=_TORQUE_LIMIT, **_SERVO)
    anti_windup: bool = toggle(**_SERVO)
    branch: str = choice("down", "up", **_REACH)
    tip_speed: float = slider(0.05, 1, 0.2, 0.01, "m/s", limits=(0.01, 10), **_REACH)
    extension: float = slider(60, 99.9, 99.5, 0.1, "%", limits=(30, 99.99), **_REACH)
    bearing: float = slider(-180, 180, 15, 1, "°", limits=_TURN, **_REACH)
    extra_payload: float = slider(0, 3, 0, 0.05, "kg", limits=_LOAD, live={"when": {}}, **_under(*LAWS))
    use_inertia: bool = toggle(True, **_under(*MODEL_LAWS))
    use_velocity: bool = toggle(True, **_under(*MODEL_LAWS))
    use_gravity: bool = toggle(True, **_under("pd_gravity", *MODEL_LAWS))
    use_friction: bool = toggle(True, **_under(*MODEL_LAWS))
    limit1: float = slider(2, 200, 100, 1, "N·m", limits=_TORQUE_LIMIT, **_under(*LAWS, "float"))
    limit2: float = slider(1, 100, 50, 0.5, "N·m", limits=_TORQUE_LIMIT, **_under(*LAWS, "float"))
    plane: str = choice("vertical", "horizontal")
    g: float = slider(0, 25, GRAVITY, 0.01, "m/s²", when={"plane": ("vertical",)}, limits=(0, 300))
    payload: float = slider(0, 5, 0, 0.05, "kg", limits=_LOAD)
    m1: float = slider(0.5, 8, 2, 0.05, "kg", limits=_MASS)
    m2: float = slider(0.5, 8, 1.5, 0.05, "kg", limits=_MASS)
    l1: float = slider(0.2, 1, 0.5, 0.01, "m", limits=_LENGTH)
    l2: float = slider(0.2, 1, 0.4, 0.01, "m", limits=_LENGTH)
    com1: float = slider(0, 100, 44, 1, "%", limits=(0, 100))
    com2: float = slider(0, 100, 45, 1, "%", limits=(0, 100))
    I1: float = slider(0.01, 0.5, 0.05, 0.005, "kg·m²", limits=_INERTIA)
    I2: float = slider(0.01, 0.5, 0.025, 0.005, "kg·m²", limits=_INERTIA)
    force: float = slider(0, 50, 0, 0.5, "N", comes_forward=True, only="clip", limits=(0, 10_000))
    force_angle: float = slider(-180, 180, 120, 1, "°", only="clip", limits=_TURN)
    viscous: float = slider(0, 2, 0, 0.02, "N·m·s", live={"default": 0.2}, limits=(0, 100))
    dry: float = slider(0, 2, 0, 0.02, "N·m", limits=(0, 100))
    q1: float = slider(-180, 180, -60, 1, "°", limits=_TURN, **_POSED)
    q2: float = slider(-180, 180, 60, 1, "°", limits=_ELBOW, **_POSED)
    qd1: float = slider(-8, 8, 1, 0.05, "rad/s", limits=_VELOCITY, **_STATE)
    qd2: float = slider(-8, 8, 2, 0.05, "rad/s", limits=_VELOCITY, **_STATE)
    qdd1: float = slider(-20, 20, 3, 0.1, "rad/s²", limits=_ACCELERATION, **_STATE)
    qdd2: float = slider(-20, 20, -1, 0.1, "rad/s²", limits=_ACCELERATION, **_STATE)
    q1_goal: float = slider(-180, 180, 45, 1, "°", when=_GOAL, live={"default": -10}, limits=_TURN)
    q2_goal: float = slider(-180, 180, 115, 1, "°", when=_GOAL, live={"default": 70}, limits=_ELBOW)
    circle_angle: float = slider(-180, 180, 10, 1, "°", limits=_TURN, **_CIRCLE)
    circle_distance: float = slider(20, 80, 60, 1, "%", limits=(1, 99), **_CIRCLE)
    circle_size: float = slider(10, 95, 70, 1, "%", limits=(1, 99), **_CIRCLE)
    geared: bool = toggle()
    gear: float = slider(1, 160, 100, 1, when=_GEARED, limits=(1, 1000))
    rotor: float = slider(10, 2000, 500, 10, "g·cm²", when=_GEARED, limits=(0, 1_000_000))
    ellipse: bool = toggle(only="clip")
    ne_step: float = slider(0, LAST_NE_STEP, 0, 1, whole=True, comes_forward=True, only="clip")

    def in_front(self) -> list[str]:
        if self.live:
            main = _LIVE
        elif self.motion == "step":
            main = "kp{0} kd{0} ki{0} delay q2 payload anti_windup".format(1 if self.joint == "shoulder" else 2)
        elif law_of(self) in LAWS:
            main = f"{_TUNING[self.control]} speed lap_speed"
        else:
            main = _IN_FRONT[self.motion]
        return ["motion", "control", "joint", *main.split()]


def law_of(p: Params) -> str:
    """What drives the joints: one of `control`'s options, "manual" or "servo". In Hands on it is traced."""
    return {"manual": "manual", "step": "servo", "state": "ideal", "reach": "ideal"}.get(p.motion, p.control)
