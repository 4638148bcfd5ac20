"""A lesson's page in Streamlit's test app, with no browser."""

from streamlit.testing.v1 import AppTest

from pages.kit import site, upload_session
from pages.kit.files import Slot

SHOW = """
import streamlit as st
from pages.server import frame

show = frame._script(st.session_state.page_name)
show() if callable(show) else exec(show.read_text("utf-8"))
"""


def opened(name, place, files=None, lang="en", values=None):
    site.component.cache_clear()  # each test app has its own registry of components
    desk = upload_session.Desk(heard=True)
    for key, contents in (files or {}).items():
        desk.slots[key] = Slot(key, desk.owner)
        desk.slots[key].put("file.csv", contents())
    app = AppTest.from_string(SHOW, default_timeout=120)
    for key, value in {"page_name": name, "desk": desk, "lang": lang, "lang_chosen": True}.items():
        app.session_state[key] = value
    app.session_state[f"stage-{name}"] = {"scene": {"place": place, "values": values or {}}}
    return run(app)


def run(app):
    app.run()
    assert not app.exception
    return app
