"""The addresses at which a class can reach this computer. They are read from its own tables; nothing is contacted."""

import ipaddress
import socket
import subprocess
from pathlib import Path

import psutil

_VIRTUAL_NAMES = ("docker", "br-", "veth", "vmnet", "vmware", "vbox", "virtualbox", "virbr", "bridge")
_TUNNEL_NAMES = ("utun", "tun", "tap", "wg", "ppp", "tailscale", "zt")
_PROXY_RANGE = ipaddress.ip_network("198.18.0.0/15")  # reserved for benchmarks, and borrowed by proxy programs


def _routing_table() -> str:
    linux = Path("/proc/net/route")
    if linux.exists():
        return linux.read_text()
    try:
        return subprocess.run(["netstat", "-rn"], capture_output=True, text=True, errors="replace", timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _on_default_route() -> set[str]:
    """The words of each default route. Among them is its interface's name, or on Windows its address."""
    routes = [line.split() for line in _routing_table().splitlines()]
    everywhere = {"default", "0.0.0.0", "00000000"}  # as macOS, Windows and Linux write the destination
    return {word for route in routes if everywhere & set(route[:2]) for word in route}


def addresses() -> list[str]:
    """The likeliest for a classroom comes first: a real interface that carries the default route."""
    default = _on_default_route()
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    ranked = []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if name not in working or entry.family != socket.AF_INET:
                continue
            address = ipaddress.IPv4Address(entry.address)
            if address.is_loopback or address.is_link_local:
                continue
            virtual = name.lower().startswith(_VIRTUAL_NAMES + _TUNNEL_NAMES) or address in _PROXY_RANGE
            routed = name in default or entry.address in default
            ranked.append((virtual, not routed, not address.is_private, address))
    return [str(address) for *_, address in sorted(ranked)]
