"""Dynamics Lab. Start it with `dynamics-lab`, or with `streamlit run app.py`."""

import streamlit as st

from pages.kit import routes, site


def main() -> None:
    site.main()


app = st.App(main, routes=routes.routes(), lifespan=routes.lifespan, on_script_error=site.on_error)
