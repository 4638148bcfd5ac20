"""The four tabs under the stage. The page's text file says which exist, and only the open one is computed.

`pages/lessons/<page>.py` fills them with `derivation(context)`, `EXPERIMENTS`, `script(values)` and `SOURCE`.
"""

import inspect
from importlib import import_module
from typing import Any

import streamlit as st

from dynamics import InputError
from pages.kit.context import Context
from pages.kit.text import ASSETS, literal, text_file


def _lesson(context: Context) -> Any:
    return import_module(f"pages.lessons.{context.text.page}")


def _pick(context: Context, table: str, numbered: bool = False) -> dict[str, Any]:
    """One entry of a list in the text file, chosen by its title."""
    entries, page = context.text.get(table), context.text.page
    if len(entries) == 1:
        return entries[0]
    key = f"{table}:{page}"  # held apart from the widget, which is replaced when the language changes
    st.session_state[key] = st.pills(
        context.text(f"tabs.{table}"),
        range(len(entries)),
        format_func=lambda i: (f"{i + 1} · " if numbered else "") + entries[i]["title"],
        default=st.session_state.get(key, 0),
        required=True,
        label_visibility="collapsed",
        key=f"{table}-{page}-{context.text.lang}",
    )
    return entries[st.session_state[key]]


def _walkthrough(context: Context) -> None:
    text = context.text
    st.caption(text("tabs.steps_hint"))
    for number, step in enumerate(text.get("steps"), 1):
        left, right = st.columns([1, 3], vertical_alignment="center")
        label = f"{number} · {step['title']}"
        left.button(
            label, key=f"step-{step['id']}", width="stretch", on_click=context.command, kwargs={"step": step["id"]}
        )
        right.markdown(literal(step["question"]))


def _derivation(context: Context) -> None:
    text = context.text
    step = _pick(context, "derivation", numbered=True)
    left, right = st.columns([5, 2], gap="large")
    with left:
        st.markdown(step["text"])
        formulas = _lesson(context).derivation(context)[step["id"]]
        for formula in formulas:
            st.latex(formula.symbols)
        if numbers := [formula.numbers for formula in formulas if formula.numbers]:
            st.caption(text("tabs.with_values"))
            for line in numbers:
                st.latex(line)
    with right:
        if (sketch := ASSETS / "sketches" / f"{text.page}.svg").exists():
            st.image(sketch.read_text("utf-8"), caption=text("tabs.conventions"), alt=text("tabs.sketch"))
        st.markdown(
            f"**{text('stage.assumptions')}**\n" + "".join(f"\n- {line}" for line in text.get("page.assumptions"))
        )


def _experiments(context: Context) -> None:
    experiment = _pick(context, "experiments")
    st.markdown(experiment["text"])
    _lesson(context).EXPERIMENTS[experiment["id"]](context)


def _code(context: Context) -> None:
    text, lesson = context.text, _lesson(context)
    script = lesson.script(context.values)
    st.markdown(text("code.intro"))
    st.download_button(text("tabs.download"), script, f"{text.page}_example.py", "text/x-python", on_click="ignore")
    st.code(script, "python")
    st.markdown(text("tabs.engine"))
    for part in lesson.SOURCE:
        name = part.__name__ if inspect.ismodule(part) else f"{part.__module__}.{part.__name__}"
        with st.expander(f"`{name}`"):
            st.code(inspect.getsource(part), "python")


_TABS = {"steps": _walkthrough, "derivation": _derivation, "experiments": _experiments, "code": _code}


def _follow_link(context: Context, names: list[str]) -> None:
    """`?experiment=` chooses the tab and the experiment, once."""
    page, ids = context.text.page, [entry["id"] for entry in context.text.get("experiments", [])]
    if (wanted := st.query_params.get("experiment")) in ids and f"tab:{page}" not in st.session_state:
        st.session_state[f"tab:{page}"] = names.index("experiments")
        st.session_state[f"experiments:{page}"] = ids.index(wanted)


def show(context: Context) -> None:
    text = context.text
    names = [name for name in _TABS if name in text_file(text.page, text.lang)]
    if not names:
        return
    _follow_link(context, names)
    labels, key = [text(f"tabs.{name}") for name in names], f"tab:{text.page}"
    # The open tab outlives its widget, which a change of language or page replaces. `default` is part of the widget's
    # identity, so it may change only then.
    if (widget := f"tabs-{text.page}-{text.lang}") not in st.session_state:
        st.session_state[f"first-{key}"] = st.session_state.get(key, 0)
    default = labels[st.session_state[f"first-{key}"]]
    for i, tab in enumerate(st.tabs(labels, default=default, key=widget, on_change="rerun")):
        if tab.open:
            st.session_state[key] = i
            with tab:
                try:
                    _TABS[names[i]](context)
                except InputError as error:
                    st.warning(literal(text.error(error)))
