"""Which of a computer's addresses a class is given."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from dynamics._launcher import network

LINUX = "Iface Destination Gateway\n{} 00000000 0108A8C0\n"
MACOS = "Destination Gateway Flags Netif\ndefault 192.168.1.1 UGScg {}\n"
WINDOWS = "Network Destination Netmask Gateway Interface\n0.0.0.0 0.0.0.0 192.168.8.1 {} 35\n"


@pytest.mark.parametrize(
    ("interfaces", "routes", "first"),
    [
        ({"Ethernet 2": "192.168.56.1", "WLAN": "192.168.8.20"}, WINDOWS.format("192.168.8.20"), "192.168.8.20"),
        ({"eth1": "10.8.0.2", "wlan0": "192.168.1.20"}, LINUX.format("wlan0"), "192.168.1.20"),
        ({"utun3": "10.8.0.2", "en0": "192.168.1.20"}, MACOS.format("utun3"), "192.168.1.20"),
        ({"Meta": "198.18.0.1", "WLAN": "192.168.8.20"}, WINDOWS.format("198.18.0.1"), "192.168.8.20"),
        ({"docker0": "172.17.0.1", "eth0": "192.168.3.4"}, "", "192.168.3.4"),
    ],
)
def test_the_real_network_comes_first(monkeypatch, interfaces, routes, first):
    every = interfaces | {"lo": "127.0.0.1"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in every.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(every, SimpleNamespace(isup=True)))
    monkeypatch.setattr(network, "_routing_table", lambda: routes)
    found = network.addresses()
    assert found[0] == first
    assert sorted(found) == sorted(interfaces.values())
