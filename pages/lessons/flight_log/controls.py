"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider

_REDUCED, FULL = {"given": ("path", "attitude")}, {"given": ("motors",)}

CONTROLS = (
    Choice("given", ("path", "attitude", "motors"), main=True),
    Choice("model", ("manual", "fitted"), main=True, when=_REDUCED),
    Slider("drag", 0, 1.5, 0, 0.01, "1/s", main=True, limits=(0, 20), when=_REDUCED | {"model": ("manual",)}),
    Slider("horizon", 0.5, 8, 2, 0.5, "s", main=True, limits=(0.1, 60), when={"given": ("attitude",)}),
    Slider("window", 0.1, 1, 0.4, 0.02, "s", main=True, limits=(0.04, 2), when=FULL),
    Choice("view", ("follow", "whole")),
)
