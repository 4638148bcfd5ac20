"""Work that a table causes is done in a process that can be ended."""

import os

import pytest

import dynamics as dyn
from dynamics.builder.polynomials import Polynomial
from dynamics.builder.table import read_table
from dynamics.builder.worker import in_worker


def test_a_computation_that_never_lets_go_is_ended_and_the_next_one_runs():
    with pytest.raises(dyn.InputError) as refusal:
        in_worker(pow, 9, 9**10, seconds=0.2)  # one multiplication after another in C, for hours
    assert refusal.value.code == "formulas_too_long"
    assert in_worker(pow, 9, 2) == 81
    assert in_worker(os.getpid) != os.getpid()


def test_a_refusal_comes_back_with_its_cause():
    with pytest.raises(dyn.InputError) as refusal:
        in_worker(read_table, "planar;;;R||1 +")
    assert refusal.value.details["cause"].code == "formula_unfinished"


def test_formulas_that_are_too_long_are_refused_before_any_is_written(monkeypatch):
    rows = [{"alpha": 1 + i / 10, "a": 0.3, "d": 0.2, "mass": 1, "com": (0.1, 0.2, 0.3)} for i in range(7)]
    written, write = [], Polynomial.in_sympy
    monkeypatch.setattr(Polynomial, "in_sympy", lambda self, *to: written.append(len(self.terms)) or write(self, *to))
    with pytest.raises(dyn.InputError, match="too long"):
        dyn.equations_of_motion(dyn.from_dh(rows))
    assert max(written) == 1  # the angles
