"""Two settings that neither Streamlit nor Starlette offers. Each keeps a promise, and a test notices if it stops."""

from starlette.formparsers import MultiPartParser
from streamlit import net_util


def make_no_outside_request() -> None:
    """To judge a foreign Origin header, or to print its address, Streamlit would look this machine up on the internet.

    The only option that prevents it, `server.enableCORS = false`, would let every other site in.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def keep_uploads_in_memory() -> None:
    """An upload over this size would pass through a temporary file. Streamlit refuses anything so large first."""
    MultiPartParser.spool_max_size = 2**30
