"""A typed number, or arithmetic, with or without its unit, as people write it in English and in Chinese."""

import re
from collections.abc import Mapping

import numpy as np

from dynamics import InputError
from dynamics.formulas.expression import evaluate, parse
from dynamics.formulas.tokens import plain
from dynamics.model import GRAVITY
from dynamics.tracing import Array

# Each unit's spellings, and its powers of (kg, m, s, degree). A radian has no dimension.
_UNITS = {
    "kg|kgs|kilograms?|千克|公斤": (1, 0, 0, 0),
    "m|metres?|meters?|米": (0, 1, 0, 0),
    "s|secs?|seconds?|秒钟?": (0, 0, 1, 0),
    "N|newtons?|牛顿?": (1, 1, -2, 0),
    "J|joules?|焦耳?": (1, 2, -2, 0),
    "rads?|radians?|弧度": (0, 0, 0, 0),
    "deg": (0, 0, 0, 1),
}
_UNIT_WORDS = [
    (r"\bper\b|每", "/"),
    (r" ?\bsquared\b|(?<=[秒米])(?:的平方|平方|方)(?![秒米])", "^2"),
    (r"(?:平方|二次方|\bsquare )(秒|米|[a-z]+)", r"\1^2"),
    (r"(?<![a-z])deg(?:rees?|s)?(?![a-z])|(?<!弧)度|\^\{?\\circ\}?", "°"),
    (r"°(?= ?/ ?(?:s|sec|second|秒)(?![a-z]))", "deg"),  # part of a unit, and not an angle in the arithmetic
    (r"(?<=[0-9] )1 ?/(?= ?[s秒])", "/"),  # 2.86 1/s
]
_NUMBER_WORDS = [
    (r"^(?:~|about|approx(?:imately|\.)?|roughly|大约|大概|约)[为是]?", ""),
    (r"^ ?(?:负|minus)", "-"),
    (r"(?<=[0-9)]) ?x ?(?=[-0-9.(]|sin|cos|tan|sqrt|pi|g)|乘以?", "*"),
    (r"除以", "/"),
    (r"根号", "sqrt"),
    (r"(?<=[0-9]) ?(?:radians?|rad|弧度)(?= ?\))", ""),  # cos(0.7 rad)
    (r"^ ?(-?)([0-9]+) ([0-9]+/[0-9]+) ?$", r"\1(\2+\3)"),  # 2 1/2
]
_NAME = "|".join(sorted("|".join(_UNITS).split("|"), key=len, reverse=True))
_POWER = r"\^?(?:-?[1-4]|\(-?[1-4]\)|\{-?[1-4]\})"
_FACTOR = rf"(/ ?)?({_NAME})({_POWER})?"
_ENDING = re.compile(rf"(?<![a-z])(?:{_FACTOR} ?[-*.]? ?){{1,5}}$", re.IGNORECASE)


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _last_side(typed: str) -> str:
    """What follows the last = or ≈, without the words and stops that may close a sentence."""
    text = re.sub(r"\\(?:mathrm|text)\{((?:[^{}]|\{[^{}]*\})*)\}", r" \1", plain(typed))
    text = re.sub(r"\\[,; ]|\$", " ", text.replace(r"\cdot", "*").replace("**", "^"))
    text = " ".join(text.split()).rstrip(".= ").removesuffix("左右")
    return re.split(r"[=≈≃≅≒]|\\approx|等于", text)[-1].strip()


def _split(text: str) -> tuple[str, str]:
    """The number and its unit, which may stand in brackets, or be missing."""
    bracketed = re.fullmatch(r"(.+?)[(\[](.+)[)\]]", text)
    if bracketed and _ENDING.fullmatch(bracketed[2]):
        return bracketed[1], bracketed[2]
    ending = _ENDING.search(text)
    return (text[: ending.start()], ending[0]) if ending else (text, "")


def _dimension(unit: str) -> Array:
    total = np.zeros(4)
    for divided, name, power in re.findall(_FACTOR, unit, re.IGNORECASE):
        spellings = next(key for key in _UNITS if re.fullmatch(key, name, re.IGNORECASE))
        exponent = int(power.strip("^(){}") or 1)
        total += np.multiply(_UNITS[spellings], -exponent if divided else exponent)
    return total


def read_number(typed: str, unit: str, givens: Mapping[str, float] = {}) -> float:
    """The value in `unit`, which may be written with g and the `givens`.

    Any other unit, and whatever else cannot be read, raises `InputError`.

    >>> read_number("≈ 0.25x10^1 牛·米", "N·m")
    2.5
    """

    def refusal(found: str) -> InputError:
        return InputError(f"give a number in {unit}", code="answer_unit", found=found.strip()[:20], unit=unit)

    number, written = _split(_rewritten(_last_side(typed), _UNIT_WORDS))
    if written and (not number.strip() or any(_dimension(written) != _dimension(plain(unit)))):
        raise refusal(written)
    if unit == "kg" and not written and re.fullmatch(r"[0-9.]+ ?g", number):
        raise refusal("g")  # grams, and not 9.81
    try:
        tree = parse(_rewritten(number, _NUMBER_WORDS), ["g", *givens])
    except InputError as error:
        if error.code == "formula_name":
            raise refusal(error.details["name"]) from None
        raise
    return float(evaluate(tree, {"g": GRAVITY, **givens}))
