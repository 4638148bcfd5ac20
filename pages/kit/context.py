"""What a tab knows about the stage above it, and what it can ask of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dynamics.tracing import Array
from pages.kit.controls import P
from pages.kit.drawing import Plot
from pages.kit.legend import colour_of, label_of
from pages.kit.palette import COLOURS
from pages.kit.text import Text

T = TypeVar("T")


class Formula(NamedTuple):
    """One line of a derivation, in LaTeX: in symbols, and with the current values."""

    symbols: str
    numbers: str = ""


@dataclass(frozen=True)
class Context(Generic[P]):
    text: Text
    values: P  # as of the last release of a slider
    t: float  # the cursor, as of the last pause, seek or release

    def row_in(self, times: Array) -> int:
        """The sample that is nearest to the cursor."""
        return int(np.abs(times - self.t).argmin())

    def command(self, **command: Any) -> None:
        """For a widget's callback. Commands are numbered, so that a rerun never repeats one."""
        key = f"command:{self.text.page}"
        st.session_state[key] = command | {"number": st.session_state.get(key, {}).get("number", 0) + 1}

    def button(self, label: str, values: Mapping[str, Any], show: Sequence[str] = (), keep: bool = False) -> None:
        """A button that sets the stage to `values`, from the defaults or (`keep`) from where it is now."""
        command = {"values": dict(values), "show": list(show), "keep": keep}
        st.button(label, icon=":material/play_arrow:", on_click=self.command, kwargs=command)

    def buttons(self, labelled: Mapping[str, Mapping[str, Any]], show: Sequence[str] = (), keep: bool = False) -> None:
        """A row of such buttons, one for each label and its values."""
        with st.container(horizontal=True):
            for label, values in labelled.items():
                self.button(label, values, show, keep)

    def on_request(self, name: str, label: str, inputs: object, results: Iterable[T], count: int) -> list[T]:
        """For slow work: a button, then a progress bar while `count` results come in. Until then there are none.

        Pass a generator, so that nothing is computed before. The results are kept while the `inputs` stay the same.
        """
        key, place = f"asked:{self.text.page}:{name}", st.empty()
        kept_for, found = st.session_state.get(key, (None, []))
        if found and kept_for == inputs:
            return found
        if not place.button(label, type="primary"):
            return []
        found = []
        place.progress(0.0)
        try:
            for result in results:
                found.append(result)
                place.progress(len(found) / count)
        finally:
            place.empty()
        st.session_state[key] = inputs, found
        return found

    def charts(self, *plots: Plot, height: int = 340) -> None:
        """Side by side."""
        for plot, column in zip(plots, st.columns(len(plots), gap="large"), strict=True):
            with column:
                self.chart(plot, height)

    def chart(self, plot: Plot, height: int = 340) -> None:
        """A still plot in the stage's style. Every curve needs its `x`."""
        figure = go.Figure()
        for i, curve in enumerate(plot.curves):
            colour = colour_of(curve, i)
            figure.add_scatter(
                x=curve.x,
                y=curve.y,
                name=plain(label_of(curve, self.text)),
                mode="markers" if curve.markers else "lines",
                line={"color": colour if colour.startswith("#") else COLOURS["guide"], "dash": curve.dash},
            )
        title = plain(label_of(plot, self.text) + (f" ({plot.unit})" if plot.unit else ""))
        x_title = plain(plot.x_label or self.text("labels.time_axis"))
        figure.update_xaxes(title=x_title, type="log" if plot.log_x else "linear", exponentformat="power")
        figure.update_yaxes(title=title, type="log" if plot.log_y else "linear", exponentformat="power")
        self.figure(figure, plot.name, height)

    def figure(self, figure: go.Figure, key: str, height: int = 340) -> None:
        """Any Plotly figure, such as a heat map. Pass other people's names through `plain`."""
        legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
        figure.update_layout(height=height, margin={"l": 10, "r": 10, "t": 30, "b": 10}, legend=legend)
        config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
        st.plotly_chart(figure, key=f"chart-{key}", config=config)


def plain(text: str) -> str:
    """Plotly reads a little HTML in its labels; this keeps text as text."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
