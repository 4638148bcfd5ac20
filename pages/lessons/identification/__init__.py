"""The tabs under the identification stage."""

from dynamics import excitation, feasibility, identifiability, identification, least_squares, pendulum_fit, regressor
from pages.kit.context import Context, Formula
from pages.lessons.identification.experiments import EXPERIMENTS
from pages.lessons.identification.standalone import script

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
SOURCE = (regressor, identifiability, least_squares, excitation, feasibility, identification, pendulum_fit)


def derivation(context: Context) -> dict[str, list[Formula]]:
    from pages.lessons.identification.formulas import formulas  # SymPy loads only when this tab opens

    return formulas(context.values)
