"""A table's equations as the page prints them. All of it is SymPy's work, so the page calls it through `in_worker`."""

from typing import Any, NamedTuple

import sympy as sp

from dynamics.analysis.symbolic_lagrange import collected
from dynamics.builder.equations import Equations, equations_of
from pages.kit.for_tabs import symbolic
from pages.lessons.mechanism.written import parts_of, typeset

STEPS = ("positions", "velocities", "energies", "momenta", "slopes", "torques")
_HEADS = {name: f"\\{name}" for name in ("tau_k", "tau_f", "Phi", "Phi_q")}
_LONGEST = 40  # terms of one formula that are still worth typesetting
_WIDEST = 260  # characters of LaTeX that fit on a line
_MOST_ON_A_LINE = 4


class PrintedLine(NamedTuple):
    left: str
    latex: str  # both sides, or nothing if the formula is too long to read


def _terms(expression: Any) -> int:
    return sum(len(node.args) for node in sp.preorder_traversal(expression) if node.is_Add)


def _line(left: str, expression: Any, collect: bool = False) -> PrintedLine:
    if collect:
        expression = collected(typeset(expression))
    if _terms(expression) > 3 * _LONGEST or len(sp.Add.make_args(expression)) > _LONGEST:
        return PrintedLine(left, "")
    shown = expression if collect else typeset(expression)
    widest = max(len(symbolic.latex(term)) for term in sp.Add.make_args(shown))
    per_line = min(max(_WIDEST // widest, 1), _MOST_ON_A_LINE)
    return PrintedLine(left, symbolic.formula(left, shown, per_line=per_line).symbols)


def _entries(name: str, matrix: Any) -> dict[str, Any]:
    """By their LaTeX names. M is symmetric, so half of it will do."""
    if matrix.cols == 1 and name not in "MCJ":
        return {f"{{{name}}}_{{{i + 1}}}": entry for i, entry in enumerate(matrix)}
    places = [(i, j) for i in range(matrix.rows) for j in range(matrix.cols) if name != "M" or i <= j]
    stem = f"({name})" if "_" in name else name
    return {f"{stem}_{{{i + 1}{j + 1}}}": matrix[i, j] for i, j in places}


def _matrix(name: str, matrix: Any) -> list[PrintedLine]:
    if sum(map(_terms, matrix)) <= _LONGEST:
        shown = typeset(matrix)
        if sum(max(len(symbolic.latex(entry)) for entry in shown.col(j)) for j in range(matrix.cols)) <= _WIDEST:
            return [PrintedLine(name, f"{name} = {symbolic.latex(shown)}")]
    return [_line(left, entry) for left, entry in _entries(name, matrix).items()]


def regression(source: str) -> list[PrintedLine]:
    """The regressor and the base parameters."""
    found = equations_of(source)
    columns = [line for k in range(found.Y.cols) for line in _column(f"Y_{{{k + 1}}}", found.Y.col(k))]
    return [*(_line(left, entry) for left, entry in _entries("a", found.a).items()), *columns]


def _column(left: str, column: Any) -> list[PrintedLine]:
    if sum(map(_terms, column)) > _LONGEST:
        return [_line(f"({left})_{{{i}}}", entry) for i, entry in enumerate(column, 1)]
    return [PrintedLine(left, f"{left} = {symbolic.latex(typeset(column))}")]


def results(source: str) -> dict[str, list[PrintedLine]]:
    """The lines of T, V, M and so on, for the table with this text."""
    parts = parts_of(source)
    energies = {"T": [_line("T", parts["T"])]}
    energies["V"] = [_line("V", parts["V"]), _line("L = T - V", parts["T"] - parts["V"])]
    return {name: energies.get(name) or _matrix(_HEADS.get(name, name), part) for name, part in parts.items()}


def every_entry(source: str) -> list[str]:
    """The results in full, an entry a line."""
    lines: dict[str, Any] = {}
    for name, part in parts_of(source).items():
        lines |= {name: part} if name in ("T", "V") else _entries(_HEADS.get(name, name), part)
    return [f"{left} = {symbolic.latex(typeset(right))}" for left, right in lines.items()]


def changes(earlier: str, source: str) -> dict[str, list[str]] | None:
    """Which entries of M, C and G have changed their sign, and which in other ways. None if they are too long."""
    before, after = (
        _entries("M", found.M) | _entries("C", found.C) | _entries("G", found.G)
        for found in map(equations_of, (earlier, source))
    )
    if sum(map(_terms, after.values())) > 10 * _LONGEST:
        return None
    changed = [name for name, entry in after.items() if entry != before[name]]
    flipped = [name for name in changed if sp.expand(after[name] + before[name]) == 0]
    return {"flipped": flipped, "changed": [name for name in changed if name not in flipped]}


def _formulas_of_step(found: Equations, name: str, axes: str) -> dict[str, Any]:
    coordinates = [
        (f"{axis}_{i}", centre[k]) for i, centre in enumerate(found.centres, 1) for k, axis in enumerate(axes)
    ]
    match name:
        case "positions":
            return dict(coordinates)
        case "velocities":
            return {
                rf"\dot {left}": sp.Matrix([x]).jacobian(found.q).dot(found.qd) + x.diff(found.t)
                for left, x in coordinates
            }
        case "energies":
            return {"T": found.T, "V": found.V}
        case "momenta":
            return {rf"\frac{{\partial L}}{{\partial \dot q_{qd.name[2:]}}}": found.T.diff(qd) for qd in found.qd}
        case "slopes":
            L = found.T - found.V
            return {rf"\frac{{\partial L}}{{\partial q_{q.name[1:]}}}": L.diff(q) for q in found.q}
    torques = found.M * found.qdd + found.C * found.qd + found.G + found.spring + found.friction - found.applied
    return {rf"\tau_{q.name[1:]}": torque for q, torque in zip(found.q, torques, strict=True)}


def step(source: str, name: str, planar: bool) -> list[PrintedLine]:
    """One of the steps from positions to torques. It has no lines if it is too long."""
    found = equations_of(source)
    short = sum(map(_terms, found.M)) <= 3 * _LONGEST
    if not short and name not in ("positions", "velocities", "energies"):
        return []
    formulas = _formulas_of_step(found, name, "xy" if planar else "xyz")
    return [_line(left, expression, collect=short) for left, expression in formulas.items()]
