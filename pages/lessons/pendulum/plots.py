"""The plots of the free pendulum. A clip has more to compare with, since it has one start."""

import numpy as np

from dynamics.analysis import oscillation
from dynamics.simulation import Motion
from dynamics.tracing import Array, as_array, first_false, length, whole
from pages.kit import panels
from pages.kit.branching import branches, first_that_holds, when
from pages.kit.drawing import Curve, Plot, Table
from pages.kit.text import fill
from pages.lessons.pendulum.model import Trial

TABLE_EVERY = 0.5  # s
TABLE_ROWS = 11


def table_rows(motion: Motion) -> tuple[list[int], int]:
    """The samples nearest to every half second, and how many of them the run reaches."""
    spacing = motion.t[1]
    every = np.maximum(TABLE_EVERY, spacing)
    rows = [whole(np.minimum(k * every / spacing, length(motion.t) - 1)) for k in range(TABLE_ROWS)]
    return rows, whole(np.minimum(np.floor(motion.t[-1] / every + 1e-9) + 1, TABLE_ROWS))


def degrees(angle: Array) -> Array:
    return panels.wrapped(np.degrees(angle))


def ghost_of(trial: Trial) -> Curve:
    """What to compare with: for fixed steps the true motion, and otherwise the small-angle model."""
    swing, t = trial.swing, trial.motion.t
    if swing.p.method == "adaptive":
        return Curve("small_angle", degrees(swing.small_angle(t)), "compared", "dash", wrap=360)
    covered = t[: first_false(t <= trial.accurate.t[-1] + 1e-9)]
    return Curve("accurate", degrees(oscillation.position_at(trial.accurate, covered)), "compared", "dash", wrap=360)


def angle_plot(trial: Trial) -> Plot:
    swing, motion = trial.swing, trial.motion
    curves = [Curve("theta", degrees(motion.q[:, 0]), "body", wrap=360)]
    if not swing.p.live:
        dies_away = (swing.zeta > 0) & (swing.zeta < 0.7) & (np.abs(motion.q).max() < np.pi) & (swing.p.tau == 0)
        envelope = Curve("envelope", np.degrees(swing.envelope(motion.t)), "friction", "dot")
        curves += [*when(swing.p.ghost, ghost_of(trial)), *when(dies_away, envelope)]
    return Plot("angle", "°", curves)


def phase_plot(trial: Trial) -> Plot:
    """Fixed steps are drawn beside the true orbit, which the far larger separatrix would squeeze out of sight."""
    swing, motion, accurate = trial.swing, trial.motion, trial.accurate
    state = Curve("state", motion.qd[:, 0], "body", x=degrees(motion.q[:, 0]), wrap=360)
    true_orbit = Curve("accurate", accurate.qd[:, 0], "compared", x=degrees(accurate.q[:, 0]), wrap=360, cursor=False)
    angle, speed = oscillation.orbit(swing.omega, 1.0)
    separatrix = Curve("separatrix", speed, "guide", "dot", x=np.degrees(angle), cursor=False)
    compared = (swing.p.method != "adaptive") and swing.p.ghost
    other = first_that_holds((compared, true_orbit), (True, separatrix))
    return Plot("phase", "rad/s", [state, *other], x_label="θ (°)")


def table(motion: Motion) -> list[Table]:
    rows, reached = table_rows(motion)
    angles = degrees(as_array([[motion.q[row, 0] for row in rows]]))
    times = [fill("{{t:.3g}} s", {"t": motion.t[row]}) for row in rows]
    tables = []
    for count, chosen in branches(reached, range(1, TABLE_ROWS + 1)):
        tables += when(chosen, Table("table", "°", angles[:, :count], ["θ"], times[:count]))
    return tables
