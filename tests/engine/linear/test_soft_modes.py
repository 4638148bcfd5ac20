"""A rest without stiffness is judged by the forces near it. Each verdict here follows from the potential's shape."""

import numpy as np
import pytest

import dynamics as dyn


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


@pytest.mark.parametrize(
    "lengths", [(0.1, 0.35, 0.3, 0.4), (0.3, 0.25, 0.3, 0.4), (0.5, 0.6, 0.4, 0.2), (2, 7, 5, 6.5)]
)
def test_a_level_four_bar_rests_in_one_continuum(lengths):
    a, b, c, d = lengths
    rods = [(a, 0, None), (b, a, None), (c, d, -1)]
    links = [dyn.link("R", at=(x, 0, 0), mass=1, com=(r / 2, 0, 0), inertia=0.01, parent=up) for r, x, up in rods]
    model = dyn.mechanism(links, loops=[dyn.pin(1, (b, 0, 0), 2, (c, 0, 0))])
    assert [(each.stable, each.continuum) for each in dyn.equilibria(model)] == [(True, True)]


def _arm(first, second, **more):
    return dyn.mechanism([dyn.link("R", inertia=1, **first), dyn.link("R", inertia=1, **second)], (0, -9.81, 0), **more)


@pytest.mark.parametrize(
    ("model", "stable"),
    [
        (_arm({}, {"mass": 1, "com": (1, 0, 0)}), [True, False]),  # only q1 + q2 matters
        (_arm({"torque": "-sin(q1 + q2)"}, {"torque": "-sin(q1 + q2)"}), [True, False]),
        (_arm({}, {"torque": "-sin(2 q2)"}), [True, True, False, False]),
        # The tip may be anywhere on a circle. Straight or folded, the arm keeps the spring stretched or squeezed.
        (_arm({}, {"at": (1, 0, 0)}, forces=[dyn.spring(1, (0.8, 0, 0), -1, (1, 0, 0), 50, rest=0.5)]), [True]),
    ],
)
def test_each_continuum_is_listed_once(model, stable):
    assert sorted([each.stable for each in dyn.equilibria(model) if each.continuum], reverse=True) == stable


def test_two_rests_without_stiffness_are_no_continuum():
    found = dyn.equilibria(slides("-(q1^2 - 1)^3"))
    assert [(round(each.q[0], 2), each.stable, each.continuum) for each in found] == [
        (1, True, False),
        (-1, False, False),
    ]


@pytest.mark.parametrize(("rest", "poses"), [(0.5, [-0.5, 0.5]), (0, [0])])
def test_a_spring_squeezed_to_a_point_is_not_at_rest(rest, poses):
    spring = dyn.spring(0, (0, 0, 0), -1, (0, 0, 0), 8, rest=rest)
    found = dyn.equilibria(dyn.mechanism([dyn.link("P", "x", mass=2)], forces=[spring]))
    assert sorted(each.q[0] for each in found) == pytest.approx(poses)
