"""From what people type to a list of known words. Anything that is not on the whitelist is refused."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from dynamics.errors import InputError
from dynamics.formulas.names import in_greek

MAX_LENGTH = 1000  # characters
FUNCTIONS = ("sin", "cos", "tan", "sqrt")
# These are functions only before a bracket, so they are free to be names too.
MORE_FUNCTIONS = ("arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp", "log", "abs", "sign")
CLOSING = {"(": ")", "[": "]", "{": "}"}
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")

_DOT, _TWO_DOTS = "\u0307", "\u0308"
_LOOK_ALIKES = str.maketrans("−–—‐×✕·⋅∙•・∗÷⁄∕【】〔〕。′’‘ˆℓ", "----********///[][].'''^l")
_LATEX: list[tuple[str, Any]] = [
    (r"\\(?:left|right)|\\[,;! ]|\$", " "),
    (r"\\(?:mathrm|mathit|text)\s*\{([^{}]*)\}", r"\1"),
    (r"\\(?:cdot|times)", "*"),
    (r"\^\s*(?:\\circ|\{\\circ\})", "°"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\frac\s*([0-9])\s*([0-9])", r"(\1/\2)"),
    (r"\\var(?=phi|theta|epsilon|rho)", r"\\"),
    (r"\\ell", r"\\l"),
    (r"(?<=\\[Ll]am)bda|(?<=\blam)bda\b", ""),
    (r"_\{([\w\\, ]+)\}", lambda index: "_" + re.sub(r"[\\, ]", "", index[1]) + "\v"),
    (r"\v(?=\w)", " "),  # a subscript's closing brace ends the name
    (r"\v", ""),
    (r"\\ddot\s*(?:\{\\?(q|theta|θ)_?(\d?)\}|\\?(q|theta|θ))", rf" \1\3{_TWO_DOTS}\2"),
    (r"\\dot\s*(?:\{\\?(q|theta|θ)_?(\d?)\}|\\?(q|theta|θ))", rf" \1\3{_DOT}\2"),
    (r"(?<=_)\\|(?<=\bd)\\(?=theta)", ""),
    (r"\\(?=[A-Za-z])", " "),
]
_REWRITES = [
    (r"_", ""),
    (r"\*\*", "^"),
    (r"√", "sqrt"),
    (r'["”“]', "''"),
    (r"^[^=]*=", ""),  # "T = ..."
]
_STEMS = {
    "l": ["L"],
    "lc": ["Lc", "LC", "r"],
    "I": ["i"],
    "w": ["ω", "omega"],
    "pi": ["π"],
}
_ANGLES = ("q", "θ", "theta", "th")


def _spellings(name: str) -> list[str]:
    """The usual ways to write one of our names."""
    stem = name.rstrip("0123456789")
    n = name[len(stem) :]
    if stem in ("q", "qd", "qdd"):
        order = len(stem) - 1
        marks = [("",), ("d", "dot", "'", _DOT), ("dd", "ddot", "''", _TWO_DOTS)][order]
        marked = [form for a in _ANGLES for mark in marks for form in (a + mark + n, a + n + mark)]
        return marked + [f"{'d' * order}{a}{n}" for a in _ANGLES]
    return [other + n for other in _STEMS.get(stem, [])]


def plain(typed: str) -> str:
    """The same text in the signs of a plain keyboard.

    >>> plain("２½ × l²")
    '(2+1/2) * l^(2)'
    """
    if len(typed) > MAX_LENGTH:
        raise InputError(f"a formula has at most {MAX_LENGTH} characters", code="formula_long", limit=MAX_LENGTH)
    # Unicode's own normalisation handles full-width forms and subscripts, but would turn l² into l2 and 2½ into 21/2.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^(\g<0>)", typed)
    text = re.sub(r"(?<![A-Za-zα-ω\d_.^])(\d+) ?([¼-¾⅐-⅞])|([¼-¾⅐-⅞])", _fraction, text)
    text = re.sub("[º˚]", "°", text)
    return unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)


def _fraction(found: re.Match[str]) -> str:
    whole, part, alone = found.groups()
    return f"({alone})" if alone else f"({whole}+{part})"


def without_latex(typed: str) -> str:
    r"""The same in `plain` signs, with LaTeX's commands as words.

    >>> without_latex(r"m_{1}l_{c,1}\cdot\lambda")
    'm_1 l_c1* lam'
    """
    text = plain(typed)
    for pattern, replacement in _LATEX:
        text = re.sub(pattern, replacement, text)
    return text


def _normalise(typed: str) -> str:
    text = without_latex(typed)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def tokenise(typed: str, names: Iterable[str], more: tuple[str, ...] = ()) -> list[str]:
    """Numbers, signs, functions and `names`, each in its one spelling. The longest name wins: lc2 is not l c2.

    >>> tokenise("½m₂l1²（θ̇1）", ["m2", "l1", "qd1"])
    ['(', '1', '/', '2', ')', 'm2', 'l1', '^', '(', '2', ')', '(', 'qd1', ')']
    """
    names = [*names, "pi"]
    words = {other: name for name in names for other in _spellings(name)}
    words |= {spelling: name for name in names for spelling in (in_greek(name), name.replace("ambda", "am"))}
    words |= {spelling: name for name in FUNCTIONS for spelling in (name.title(), name.upper())}
    words |= {name: name for name in (*names, *FUNCTIONS, "frac")}
    longest_first = "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))
    called = rf"(?:{'|'.join(more)})(?=\s*\()" if more else "$^"
    words |= {name: name for name in more}
    pattern = re.compile(rf"\s+|(?P<word>{called}|{longest_first})|(?P<other>{NUMBER.pattern}|[-+*/^°()\[\]{{}}])")

    text = _normalise(typed)
    tokens = []
    at = 0
    while at < len(text):
        found = pattern.match(text, at)
        word = words[found["word"]] if found and found["word"] else None
        # A digit straight after a name makes another name: m12 is not twice m1.
        if not found or (word in names and text[found.end() : found.end() + 1].isdigit()):
            if unknown := re.match(r"[^\W\d]+\d*[xy]?", text[at:]):
                raise InputError(f"unknown symbol {unknown[0]!r}", code="formula_name", name=unknown[0][:20])
            if text[at] == ",":
                raise InputError("decimals take a point, not a comma", code="formula_comma")
            shown = text[at] if text[at].isprintable() else f"U+{ord(text[at]):04X}"
            raise InputError(f"unexpected {shown!r}", code="formula_unexpected", found=shown)
        if token := word or found["other"]:
            tokens.append(token)
        at = found.end()
    return tokens
