"""Named parts of a state, and runs that end by a stop condition."""

from dataclasses import dataclass

import numpy as np
import pytest

from dynamics.integrators import integrate, sample_times
from dynamics.state import Layout, System


@dataclass(frozen=True)
class Chasing(System):
    """`follower` is drawn towards the time at `gain` a second, and the run stops once it is past `goal`."""

    gain: float
    goal: float

    @property
    def layout(self):
        return Layout(follower=None)

    def rate(self, t, x):
        return self.layout.join(follower=self.gain * (t - self.layout.split(x)["follower"]))

    def stop(self, t, x):
        return self.layout.split(x)["follower"] > self.goal


def test_parts_of_rows_keep_their_shapes_and_none_may_be_forgotten():
    layout = Layout(q=1, z=0, work=None)
    parts = layout.split(np.array([[1.0, 2.0], [3.0, 4.0]]))
    assert parts["q"].tolist() == [[1], [3]]
    assert parts["z"].shape == (2, 0)
    assert parts["work"].tolist() == [2, 4]
    with pytest.raises(ValueError, match="work"):
        layout.join(q=1.0, z=[])


@pytest.mark.parametrize("gain", [2.0, 1e7], ids=["explicit", "implicit"])
def test_a_run_ends_where_its_system_stops(gain):
    t, x, stopped = integrate(Chasing(gain, 0.805), [0.0], sample_times(3, 100), stiff=True)
    assert stopped
    assert x[-2, 0] <= 0.805 < x[-1, 0]
    np.testing.assert_allclose(x[:, 0], t - (1 - np.exp(-gain * t)) / gain, atol=1e-8)


def test_a_stop_after_the_last_sample_is_no_stop():
    times = sample_times(0.1, 100)
    t, x, stopped = integrate(Chasing(2.0, 0.05), [0.0], times)
    assert not stopped
    assert len(x) == len(t) == len(times)
