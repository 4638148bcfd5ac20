"""A force typed as a book prints it means what the book means, or is refused."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.builder.cells import law, spelled_law
from dynamics.builder.laws import Law

VALUES = {"F": 3.0, "w": 2.0, "omega": 2.0, "Omega": 2.0, "omega_n": 2.0, "omega0": 2.0, "f": 0.2, "a": 0.4, "e": 0.1}
t, q = 0.7, 0.3


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("F sin ωt", 3 * np.sin(2 * t)),
        ("F sinωt", 3 * np.sin(2 * t)),
        ("F sinwt", 3 * np.sin(2 * t)),
        ("F cos Ω t - q1", 3 * np.cos(2 * t) - q),
        (r"F \sin\omega_n t", 3 * np.sin(2 * t)),
        ("sin ω₀t", np.sin(2 * t)),
        ("sin w*t", np.sin(2 * t)),
        ("sin 2ωt", np.sin(4 * t)),
        ("sin 2π f t", np.sin(0.4 * np.pi * t)),
        ("sin² ωt", np.sin(2 * t) ** 2),
        ("sin wt cos wt", np.sin(2 * t) * np.cos(2 * t)),
        ("sin a cos q1", np.sin(0.4) * np.cos(q)),
        ("sin 2t", np.sin(2 * t)),
        ("sin(a) t", np.sin(0.4) * t),
        ("F e^(-a t) sin ωt", 3 * np.exp(-0.4 * t) * np.sin(2 * t)),
        ("2e^{-t/a}", 2 * np.exp(-t / 0.4)),
        ("1 - e^-2t", 1 - np.exp(-2 * t)),
        ("-F|q1 - 1|", -2.1),
        ("|q1| a |t - 1|", 0.3 * 0.4 * 0.3),
        ("e^t", np.exp(t)),
        ("e² ω² cos ωt", 0.04 * np.cos(2 * t)),
        ("e^2 t", 0.01 * t),
    ],
)
def test_a_law_means_what_a_book_means(typed, meant):
    assert float(Law.of(law("torque", typed), VALUES).at(t, [q])) == pytest.approx(meant)
    assert spelled_law(spelled_law(typed)) == spelled_law(typed)


@pytest.mark.parametrize("typed", ["v cos α t", "F sin p t", "a cos k q1", "sin w t^2"])
def test_an_argument_that_could_end_in_two_places_is_refused(typed):
    with pytest.raises(dyn.InputError, match="brackets are needed"):
        law("torque", typed)


@pytest.mark.parametrize("typed", ["-sign(q1+qd1)", "-q1 - 0.3 sgn(qd1)", "-(q1+qd1)/abs(q1+qd1)"])
def test_a_force_that_sticks_to_its_jump_is_named(typed):
    with pytest.raises(dyn.InputError, match=r"keeps switching.*tanh"):
        dyn.simulate(dyn.mechanism([dyn.link("P", "x", mass=1, torque=typed)]), [1], [0], 10)


def test_a_force_that_switches_now_and_then_is_followed():
    run = dyn.simulate(dyn.mechanism([dyn.link("P", "x", mass=1, torque="-sign(q1)")]), [0.5], [0], 40)
    assert run.q[-1, 0] == pytest.approx(0.5, abs=1e-5)  # after ten periods of 4 s
