"""The courses' part of a page that has no stage."""

from collections.abc import Callable
from typing import Any

from pages.kit.site import component, language_was_chosen, page_text, visible_base

_LOADER = """
export default function (component) {
  const { api, module, not_loaded } = component.data;
  import(`${location.origin}${api}/stage/course/${module}.js`).then((part) => part.update(component)).catch((error) => {
    component.parentElement.querySelector(".course-host").textContent = not_loaded;
    console.error(error);
  });
}
"""


def show(module: str, data: dict[str, Any], on_go: Callable[[], None] = lambda: None) -> None:
    """Run a module of `assets/stage/course/`. Where it asks to go is `st.session_state["course-<module>"]["go"]`."""
    text = page_text("common")
    where = {"api": f"{visible_base()}/_lab", "lang": text.lang, "keepLang": language_was_chosen()}
    data = data | where | {"module": module, "not_loaded": text("stage.not_loaded")}
    course = component("course", html='<div class="course-host"></div>', js=_LOADER, isolate_styles=False)
    course(key=f"course-{module}", data=data, on_go_change=on_go)
