"""The controls: their URL keys, ranges and defaults."""

from dynamics.constraints.motion import CORRECTIONS
from dynamics.model import GRAVITY
from dynamics.systems.joint_gallery import JOINTS
from pages.kit.controls import Choice, Slider, Toggle
from pages.lessons.constraints import delta, elements, foot, joints, linkages, pendulums, slopes, swing

RUNS = {
    "four_bar": linkages.run_four_bar,
    "slider_crank": linkages.run_slider_crank,
    "swing": swing.run,
    "delta": delta.run,
    "pendulum": pendulums.run,
    "double_pendulum": pendulums.run,
    "skate": slopes.run_skate,
    "wheel": slopes.run_wheel,
    "foot": foot.run,
    "joints": joints.run,
    "elements": elements.run,
}


def _on(*mechanisms: str, **others: str) -> dict[str, tuple[str, ...]]:
    return {"mechanism": mechanisms} | {name: (value,) for name, value in others.items()}


CRANKS = ("four_bar", "slider_crank")
PENDULUMS = ("pendulum", "double_pendulum")
_UNDER_GRAVITY = (*CRANKS, *PENDULUMS, "swing", "delta", "skate", "wheel")

# What can be typed
_LINKS = (0.01, 5)  # m
_RODS = (0.1, 5)  # m
_MASSES = (0.01, 100)  # kg
_TURNS = (-360, 360)

