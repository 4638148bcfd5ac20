"""Opening the visitor's browser at the start, which Streamlit does not do for an `st.App`."""

import time
import webbrowser
from threading import Thread
from urllib.request import ProxyHandler, build_opener

from streamlit import config

from pages.kit.setup import base_path

_ATTEMPTS = 600  # a tenth of a second apart


def _address() -> str:
    host = config.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::", "127.0.0.1"):
        host = "localhost"
    return f"http://{host}:{config.get_option('server.port')}{base_path()}"


def _wait_and_open() -> None:
    direct = build_opener(ProxyHandler({}))
    for _ in range(_ATTEMPTS):
        try:
            direct.open(f"{_address()}/_stcore/health", timeout=5).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(f"{_address()}/")
            return


def open_when_ready() -> None:
    """Say where the app is, and open it once its health check answers, unless the server is headless."""
    print(f"Dynamics Lab: {_address()}  (Ctrl+C stops it)", flush=True)  # Streamlit's own welcome is turned off
    if not config.get_option("server.headless"):
        Thread(target=_wait_and_open, daemon=True).start()
