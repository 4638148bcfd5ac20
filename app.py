"""Dynamics Lab. Start it with `dynamics-lab`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.server import first_screen, frame, patches, routes, static

patches.make_no_outside_request()
patches.keep_uploads_in_memory()


def main() -> None:
    frame.main()


app = st.App(
    main,
    routes=routes.routes(),
    middleware=[Middleware(first_screen.serve_lessons), Middleware(static.serve_files)],
    lifespan=routes.lifespan,
    on_script_error=frame.on_error,
)
