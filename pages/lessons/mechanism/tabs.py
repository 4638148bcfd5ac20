"""The mechanism's tabs."""

from dynamics import crba
from dynamics.builder import equations as derivation_in_symbols
from dynamics.builder import links
from pages.lessons.mechanism.check import check
from pages.lessons.mechanism.equations import equations, formulas
from pages.lessons.mechanism.script import script

SOURCE = (links, crba, derivation_in_symbols)
__all__ = ["SOURCE", "check", "equations", "formulas", "script"]
