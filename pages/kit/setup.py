"""What the stage is told once, before any run: its wording, presets and walkthrough, and where to ask for runs."""

import os
from typing import Any

from streamlit import config

from pages.kit.text import Text


def base_path() -> str:
    """The sub-path that the app is served under, such as "/lab". Streamlit does not apply it to our routes."""
    path = config.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def api_path() -> str:
    return f"{base_path()}/_lab"


def classroom_address() -> str:
    """Where students reach this server, if `dynamics-lab --classroom` started it."""
    return os.environ.get("DYNAMICS_LAB_CLASSROOM", "")


def stage_setup(text: Text) -> dict[str, Any]:
    return {
        "scene": text.page,
        "lang": text.lang,
        "page": text.get("page"),
        "words": text.get("stage") | {"out_of_range": text.get("errors.out_of_range")},
        "presets": text.get("presets", []),
        "steps": [{key: value for key, value in step.items() if key != "explain"} for step in text.get("steps", [])],
        "classroom": classroom_address(),
    }
