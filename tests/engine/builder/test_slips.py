"""Slips in a call to `from_dh` or `link` are read as meant, or refused with the way to write them."""

import pytest
import sympy

import dynamics as dyn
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
