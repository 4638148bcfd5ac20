"""A table's equations, written down for LaTeX, SymPy, NumPy and MATLAB. The page calls `code` through `in_worker`."""

import re
from typing import Any

import sympy as sp
from sympy.printing.numpy import NumPyPrinter

from dynamics.analysis.symbolic_lagrange import StateSymbol
from dynamics.builder.equations import equations_of
from dynamics.builder.table import read_table
from dynamics.formulas import names as naming
from pages.kit.for_tabs import symbolic

# MATLAB's and Octave's keywords that are not Python's too, and the functions that the code calls
_TAKEN_IN_MATLAB = re.compile(
    "end|end(if|for|while|switch|function|parfor|spmd|classdef|methods|properties|events|enumeration|arguments)"
    "|end_try_catch|(end_)?unwind_protect(_cleanup)?|case|catch|classdef|do|elseif|function|otherwise|parfor"
    "|persistent|spmd|switch|until|abs|equations"
)


def parts_of(source: str) -> dict[str, Any]:
    """The results for the table with this text, by their names."""
    equations = equations_of(source)
    return equations.parts | {"J": equations.J[[0, 1, 5], :] if read_table(source).form == "planar" else equations.J}


def typeset(expression: Any) -> Any:
    """With the symbols that `symbolic.latex` knows how to order."""
    renamed = {}
    for symbol in sp.sympify(expression).free_symbols:
        if coordinate := re.fullmatch(r"q(d*)(\d)", symbol.name):
            marked = ("q", r"\dot{q}", r"\ddot{q}")[len(coordinate[1])]
            renamed[symbol] = StateSymbol(f"{marked}_{coordinate[2]}")
        else:
            renamed[symbol] = sp.Symbol(naming.typeset(symbol.name))
    return sp.sympify(expression).xreplace(renamed)


def as_latex(parts: dict[str, Any], names: list[str], rows: list[int]) -> str:
    lines = [f"{naming.typeset(name)} &= {symbolic.latex(typeset(part))}" for name, part in parts.items()]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _listed(stem: str, rows: list[int]) -> str:
    return ", ".join(f"{stem}{row}" for row in rows)


def _result_name(name: str, names: list[str]) -> str:
    """A cart's mass may well be called M."""
    return f"{name}_" if name in names else name


def _in_python(part: Any, write: Any, matrix: str) -> str:
    if not isinstance(part, sp.MatrixBase):
        return write(part)
    rows = "".join(f"    [{', '.join(map(write, row))}],\n" for row in part.tolist())
    return f"{matrix}([\n{rows}])"


def _sympy_text(expression: Any) -> str:
    text = sp.sstr(expression, sympy_integers=True, full_prec=False)
    return re.sub(r"\b(a?(?:sin|cos|tan)h?|sqrt|exp|log|sign|Abs|S)\(", r"sp.\1(", text)


def as_sympy(parts: dict[str, Any], names: list[str], rows: list[int]) -> str:
    symbols = ", ".join([_listed("q", rows), _listed("qd", rows), *names])
    lines = [
        f"{_result_name(name, names)} = {_in_python(part, _sympy_text, 'sp.Matrix')}" for name, part in parts.items()
    ]
    return "\n".join(["import sympy as sp", "", f'{symbols} = sp.symbols("{symbols}")', *lines, ""])


def as_numpy(parts: dict[str, Any], names: list[str], rows: list[int]) -> str:
    def write(expression: Any) -> str:
        return NumPyPrinter().doprint(expression).replace("numpy.", "np.")

    body = [f"[{_listed(stem, rows)}] = {stem}" for stem in ("q", "qd")]
    for name, part in parts.items():
        column = ".ravel()" if name in ("G", "tau_k", "tau_f", "Q", "Phi") else ""
        body += f"{_result_name(name, names)} = {_in_python(part, write, 'np.array')}{column}".splitlines()
    body.append("return {" + ", ".join(f'"{name}": {_result_name(name, names)}' for name in parts) + "}")
    head = f"def equations({', '.join(['q', 'qd', *names])}):"
    return "\n".join(["import numpy as np", "", "", head, *(f"    {line}" for line in body), ""])


def as_matlab(parts: dict[str, Any], names: list[str], rows: list[int]) -> str:
    allowed = {name: f"{name}_" if _TAKEN_IN_MATLAB.fullmatch(name) else name for name in names}
    symbols = {sp.Symbol(name): sp.Symbol(other) for name, other in allowed.items()}
    parts = {name: part.xreplace(symbols) for name, part in parts.items()}
    names = list(allowed.values())
    results = [_result_name(name, names) for name in parts]
    lines = [f"function [{', '.join(results)}] = equations({', '.join(['q', 'qd', *names])})"]
    lines += [f"  q{row} = q({i}); qd{row} = qd({i});" for i, row in enumerate(rows, 1)]
    lines += [f"  {result} = {sp.octave_code(part)};" for result, part in zip(results, parts.values(), strict=True)]
    return "\n".join([*lines, "end", ""])


FORMATS = {
    "LaTeX": (as_latex, "latex"),
    "SymPy": (as_sympy, "python"),
    "NumPy": (as_numpy, "python"),
    "MATLAB": (as_matlab, "matlab"),
}


def code(source: str, kind: str) -> str:
    """The results for the table with this text, in one of the `FORMATS`."""
    table = read_table(source)
    write, _ = FORMATS[kind]
    time = ["t"] if any("t" in part.variables for _, part in table.uses) else []
    return write(parts_of(source), [*time, *table.names], [i + 1 for i in table.description.coordinates])
