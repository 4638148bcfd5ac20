"""The tabs under the identification stage."""

from dynamics.identification import excitation, feasibility, identifiability, least_squares, regressor
from dynamics.measured.arm_fit import fit as arm_fit
from dynamics.measured.pendulum_fit import fit as pendulum_fit
from pages.kit.context import Context, Formula
from pages.lessons.identification.experiments import EXPERIMENTS
from pages.lessons.identification.script import script

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
SOURCE = (regressor, identifiability, least_squares, excitation, feasibility, arm_fit, pendulum_fit)


def derivation(context: Context) -> dict[str, list[Formula]]:
    from pages.lessons.identification.derivation import formulas  # SymPy loads only when this tab opens

    return formulas(context.values)
