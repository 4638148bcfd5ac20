"""Slips in a call to `from_dh` or `link` are read as meant, or refused with the way to write them."""

import pytest
import sympy

import dynamics as dyn
from dynamics.builder.table import read_table
from tests.support import assert_close


@pytest.mark.parametrize(
    ("row", "values", "advice"),
    [
        ({"alpha": 90}, {}, 'write "90°"'),
        ({"theta": "-90"}, {}, 'write "-90°"'),
        ({"theta": "q1 - pi/2"}, {}, "added to its theta already"),
        ({"mass": "m", "inertia": "ml^2/12"}, {"m": 1, "l": 1}, "write m l"),
    ],
)
def test_a_slip_is_refused_with_advice(row, values, advice):
    with pytest.raises(dyn.InputError, match=advice):
        dyn.from_dh([row], **values)


def test_a_sympy_expression_stands_for_its_names():
    model = dyn.from_dh([{"a": sympy.Symbol("l1") ** 2 / 2, "mass": 1}], l1=2)
    assert_close(dyn.mass_matrix(model, [0]), [[4]])


@pytest.mark.parametrize("typed", ["-k x", "-k θ", "-k q1 - c v", "-c xdot", "F sin(w t) - k x_1", "|x/r"])
def test_a_name_that_is_meant_as_a_coordinate_does_not_become_a_slider(typed):
    with pytest.raises(dyn.InputError, match="would be a constant: write q1"):
        read_table(f"planar;;;R||l|m|l|||||{typed};P|||m")


@pytest.mark.parametrize(
    ("row", "name"),
    [
        ("P|||m||||||k (x - q1)", "x"),
        ("P|||m||||||k (v t - q1)", "v"),
        ("P|||m|||||||v t", "v"),
        ("P|||m||||||m g sin(theta)", "theta"),
        ("R||x|m|x|||||F x", "x"),
        ("R||l|m|l|||||-k x_0", "x_0"),
    ],
)
def test_such_a_name_is_a_constant_where_the_table_shows_it(row, name):
    assert name in read_table(f"planar;;;{row};P|||m").names
