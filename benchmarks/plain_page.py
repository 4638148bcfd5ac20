"""The peer for the stage: a scene's own content in `st.slider` and `st.plotly_chart`, as one would first build it.

It gets the same engine, the same server settings and a fragment. Its animation has only 20 frames a second,
and draws solids as lines, with no floor or axes.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

sys.path.insert(0, str(Path(__file__).parent.parent))

from pages.kit.controls import Slider
from pages.kit.drawing import Arrow, Axis, Dot, Floor, Line, Plot, Solid, Trail, View
from pages.kit.scene import load_scene
from pages.kit.text import Text


def at(array: Any, rank: int, i: int) -> np.ndarray:
    array = np.asarray(array)
    return array[min(i, len(array) - 1)] if array.ndim > rank else array


def points(shape: Any, i: int) -> np.ndarray:
    if isinstance(shape, Line | Solid):
        turned = at(shape.points, 2, i) if shape.R is None else at(shape.points, 2, i) @ at(shape.R, 2, i).T
        return turned if shape.origin is None else turned + at(shape.origin, 1, i)
    if isinstance(shape, Trail):
        return np.asarray(shape.points)[max(i - 60, 0) : i + 1]
    if isinstance(shape, Arrow):
        return at(shape.at, 1, i) + np.outer([0, 1], at(shape.vector, 1, i))
    return at(shape.at, 1, i)[None]


def animation(view: View, t: np.ndarray) -> go.Figure:
    def traces(i: int, shapes: list[Any]) -> list[dict[str, Any]]:
        return [{"x": points(shape, i)[:, 0], "y": points(shape, i)[:, -1]} for shape in shapes]

    drawn = [s for s in view.shapes if not isinstance(s, Axis | Floor)]
    moving = [s for s in drawn if not np.array_equal(points(s, 0), points(s, len(t) // 3))]
    shapes = moving + [s for s in drawn if not any(s is other for other in moving)]
    first = [
        p | {"mode": "markers" if isinstance(s, Dot) else "lines"}
        for p, s in zip(traces(0, shapes), shapes, strict=True)
    ]
    frames = [{"data": traces(int(i), moving)} for i in np.searchsorted(t, np.arange(0, t[-1], 1 / 20))]
    return go.Figure(first, {"showlegend": False, "height": 500}, frames)


@st.fragment
def page() -> None:
    scene = load_scene(st.query_params["scene"])
    control = next(
        c for c in scene.settings({}).controls if isinstance(c, Slider) and c.name == st.query_params["slider"]
    )
    left, middle, right = st.columns([1, 2, 2])
    value = left.slider(control.name, float(control.low), float(control.high), control.initial(), float(control.step))
    opening = (preset["values"] for preset in Text(scene.name, "en").get("presets", []) if "opens" in preset)
    run = scene.play(**next(opening, {}), **{control.name: value})
    for i, view in enumerate(run.views):
        middle.plotly_chart(animation(view, run.t), key=f"view{i}")
    for plot in (slot[0] for slot in run.panels if isinstance(slot[0], Plot)):
        curves = [go.Scatter(x=run.t if c.x is None else c.x, y=c.y, name=c.name) for c in plot.curves]
        right.plotly_chart(go.Figure(curves, {"height": 180, "margin": {"t": 10, "b": 10}}), key=f"plot-{plot.name}")


st.set_page_config(layout="wide")
page()
