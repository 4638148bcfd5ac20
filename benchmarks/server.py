"""The app as a class finds it: started a little while ago."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import Popen

from pages.server.routes import WARM_UP_AFTER
from tests.browser.support import serving


@contextmanager
def warm_server(classroom: bool = False) -> Iterator[tuple[str, Popen[bytes]]]:
    with serving(classroom=classroom) as started:
        time.sleep(WARM_UP_AFTER + 25)  # until it has traced the pages
        yield started
