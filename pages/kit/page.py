"""A lesson page: the stage, with the tabs under it."""

from functools import cache
from typing import Any

import streamlit as st

from dynamics import InputError
from pages.kit import intake, tabs
from pages.kit.context import Context
from pages.kit.scene import load_scene
from pages.kit.setup import api_path, stage_setup
from pages.kit.site import language_was_chosen, page_text

_LOADER = """
export default function (component) {
  const loading = import(location.origin + component.data.api + "/stage/mount.js");
  loading.then((stage) => stage.update(component));
  return () => loading.then((stage) => stage.release());
}
"""


@cache
def _stage() -> Any:
    return st.components.v2.component("stage", html='<div class="stage-host"></div>', js=_LOADER, isolate_styles=False)


def lesson_page(name: str, upload: str | None = None) -> None:
    """Show the page of this name. `upload` is a token from `intake.receive`."""
    text = page_text(name)
    data = stage_setup(text) | {"api": api_path(), "upload": upload, "keepLang": language_was_chosen()}
    data["command"] = st.session_state.get(f"command:{name}")
    with st.container(key="stage"):
        state = _stage()(key=f"stage-{name}", data=data, on_scene_change=lambda: None).get("scene")

    state = state if isinstance(state, dict) else {}
    raw, t = state.get("values", st.query_params.to_dict()), state.get("t")
    try:
        values = load_scene(name).settings(raw, intake.parsed(upload)).values
    except InputError:  # the stage has said why
        return
    tabs.show(Context(text, values, float(t) if isinstance(t, int | float) else 0.0))
