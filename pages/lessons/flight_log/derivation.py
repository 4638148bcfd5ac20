"""The formulas of the Derivation tab."""

import numpy as np
import sympy as sp

from dynamics.measured.flight_logs.comparison import G
from pages.kit.context import Context, Formula
from pages.lessons.flight_log.model import model_of, study_of

a, v, k, g, u, t, jerk = sp.symbols(r"a v k g u t \dot{a}")
PITCH = -sp.atan((a + k * v) / g)
PITCH_RATE = -g * (jerk + k * a) / (g**2 + (a + k * v) ** 2)
DRIFT = u * (k * t - 1 + sp.exp(-k * t)) / k**2  # from rest, under a constant u
_DEGREE = G * np.tan(np.radians(1))


def derivation(context: Context) -> dict[str, list[Formula]]:
    values = context.values
    fit, (drag, _) = study_of(values).fit, model_of(values)
    cruise = np.degrees(float(PITCH.subs({a: 0, v: 5, k: drag, g: G}))) + 0.0
    without_drag = sp.limit(DRIFT, k, 0)
    drift = float((DRIFT if drag > 1e-3 else without_drag).subs({u: _DEGREE, k: drag, t: values.horizon}))
    fitted = rf"k = {fit.estimate:.3f} \pm {fit.margin:.3f}" if fit and fit.revealed else ""
    law = r"a = {}\,e_3 - \frac{{T}}{{m}}\,b_3 - {}\,v + c"
    return {
        "law": [Formula(law.format("g", "k"), law.format(G, f"{drag:.3g}"))],
        "tilt": [
            Formula(r"b_3 = \frac{g\,e_3 - a - k\,v + c}{\lVert g\,e_3 - a - k\,v + c \rVert}"),
            Formula(
                rf"\theta = {sp.latex(PITCH, inv_trig_style='full')}",
                rf"a = 0,\ v = 5:\quad \theta = {cruise:.1f}^\circ",
            ),
            Formula(rf"\dot\theta = {sp.latex(PITCH_RATE)}"),
        ],
        "fit": [Formula(r"b_3 \times (g\,e_3 - a) = k\,(b_3 \times v) - b_3 \times c", fitted)],
        "drift": [
            Formula(r"\ddot s + k\,\dot s = u"),
            Formula(
                rf"s = {sp.latex(DRIFT)} \;\xrightarrow{{k \to 0}}\; {sp.latex(without_drag)}",
                rf"u = g \tan 1^\circ,\ t = {values.horizon:g}:\quad s = {drift:.3g}",
            ),
        ],
    }
