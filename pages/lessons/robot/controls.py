"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider

# The built-in robots' opening poses, in the units of their sliders.
POSES = {
    "puma": (-30, 20, -120, 0, 30, 0),
    "scara": (-55, 45, 0, 100),
    "cart_pole": (0, 10),
    "two_arms": (0, -60, 50, -10, 40),
    "seven_axis": (0, 35, 0, -90, 0, 30, 0),
}
MOVING = {"motion": ("move",)}
FALLING = {"motion": ("fall",)}

CONTROLS = (
    Choice("robot", tuple(POSES), main=True),
    Choice("motion", ("move", "hold", "fall", "self"), main=True),
    Slider("speed", 0.1, 6, 1.5, 0.05, "rad/s", main=True, when=MOVING, limits=(0.001, 100)),
    Slider("payload", 0, 10, 0, 0.1, "kg", main=True, limits=(0, 2000)),
)
