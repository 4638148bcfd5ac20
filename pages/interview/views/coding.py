"""Coding exercises to download. The candidate's code runs on their own machine, and never here."""

import json

import streamlit as st

from pages.kit.folders import ASSETS
from pages.kit.text import Text

_FOLDER = ASSETS / "interview/coding"


def skeleton() -> str:
    return (_FOLDER / "exercises.py").read_text("utf-8")


def checker(text: Text) -> str:
    """With its messages in the candidate's language."""
    messages = json.dumps(text.get("coding.messages"), ensure_ascii=False, indent=4)
    return (_FOLDER / "check.py").read_text("utf-8").replace("MESSAGES = {}", f"MESSAGES = {messages}")


def show(text: Text) -> None:
    st.markdown(text("coding.intro"))
    with st.container(horizontal=True):
        for name, source in (("exercises.py", skeleton()), ("check.py", checker(text))):
            st.download_button(name, source, name, "text/x-python", on_click="ignore", icon=":material/download:")
    st.code(skeleton(), "python")
