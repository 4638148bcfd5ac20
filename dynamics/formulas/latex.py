"""A parsed formula as LaTeX, so that what is shown is what is evaluated."""

import re
from collections.abc import Callable, Mapping

from dynamics.formulas.expression import Node

_STEMS = {
    "qd": r"\dot q",
    "qdd": r"\ddot q",
    "thetad": r"\dot\theta",
    "thetadd": r"\ddot\theta",
    "psid": r"\dot\psi",
    "rd": r"\dot r",
    "w": r"\omega",
    "wd": r"\dot\omega",
    "dtau": r"\Delta\tau",
    "vsq": "v_2^2",
    "dsq": "d^2",
    **{name: f"\\{name}" for name in ("alpha", "theta", "phi", "psi", "tau", "pi", "Omega")},
}
_NAME = re.compile(f"({'|'.join(sorted(_STEMS, key=len, reverse=True))}|.)(.*)")


def symbol(name: str) -> str:
    r"""A stem, then a subscript.

    >>> symbol("lc2"), symbol("qd1")
    ('l_{c2}', '\\dot q_{1}')
    """
    stem, index = _NAME.findall(name)[0]
    return _STEMS.get(stem, stem) + (f"_{{{index}}}" if index else "")


def number(value: float) -> str:
    """Four significant figures."""
    return _digits(f"{value + 0.0:.4g}")


def _digits(text: str) -> str:
    return re.sub(r"[eE]\+?(-?)0*([0-9]+)", r"\\times 10^{\1\2}", text)


def _bracket(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"


def _side_by_side(factors: list[str], dots: bool) -> str:
    """A dot goes between factors only where leaving it out would mislead."""
    line = factors[0]
    for factor in factors[1:]:
        if not re.match(r"\\(sin|cos|tan)", factor):  # sin a q would read as sin(a q)
            line = re.sub(
                r"(\\(?:sin|cos|tan)) ((?:\\d?dot ?)?\\?[A-Za-z]+(?:\{\w+\})?(?:_\{[^{}]*\})?)$", r"\1(\2)", line
            )
        factor = _bracket(factor) if factor[0] == "-" else factor
        line += (r" \cdot " if dots or re.match(r"[0-9.]|\\frac", factor) else r"\,") + factor
    return line


def _product(node: Node, numbers: Mapping[str, str], symbol: Callable[[str], str]) -> str:
    """Each divisor goes under the factors since the divisor before it."""
    done: list[str] = []
    above: list[str] = []
    for part, following in zip(node.parts, [*node.parts[1:], node], strict=True):
        if part.kind == "over":
            top = _side_by_side(above or ["1"], bool(numbers))
            done.append(rf"\frac{{{top}}}{{{latex(part.parts[0], numbers, symbol)}}}")
            above = []
        else:
            whole_numerator = not above and following.kind == "over"
            shown = latex(part, numbers, symbol)
            above.append(_bracket(shown) if part.kind == "sum" and not whole_numerator else shown)
    return _side_by_side(done + above, bool(numbers))


def latex(node: Node, numbers: Mapping[str, str] | None = None, symbol: Callable[[str], str] = symbol) -> str:
    """In symbols, or with the LaTeX in `numbers` standing in for them."""
    numbers = numbers or {}
    if node.kind == "number":
        return _digits(node.text)
    if node.kind == "name":
        shown = numbers.get(node.text) or symbol(node.text)
        return _bracket(shown) if shown[0] == "-" else shown
    if node.kind == "product":
        return _product(node, numbers, symbol)

    first, parts = node.parts[0], [latex(part, numbers, symbol) for part in node.parts]
    if node.kind == "sum":
        return parts[0] + "".join(f" {part}" if part[0] == "-" else f" + {part}" for part in parts[1:])
    if node.kind == "minus":
        return "-" + (_bracket(parts[0]) if first.kind == "sum" or parts[0][0] == "-" else parts[0])
    if node.kind == "sqrt":
        return rf"\sqrt{{{parts[0]}}}"
    if node.kind in ("power", "degrees"):
        simple = first.kind in ("number", "name")
        base = parts[0] if simple and "^" not in parts[0] else _bracket(parts[0])
        return f"{base}^{{{parts[1]}}}" if node.kind == "power" else rf"{base}^\circ"
    return rf"\{node.kind} {parts[0] if first.kind == 'name' else _bracket(parts[0])}"
