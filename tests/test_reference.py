"""The reference values, which the engine's tests rely on, can be made again without the engine."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.support import REFERENCE, ROOT
from tools.reference import compute

# Records of the cross-checks, and a statistical estimate that states its own protocol.
NOT_COMPUTED = re.compile("/check/|/suggested_abs_tolerance|/largest_lyapunov/")


def numbers(entry, path=""):
    """Every number that should be computed, by its path."""
    if isinstance(entry, str) or NOT_COMPUTED.search(path):
        return {}
    if np.isscalar(entry):
        return {path: entry}
    children = entry.items() if isinstance(entry, dict) else enumerate(entry)
    return {inner: x for key, child in children for inner, x in numbers(child, f"{path}/{key}").items()}


def test_every_number_is_computed():
    assert numbers(compute()) == pytest.approx(numbers(REFERENCE), rel=1e-9, abs=1e-9)


def test_the_command_prints_the_file_without_importing_the_engine():
    command = [sys.executable, "-X", "importtime", "-m", "tools.reference"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(dynamics|pages)\b", result.stderr)
    printed = json.loads(result.stdout)
    assert numbers(printed) == pytest.approx(numbers(REFERENCE), rel=1e-9, abs=1e-9)
    assert printed["quadrotor"]["model"] == REFERENCE["quadrotor"]["model"]
