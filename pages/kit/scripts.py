"""The Code tab's scripts. Each is a file in its lesson's `scripts/` folder, which runs as it stands.

`filled` gives the visitor that file for the scene on screen:

1. A `match` on one of the values is replaced by the case that applies.
2. The functions, constants and imports that are then unused are left out.
3. In the paragraph under `HEADING`, each name is given its current value.
"""

import ast
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

HEADING = "# The values on the page.\n"
_WIDTH = 90  # characters: a longer list of rows is written one row to a line


def filled(beside: str, name: str, controls: Mapping[str, Any], /, **more: Any) -> str:
    """The script `scripts/<name>.py` beside this file, for the controls' values and any `more`."""
    values = {**controls, **more}
    source = (Path(beside).parent / "scripts" / f"{name}.py").read_text("utf-8")
    source = _without_unused(_with_cases_chosen(source, values))
    used = _names(ast.parse(source), ast.Load)
    above, below = source.split(HEADING)
    paragraph, below = below.split("\n\n", 1)
    lines = [_assignment(line, values, used) for line in paragraph.split("\n")]
    return above + HEADING + "\n".join(lines) + "\n\n" + below


def _rows(node: ast.stmt) -> range:
    return range(node.lineno - 1, node.end_lineno or 0)


def _joined(lines: dict[int, str]) -> str:
    """With two blank lines around each function, and one between other paragraphs."""
    source = re.sub(r"\n{3,}", "\n\n", "\n".join(lines.values()))
    source = re.sub(r"(?ms)^def .*?\n\n(?=\S)", lambda function: function[0] + "\n", source)
    return re.sub(r"\n+(?=def )", "\n\n\n", source).rstrip() + "\n"


def _fits(pattern: ast.pattern, value: Any) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return any(_fits(option, value) for option in pattern.patterns)
    return isinstance(pattern, ast.MatchAs) or ast.literal_eval(ast.unparse(pattern)) == value


def _with_cases_chosen(source: str, values: Mapping[str, Any]) -> str:
    lines = dict(enumerate(source.split("\n")))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Match) and ast.unparse(node.subject) in values:
            fitting = [case for case in node.cases if _fits(case.pattern, values[ast.unparse(node.subject)])]
            kept = range(fitting[0].pattern.lineno, _rows(fitting[0].body[-1]).stop) if fitting else ()
            for row in lines.keys() & _rows(node):
                if row in kept:
                    lines[row] = lines[row].removeprefix(8 * " ")
                else:
                    del lines[row]
    return _joined(lines)


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _without_unused(source: str) -> str:
    lines, tree = dict(enumerate(source.split("\n"))), ast.parse(source)
    used = _names(tree, ast.Load)
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            lines[node.lineno - 1] = ast.unparse(node)
            gone = _rows(node)[1:] if node.names else _rows(node)
        elif isinstance(node, ast.FunctionDef | ast.Assign | ast.AnnAssign):
            defined = {node.name} if isinstance(node, ast.FunctionDef) else _names(node, ast.Store)
            gone = _rows(node) if defined and not defined & used else range(0)
        else:
            continue
        for row in gone:
            del lines[row]
    shorter = _joined(lines)
    return source if shorter == source else _without_unused(shorter)


def _assignment(line: str, values: Mapping[str, Any], used: set[str]) -> str:
    """A line such as `m1, m2 = 1.0, 1.0  # kg`, with the current values of the names that are used."""
    code, gap, comment = line.partition("  # ")
    names = [name for name in re.split(":| =", code)[0].split(", ") if name in used]
    return f"{', '.join(names)} = {', '.join(_literal(values[name]) for name in names)}{gap}{comment}"


def _literal(value: Any) -> str:
    """Python source for plain data. Text is always quoted, so nothing that a visitor typed becomes code."""
    if isinstance(value, np.ndarray | np.generic):
        return _literal(value.tolist())
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float):
        return repr(float(f"{value:.12g}") + 0.0)  # adding zero turns −0 into 0
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = [_literal(item) for item in value]
        if len(", ".join(items)) > _WIDTH and items[0][0] in "[{":
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    return repr(value)
