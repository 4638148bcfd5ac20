"""Dynamics Lab. Start it with `dynamics-lab`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util

from pages.server import frame, routes, static

# To judge a foreign Origin header, Streamlit would look up this machine's addresses on the internet.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
# An upload over this size would pass through a temporary file. Streamlit refuses anything so large first.
MultiPartParser.spool_max_size = 2**30


def main() -> None:
    frame.main()


app = st.App(
    main,
    routes=routes.routes(),
    middleware=[Middleware(static.preload)],
    lifespan=routes.lifespan,
    on_script_error=frame.on_error,
)
