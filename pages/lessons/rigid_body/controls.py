"""The rigid body's controls."""

from dataclasses import replace

from dynamics.rigid_body.spinning import APPROXIMATIONS
from pages.kit.controls import Choice, Control, Slider, Toggle, Values

ENTRIES = {"Ixx": (0, 0), "Iyy": (1, 1), "Izz": (2, 2), "Ixy": (0, 1), "Ixz": (0, 2), "Iyz": (1, 2)}
EXPONENT = Slider("exponent", -12, 3, -3, 1, whole=True)
LIGHTEST, HEAVIEST = 0.001, 1000.0  # kg, for a typed tensor

_SPIN, _FRAME, _ATTITUDE = ({"mode": (mode,)} for mode in ("spin", "frame", "attitude"))

CONTROLS = (
    Choice("mode", ("spin", "shape", "frame", "attitude"), main=True),
    Choice("shortcut", ("none", *APPROXIMATIONS), main=True, when=_SPIN),
    Slider("wx", -8, 8, 0.1, 0.05, "rad/s", main=True, when=_SPIN),
    Slider("wy", -8, 8, 5, 0.05, "rad/s", main=True, when=_SPIN),
    Slider("wz", -8, 8, 0.1, 0.05, "rad/s", main=True, when=_SPIN),
    Choice("axis", ("z", "y", "x"), main=True, when=_FRAME),
    Slider("turn", -180, 180, 30, 1, "°", main=True, when=_FRAME),
    *(Slider(f"shift_{axis}", -0.3, 0.3, 0, 0.005, "m", main=True, when=_FRAME) for axis in "xyz"),
    Slider("roll", -180, 180, 25, 1, "°", main=True, when=_ATTITUDE),
    Slider("pitch", -90, 90, 10, 1, "°", main=True, when=_ATTITUDE),
    Slider("yaw", -180, 180, 15, 1, "°", main=True, when=_ATTITUDE),
    *(Slider(rate, -1.5, 1.5, 0, 0.05, "rad/s", main=True, when=_ATTITUDE) for rate in "pqr"),
    Toggle("enu", main=True, when=_ATTITUDE),
    Toggle("naive", when=_ATTITUDE),
)


def body_controls(v: Values) -> list[Control]:
    """The body is the same in three of the modes. Its controls come forward in the one that is about its shape."""
    shaping, sizing = v.mode == "shape", v.mode != "frame"
    in_use = {"mode": ("spin", "shape", "frame")}
    box, cylinder, typed = (in_use | {"body": (body,)} for body in ("box", "cylinder", "typed"))
    solid = in_use | {"body": ("box", "cylinder")}
    return [
        Choice("body", ("box", "cylinder", "typed"), main=shaping, when=in_use),
        *(
            Slider(side, 0.02, 0.4, size, 0.005, "m", main=sizing, when=box)
            for side, size in (("a", 0.3), ("b", 0.2), ("c", 0.1))
        ),
        Slider("radius", 0.01, 0.2, 0.06, 0.005, "m", main=sizing, when=cylinder),
        Slider("length", 0.02, 0.4, 0.3, 0.005, "m", main=sizing, when=cylinder),
        Slider("extra", 0, 2, 0, 0.02, "kg", main=shaping, when=solid),
        Slider("extra_x", -0.2, 0.2, 0.15, 0.005, "m", main=shaping, when=solid),
        Slider("extra_z", -0.2, 0.2, 0.05, 0.005, "m", main=shaping, when=solid),
        Slider("extra_y", -0.2, 0.2, 0, 0.005, "m", when=solid),
        Slider("mass", 0.1, 5, 1.2, 0.05, "kg", when=solid),
        *(
            Slider(name, 0 if i == j else -50, 100 if i == j else 50, start, 0.1, main=shaping, when=typed)
            for (name, (i, j)), start in zip(ENTRIES.items(), (12, 13, 22, 0, -2, 0), strict=True)
        ),
        replace(EXPONENT, when=typed),
        Slider("typed_mass", LIGHTEST, HEAVIEST, 1.2, 0.001, "kg", when=typed),
    ]
