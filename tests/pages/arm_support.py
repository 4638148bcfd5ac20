"""For the two pages with a two-link arm: the textbook's closed forms, and ways to read a run and a script."""

import csv
import io
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pages.kit.drawing import Bar, Plot, Term
from pages.server.export import run_csv
from tests.support import assert_close


def unit(angle):
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def left_of(vector):
    return np.stack([-vector[..., 1], vector[..., 0]], axis=-1)


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


class Textbook(NamedTuple):
    """Spong's planar elbow manipulator, with no part of the engine. States have a row for each sample."""

    m1: float
    m2: float
    l1: float
    l2: float
    lc1: float
    lc2: float
    I1: float
    I2: float
    g: float = 0.0
    rotor: float = 0.0

    def points(self, q):
        """The elbow, the tip and the two centres of mass."""
        upper, fore = unit(q[..., 0]), unit(q.sum(axis=-1))
        elbow = self.l1 * upper
        return elbow, elbow + self.l2 * fore, self.lc1 * upper, elbow + self.lc2 * fore

    def M(self, q):
        fore = self.I2 + self.m2 * self.lc2**2
        upper = self.I1 + self.m1 * self.lc1**2 + self.m2 * self.l1**2
        b = self.m2 * self.l1 * self.lc2 * np.cos(q[:, 1])
        entries = [upper + fore + 2 * b, fore + b, fore + b, fore + 0 * b]
        return np.stack(entries, axis=-1).reshape(-1, 2, 2) + self.rotor * np.eye(2)

    def velocity_terms(self, q, qd):
        h = self.m2 * self.l1 * self.lc2 * np.sin(q[:, 1])
        return {
            "first_squared": np.c_[0 * h, h * qd[:, 0] ** 2],
            "second_squared": np.c_[-h * qd[:, 1] ** 2, 0 * h],
            "product": np.c_[-2 * h * qd[:, 0] * qd[:, 1], 0 * h],
        }

    def G(self, q):
        elbow, _, c1, c2 = self.points(q)
        return self.g * np.c_[self.m1 * c1[:, 0] + self.m2 * c2[:, 0], self.m2 * (c2 - elbow)[:, 0]]

    def energies(self, q, qd):
        _, _, c1, c2 = self.points(q)
        return np.einsum("ni,nij,nj->n", qd, self.M(q), qd) / 2, self.g * (self.m1 * c1 + self.m2 * c2)[:, 1]


def plots(run):
    """Every plot's curves, by name."""
    found = [panel for slot in run.panels for panel in slot if isinstance(panel, Plot)]
    return {plot.name: {curve.name: np.asarray(curve.y) for curve in plot.curves} for plot in found}


def exported(run):
    headings, *rows = csv.reader(io.StringIO(run_csv(run).decode("utf-8-sig")))
    return dict(zip(headings, np.array(rows, dtype=float).T, strict=True))


def shapes(view, kind, **attributes):
    found = [shape for shape in view.shapes if isinstance(shape, kind)]
    return [shape for shape in found if all(getattr(shape, key) == value for key, value in attributes.items())]


def terms_of(equation):
    return {part.symbol: np.asarray(part.value) for part in equation.parts if isinstance(part, Term)}


def sides(equation):
    """For each statement in an equation row, the sums between its equals signs."""
    statements = [[0]]
    for before, part in pairwise(["+", *equation.parts]):
        if isinstance(part, Term):
            combine = np.multiply if isinstance(before, str) and before == "×" else np.add
            statements[-1][-1] = combine(statements[-1][-1], part.value)
        elif part == "=":
            statements[-1].append(0)
        elif part == "│":
            statements.append([0])
    return statements


def assert_curves(curves, expected):
    assert set(curves) == set(expected)
    for name, y in expected.items():
        assert_near(curves[name], y)


def assert_near(actual, expected, tolerance=1e-7):
    """Equal to within a fraction of the largest value."""
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * (1 + np.abs(expected).max()))


def assert_to_scale(drawn, true):
    """These arrows are those vectors, all times one positive number."""
    drawn = np.concatenate([np.ravel(each) for each in drawn])
    true = np.concatenate([np.ravel(each) for each in true])
    if np.abs(true).max() < 1e-9:
        assert_close(drawn, 0)
        return
    assert drawn @ true > 0
    assert_near(drawn, true * (drawn @ true) / (true @ true))


def assert_links(view, arm, q):
    elbow, tip, _, _ = arm.points(q)
    upper, fore = [bar for bar in shapes(view, Bar) if not bar.name]
    assert_near(upper.points, np.stack([0 * elbow, elbow], axis=1))
    assert_near(fore.points, np.stack([elbow, tip], axis=1))


def assert_in_sight(view, *points):
    for each in points:
        assert (np.abs(np.asarray(each) - np.asarray(view.centre)[:2]) <= np.add(view.reach, 1e-9)).all()


def assert_energies(curves, T, V, first=None):
    """`first` is the energy at the start of Hands on."""
    assert_near(curves["kinetic"], T)
    assert_near(curves["potential"], V)
    assert_near(curves["energy"], T + V)
    gained = curves["work"] + curves.get("hand_work", 0) + curves.get("changes", 0) - curves["losses"]
    assert_near(gained, T + V - (T[0] + V[0] if first is None else first), 1e-5)


def assert_mass(curves, M):
    assert_curves(curves, {"M11": M[:, 0, 0], "M12": M[:, 0, 1], "M22": M[:, 1, 1]})


def table_of(printed):
    """The rows of numbers that a script printed."""
    return np.array([line.split() for line in printed.splitlines() if line.strip()[:1].isdigit()], dtype=float)


def run_script(source, capsys):
    assert "dynamics" not in "".join(line for line in source.splitlines() if "import" in line)
    namespace = {}
    exec(source, namespace)
    return namespace, capsys.readouterr().out
