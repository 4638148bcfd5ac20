"""Coding exercises to download. The candidate's code runs on their own machine, and never here."""

import json
import re

import streamlit as st

from pages.kit.folders import ASSETS
from pages.kit.text import Text

_FOLDER = ASSETS / "interview/coding"


def _translated(text: Text, name: str) -> str:
    """The file, with its docstrings in the candidate's language."""
    tasks = text.get("coding.tasks")
    return re.sub(r"\{\{(\w+)\}\}", lambda match: tasks[match[1]], (_FOLDER / name).read_text("utf-8"))


def skeleton(text: Text) -> str:
    return _translated(text, "exercises.py")


def checker(text: Text) -> str:
    messages = json.dumps(text.get("coding.messages"), ensure_ascii=False, indent=4)
    return _translated(text, "check.py").replace("MESSAGES = {}", f"MESSAGES = {messages}")


def show(text: Text) -> None:
    st.markdown(text("coding.intro"))
    with st.container(horizontal=True):
        for name, source in (("exercises.py", skeleton(text)), ("check.py", checker(text))):
            st.download_button(name, source, name, "text/x-python", on_click="ignore", icon=":material/download:")
    st.code(skeleton(text), "python")
