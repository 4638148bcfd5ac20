"""The mechanism's tabs."""

from dynamics import crba
from dynamics.described import equations as derivation_in_symbols
from dynamics.described import links
from pages.lessons.mechanism.check import check
from pages.lessons.mechanism.equations import equations, formulas
from pages.lessons.mechanism.script import script

SOURCE = (links, crba, derivation_in_symbols)
__all__ = ["SOURCE", "check", "equations", "formulas", "script"]
