"""The app as a class finds it: started a little while ago."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import Popen

import psutil

from tests.browser.support import serving


@contextmanager
def warm_server(classroom: bool = False) -> Iterator[tuple[str, Popen[bytes]]]:
    os.environ["DYNAMICS_LAB_WARM_UP_AFTER"] = "0"
    with serving(classroom=classroom) as (url, process):
        while psutil.Process(process.pid).cpu_percent(interval=1) > 3:  # until it has packed and traced the pages
            pass
        yield url, process
