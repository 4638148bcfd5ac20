"""An inertia tensor from pasted text.

Three layouts are read: named entries ("Ixx = 1.2", URDF's ixx="1.2", or Lxx), nine numbers row by row, and three
numbers for the diagonal. The text alone cannot say what the unit is, or whether a product is −∫ x y dm or +∫ x y dm.
URDF's tag is the exception: its format fixes both, as kg·m² and tensor entries.

>>> read_tensor("Ixx = 2, Iyy = 3, Izz = 4, Ixy = 0.5", products="integrals")[0]
array([ 2. , -0.5,  0. ])
"""

import re
import unicodedata

import numpy as np

from dynamics.errors import InputError
from dynamics.tracing import Array

UNITS = {"kg·m²": (1.0, 1.0), "kg·mm²": (1.0, 1e-3), "g·mm²": (1e-3, 1e-3)}  # kilograms and metres in each
PRODUCTS = ("tensor", "integrals")
LONGEST = 4000  # characters
LARGEST = 1e30

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ENTRY = re.compile(rf"(?<![a-z])([ijl])_?([xyz])([xyz])(?![a-z])[\s=:\"']*({_NUMBER})?")
_URDF = re.compile(r"""<\s*inertia\s|\bixx\s*=\s*["']""")
_NUMBER_GOES_ON = re.compile(r"[.,']\d| \d|\s*[-+*×x/^]\s*\d|[ed]")  # a decimal comma, thousands, or arithmetic


def _named(text: str) -> Array:
    found: dict[tuple[int, int], float] = {}
    entries = list(_ENTRY.finditer(text))
    for entry in entries:
        letter, row, column, number = entry.groups()
        if number is None or _NUMBER_GOES_ON.match(text, entry.end()):
            name = letter.upper() + row + column
            raise InputError(f"{name} is not a plain number", code="tensor_bad_entry", name=name)
        place = "xyz".index(row), "xyz".index(column)
        if found.setdefault(place, float(number)) != float(number) or letter != entries[0][1]:
            raise InputError("the text holds more than one tensor", code="tensor_twice")
    for i, axis in enumerate("xyz"):
        if (i, i) not in found:
            raise InputError(f"I{axis}{axis} is missing", code="tensor_missing", name=f"I{axis}{axis}")
    return np.array([[found.get((i, j), found.get((j, i), 0.0)) for j in range(3)] for i in range(3)])


def _bare(text: str) -> Array:
    words = re.findall(r"[^\s,;\[\](){}]+", text)
    for word in words:
        if not re.fullmatch(_NUMBER, word):
            raise InputError(f"{word[:40]} is not a number", code="tensor_bad_word", word=word[:40])
    if len(words) not in (3, 9):
        raise InputError("a tensor takes three or nine numbers", code="tensor_count", count=len(words))
    numbers = np.array(words, dtype=float)
    return np.diag(numbers) if len(words) == 3 else numbers.reshape(3, 3)


def is_urdf(text: str) -> bool:
    """Whether the text holds URDF's inertia tag, or its quoted attributes."""
    return bool(_URDF.search(text))


def read_tensor(text: str, unit: str = "kg·m²", products: str = "tensor") -> Array:
    """In kg·m², as tensor entries. Whether a body could have it is for `solids.checked_tensor` to say."""
    if len(text) > LONGEST:
        raise InputError(f"the text is longer than {LONGEST} characters", code="tensor_too_long", limit=LONGEST)
    if is_urdf(text):
        unit = "kg·m²"
        products = "tensor"
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    written = _named(text) if _ENTRY.search(text) else _bare(text)
    if not np.abs(written).max() < LARGEST:
        raise InputError(f"an entry exceeds {LARGEST:g}", code="tensor_too_large", limit=LARGEST)
    kilograms, metres = UNITS[unit]
    signs = 2 * np.eye(3) - 1 if products == "integrals" else 1
    return written * signs * kilograms * metres**2 + 0.0
