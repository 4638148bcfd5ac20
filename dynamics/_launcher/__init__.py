"""The `dynamics-lab` command, which starts the app.

May import: `streamlit`, which serves the app, and `pages`, which exports it. It needs nothing of the engine.
"""

import argparse
import os
import re
import signal
import socket
import sys
from importlib import import_module
from pathlib import Path

from dynamics._launcher import network


def _app() -> Path:
    """Inside the package when it was installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return packed if (packed := package / "_app/app.py").exists() else package.parent / "app.py"


def _host_name(typed: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", typed):
        raise argparse.ArgumentTypeError("give an IPv4 address or a host name, without http:// or a port")
    return typed


def _is_free(port: int) -> bool:
    """At both addresses that the app can listen on: Windows and macOS let two programs have one each."""
    try:
        for host in ("127.0.0.1", "0.0.0.0"):
            with socket.socket() as probe:  # it does not listen, which would alarm a firewall
                if os.name == "posix":  # there, a port that was just given up is otherwise busy for a minute
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
    except OSError:
        return False
    return True


def _announce_classroom(port: int, chosen: str | None) -> None:
    hosts = network.addresses()
    if chosen:
        hosts = [chosen, *(host for host in hosts if host != chosen)]
    addresses = [f"http://{host}:{port}" for host in hosts]
    if addresses:
        os.environ["DYNAMICS_LAB_CLASSROOM"] = " ".join(addresses)
        print("Students join at / 学生访问: " + "  or  ".join(addresses))
    else:
        print("This computer is on no network yet. Connect it, then start again. / 本机尚未联网，请联网后重新启动。")
    print("Anyone on this network can open the app: there is no password. / 同一网络中的任何人都能打开，无需密码。")


def _export(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once: a library can swallow KeyboardInterrupt
    sys.path.insert(0, str(_app().parent))
    import_module("pages.server.static_site").write(folder)
    print(f"Open {folder / 'index.html'}, or put the contents of {folder} on any static host.")


def _run() -> None:
    parser = argparse.ArgumentParser(prog="dynamics-lab", description="Start Dynamics Lab and open it in the browser.")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="serve the local network, and show the address to join"
    )
    parser.add_argument(
        "--address", type=_host_name, metavar="HOST", help="with --classroom: the address for links and QR codes"
    )
    parser.add_argument("--export", type=Path, metavar="DIR", help="write a site that needs no server, and stop")
    options = parser.parse_args()
    if options.export:
        try:
            _export(options.export)
        except OSError as error:
            parser.error(str(error))
        return
    if options.address and not options.classroom:
        parser.error("--address needs --classroom, which opens the app to the network")

    host = "0.0.0.0" if options.classroom else "127.0.0.1"
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("--port must be from 1 to 65535")
    port = next((p for p in ([options.port] if options.port else range(8501, 8601)) if _is_free(p)), None)
    if port is None:
        parser.error(f"port {options.port or 8501} is in use or not allowed; choose another with --port")

    sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    if options.classroom:
        _announce_classroom(port, options.address)

    from streamlit.web import cli  # only now, so that --help and refusals come at once

    flags = [f"--server.port={port}", f"--server.address={host}", "--logger.hideWelcomeMessage=true"]
    flags.append("--browser.serverAddress=localhost")
    if options.no_browser:
        flags.append("--server.headless=true")
    elif "BROWSER" in os.environ:  # Streamlit takes a Linux without a display, such as WSL, to have no browser
        flags.append("--server.headless=false")
    cli.main(["run", str(_app()), *flags])


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        print("Stopped. / 已停止。", file=sys.stderr)
        sys.exit(130)
