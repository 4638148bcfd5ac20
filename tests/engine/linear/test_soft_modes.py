"""A rest without stiffness is judged by the forces near it. Each verdict here follows from the potential's shape."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.linear.soft_modes import slides_away


def slides(*forces):
    links = [dyn.link("P", axis, mass=1, torque=force, parent=-1) for axis, force in zip("xy", forces, strict=False)]
    return dyn.mechanism(links)


@pytest.mark.parametrize(
    ("forces", "stable"),
    [
        (["q1^3"], False),
        (["-q1^3"], True),
        (["q1^5"], False),
        (["(q1 - 1)^2"], False),
        (["-(q1 - 1)^3"], True),
        (["-q1^3 + 10000 q1^5"], True),
        (["0", "q2^3"], False),
        (["0", "-q2^3"], True),
        # V = (y − x²)²/2 ∓ x⁴/8 rises along both axes, and the sign decides along the valley y = x².
        (["2 q1 (q2 - q1^2) + q1^3/2", "q1^2 - q2"], False),
        (["2 q1 (q2 - q1^2) - q1^3/2", "q1^2 - q2"], True),
    ],
)
def test_higher_terms_decide(forces, stable):
    assert dyn.equilibria(slides(*forces))[0].stable is stable


def test_a_free_cart_is_neutral_and_the_hoop_is_stable_at_its_fork():
    cart = dyn.mechanism([dyn.link("P", "x", mass=1), dyn.link("R", "y", mass=0.2, com=(0, 0, -0.5))])
    assert dyn.equilibria(cart)[0].stable
    links = [dyn.link("R", "z", position="w t"), dyn.link("R", "y", mass=0.1, com=(0, 0, -0.3))]
    assert [each.stable for each in dyn.equilibria(dyn.mechanism(links, w=np.sqrt(9.81 / 0.3)))] == [True, False]


def test_a_level_four_bar_does_not_slide_away():
    rods = [(0.1, 0, None), (0.35, 0.1, None), (0.3, 0.4, -1)]
    links = [dyn.link("R", at=(x, 0, 0), mass=1, com=(r / 2, 0, 0), inertia=0.01, parent=up) for r, x, up in rods]
    model = dyn.mechanism(links, loops=[dyn.pin(1, (0.35, 0, 0), 2, (0.3, 0, 0))])
    assert {bool(slides_away(model, each.q)) for each in dyn.equilibria(model)} == {False}


@pytest.mark.parametrize(("rest", "poses"), [(0.5, [-0.5, 0.5]), (0, [0])])
def test_a_spring_squeezed_to_a_point_is_not_at_rest(rest, poses):
    spring = dyn.spring(0, (0, 0, 0), -1, (0, 0, 0), 8, rest=rest)
    found = dyn.equilibria(dyn.mechanism([dyn.link("P", "x", mass=2)], forces=[spring]))
    assert sorted(each.q[0] for each in found) == pytest.approx(poses)
