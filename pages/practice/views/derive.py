"""Derive it yourself: the two-link arm, a typed step at a time."""

from contextlib import suppress

import streamlit as st

from dynamics import InputError
from pages.kit.text import ASSETS, Text, literal
from pages.practice import derivation
from pages.practice.derivation import ROUTES
from pages.practice.latex import latex, symbol
from pages.practice.views import common


def items(route: str, step: str) -> dict[str, str]:
    """Each quantity's name in the stored progress."""
    return {name: f"derive/{route}/{name}" for name in ROUTES[route][step]}


def _typed() -> dict[str, str]:
    return st.session_state.setdefault("interview:typed", {})


def _check(route: str, step: str) -> None:
    for name, item in items(route, step).items():
        typed, before = st.session_state[f"typed-{item}"], _typed().get(item)
        _typed()[item] = typed
        if typed != before:
            with suppress(InputError):  # shown below the field, and not counted
                common.keeper().record(item, derivation.check(route, step, name, typed).code == "right")


def _feedback(text: Text, route: str, step: str, name: str, typed: str) -> bool:
    try:
        found = derivation.check(route, step, name, typed)
    except InputError as error:
        st.error(literal(text.error(error)))
        return False
    if found.code == "right":
        st.success(f"{text('slips.right')} $\\;{symbol(name)} = {found.read_as}$", icon=common.STATUS_ICONS["known"])
    else:
        st.markdown(f"{text('derive.read_as')} ${symbol(name)} = {found.read_as}$")
        common.verdict(text, "differs" if found.code == "wrong" else found.code, found.term)
    return found.code == "right"


def _step(text: Text, route: str, step: str) -> None:
    steps, solved = list(ROUTES[route]), []
    with st.form(f"derive-{route}-{step}"):
        st.markdown(text(f"derive.{route}.{step}.task"))
        all_blank = not any(_typed().get(item) for item in items(route, step).values())
        for name, item in items(route, step).items():
            typed = _typed().get(item)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"${symbol(name)} =$", width=60)
                st.text_input(name, typed or "", key=f"typed-{item}", autocomplete="off", label_visibility="collapsed")
            unanswered = typed is None or not (typed or all_blank)
            solved.append(not unanswered and _feedback(text, route, step, name, typed or ""))
        with st.container(horizontal=True):
            check, onward = common.emphasis(not all(solved)), common.emphasis(all(solved))
            st.form_submit_button(text("drills.check"), type=check, on_click=_check, args=(route, step))
            if step != steps[-1]:
                st.form_submit_button(text("stage.next"), type=onward, on_click=_go_on, args=(route, step))
    if all(solved) and step == steps[-1]:
        st.markdown(text(f"derive.{route}.moral"))
    with st.container(gap="xsmall"):
        with st.expander(text("derive.hint"), key=f"hint-{route}-{step}"):
            st.markdown(text(f"derive.{route}.{step}.hint"))
        with st.expander(text("derive.answer"), key=f"answer-{route}-{step}"):
            for name, answer in ROUTES[route][step].items():
                st.latex(f"{symbol(name)} = {latex(derivation.model_answer(route, step, name))}")
                st.markdown(f"`{answer}`")


def _go_on(route: str, step: str) -> None:
    _check(route, step)
    steps = list(ROUTES[route])
    st.session_state[f"interview:step:{route}"] = steps[steps.index(step) + 1]


def show(text: Text) -> None:
    progress = common.keeper().progress
    routes = {route: text(f"derive.{route}.name") for route in ROUTES}
    route = common.choose(st.segmented_control, text, "route", routes, required=True)
    steps = {}
    for number, step in enumerate(ROUTES[route], 1):
        done = all(progress.status(item) == "known" for item in items(route, step).values())
        steps[step] = f"{'✓' if done else number} · {text(f'derive.{route}.{step}.title')}"
    step = common.choose(st.pills, text, f"step:{route}", steps, required=True)

    left, right = st.columns([2, 1], gap="medium")
    with left:
        _step(text, route, step)
    with right.container(key="legend"):
        st.image((ASSETS / "interview/arm.svg").read_text("utf-8"), width=280, alt=text("tabs.sketch"))
        st.markdown(text("derive.setting"))
        st.markdown(text("derive.typing"))
        if names := derivation.earlier(route, step):
            st.markdown(f"{text('derive.earlier')} " + " ".join(f"`{name}`" for name in names))
