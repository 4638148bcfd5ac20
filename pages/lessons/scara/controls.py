"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider, Toggle

_MODEL, _RIGID = {"study": ("model",)}, {"study": ("rigid",)}
_IDENTIFY, _AT_A_SPEED = {"study": ("identify",)}, {"study": ("model", "rigid")}
_COUPLED = _MODEL | {"independent": (False,)}
_ALL_TERMS = _COUPLED | {"terms": ("all",)}  # any other choice of terms is made within the minimal set

CONTROLS = (
    Choice("study", ("model", "rigid", "identify"), main=True),
    Choice("model", ("identified", "drawn"), main=True, when=_IDENTIFY),
    Slider("unknown", 0, 50, 10, 1, "%", main=True, limits=(-200, 100), when=_IDENTIFY),
    Slider("noise", 0, 50, 10, 1, "%", main=True, limits=(0, 200), when=_IDENTIFY),
    Slider("tolerance", 0.05, 0.5, 0.1, 0.01, "mm", main=True, limits=(0.01, 20), when=_IDENTIFY),
    Toggle("diagonal", main=True, when=_MODEL),
    Toggle("lift", main=True, when=_ALL_TERMS),
    Toggle("minimal", main=True, when=_ALL_TERMS),
    Toggle("drop_slow", main=True, when=_COUPLED),
    Toggle("independent", main=True, when=_MODEL),
    Choice("terms", ("all", "products", "squares", "q1q2", "none"), main=True, when=_COUPLED),
    Slider("speed", 0.4, 6, 3.2, 0.1, "rad/s", main=True, limits=(0.1, 12), when=_AT_A_SPEED),
    Slider("processor", 0.2, 20, 0.4, 0.1, "Mop/s", main=True, limits=(0.01, 100_000), when=_MODEL),
    Slider("stiffness", 0.5, 100, 5, 0.5, "kN·m/rad", main=True, limits=(0.05, 1000), when=_RIGID),
    Slider("backlash", 0, 20, 0, 0.5, "′", main=True, limits=(0, 120), when=_RIGID),
    Slider("payload_error", -30, 30, 0, 1, "%", limits=(-100, 200), when=_MODEL),
    Slider("offset", 0, 100, 0, 1, "mm", limits=(0, 300)),
    Slider("payload", 0.5, 5, 2, 0.1, "kg", limits=(0, 30)),
    Slider("budget", 0.01, 2, 0.03, 0.01, "mm", when=_AT_A_SPEED),
    Slider("servo", 3, 80, 10, 1, "Hz", limits=(0.5, 200), when={"study": ("model", "identify")}),
    Slider("threshold", 0.1, 2, 0.5, 0.05, "rad/s", when=_COUPLED | {"drop_slow": (True,)}),
)
