"""Threads share traced graphs and solvers, and must get the answers that they would get alone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

import dynamics as dyn
from dynamics.systems.arm import with_friction


def test_runs_with_dry_friction_can_share_a_process():
    def release(level):
        return dyn.simulate(with_friction(dyn.two_link_arm(), 0.1, level), [-1.2, 0.3], [0, 0], 3).q

    levels = [1.0, 1.5, 2.0, 2.5]
    alone = [release(level) for level in levels]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(release, levels * 8))
    np.testing.assert_array_equal(together, alone * 8)
