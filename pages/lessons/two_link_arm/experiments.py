"""The arm's deeper studies. Each is for the arm that the sliders describe."""

from collections.abc import Collection, Iterator

import numpy as np
import streamlit as st

import dynamics as dyn
from dynamics.analysis.method_costs import METHODS, MOST_LINKS, costs
from dynamics.analysis.passivity import skew_check
from dynamics.analysis.task_space import apparent_masses
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.symbolic import numbers
from pages.kit.for_tabs.tables import show_table
from pages.kit.panels import mass_plot, wrapped
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAWS, MODEL_LAWS, PATHS, Params
from pages.lessons.two_link_arm.model import trial_of

_TURN = np.linspace(-180, 180, 121)
_TERMS = {"use_inertia": "M q̈", "use_velocity": "C q̇", "use_gravity": "G", "use_friction": r"$\tau_f$"}
_SURPRISE = 0.5  # kg


def cost(context: Context[Params]) -> None:
    text = context.text
    links = range(1, MOST_LINKS + 1)
    counts = context.on_request("cost", text("lesson.count"), (), map(costs, links), MOST_LINKS)
    if not counts:
        return
    curves = [Curve(name, [count[name] for count in counts], x=list(links)) for name in METHODS]
    axis = text("labels.links")
    context.charts(Plot("cost", "", curves, axis), Plot("log_cost", "", curves, axis, log_y=True), height=420)
    _, two, *_, one_fewer, most = counts
    found = {"per_link": most["rnea"] - one_fewer["rnea"], "rnea": most["rnea"], "rnea2": two["rnea"]}
    found |= {"matrices": most["lagrange_matrices"], "matrices2": two["lagrange_matrices"]}
    st.markdown(text("lesson.cost_result", links=MOST_LINKS, **found))


def inertia(context: Context[Params]) -> None:
    text = context.text
    trial = trial_of(context.values)
    M = dyn.mass_matrix(trial.arm, np.radians(np.c_[0 * _TURN, _TURN]))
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
        column.caption(f"{text(f'labels.{name}')}, t = {motion.t[k]:.2f} s")
        column.latex(rf"\dot M - 2C = {numbers(S[k], 1e-9)}")
        curves.append(Curve(name, np.abs(S + S.swapaxes(1, 2)).max(axis=(1, 2)), x=motion.t))
    context.chart(Plot("skew", "kg·m²/s", curves), 300)
    power = max(np.abs(np.einsum("ni,nij,nj->n", motion.qd, found[name], motion.qd)).max() for name in names)
    st.markdown(text("lesson.skew_result", gap=np.abs(found["gap"]).max(), power=power))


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
    inputs = text.lang, {name: value for name, value in p.items() if name != "control"}
    table = context.on_request("controllers", text("lesson.compare"), inputs, comparison(p, text), 1 + len(LAWS))
    if not table:
        return
    show_table(table[0], table[1:])
    tasks = {text(f"options.control.{law}"): {"control": law, "motion": _with_a_path(p)} for law in LAWS}
    context.buttons(tasks, ["error"], keep=True)


EXPERIMENTS = {study.__name__: study for study in (cost, inertia, skew, controllers)}
