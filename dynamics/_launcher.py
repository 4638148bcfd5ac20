"""The `dynamics-lab` command."""

import argparse
import ipaddress
import os
import socket
import sys
from pathlib import Path

import psutil

_VIRTUAL = ("docker", "br-", "veth", "vmnet", "vbox", "virbr", "utun", "tun", "tailscale", "zt", "vethernet", "vmware")


def _app() -> Path:
    """Inside the package when it was installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return packed if (packed := package / "_app/app.py").exists() else package.parent / "app.py"


def _network_addresses() -> list[str]:
    """This machine's addresses, read from its interfaces, with the likeliest for a classroom first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not ((address := ipaddress.ip_address(entry.address)).is_loopback or address.is_link_local)
    ]
    return [address for *_, address in sorted(found)]


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return False
    return True


def _announce_classroom(port: int) -> None:
    addresses = [f"http://{address}:{port}" for address in _network_addresses()]
    if addresses:
        os.environ["DYNAMICS_LAB_CLASSROOM"] = addresses[0]
        print("Students join at / 学生访问: " + "  or  ".join(addresses))
    else:
        print("This computer is on no network yet. Connect it, then start again. / 本机尚未联网，请联网后重新启动。")
    print("Anyone on this network can open the app: there is no password. / 同一网络中的任何人都能打开，无需密码。")


def main() -> None:
    parser = argparse.ArgumentParser(prog="dynamics-lab", description="Start Dynamics Lab and open it in the browser.")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="serve the local network, and show the address to join"
    )
    options = parser.parse_args()

    host = "0.0.0.0" if options.classroom else "127.0.0.1"
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("--port must be from 1 to 65535")
    port = next((p for p in ([options.port] if options.port else range(8501, 8601)) if _is_free(host, p)), None)
    if port is None:
        parser.error(f"port {options.port or 8501} is in use or not allowed; choose another with --port")

    sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    print(f"Dynamics Lab: http://localhost:{port}  (Ctrl+C stops it)")
    if options.classroom:
        _announce_classroom(port)

    from streamlit.web import cli  # only now, so that --help and refusals come at once

    flags = [f"--server.port={port}", f"--server.address={host}", "--logger.hideWelcomeMessage=true"]
    flags += ["--browser.serverAddress=localhost", *(["--server.headless=true"] if options.no_browser else [])]
    cli.main(["run", str(_app()), *flags])
