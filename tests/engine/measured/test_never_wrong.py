"""However a recording is written, it is read right within its stated uncertainty, or the true answer is offered.

`CASES=500 pytest -s tests/engine/measured/test_never_wrong.py` tries more, and prints the share that is asked.
"""

import os
from collections import Counter

import numpy as np
import pytest

from tests.engine.measured import written_at_random as cases


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize(("make", "count"), [(cases.swing, 18), (cases.arm, 30), (cases.flight, 30)])
def test_a_reading_is_right_or_asked_for(make, count):
    seeds = range(int(os.environ.get("CASES", count)))
    found = {seed: cases.outcome(make(np.random.default_rng(seed))) for seed in seeds}
    counts = Counter(found.values())
    print(f"{make.__name__}: {counts['asked']} of {len(found)} asked")
    assert not {seed: what for seed, what in found.items() if what not in ("right", "asked")}
    assert counts["asked"] < 0.35 * len(found)
