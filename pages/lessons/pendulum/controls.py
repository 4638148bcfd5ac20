"""The controls: their URL keys, ranges and defaults."""

from dataclasses import replace

from pages.kit.controls import Choice, Control, Slider, Toggle, Values
from pages.kit.for_scenes.hanging import FULL_TURN

FIXED_STEP = ("rk4", "semi_implicit", "euler")
_FREE = {"control": ("none",)}
_DRIVEN = {"control": ("swing_up",)}
_WEIGHT = (0, 1_000_000)

CHOICES = (
    Choice("control", ("none", "swing_up"), comes_forward=True),
    Choice("body", ("point", "rod"), comes_forward=True),
    Choice("method", ("adaptive", *FIXED_STEP), comes_forward=True, when=_FREE),
)
SLIDERS: tuple[Control, ...] = (
    Slider("limit", 0.5, 15, 4, 0.1, "N·m", when=_DRIVEN, limits=(0.001, 10_000)),
    Slider("Q_angle", 0, 400, 100, 1, when=_DRIVEN, limits=_WEIGHT),
    Slider("Q_velocity", 0, 50, 1, 0.5, when=_DRIVEN, limits=_WEIGHT),
    Slider("R", 0.05, 10, 1, 0.05, when=_DRIVEN, limits=(0.001, 1_000_000)),
    Slider("L", 0.1, 3, 1, 0.01, "m", limits=(0.001, 1000)),
    Slider("m", 0.1, 5, 1, 0.05, "kg", limits=(0.001, 10_000)),
    Slider("theta0", -180, 180, 60, 1, "°", limits=FULL_TURN),
    Slider("omega0", -10, 10, 0, 0.05, "rad/s", comes_forward=True, limits=(-200, 200)),
    Slider("c", 0, 12, 0, 0.02, "1/s", limits=(0, 1000)),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", limits=(0.001, 1000)),
    Slider("tau", -10, 10, 0, 0.05, "N·m", comes_forward=True, when=_FREE, limits=(-10_000, 10_000)),
    Slider("duration", 1, 20, 10, 0.5, "s", limits=(0.1, 300)),
    Slider("h", 1, 100, 10, 1, "ms", comes_forward=True, when=_FREE | {"method": FIXED_STEP}, limits=(0.1, 1000)),
    Toggle("ghost", True, when=_FREE),
)


def more_controls(v: Values) -> list[Control]:
    main = "limit Q_angle Q_velocity R theta0" if v.control == "swing_up" else "L m theta0 c g"
    return [replace(control, main=control.name in main.split()) for control in SLIDERS]
