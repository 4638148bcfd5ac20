"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider, Toggle

FIT, TWINS = {"view": ("fit",)}, {"view": ("twins",)}
CONTROLS = (
    Choice("view", ("fit", "twins"), main=True),
    Slider("excitation", 2, 100, 80, 1, "%", main=True, when=FIT, limits=(0.1, 300)),
    Slider("noise", 0.1, 50, 10, 0.1, "%", main=True, when=FIT, limits=(0.001, 200)),
    Slider("rate", 10, 200, 50, 5, "Hz", main=True, when=FIT, limits=(1, 2000)),
    Slider("duration", 1, 20, 5, 0.5, "s", main=True, when=FIT, limits=(0.2, 120)),
    Slider("shift", 0, 95, 80, 1, "%", main=True, when=TWINS, limits=(0, 95)),
    Slider("hub", 0, 100, 30, 1, "%", main=True, when=TWINS, limits=(0, 100)),
    Choice("plane", ("vertical", "horizontal"), when={"robot": ("two_link",)}),
    Choice("move", ("random", "sine", "optimised")),
    Choice("method", ("weighted", "ordinary"), when=FIT),
    Slider("friction", 0, 30, 0, 1, "%", when=FIT, limits=(0, 200)),
    Toggle("fit_friction", when=FIT),
    Toggle("rotors", when=FIT),
    Slider("axis_error", 0, 10, 0, 0.1, "°", when=FIT, limits=(-45, 45)),
    Slider("seed", 1, 100, 5, 1, whole=True, when=FIT, limits=(0, 1000000000)),
)
