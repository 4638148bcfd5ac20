"""The Coriolis page's tabs."""

from functools import cache

import numpy as np
import plotly.graph_objects as go
import streamlit as st
import sympy as sp

from dynamics import equations, rotating
from dynamics.rotating import CARRIER_INERTIA, bead_torque, velocity_terms
from dynamics.tracing import Array, numeric
from pages.kit.context import Context, Formula
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot
from pages.kit.palette import COLOURS
from pages.lessons._arm import CHRISTOFFEL, along, arm_parts, derived, link_values
from pages.lessons._symbolic import Derivation, Part, Symbolic, coordinates, derive, dot, formula, parameters, tidy
from pages.scenes.coriolis import PARTS, arm_of, duration_of

SOURCE = (rotating, equations)

m, I, Omega = parameters(r"m I \Omega")
theta, x, y, r = coordinates(r"\theta x y r")
_ELBOW = np.linspace(-180, 180, 181)
_POSES = np.radians(np.c_[0 * _ELBOW, _ELBOW])


def steady(expression: Symbolic) -> Symbolic:
    return tidy(expression.subs({dot(dot(theta)): 0}).subs({dot(theta): Omega}))


@cache
def derivations() -> dict[str, Derivation]:
    angles = coordinates(r"\theta_1 \theta_2")
    return {
        "turntable": derive((theta, x, y), [Part(m, along(x, theta) + along(y, theta + sp.pi / 2))], (0, 0)),
        "bead": derive((theta, r), [Part(m, along(r, theta)), Part(0, (0, 0), I, theta)], (0, 0)),
        "absolute": derive(angles, arm_parts(*angles), (0, 0)),
    }


def derivation(context: Context) -> dict[str, list[Formula]]:
    v = context.values
    arm = derived()
    table, bead, absolute = derivations().values()
    riding = {m: v.m, Omega: v.Omega, I: CARRIER_INERTIA}
    links = link_values(arm_of(v), v.l2)

    def free(found: Derivation, i: int) -> Formula:
        """The equation of a coordinate on which no force acts, solved for its acceleration."""
        return formula("m " + found.qdd[i].name, sp.expand(m * found.qdd[i] - steady(found.lagrange[i])), riding)

    return {
        "turntable": [
            formula("p", table.positions[0]),
            formula("T", steady(table.T), riding),
            free(table, 1),
            free(table, 2),
        ],
        "bead": [formula("T", bead.T, riding), free(bead, 1), formula(r"\tau", steady(bead.lagrange[0]), riding)],
        "energy": [formula("p_{c2}", arm.positions[1], links), formula("T", arm.T, links, per_line=2)],
        "matrices": [formula("M", arm.M, links), CHRISTOFFEL, formula(r"C\dot q", tidy(arm.C * arm.qd), links)],
        "absolute": [formula("M", absolute.M, links), formula(r"C\dot\theta", tidy(absolute.C * absolute.qd), links)],
    }


def _over_a_turn(v: Values, speeds: Array) -> dict[str, Array]:
    return numeric(velocity_terms, arm_of(v))(_POSES, speeds)


def largest_term(v: Values, speeds: Array) -> Array:
    """For each pair of speeds, the index in PARTS of the largest torque at either joint."""
    found = numeric(velocity_terms, arm_of(v))([0, np.pi / 2], speeds)
    return np.argmax([np.abs(found[name]).max(axis=-1) for name in PARTS], axis=0)


def dominance(context: Context) -> None:
    v = context.values
    text = context.text
    edge = max(5, 1.1 * abs(v.qd1), 1.1 * abs(v.qd2))
    speeds = np.linspace(-edge, edge, 160)
    winner = largest_term(v, np.stack(np.meshgrid(speeds, speeds), axis=-1)).astype(np.int8)
    scale = [((i + edge) / 3, COLOURS[colour]) for i, colour in enumerate(PARTS.values()) for edge in (0, 1)]
    style = {"colorscale": scale, "zmin": -0.5, "zmax": 2.5, "showscale": False, "hoverinfo": "x+y", "opacity": 0.75}
    figure = go.Figure(go.Heatmap(x=speeds, y=speeds, z=winner, **style))
    for name, (a, b) in zip(PARTS, edge * np.array([(0.76, 0), (0, 0.76), (0.68, 0.68)]), strict=True):
        for at in {(a, b), (-a, b), (a, -b), (-a, -b)}:
            font = {"size": 18, "color": "black"}
            figure.add_annotation(x=at[0], y=at[1], text=text(f"labels.{name}"), showarrow=False, font=font)
    marker = {"size": 13, "color": "white", "line": {"color": "black", "width": 2}}
    figure.add_scatter(x=[v.qd1], y=[v.qd2], mode="markers", marker=marker, name=text("labels.current"))
    figure.update_xaxes(title="q̇₁ (rad/s)", range=(-edge, edge))
    figure.update_yaxes(title="q̇₂ (rad/s)", range=(-edge, edge))
    left, right = st.columns([3, 2], vertical_alignment="center", gap="large")
    with left:
        context.figure(figure.update_layout(showlegend=True), "dominance", 440)
    with right:
        for name, (qd1, qd2) in zip(PARTS, ((3, 0.5), (0.5, 3), (2, 2)), strict=True):
            context.button(text("lesson.try", term=text(f"labels.{name}")), {"qd1": qd1, "qd2": qd2})


