"""The rigid body's controls."""

from dataclasses import replace

from dynamics.rigid_body.spinning import APPROXIMATIONS
from pages.kit.controls import Choice, Control, Slider, Toggle, Values

ENTRIES = {"Ixx": (0, 0), "Iyy": (1, 1), "Izz": (2, 2), "Ixy": (0, 1), "Ixz": (0, 2), "Iyz": (1, 2)}
EXPONENT = Slider("exponent", -12, 3, -3, 1, whole=True)
LIGHTEST = 0.001  # kg
HEAVIEST = 1e6

_SPIN = {"mode": ("spin",)}
_FRAME = {"mode": ("frame",)}
_ATTITUDE = {"mode": ("attitude",)}

# What can be typed
_SPINS = (-30, 30)  # rad/s: any faster, and the samples could not show the turning
_RATES = (-10, 10)
_TURN = (-180, 180)
_SIZES = (0.001, 10)
_PLACES = (-10, 10)
_MASSES = (LIGHTEST, HEAVIEST)
_MOMENTS = (0, 1e5)
_PRODUCTS = (-1e5, 1e5)

CONTROLS = (
    Choice("mode", ("spin", "shape", "frame", "attitude"), main=True),
    Choice("shortcut", ("none", *APPROXIMATIONS), main=True, when=_SPIN),
    Slider("wx", -8, 8, 0.1, 0.05, "rad/s", limits=_SPINS, main=True, when=_SPIN),
    Slider("wy", -8, 8, 5, 0.05, "rad/s", limits=_SPINS, main=True, when=_SPIN),
    Slider("wz", -8, 8, 0.1, 0.05, "rad/s", limits=_SPINS, main=True, when=_SPIN),
    Choice("axis", ("z", "y", "x"), main=True, when=_FRAME),
    Slider("turn", -180, 180, 30, 1, "°", limits=_TURN, main=True, when=_FRAME),
    *(Slider(f"shift_{axis}", -0.3, 0.3, 0, 0.005, "m", limits=_PLACES, main=True, when=_FRAME) for axis in "xyz"),
    Slider("roll", -180, 180, 25, 1, "°", limits=_TURN, main=True, when=_ATTITUDE),
    Slider("pitch", -90, 90, 10, 1, "°", limits=(-90, 90), main=True, when=_ATTITUDE),
    Slider("yaw", -180, 180, 15, 1, "°", limits=(-360, 360), main=True, when=_ATTITUDE),
    *(Slider(rate, -1.5, 1.5, 0, 0.05, "rad/s", limits=_RATES, main=True, when=_ATTITUDE) for rate in "pqr"),
    Toggle("enu", main=True, when=_ATTITUDE),
    Toggle("naive", when=_ATTITUDE),
)


def body_controls(v: Values) -> list[Control]:
    """The body is the same in three of the modes. Its controls come forward in the one that is about its shape."""
    shaping = v.mode == "shape"
    sizing = v.mode != "frame"
    in_use = {"mode": ("spin", "shape", "frame")}
    box = in_use | {"body": ("box",)}
    cylinder = in_use | {"body": ("cylinder",)}
    solid = in_use | {"body": ("box", "cylinder")}
    typed = in_use | {"body": ("typed",)}
    return [
        Choice("body", ("box", "cylinder", "typed"), main=shaping, when=in_use),
        Slider("a", 0.02, 0.4, 0.3, 0.005, "m", limits=_SIZES, main=sizing, when=box),
        Slider("b", 0.02, 0.4, 0.2, 0.005, "m", limits=_SIZES, main=sizing, when=box),
        Slider("c", 0.02, 0.4, 0.1, 0.005, "m", limits=(0, 10), main=sizing, when=box),  # zero is a thin plate
        Slider("radius", 0.01, 0.2, 0.06, 0.005, "m", limits=_SIZES, main=sizing, when=cylinder),
        Slider("length", 0.02, 0.4, 0.3, 0.005, "m", limits=(0, 10), main=sizing, when=cylinder),
        Slider("extra", 0, 2, 0, 0.02, "kg", limits=(0, 1000), main=shaping, when=solid),
        Slider("extra_x", -0.2, 0.2, 0.15, 0.005, "m", limits=_PLACES, main=shaping, when=solid),
        Slider("extra_z", -0.2, 0.2, 0.05, 0.005, "m", limits=_PLACES, main=shaping, when=solid),
        Slider("extra_y", -0.2, 0.2, 0, 0.005, "m", limits=_PLACES, when=solid),
        Slider("mass", 0.1, 5, 1.2, 0.05, "kg", limits=_MASSES, when=solid),
        replace(EXPONENT, main=shaping, when=typed),
        Slider("Ixx", 0, 100, 12, 0.1, limits=_MOMENTS, main=shaping, when=typed),
        Slider("Iyy", 0, 100, 13, 0.1, limits=_MOMENTS, main=shaping, when=typed),
        Slider("Izz", 0, 100, 22, 0.1, limits=_MOMENTS, main=shaping, when=typed),
        Slider("Ixy", -50, 50, 0, 0.1, limits=_PRODUCTS, main=shaping, when=typed),
        Slider("Ixz", -50, 50, -2, 0.1, limits=_PRODUCTS, main=shaping, when=typed),
        Slider("Iyz", -50, 50, 0, 0.1, limits=_PRODUCTS, main=shaping, when=typed),
        Slider("typed_mass", LIGHTEST, 1000, 1.2, 0.001, "kg", limits=_MASSES, when=typed),
    ]
