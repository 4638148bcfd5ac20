"""`python -m tools.reference` prints tests/reference.json with its numbers computed afresh and its words kept."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from tools.reference import compute

FILE = Path(__file__).parents[2] / "tests/reference.json"
DIGITS = 11
NEGLIGIBLE = 1e-12


def refreshed(old: Any, new: Any) -> Any:
    """The old entry, with the new one's numbers in it."""
    if isinstance(new, dict):
        return old | {key: refreshed(old.get(key, {}), value) for key, value in new.items()}
    if np.ndim(new):
        return [refreshed(old[i] if i < len(old) else {}, value) for i, value in enumerate(new)]
    return 0 if abs(new) < NEGLIGIBLE else float(f"{new:.{DIGITS}g}")


if __name__ == "__main__":
    print(json.dumps(refreshed(json.loads(FILE.read_text()), compute()), indent=1))
