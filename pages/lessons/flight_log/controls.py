"""The controls: their URL keys, ranges and defaults."""

from pages.kit.controls import Choice, Slider

CONTROLS = (
    Choice("given", ("path", "attitude"), main=True),
    Choice("model", ("manual", "fitted"), main=True),
    Slider("drag", 0, 1.5, 0, 0.01, "1/s", main=True, limits=(0, 20), when={"model": ("manual",)}),
    Slider("horizon", 0.5, 8, 2, 0.5, "s", main=True, limits=(0.1, 60), when={"given": ("attitude",)}),
    Choice("view", ("follow", "whole")),
)
