"""The app as a class finds it, started a little while ago, and what a visitor asks of it without a browser."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from subprocess import Popen
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.support import serving


@contextmanager
def warm_server(classroom: bool = False) -> Iterator[tuple[str, Popen[bytes]]]:
    os.environ["DYNAMICS_LAB_WARM_UP_AFTER"] = "0"
    with serving(classroom=classroom) as (url, process):
        while psutil.Process(process.pid).cpu_percent(interval=1) > 3:  # until it has packed and traced the pages
            pass
        yield url, process


def with_workers(server: psutil.Process) -> list[psutil.Process]:
    return [server, *server.children(recursive=True)]


def ask(url: str, route: str, scene: str, **question: Any) -> None:
    with closing(HTTPConnection(urlsplit(url).netloc)) as server:
        body = json.dumps({"scene": scene, **question})
        server.request("POST", f"/_lab/{route}", body, {"Accept-Encoding": "gzip"})
        answer = server.getresponse()
        content = answer.read()
    assert answer.status == 200 and not content.startswith(b'{"error"'), (route, body, content[:200])


def session(url: str) -> websockets.connect:
    address = f"ws://{urlsplit(url).netloc}/_stcore/stream"
    return websockets.connect(address, proxy=None, max_size=None, open_timeout=60, ping_interval=None)


async def rerun(socket: Any, page: str, values: dict[str, Any]) -> int:
    """Gives the number of errors and warnings that the page shows."""
    message, errors = BackMsg(), 0
    message.rerun_script.page_name, message.rerun_script.query_string = page, urlencode(values)
    await socket.send(message.SerializeToString())
    while not (reply := ForwardMsg.FromString(await socket.recv())).HasField("script_finished"):
        errors += reply.delta.new_element.WhichOneof("type") in ("exception", "alert") or reply.HasField(
            "page_not_found"
        )
    return errors


async def open_page(url: str, page: str, values: dict[str, Any]) -> int:
    async with session(url) as socket:
        return await rerun(socket, page, values)
