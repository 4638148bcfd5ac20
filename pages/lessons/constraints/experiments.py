"""Assembly by Newton's method, mobility by count and by rank, and Frobenius' test."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dynamics.analysis.method_costs import chain
from dynamics.constraints.assembly import CLOSED, Mobility, mobility, newton, self_motions, twist
from dynamics.systems import linkages
from dynamics.systems.cartesian import cartesian_pendulum
from dynamics.systems.delta import delta
from dynamics.systems.skate import skate, wheel
from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.tables import show_table
from pages.kit.palette import COLOURS
from pages.kit.text import literal
from pages.lessons.constraints import parts
from pages.lessons.constraints.linkages import lengths_of


def _halves(q: Array, lengths: linkages.Lengths) -> tuple[list[float | None], ...]:
    """x and y of A-B-C and D-C for rows of q, with the pen lifted between them."""
    points: list[complex | None] = []
    for crank, coupler, rocker in np.exp(1j * q) * lengths[:3]:
        points += [0j, crank, crank + coupler, None, lengths[3], lengths[3] + rocker, None]
    return tuple([None if z is None else getattr(z, part) for z in points] for part in ("real", "imag"))


def assembly(context: Context) -> None:
    text = context.text
    v = context.values
    lengths = lengths_of(v)
    left, right = st.columns(2, gap="large")
    coupler = left.slider(text("lab.coupler_guess"), -180, 180, 90, 5, key="constraints-coupler-guess")
    rocker = right.slider(text("lab.rocker_guess"), -180, 180, 45, 5, key="constraints-rocker-guess")
    iterates, gaps = newton(linkages.four_bar(*lengths), np.radians([v.angle, coupler, rocker]), hold=[0])

    figure = go.Figure()
    drawn = (
        ("iterates", iterates[1:-1], "guide", 1),
        ("guess", iterates[:1], "compared", 3),
        ("result", iterates[-1:], "body", 5),
    )
    for name, q, colour, width in drawn:
        x, y = _halves(q, lengths)
        line = {"color": COLOURS[colour], "width": width}
        figure.add_scatter(x=x, y=y, name=text(f"lab.{name}"), mode="lines", line=line)
    figure.update_xaxes(title="x (m)").update_yaxes(title="y (m)", scaleanchor="x")
    with left:
        context.figure(figure, "iterates")
    with right:
        curve = Curve("gap", np.maximum(gaps, parts.ROUNDING), "error", x=np.arange(len(gaps)), markers=True)
        context.chart(Plot("convergence", "m", [curve], text("lab.iteration"), log_y=True))

    if gaps[-1] > CLOSED:
        st.warning(literal(text("lab.not_assembled", gap=gaps.min())))
        return
    _, coupler, rocker = panels.wrapped(np.degrees(iterates[-1]))
    branch = "open" if np.sin(iterates[-1, 2] - iterates[-1, 1]) > 0 else "crossed"
    found = {"count": len(gaps) - 1, "branch": text(f"options.branch.{branch}"), "coupler": coupler, "rocker": rocker}
    st.markdown(text("lab.assembled", **found))
    context.button(text("lab.show"), {"mechanism": "four_bar", "branch": branch}, keep=True)


def classified() -> dict[str, tuple[Mobility, int, list[str]]]:
    """Each case's mobility, its motors, and the names that apply to it."""
    lengths = (0.1, 0.35, 0.3, 0.4)
    planar = linkages.four_bar(*lengths)
    pose = linkages.four_bar_guess(lengths, 1.0)
    arm = Mobility(3, 0, 0)
    spare = self_motions(chain(3), (0.3, 0, 0), (0.3, 0.8, -0.5))
    cases = {
        "four_bar": (mobility(planar, pose), 1),
        "spatial": (mobility(linkages.four_bar(*lengths, spatial=True), pose), 1),
        "parallel": (mobility(*linkages.swing(middle="parallel")), 0),
        "slanted": (mobility(*linkages.swing(middle="slanted")), 0),
        "delta": (mobility(*delta()), 3),
        "double_pendulum": (mobility(cartesian_pendulum([1, 1], [1, 1]), [0, -1, 1, -1]), 1),
        "two_motors": (mobility(planar, pose), 2),
        "three_links": (arm, 3),
    }
    found = {}
    for name, (count, motors) in cases.items():
        actuation = ("underactuated", "actuated", "overactuated")[1 + np.sign(motors - count.freedoms)]
        kinds = []
        if count.redundant:
            kinds.append("overconstrained")
        if count is arm and spare:
            kinds.append("redundant")
        found[name] = (count, motors, [*kinds, actuation if count.freedoms else "structure"])
    return found


def freedoms(context: Context) -> None:
    text = context.text
    rows: list[list[object]] = []
    for name, (count, motors, kinds) in classified().items():
        numbers = (count.coordinates, count.equations, count.counted, count.freedoms, motors)
        rows.append(
            [text(f"lab.cases.{name}"), *numbers, text("lab.comma").join(text(f"lab.kinds.{x}") for x in kinds)]
        )
    show_table(text("lab.freedom_columns").split("|"), rows)
    with st.container(horizontal=True):
        context.button(text("lab.cases.spatial"), {"spatial": True}, ["freedoms"])
        for middle in ("parallel", "slanted"):
            context.button(text(f"lab.cases.{middle}"), {"mechanism": "swing", "middle": middle}, ["freedoms"])


def integrable(context: Context) -> None:
    text = context.text
    names = text.get("options.mechanism")
    cases = (
        (text("lab.rod"), r"x\dot x + y\dot y", twist(cartesian_pendulum([1], [1]), [0.6, -0.8])),
        (names["wheel"], r"\dot x + r\dot\theta", twist(wheel(0.1), [1, 2])),
        (names["skate"], r"-\dot x\sin\theta + \dot y\cos\theta", twist(skate(0.1), [1, 2, 0.7])),
    )
    rows: list[list[object]] = [
        [name, f"${left} = 0$", f"{value:.3f}", text("lab.nonholonomic" if value > 1e-9 else "lab.holonomic")]
        for name, left, value in cases
    ]
    show_table(text("lab.integrable_columns").split("|"), rows)
    context.buttons({names[name]: {"mechanism": name} for name in ("wheel", "skate")})


EXPERIMENTS = {"assembly": assembly, "freedoms": freedoms, "integrable": integrable}
