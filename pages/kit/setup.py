"""What the stage is told once, before any run: its wording, presets and walkthrough, and where to ask for runs."""

import os
from functools import cache
from typing import Any

from streamlit import config

from pages.kit.courses import chapters_of
from pages.kit.scene import load_scene
from pages.kit.text import Text, page_names


def base_path() -> str:
    """The sub-path that the app is served under, such as "/lab". Streamlit does not apply it to our routes."""
    path = config.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


def api_path() -> str:
    return f"{base_path()}/_lab"


def classroom_addresses() -> list[str]:
    """Where students may reach this server, the likeliest first, if `dynamics-lab --classroom` started it."""
    return os.environ.get("DYNAMICS_LAB_CLASSROOM", "").split()


def _next_page(text: Text) -> dict[str, str] | None:
    """Where the last step of the walkthrough leads."""
    names = page_names()
    later = names[names.index(text.page) + 1 :]
    if not later:
        return None
    following = Text(later[0], text.lang)
    chapters = chapters_of(following)
    step = chapters[0]["steps"][0] if chapters else ""
    return {"name": following.page, "label": following("page.name"), "step": step}


def _variant_choices(text: Text) -> list[dict[str, Any]] | None:
    """None for a scene that the server computes."""
    scene = load_scene(text.page)
    return None if scene.traced_for is None else [choice.declare(text) for choice in scene.variant_choices]


@cache  # trying every preset would be half the work of a rerun
def _live_setup(text: Text) -> dict[str, Any] | None:
    scene = load_scene(text.page)
    if scene.system is None or not scene.has_hands_on:
        return None
    hands_on = scene.hands_on()

    def suits(values: dict[str, Any]) -> bool:
        """A preset stays in live mode if that has all that it sets, save for the length and the decoration of a run."""
        values = {name: value for name, value in values.items() if name not in ("duration", "ghost")}
        settings = hands_on.settings(values)
        return bool(values) and not settings.problems and values.keys() <= {c.name for c in settings.controls}

    return {
        "variants": [choice.declare(text) for choice in hands_on.variant_choices],
        "sticks": [text(key) for key in scene.system.sticks],
        "presets": [preset["id"] for preset in text.get("presets", []) if suits(preset["values"])],
        "challenges": text.get("challenges", []),
    }


def _sweep_setup(text: Text) -> dict[str, Any]:
    """The sweep's wording, with the page's own, and the measures that the page suggests."""
    words = Text("sweep", text.lang).get("sweep") | text.get("sweep", {})
    return {"measures": words.pop("measures", []), "words": words}


def _question_of(step: dict[str, Any]) -> dict[str, Any]:
    """Its answers hold numbers from its run, so the stage asks for them later."""
    return {key: value for key, value in step.items() if key not in ("explain", "wrong")}


def stage_setup(text: Text) -> dict[str, Any]:
    return {
        "scene": text.page,
        "lang": text.lang,
        "page": text.get("page"),
        "words": text.get("stage") | {code: text.get(f"errors.{code}") for code in ("out_of_range", "internal")},
        "presets": text.get("presets", []),
        "steps": [_question_of(step) for step in text.get("steps", [])],
        "chapters": chapters_of(text),
        "groups": text.get("groups", []),
        "classroom": classroom_addresses(),
        "variants": _variant_choices(text),
        "live": _live_setup(text),
        "next": _next_page(text),
        "sweep": _sweep_setup(text),
        "experiments": [each for each in text.get("experiments", []) if "values" in each],
    }
