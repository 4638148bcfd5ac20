"""The arm's deeper studies. Each is for the arm that the sliders describe."""

from collections.abc import Collection, Iterator

import numpy as np
import streamlit as st

import dynamics as dyn
from dynamics.analysis.free_bodies import terms_by_energy, terms_by_recursion
from dynamics.analysis.method_costs import METHODS, MOST_LINKS, costs
from dynamics.analysis.passivity import skew_check
from dynamics.analysis.task_space import apparent_masses, pose_of, reaching
from dynamics.rnea import rnea
from dynamics.tracing import Array, numeric
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.tables import show_table
from pages.kit.panels import mass_plot, wrapped
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAWS, MODEL_LAWS, PATHS, Params
from pages.lessons.two_link_arm.derivation import shown
from pages.lessons.two_link_arm.model import arm_of, tip_of, trial_of

_TURN = np.linspace(-180, 180, 121)
_TERMS = {"use_inertia": "M q̈", "use_velocity": "C q̇", "use_gravity": "G", "use_friction": r"$\tau_f$"}
_SURPRISE = 0.5  # kg


def _bent(degrees: Array) -> Array:
    return np.radians(np.c_[0 * degrees, degrees])


def recursion(context: Context[Params]) -> None:
    p = context.values
    text = context.text
    trial = trial_of(p)
    motion = trial.motion
    k = context.row_in(trial.motion.t)
    q, qd, qdd = motion.q[k], motion.qd[k], motion.qdd[k]
    ours = numeric(terms_by_recursion, trial.arm)(q, qd)
    theirs = numeric(terms_by_energy, trial.arm, tip_of(p))(q, qd, qdd, [0, 0])
    calls = [
        ("0,0,g", "G", ours["G"], theirs["G"]),
        (r"\dot q,0,0", r"C\dot q", ours["Cv"], theirs["Cv"]),
        ("0,e_1,0", "(M_{11},M_{21})", ours["M"][:, 0], theirs["M"][:, 0]),
        ("0,e_2,0", "(M_{12},M_{22})", ours["M"][:, 1], theirs["M"][:, 1]),
        (r"\dot q,\ddot q,g", r"M\ddot q+C\dot q+G", numeric(rnea, trial.arm)(q, qd, qdd), theirs["torque"]),
    ]

    def precisely(value: Array) -> str:
        return shown(value, digits=6)

    state = rf"q={precisely(q)},\quad \dot q={precisely(qd)},\quad \ddot q={precisely(qdd)}"
    st.markdown(rf"$t={motion.t[k]:.2f},\quad {state}$")
    heading = [text("lesson.call"), text("lesson.gives"), text("labels.newton_euler"), text("labels.lagrange")]
    rows = [
        [rf"$\mathrm{{NE}}(q,{given})$", f"${name}$", f"${precisely(a)}$", f"${precisely(b)}$"]
        for given, name, a, b in calls
    ]
    show_table(heading, rows)
    with st.container(horizontal=True):
        context.button(text("lesson.type_state"), {"motion": "state"}, keep=True)
        context.button(text("lesson.step_through"), {"ne_step": 1}, ["newton_euler"], keep=True)


def cost(context: Context[Params]) -> None:
    text = context.text
    links = range(1, MOST_LINKS + 1)
    if costs.cache_info().currsize < MOST_LINKS:
        place = st.empty()
        if not place.button(text("lesson.count"), type="primary"):
            return
        for n in links:
            place.progress((n - 1) / MOST_LINKS, text("lesson.counting", links=n))
            costs(n)
        place.empty()
    curves = [Curve(name, [costs(n)[name] for n in links], x=list(links)) for name in METHODS]
    axis = text("labels.links")
    context.charts(Plot("cost", "", curves, axis), Plot("log_cost", "", curves, axis, log_y=True), height=420)
    most = costs(MOST_LINKS)
    two = costs(2)
    found = {"per_link": most["rnea"] - costs(MOST_LINKS - 1)["rnea"], "rnea": most["rnea"], "rnea2": two["rnea"]}
    found |= {"matrices": most["lagrange_matrices"], "matrices2": two["lagrange_matrices"]}
    st.markdown(text("lesson.cost_result", links=MOST_LINKS, **found))


def inertia(context: Context[Params]) -> None:
    text = context.text
    trial = trial_of(context.values)
    M = dyn.mass_matrix(trial.arm, _bent(_TURN))
    entries = [Curve(curve.name, curve.y, x=_TURN, label=curve.label) for curve in mass_plot(M).curves]
    smaller, larger = np.linalg.eigvalsh(M).T
    eigenvalues = [Curve("larger", larger, "fourth", x=_TURN), Curve("smaller", smaller, "fifth", x=_TURN)]
    context.charts(Plot("entries", "kg·m²", entries, "q₂ (°)"), Plot("eigenvalues", "kg·m²", eigenvalues, "q₂ (°)"))
    k = context.row_in(trial.motion.t)
    light, heavy = apparent_masses(trial.terms["M"][k], trial.pose.J[k])
    found = {"q2": wrapped(np.degrees(trial.motion.q[k, 1])), "light": light}
    if np.isfinite(heavy):
        st.markdown(text("lesson.apparent_mass", heavy=heavy, **found))
    else:
        st.markdown(text("lesson.immovable", **found))
    context.button(text("lesson.show_ellipse"), {"ellipse": True, "ne_step": 0}, ["matrix"], keep=True)


