"""Derive it yourself: the two-link arm, a typed step at a time."""

from functools import partial

import streamlit as st

from dynamics import InputError
from dynamics.formulas.latex import latex, symbol
from pages.interview import derivation
from pages.interview.derivation import ROUTES
from pages.interview.unseen import UNSEEN, gallery
from pages.interview.views import common, unseen
from pages.interview.views.page_state import page_state
from pages.kit.folders import ASSETS
from pages.kit.text import Text, literal

_HELD_BACK = "interview:held_back"


def items(route: str, step: str) -> dict[str, str]:
    """Each quantity's name in the stored progress."""
    return {name: f"derive/{route}/{name}" for name in ROUTES[route][step]}


def _field(route: str, name: str) -> str:
    return f"typed-{route}-{name}"


def _submit(route: str, step: str, onward: bool) -> None:
    """Next step stays once, to show a fault that the visitor has not yet been told of."""
    faulty = False
    for name, item in items(route, step).items():
        faulty |= common.hand_in_formula(item, _field(route, name), partial(derivation.check, route, step, name))
    st.session_state[_HELD_BACK] = step if onward and faulty else None
    if onward and not faulty:
        steps = list(ROUTES[route])
        setattr(page_state().choices, route, steps[steps.index(step) + 1])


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


def _formulas(text: Text, route: str, step: str) -> bool:
    """A field for each quantity, with its verdict. Says whether all are right."""
    checked = {name: page_state().work.checked.get(item) for name, item in items(route, step).items()}
    all_blank = not any(checked.values())
    solved = []
    for name, typed in checked.items():
        common.formula_field(f"${symbol(name)} =$", name, _field(route, name))
        if typed is not None and (typed or all_blank):
            solved.append(_feedback(text, route, step, name, typed))
        else:
            solved.append(False)
    return all(solved)


def _step(text: Text, route: str, step: str, onward: bool) -> None:
    last = step == list(ROUTES[route])[-1]
    with st.form(f"derive-{route}-{step}"):
        st.markdown(text(f"derive.{route}.{step}.task"))
        solved = _formulas(text, route, step)
        with st.container(horizontal=True):
            check = common.emphasis(not solved)
            st.form_submit_button(text("drills.check"), type=check, on_click=_submit, args=(route, step, False))
            if onward and not last:
                looks = common.emphasis(solved)
                st.form_submit_button(text("stage.next"), type=looks, on_click=_submit, args=(route, step, True))
        if st.session_state.get(_HELD_BACK) == step:
            st.caption(text("derive.held_back"))
    if solved and last:
        st.markdown(text(f"derive.{route}.moral"))
    with st.container(gap="xsmall"):
        with common.fold(text("derive.hint"), f"hint-{route}-{step}"):
            st.markdown(text(f"derive.{route}.{step}.hint"))
        with common.fold(text("derive.answer"), f"answer-{route}-{step}"):
            for name, answer in ROUTES[route][step].items():
                st.latex(f"{symbol(name)} = {latex(derivation.model_answer(route, step, name))}")
                st.markdown(f"`{answer}`")


def show(text: Text) -> None:
    progress = common.keeper().progress
    routes = {route: text(f"derive.{route}.name") for route in ROUTES}
    if gallery(text.lang):
        routes[UNSEEN] = text("derive.unseen.name")
    route = common.choose(st.segmented_control, text, "route", routes, required=True)
    if route == UNSEEN:
        unseen.show(text)
        return
    steps = {}
    for number, step in enumerate(ROUTES[route], 1):
        done = all(progress.status(item) == "known" for item in items(route, step).values())
        steps[step] = f"{'✓' if done else number} · {text(f'derive.{route}.{step}.title')}"
    one_step(text, route, common.choose(st.pills, text, route, steps, required=True))


def one_step(text: Text, route: str, step: str, onward: bool = True) -> None:
    """`onward` offers the route's next step."""
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _step(text, route, step, onward)
    with right.container(key="legend"):
        st.image((ASSETS / "interview/arm.svg").read_text("utf-8"), width=280, alt=text("tabs.sketch"))
        st.markdown(text("derive.setting"))
        st.markdown(text("derive.typing"))
        names = derivation.earlier(route, step)
        if len(ROUTES[route][step]) > 1:
            names += ROUTES[route][step]
        if names:
            st.markdown(f"{text('derive.earlier')} " + " ".join(f"`{name}`" for name in names))