CONTROLS = (
    Choice("mechanism", tuple(RUNS), main=True),
    # The four-bar and the slider-crank
    Choice("drive", ("speed", "torque"), main=True, when=_on(*CRANKS)),
    Slider("crank", 0.05, 0.4, 0.1, 0.01, "m", limits=_LINKS, main=True, when=_on(*CRANKS)),
    Slider("coupler", 0.1, 0.6, 0.35, 0.01, "m", limits=_LINKS, main=True, when=_on(*CRANKS)),
    Slider("rocker", 0.1, 0.6, 0.3, 0.01, "m", limits=_LINKS, main=True, when=_on("four_bar")),
    Slider("ground", 0.1, 0.8, 0.4, 0.01, "m", limits=_LINKS, main=True, when=_on("four_bar")),
    Slider("piston", 0.1, 3, 0.5, 0.05, "kg", limits=_MASSES, main=True, when=_on("slider_crank")),
    Slider("load", 0, 20, 0, 0.5, "N", limits=(-1000, 1000), main=True, when=_on("slider_crank")),
    Slider("speed", 0.5, 12, 5, 0.1, "rad/s", limits=(0.01, 60), main=True, when=_on(*CRANKS, drive="speed")),
    Slider("torque", -1, 1, 0.5, 0.02, "N·m", limits=(-50, 50), main=True, when=_on(*CRANKS, drive="torque")),
    Slider("angle", -180, 180, 60, 1, "°", limits=_TURNS, main=True, when=_on(*CRANKS)),
    Slider("damping", 0.05, 0.5, 0.1, 0.01, "N·m·s", limits=(0, 5), when=_on(*CRANKS, drive="torque")),
    Choice("branch", ("open", "crossed"), when=_on("four_bar")),
    Toggle("spatial", when=_on("four_bar")),
    Slider("pen_along", -1, 2, 0.5, 0.05, limits=(-5, 5), when=_on("four_bar")),
    Slider("pen_across", -1, 1, 0.4, 0.05, limits=(-5, 5), when=_on("four_bar")),
    Slider("density", 1, 5, 2, 0.1, "kg/m", limits=(0.1, 50), when=_on(*CRANKS, "swing")),
    # The pendulums and the swing
    Choice("correction", ("accurate", *CORRECTIONS), main=True, when=_on(*PENDULUMS)),
    Choice("middle", ("parallel", "slanted", "absent"), main=True, when=_on("swing")),
    Slider("theta0", -180, 180, 90, 1, "°", limits=_TURNS, main=True, when=_on(*PENDULUMS)),
    Slider("theta2", -180, 180, 45, 1, "°", limits=_TURNS, main=True, when=_on("double_pendulum")),
    Slider("release", -75, 75, 40, 1, "°", limits=(-85, 85), main=True, when=_on("swing")),
    Slider("L", 0.5, 2, 1, 0.01, "m", limits=_RODS, main=True, when=_on(*PENDULUMS, "swing")),
    Slider("m", 0.5, 3, 1, 0.05, "kg", limits=_MASSES, main=True, when=_on(*PENDULUMS)),
    Slider("L2", 0.5, 2, 1, 0.01, "m", limits=_RODS, when=_on("double_pendulum")),
    Slider("m2", 0.5, 3, 1, 0.05, "kg", limits=_MASSES, when=_on("double_pendulum")),
    Choice("form", ("distance", "squared"), when=_on(*PENDULUMS)),
    Slider("h", 2, 10, 4, 1, "ms", limits=(0.5, 20), when=_on(*CRANKS, *PENDULUMS)),
    Slider("alpha", 1, 40, 20, 1, "1/s", limits=(0, 1000), when=_on(*CRANKS, *PENDULUMS)),
    # The Delta robot
    Slider("lap_speed", 1, 15, 4, 0.1, "rad/s", limits=(0.2, 40), main=True, when=_on("delta")),
    Slider("radius", 0, 0.25, 0.15, 0.01, "m", limits=(0, 1), main=True, when=_on("delta")),
    Slider("depth", 0.35, 0.65, 0.48, 0.01, "m", limits=(0.1, 2), main=True, when=_on("delta")),
    Slider("payload", 0, 3, 0.5, 0.05, "kg", limits=(0, 100), main=True, when=_on("delta")),
    Slider("arm", 0.15, 0.35, 0.25, 0.01, "m", limits=(0.05, 1), main=True, when=_on("delta")),
    Slider("forearm", 0.4, 0.7, 0.55, 0.01, "m", limits=(0.1, 2), main=True, when=_on("delta")),
    # The skate and the wheel
    Slider("slope", 0, 20, 10, 0.5, "°", limits=(0, 60), main=True, when=_on("skate", "wheel")),
    Slider("spin", -3, 3, 1.2, 0.05, "rad/s", limits=(-20, 20), main=True, when=_on("skate")),
    Slider("push", 0, 2, 0, 0.05, "m/s", limits=(-10, 10), main=True, when=_on("skate")),
    Slider("offset", 0, 0.2, 0, 0.005, "m", limits=(-0.3, 0.3), main=True, when=_on("skate")),
    # The body on a foot
    Slider("mu", 0.05, 1.2, 0.6, 0.01, limits=(0.01, 10), main=True, when=_on("foot")),
    Slider("sway", 0.01, 0.15, 0.06, 0.005, "m", limits=(0, 1), main=True, when=_on("foot")),
    Slider("sway_rate", 0.5, 2.5, 1.3, 0.05, "Hz", limits=(0.1, 10), main=True, when=_on("foot")),
    Slider("body_mass", 5, 80, 30, 1, "kg", limits=(0.1, 1000), main=True, when=_on("foot")),
    Slider("height", 0.5, 1.2, 0.8, 0.01, "m", limits=(0.2, 3), main=True, when=_on("foot")),
    # The seven joints
    Choice("joint", ("all", *JOINTS), main=True, when=_on("joints")),
    Slider("kick", 0, 1.2, 0.6, 0.02, "N·s", limits=(0, 2), main=True, when=_on("joints")),
    Slider("tether", 4, 20, 9, 0.5, "N/m", limits=(1, 200), main=True, when=_on("joints")),
    # The force elements
    Slider("force", 0, 10, 5, 0.1, "N", limits=(0, 200), main=True, when=_on("elements")),
    Slider("frequency", 0.2, 2, 0.7, 0.01, "Hz", limits=(0, 10), main=True, when=_on("elements")),
    Slider("k", 15, 80, 25, 1, "N/m", limits=(0, 2000), main=True, when=_on("elements")),
    Slider("b", 0, 10, 1, 0.1, "N·s/m", limits=(0, 200), main=True, when=_on("elements")),
    Slider("friction", 0, 3, 0.5, 0.05, "N", limits=(0, 50), main=True, when=_on("elements")),
    Slider("gap", 0, 0.6, 0.2, 0.01, "m", limits=(0, 5), main=True, when=_on("elements")),
    Slider("mass", 0.5, 3, 1, 0.05, "kg", limits=(0.1, 100), when=_on("elements")),
    Slider("x0", -0.6, 0, 0, 0.01, "m", limits=(-2, 0), when=_on("elements")),
    Slider("impact_loss", 0, 2, 0.5, 0.05, "s/m", limits=(0, 10), when=_on("elements")),
    Slider("g", 0, 15, GRAVITY, 0.01, "m/s²", limits=(0, 30), when=_on(*_UNDER_GRAVITY)),
)