def skew(context: Context[Params]) -> None:
    text = context.text
    trial = trial_of(context.values)
    motion = trial.motion
    k = context.row_in(trial.motion.t)
    found = numeric(skew_check, trial.arm)(motion.q, motion.qd)
    names = ("christoffel", "other_c")
    curves = []
    for name, column in zip(names, st.columns(2), strict=True):
        S = found[name]
        entries = r"\\".join(" & ".join(shown(x) for x in row) for row in S[k])
        column.caption(f"{text(f'labels.{name}')}, t = {motion.t[k]:.2f} s")
        column.latex(rf"\dot M - 2C = \begin{{bmatrix}}{entries}\end{{bmatrix}}")
        curves.append(Curve(name, np.abs(S + S.swapaxes(1, 2)).max(axis=(1, 2)), x=motion.t))
    context.chart(Plot("skew", "kg·m²/s", curves), 300)
    power = max(np.abs(np.einsum("ni,nij,nj->n", motion.qd, found[name], motion.qd)).max() for name in names)
    st.markdown(text("lesson.skew_result", gap=np.abs(found["gap"]).max(), power=power))


def singularity(context: Context[Params]) -> None:
    p = context.values
    text = context.text
    angles = np.geomspace(0.5, 90, 120)
    pose = pose_of(arm_of(p), tip_of(p), _bent(angles))
    torques, rates = reaching(pose.tip, pose.J, force=10, speed=0.1)
    plots = (("leverage", "N·m", torques.round(12)), ("reach_rates", "rad/s", rates))
    for (name, unit, y), column in zip(plots, st.columns(2), strict=True):
        curves = [Curve(joint, np.abs(y[:, i]), x=angles) for i, joint in enumerate(("shoulder", "elbow"))]
        with column:
            context.chart(Plot(name, unit, curves, "q₂ (°)", log_y=name == "reach_rates"))
    straightening = {"plane": "horizontal", "q1": -39, "q2": 92, "q1_goal": 0, "q2_goal": 0, "speed": 1}
    context.button(text("lesson.straighten"), straightening | {"force": 30, "force_angle": 180}, ["elbow_torque"])


def _peak_error(p: Params, text: Text) -> str:
    try:
        trial = trial_of(p)
    except dyn.InputError as error:
        if error.code == "massless_motion":  # the arm's fault, not this controller's
            raise
        return text("lesson.too_fast")
    return text("lesson.ran_away") if trial.ran_away else f"{trial.tip_error.max():.1f}"


def _with_a_path(p: Params) -> str:
    return p.motion if p.motion in PATHS else "move"


def _terms_in(law: str) -> Collection[str]:
    """The switches that this controller's model has."""
    if law in MODEL_LAWS:
        return _TERMS
    return ["use_gravity"] if law == "pd_gravity" else []


def comparison(p: Params, text: Text) -> Iterator[list[str]]:
    """A heading, then a row for each controller. Every column carries the unknown load that is set."""
    terms = [term for term in _TERMS if term != "use_friction" or p.viscous or p.dry]
    without = [text("lesson.without", term=_TERMS[term]) for term in terms]
    heavier = p.extra_payload + _SURPRISE
    yield [text("controls.control"), text("lesson.whole"), *without, text("lesson.surprise", load=heavier)]
    for law in LAWS:
        task = p.but(**dict.fromkeys(_TERMS, True), motion=_with_a_path(p), control=law)
        row = [text(f"options.control.{law}"), _peak_error(task, text)]
        for term in terms:
            row.append(_peak_error(task.but(**{term: False}), text) if term in _terms_in(law) else "–")
        yield [*row, _peak_error(task.but(extra_payload=heavier), text)]


def controllers(context: Context[Params]) -> None:
    p = context.values
    text = context.text
    if p.motion not in PATHS:
        st.caption(text("lesson.needs_path"))
    if p.extra_payload:
        st.caption(text("lesson.unknown_load", load=p.extra_payload))
    asked = (text.lang, {name: value for name, value in p.items() if name != "control"})
    if st.session_state.get("arm-comparison", (None,))[0] != asked:
        place = st.empty()
        if not place.button(text("lesson.compare"), type="primary"):
            return
        rows: list[list[str]] = []
        for row in comparison(p, text):
            place.progress(len(rows) / len(LAWS))
            rows.append(row)
        place.empty()
        st.session_state["arm-comparison"] = asked, rows
    heading, *rows = st.session_state["arm-comparison"][1]
    show_table(heading, rows)
    tasks = {text(f"options.control.{law}"): {"control": law, "motion": _with_a_path(p)} for law in LAWS}
    context.buttons(tasks, ["error"], keep=True)


EXPERIMENTS = {study.__name__: study for study in (recursion, cost, inertia, skew, singularity, controllers)}
