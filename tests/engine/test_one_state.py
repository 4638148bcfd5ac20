"""A function that has been called many times takes a short cut, which must change no result and skip no check."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import dynamics as dyn
from dynamics.joints import Free, Revolute, Spherical
from tests.support import random_tree

FUNCTIONS = {
    dyn.mass_matrix: 1,
    dyn.gravity_torque: 1,
    dyn.forward_kinematics: 1,
    dyn.jacobian: 1,
    dyn.coriolis_matrix: 2,
    dyn.inverse_dynamics: 3,
    dyn.forward_dynamics: 3,
}


def much_used(function, *arguments):
    for _ in range(100):
        function(*arguments)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_single_states_in_threads_give_exactly_what_rows_give(function):
    model = random_tree(np.random.default_rng(2), 5)
    states = np.random.default_rng(0).normal(size=(FUNCTIONS[function], model.nv, 500)).transpose(0, 2, 1)
    rows = function(model, *states)
    with ThreadPoolExecutor(4) as threads:
        single = list(threads.map(lambda *state: function(model, *state), *states))
    np.testing.assert_array_equal(single, rows)
    assert single[-1].flags.writeable


@pytest.mark.parametrize("function", FUNCTIONS)
def test_bad_input_is_still_refused(function):
    arm, good = dyn.two_link_arm(), [np.ones(2)] * FUNCTIONS[function]
    much_used(function, arm, *good)
    np.testing.assert_array_equal(function(arm, *[[1, 1]] * len(good)), function(arm, *good))
    for bad in ([0, np.nan], [np.inf, 0], np.ones(3), [True, False], ["1", "2"], [1j, 0], [1, [2]], None, bytes(16)):
        for i in range(len(good)):
            with pytest.raises(dyn.InputError):
                function(arm, *good[:i], bad, *good[i + 1 :])
    for t in (np.nan, True, "0", 10**400):
        with pytest.raises(dyn.InputError):
            function(arm, *good, t=t)


def test_each_link_and_point_has_its_own_answer():
    arm = dyn.two_link_arm(l1=0.5)
    much_used(dyn.forward_kinematics, arm, [0, 0], 1)
    assert dyn.forward_kinematics(arm, [0, 0], 1, (2, 0, 0))[0, 3] == 2.5
    assert dyn.forward_kinematics(arm, [0, 0], 0)[0, 3] == 0
    for link, point in ((1.0, (0, 0, 0)), ([1], (0, 0, 0)), (1, (0, 0)), (1, (0, 0, np.nan))):
        with pytest.raises(dyn.InputError):
            dyn.forward_kinematics(arm, [0, 0], link, point)


def test_a_pose_at_which_m_is_singular_is_still_refused():
    bob = dyn.mechanism([dyn.link("R", "z"), dyn.link("R", "z", at=(0.7, 0, 0), mass=1.3, com=(0.3, 0, 0))])
    much_used(dyn.forward_dynamics, bob, [0.3, 1], [0, 0], [1, 1])
    for q in ([0.3, 0], [0.3, np.pi], [0.3, 1e-8]):
        with pytest.raises(dyn.InputError, match="singular"):
            dyn.forward_dynamics(bob, q, [0, 0], [1, 1])


@pytest.mark.parametrize("kind", [Spherical, Free])
def test_a_zero_quaternion_is_still_refused(kind):
    model = random_tree(np.random.default_rng(0), 1, (kind,))
    much_used(dyn.mass_matrix, model, model.neutral())
    with pytest.raises(dyn.InputError, match="quaternion"):
        dyn.mass_matrix(model, np.zeros(model.nq))


def test_controllers_in_threads_give_what_they_give_alone():
    arm = dyn.two_link_arm()

    def end(gain):
        return dyn.simulate(arm, [1, 1], [0, 0], 1, lambda t, q, qd: dyn.gravity_torque(arm, q) - gain * q - qd).q[-1]

    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(end, range(8)))
    np.testing.assert_array_equal(together, [end(gain) for gain in range(8)])


def test_gravity_cannot_change_under_a_model():
    gravity = np.array([0, -9.81, 0])
    arm = replace(dyn.two_link_arm(), gravity=gravity)
    gravity[1] = 0
    np.testing.assert_array_equal(dyn.gravity_torque(arm, [0, 0]), dyn.gravity_torque(dyn.two_link_arm(), [0, 0]))
    with pytest.raises(ValueError, match="read-only"):
        arm.gravity[1] = 0


def test_a_model_is_not_kept_alive():
    model = random_tree(np.random.default_rng(0), 2, (Revolute,))
    much_used(dyn.jacobian, model, [0, 0])
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None
