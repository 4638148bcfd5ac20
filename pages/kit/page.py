"""A lesson page: the stage, with the tabs under it."""

from typing import Any

import streamlit as st

from dynamics import InputError
from pages.kit import intake, tabs, upload_session
from pages.kit.context import Context
from pages.kit.open_tab import OpenTab
from pages.kit.scene import load_scene
from pages.kit.setup import stage_setup
from pages.kit.site import component, language_was_chosen, page_text

# The routes are found from the page's own address, since a proxy may strip a prefix that the server never sees.
_LOADER = """
export default function (component) {
  const [{ words }] = component.data;
  const host = component.parentElement.querySelector(".stage-host");
  if (!host.firstChild) host.textContent = words.loading;
  const api = location.pathname.replace(/[^/]+[/]*$/, "_lab");
  const loading = import(`${location.origin}${api}/stage/mount.js`);
  loading.then((stage) => stage.update(component, api)).catch((error) => {
    host.classList.add("failed");
    host.textContent = words.not_loaded;
    console.error(error);
  });
  return () => loading.then((stage) => stage.release(), () => {});
}
"""


def _reported(name: str) -> dict[str, Any]:
    """What the stage last said: its values, its playhead and the place that its link names."""
    state = st.session_state.get(f"stage-{name}", {}).get("scene")
    return state if isinstance(state, dict) else {}


def _place_in_link() -> str:
    experiment = st.query_params.get("experiment")
    return f"experiments.{experiment}" if experiment else st.query_params.get("tab", "")


def lesson_page(name: str, upload: str | None = None) -> None:
    """Show the page of this name. `upload` is a token from `intake.token`."""
    text = page_text(name)
    state = _reported(name)
    place = OpenTab.of(name)
    if "place" in state:
        place.follow(str(state["place"]))
    elif place.widget("tabs", text.lang) not in st.session_state:  # later the address only echoes the tabs, and lags
        place.follow(_place_in_link())
    data = stage_setup(text) | {"upload": upload, "keepLang": language_was_chosen()}
    data |= {"command": st.session_state.get(f"command:{name}"), "place": place.in_words(), "places": place.all()}
    data["waiting"] = upload_session.awaited()
    with st.container(key="stage"):
        stage = component("stage", html='<div class="stage-host"></div>', js=_LOADER, isolate_styles=False)
        # In a list, since Streamlit would import pandas to search a dict for tables: half a second, and 70 MB.
        stage(key=f"stage-{name}", data=[data], on_scene_change=lambda: None)

    raw, t = state.get("values", st.query_params.to_dict()), state.get("t")
    try:
        values = load_scene(name).settings(raw, intake.parsed(upload)).values
    except InputError:  # the stage has said why
        return
    with st.container():  # always there, so that the tabs keep their place among the elements
        if state.get("refused"):
            st.warning(text("tabs.refused"))
    tabs.show(Context(text, values, float(t) if isinstance(t, int | float) else 0.0))