def squares(context: Context) -> None:
    v = context.values
    factors = np.linspace(0, 3, 31)
    found = _over_a_turn(v, factors[:, None, None] * [v.qd1, v.qd2])
    peaks = np.abs(sum(found[name] for name in PARTS)).max(axis=1).round(12)
    curves = [Curve(joint, peaks[:, i], x=factors) for i, joint in enumerate(("shoulder", "elbow"))]
    context.chart(Plot("peak_torque", "N·m", curves, context.text("labels.speed_factor")))
    shoulder, elbow = peaks[10]  # a factor of 1
    shoulder2, elbow2 = peaks[20]  # a factor of 2
    st.markdown(
        context.text("lesson.squares_result", shoulder=shoulder, elbow=elbow, shoulder2=shoulder2, elbow2=elbow2)
    )


def as_a_bead(v: Values) -> tuple[Array, Array]:
    """Over a turn of the elbow: 2 m r ṙ Ω for the forearm's centre of mass, and the arm's product term."""
    speeds = np.array([v.qd1, v.qd2])
    return numeric(bead_torque, arm_of(v))(_POSES, speeds), _over_a_turn(v, speeds)["product"][:, 0]


def bridge(context: Context) -> None:
    bead, arm = (torque.round(12) for torque in as_a_bead(context.values))
    curves = [Curve("arm_torque", arm, "coriolis", x=_ELBOW)]
    curves.append(Curve("bead_torque", bead[::5], "olive", x=_ELBOW[::5], markers=True))
    context.chart(Plot("torque", "N·m", curves, "q₂ (°)"))
    context.button(context.text("lesson.show_bead"), {"system": "bead", "Omega": 1})


EXPERIMENTS = {"dominance": dominance, "squares": squares, "bridge": bridge}

_MECHANISMS = {
    "arm": '''"""A two-link arm of uniform rods in a horizontal plane:  M q'' + C q' = tau.  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m1, l1, m2, l2 = {m1:.12g}, {l1:.12g}, {m2:.12g}, {l2:.12g}
q0 = np.radians([{q1:.12g}, {q2:.12g}])
qd0 = [{qd1:.12g}, {qd2:.12g}]
free = {free}  # the joints with no motor; the others keep their speeds


def M(q):
    fore = m2 * l2**2 / 3
    b = m2 * l1 * l2 / 2 * np.cos(q[1])
    return np.array([[(m1 / 3 + m2) * l1**2 + fore + 2 * b, fore + b], [fore + b, fore]])


def C(q, qd):
    h = m2 * l1 * l2 / 2 * np.sin(q[1])
    return h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])
''',
    "bead": '''"""A bead on a horizontal rod:  M q'' + C q' = tau,  with q = (the rod's angle, r).  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m = {m:.12g}  # the bead's mass
I = {I:g}  # the rod's inertia
q0 = [0, {r0:.12g}]
qd0 = [{Omega:.12g}, 0]
free = [1]  # the bead slides freely, and a motor holds the rod's speed


def M(q):
    return np.diag([I + m * q[1] ** 2, m])


def C(q, qd):
    return m * q[1] * np.array([[qd[1], qd[0]], [-qd[0], 0]])
''',
    "turntable": '''"""A puck on a turntable:  M q'' + C q' = tau,  with q = (angle, x, y).  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m = {m:.12g}  # the puck's mass
I = {I:g}  # the table's inertia
throw = {throw:.12g}
aim = np.radians({aim:.12g})
q0 = [0, {x0:.12g}, {y0:.12g}]
qd0 = [{Omega:.12g}, throw * np.cos(aim), throw * np.sin(aim)]
free = [1, 2]  # the puck slides freely, and a motor holds the table's speed


def M(q):
    _, x, y = q
    return m * np.array([[I / m + x**2 + y**2, -y, x], [-y, 1, 0], [x, 0, 1]])


def C(q, qd):
    _, x, y = q
    w, vx, vy = qd
    return m * np.array([[x * vx + y * vy, x * w, y * w], [-x * w - vy, 0, -w], [vx - y * w, w, 0]])
''',
}

_LOOP = """

def acceleration(q, qd):
    qdd = np.zeros(len(q))
    qdd[free] = np.linalg.solve(M(q)[free][:, free], -(C(q, qd) @ qd)[free])
    return qdd


def rate(t, x):
    q, qd = np.split(x, 2)
    return [*qd, *acceleration(q, qd)]


times = np.linspace(0, {duration:.12g}, 21)
solution = solve_ivp(rate, (0, times[-1]), [*q0, *qd0], "DOP853", times, rtol=1e-11, atol=1e-11)
print("t, then each q, then each tau")
for t, x in zip(times, solution.y.T):
    q, qd = np.split(x, 2)
    tau = M(q) @ acceleration(q, qd) + C(q, qd) @ qd
    print(*(f"{{value:12.6f}}" for value in [t, *q, *tau]))
"""


def script(v: Values) -> str:
    numbers = {"free": [1] if v.elbow == "free" else [], "I": CARRIER_INERTIA, "duration": duration_of(v)}
    return (_MECHANISMS[v.system] + _LOOP).format_map(v | numbers)
