"""The tabs under the stage. The page's text file says which exist, and only the open one is computed.

A lesson fills them with `derivation(context)`, `EXPERIMENTS`, `script(values)` and `SOURCE`. It draws the tabs
`equations` and `check` itself, by functions of those names.
"""

import inspect
from importlib import import_module
from typing import Any

import streamlit as st

from dynamics import InputError
from pages.kit.context import Context
from pages.kit.courses import chapters_of
from pages.kit.folders import page_folders
from pages.kit.open_tab import OpenTab
from pages.kit.text import Text, literal


def lesson_part(page: str, name: str) -> Any:
    """From the lesson's `tabs.py`, or else from the file of that name: `EXPERIMENTS` from `experiments.py`."""
    tabs = import_module(f"pages.lessons.{page}.tabs")
    return getattr(tabs if hasattr(tabs, name) else import_module(f"pages.lessons.{page}.{name.lower()}"), name)


def _pick(context: Context, table: str, numbered: bool = False) -> dict[str, Any]:
    """One entry of a list in the text file, chosen by its title."""
    entries = context.text.get(table)
    if len(entries) == 1:
        return entries[0]
    place = OpenTab.of(context.text.page)
    widget = place.widget(table, context.text.lang)
    chosen = st.pills(
        context.text(f"tabs.{table}"),
        range(len(entries)),
        format_func=lambda i: (f"{i + 1} · " if numbered else "") + entries[i]["title"],
        default=place.entries.get(table, 0),
        required=True,
        label_visibility="collapsed",
        key=widget,
        on_change=lambda: place.entries.update({table: st.session_state[widget]}),
    )
    return entries[chosen]


def _walkthrough(context: Context) -> None:
    text = context.text
    st.caption(text("tabs.steps_hint"))
    steps = {step["id"]: step for step in text.get("steps")}
    chapters = chapters_of(text)
    for chapter in chapters:
        if len(chapters) > 1:
            st.markdown(f"**{literal(chapter['title'])}**")
        for number, name in enumerate(chapter["steps"], 1):
            left, right = st.columns([1, 3], vertical_alignment="center")
            label = f"{number} · {steps[name]['title']}"
            left.button(label, key=f"step-{name}", width="stretch", on_click=context.command, kwargs={"step": name})
            right.markdown(literal(steps[name]["question"]))


def _derivation(context: Context) -> None:
    text = context.text
    step = _pick(context, "derivation", numbered=True)
    left, right = st.columns([5, 2], gap="large")
    with left:
        st.markdown(step["text"])
        formulas = lesson_part(text.page, "derivation")(context)[step["id"]]
        for formula in formulas:
            st.latex(formula.symbols)
        st.caption(text("site.copy_hint"))
        if numbers := [formula.numbers for formula in formulas if formula.numbers]:
            st.caption(text("tabs.with_values"))
            for line in numbers:
                st.latex(line)
    with right:
        if (sketch := page_folders()[text.page] / "sketch.svg").exists():
            st.image(sketch.read_text("utf-8"), caption=text("tabs.conventions"), alt=text("tabs.sketch"))
        st.markdown(
            f"**{text('stage.assumptions')}**\n" + "".join(f"\n- {line}" for line in text.get("page.assumptions"))
        )


def _experiments(context: Context) -> None:
    """One that has `values` is a scene for the stage, with its pinned runs or its sweep. Any other draws itself."""
    text = context.text
    experiment = _pick(context, "experiments")
    st.markdown(experiment["text"])
    if "values" in experiment:
        label = Text("sweep", text.lang)("sweep.open") if "sweep" in experiment else text("tabs.show_above")
        st.button(label, type="primary", icon=":material/show_chart:", on_click=context.command, kwargs=experiment)
    else:
        lesson_part(text.page, "EXPERIMENTS")[experiment["id"]](context)


def _code(context: Context) -> None:
    text = context.text
    script = lesson_part(text.page, "script")(context.values)
    st.markdown(text("code.intro"))
    st.download_button(text("tabs.download"), script, f"{text.page}_example.py", "text/x-python", on_click="ignore")
    st.code(script, "python")
    st.markdown(text("tabs.engine"))
    for part in lesson_part(text.page, "SOURCE"):
        name = part.__name__ if inspect.ismodule(part) else f"{part.__module__}.{part.__name__}"
        with st.expander(f"`{name}`"):
            st.code(inspect.getsource(part), "python")


_TABS = {"steps": _walkthrough, "derivation": _derivation, "experiments": _experiments, "code": _code}


def show(context: Context) -> None:
    text = context.text
    place = OpenTab.of(text.page)
    if not place.tabs:
        return
    labels = [text(f"tabs.{name}") for name in place.tabs]
    widget = place.widget("tabs", text.lang)
    if widget not in st.session_state:  # `default` is part of the widget's identity, so it may change only now
        place.first_tab = place.tab

    def switch() -> None:
        place.tab = labels.index(st.session_state[widget])

    tabs = st.tabs(labels, default=labels[place.first_tab], key=widget, on_change=switch)
    for name, tab in zip(place.tabs, tabs, strict=True):
        if tab.open:
            # reports.js tells Streamlit the stage's values only when a container with this key is in view.
            with tab, st.container(key=None if name == "steps" else "follows-stage"):
                try:
                    (_TABS.get(name) or lesson_part(text.page, name))(context)
                except InputError as error:
                    st.warning(literal(text.error(error)))
