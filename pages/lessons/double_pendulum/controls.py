"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider, Toggle
from pages.kit.for_scenes.hanging import FULL_TURN

CONTROLS = (
    Slider("theta1", -180, 180, 120, 1, "°", main=True, comes_forward=True, limits=FULL_TURN),
    Slider("theta2", -180, 180, -10, 1, "°", main=True, comes_forward=True, limits=FULL_TURN),
    Slider("m1", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 1000)),
    Slider("m2", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 1000)),
    Slider("L1", 0.2, 2, 1, 0.01, "m", main=True, limits=(0.01, 100)),
    Slider("L2", 0.2, 2, 1, 0.01, "m", main=True, limits=(0.01, 100)),
    Choice("angles", ("absolute", "relative"), comes_forward=True),
    Choice("body", ("point", "rod"), comes_forward=True),
    Slider("omega1", -10, 10, 0, 0.05, "rad/s", limits=(-100, 100)),
    Slider("omega2", -10, 10, 0, 0.05, "rad/s", limits=(-100, 100)),
    Slider("b", 0, 1, 0, 0.01, "N·m·s", comes_forward=True, limits=(0, 100)),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", limits=(0.001, 1000)),
    Slider("duration", 2, 30, 8, 1, "s", limits=(0.1, 200)),
    Toggle("twin", True),
    Slider("offset_power", -6, 0, 0, 1, whole=True, when={"twin": (True,)}, limits=(-6, 1)),
    Toggle("forces"),
)
