"""A servo's integral, with the motor within its limit and at it."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.control.laws import Belief
from dynamics.control.servo import JointServo, resting_at
from dynamics.simulation import simulate
from tests.support import assert_close

LOCKED = dyn.two_link_arm(m1=1e9, m2=1e9, g=0)  # too heavy to move, so the errors stay as they start


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("anti_windup", "growing"), [(1.0, [0, 1]), (0.0, [1, 1])])
def test_only_a_saturated_joints_integral_stops_and_only_with_anti_windup(sign, anti_windup, growing):
    errors = sign * np.array([1.0, 0.01])  # they ask for 100 N·m and about 1 N·m, of motors that give 10
    gains = (100.0, 100.0), (5.0, 5.0), (20.0, 20.0)
    servo = JointServo(tuple(errors), *gains, (10.0, 10.0), anti_windup, 0.01, Belief(LOCKED))
    run = simulate(LOCKED, [0, 0], [0, 0], 0.5, servo, z0=list(resting_at(np.zeros(2))))
    assert_close(run.z[:, :2], np.outer(run.t, errors * growing), 1e-6)
    assert_close(run.tau[:, 0], sign * 10)
