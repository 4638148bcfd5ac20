"""Threads share traced graphs and solvers, and must get the answers that they would get alone."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np

import dynamics as dyn
from dynamics.systems.arm import with_friction
from dynamics.work import cached_property


def test_runs_with_dry_friction_can_share_a_process():
    def release(level):
        return dyn.simulate(with_friction(dyn.two_link_arm(), 0.1, level), [-1.2, 0.3], [0, 0], 3).q

    levels = [1.0, 1.5, 2.0, 2.5]
    alone = [release(level) for level in levels]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(release, levels * 8))
    np.testing.assert_array_equal(together, alone * 8)


def test_a_cached_property_is_computed_once_and_makes_no_other_instance_wait():
    both_inside = Barrier(2, timeout=30)

    class Slow:
        @cached_property
        def place(self):
            return both_inside.wait()

    pair = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda slow: slow.place, pair))
    assert sorted(places) == [0, 1] and [slow.place for slow in pair] == places
