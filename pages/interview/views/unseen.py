"""Derive it yourself, for a mechanism from the gallery: no steps and no hints."""

import random
from functools import partial

import streamlit as st

from dynamics import InputError
from pages.interview.unseen import PAGE, Task, gallery
from pages.interview.views import common
from pages.interview.views.page_state import page_state
from pages.kit.panels import SUBSCRIPTS
from pages.kit.text import Text, literal


def _item(entry: str) -> str:
    return f"derive/{page_state().choices.mechanism}/{entry}"


def items(lang: str) -> list[str]:
    """The chosen mechanism's entries, by their names in the stored progress."""
    return [_item(entry) for entry in gallery(lang)[page_state().choices.mechanism].entries]


def _field(entry: str) -> str:
    return f"typed-{page_state().choices.mechanism}-{entry}"


def _deal(lang: str) -> None:
    choices = page_state().choices
    choices.mechanism = random.choice([name for name in gallery(lang) if name != choices.mechanism])


def _check(task: Task) -> None:
    for entry in task.entries:
        common.hand_in_formula(_item(entry), _field(entry), partial(task.marked, entry))


def _setting(text: Text, task: Task) -> None:
    words = Text(PAGE, text.lang).get("grids.table")
    form, gravity, *_ = task.source.split(";")
    columns = task.columns()
    joints = [words["choices"]["joint"][joint] for joint in columns["joint"]]
    rows = [["", *(str(i + 1) for i in range(len(joints)))], ["---"] * (len(joints) + 1)]
    rows.append([words["columns"]["joint"], *joints])
    for name, cells in list(columns.items())[1:]:  # as code, where l1 and I1 can be told apart
        rows.append([words["columns"][name], *(f"`{cell or 0}`" for cell in cells)])
    st.markdown(f"{words['forms'][form]} · {words['gravity']} ({literal(gravity)})")
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))
    hints = [f"**{words['columns'][name]}**: {words['hints'][name]}" for name in columns]
    st.caption("  \n".join(hints if form == "planar" else [words["how"][form], *hints[1:]]))
    st.markdown(text("derive.unseen.typing"))


def show(text: Text) -> None:
    tasks = gallery(text.lang)
    if not page_state().choices.mechanism:
        _deal(text.lang)
    with st.container(horizontal=True):
        names = {name: task.name for name, task in tasks.items()}
        name = common.choose(st.selectbox, text, "mechanism", names, width=280)
        st.button(text("derive.unseen.another"), on_click=_deal, args=(text.lang,), icon=":material/refresh:")
        common.scene_link(text, PAGE, {"preset": name})
    one_mechanism(text, name)


def one_mechanism(text: Text, name: str) -> None:
    task = gallery(text.lang)[name]
    given, asked = st.columns(2, gap="medium")
    with given:
        _setting(text, task)
    with asked, st.form(f"derive-{name}"):
        for entry in task.entries:
            common.formula_field(f"{entry.translate(SUBSCRIPTS)} =", entry, _field(entry))
            if typed := page_state().work.checked.get(_item(entry)):
                try:
                    code, read_as, term = task.marked(entry, typed)
                except InputError as error:
                    st.error(literal(text.error(error)))
                else:
                    st.markdown(f"{text('derive.read_as')} ${read_as}$")
                    common.verdict(text, "differs_unseen" if code == "wrong" else code, term)
        st.form_submit_button(text("drills.check"), type="primary", on_click=_check, args=(task,))
