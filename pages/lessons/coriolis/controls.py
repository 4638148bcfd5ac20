"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider, Toggle

_ARM = {"system": ("arm",)}
_TABLE = {"system": ("turntable",)}
_BEAD = {"system": ("bead",)}
_CARRIED = {"system": ("turntable", "bead")}
_RATES = (-20, 20)
_MASSES = (0.001, 1000)
_LENGTHS = (0.05, 5)
_ANGLES = (-360, 360)
_ON_TABLE = (-1.49, 1.49)
CONTROLS = (
    Choice("system", ("arm", "turntable", "bead"), main=True),
    Choice("elbow", ("driven", "free"), main=True, when=_ARM),
    Slider("qd1", -5, 5, 2, 0.05, "rad/s", main=True, when=_ARM, limits=_RATES),
    Slider("qd2", -5, 5, 3, 0.05, "rad/s", main=True, when=_ARM, limits=_RATES),
    Slider("q2", -180, 180, 60, 1, "°", main=True, when=_ARM, limits=_ANGLES),
    Slider("m2", 0.5, 5, 1.5, 0.05, "kg", main=True, when=_ARM, limits=_MASSES),
    Slider("l1", 0.2, 0.8, 0.5, 0.01, "m", main=True, when=_ARM, limits=_LENGTHS),
    Slider("l2", 0.2, 0.8, 0.4, 0.01, "m", main=True, when=_ARM, limits=_LENGTHS),
    Slider("m1", 0.5, 5, 2, 0.05, "kg", when=_ARM, limits=_MASSES),
    Slider("q1", -180, 180, 0, 1, "°", when=_ARM, limits=_ANGLES),
    Slider("Omega", -3, 3, 0.35, 0.05, "rad/s", main=True, when=_CARRIED, limits=_RATES),
    Slider("throw", 0, 3, 0.7, 0.05, "m/s", main=True, when=_TABLE, limits=(0, 30)),
    Slider("aim", -180, 180, 90, 1, "°", main=True, when=_TABLE, limits=_ANGLES),
    Slider("x0", -1, 1, 0, 0.05, "m", main=True, when=_TABLE, limits=_ON_TABLE),
    Slider("y0", -1, 1, -1, 0.05, "m", main=True, when=_TABLE, limits=_ON_TABLE),
    Slider("r0", 0.02, 0.8, 0.1, 0.01, "m", main=True, when=_BEAD, limits=(0.001, 1.19)),
    Slider("m", 0.05, 2, 0.5, 0.05, "kg", main=True, when=_CARRIED, limits=_MASSES),
    Toggle("arrows", True, main=True, when=_CARRIED),
)
