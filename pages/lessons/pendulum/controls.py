"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider, Toggle
from pages.kit.for_scenes.hanging import FULL_TURN

FIXED_STEP = ("rk4", "semi_implicit", "euler")
CONTROLS = (
    Slider("L", 0.1, 3, 1, 0.01, "m", main=True, limits=(0.001, 1000)),
    Slider("m", 0.1, 5, 1, 0.05, "kg", main=True, limits=(0.001, 10_000)),
    Slider("theta0", -180, 180, 60, 1, "°", main=True, limits=FULL_TURN),
    Slider("omega0", -10, 10, 0, 0.05, "rad/s", comes_forward=True, limits=(-200, 200)),
    Slider("c", 0, 12, 0, 0.02, "1/s", main=True, limits=(0, 1000)),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", main=True, limits=(0.001, 1000)),
    Choice("body", ("point", "rod"), comes_forward=True),
    Slider("tau", -10, 10, 0, 0.05, "N·m", comes_forward=True, limits=(-10_000, 10_000)),
    Slider("duration", 1, 20, 10, 0.5, "s", limits=(0.1, 300)),
    Choice("method", ("adaptive", *FIXED_STEP), comes_forward=True),
    Slider("h", 1, 100, 10, 1, "ms", comes_forward=True, when={"method": FIXED_STEP}, limits=(0.1, 1000)),
    Toggle("ghost", True),
)
