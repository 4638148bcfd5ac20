"""The `dynamics-lab` command's choice of a port, and its end."""

import signal
import socket
import subprocess
import sys
from unittest.mock import MagicMock

import pytest

from dynamics import _launcher


@pytest.mark.parametrize("taken", ["127.0.0.1", "0.0.0.0"])
def test_a_port_that_is_taken_at_one_address_is_not_free(monkeypatch, taken):
    def bind(address):  # as on Windows and macOS, where only the very same address clashes
        if address == (taken, 8501):
            raise OSError

    probe = MagicMock()
    probe.return_value.__enter__.return_value.bind = bind
    monkeypatch.setattr(socket, "socket", probe)
    assert not _launcher._is_free(8501) and _launcher._is_free(8502)


def test_ctrl_c_ends_an_export_without_a_traceback(tmp_path):
    command = [sys.executable, "-c", "from dynamics._launcher import main; main()", "--export", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as export:
        assert export.stdout.readline() == "en/index.html\n"
        export.send_signal(signal.SIGINT)
        assert (export.stderr.read(), export.wait()) == ("", -signal.SIGINT)
