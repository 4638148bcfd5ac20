"""The numbers of a run that a walkthrough can quote. A curve's are named as a sweep's measures are."""

from typing import Any

import numpy as np

from pages.kit.drawing import Plot, Run


def measures(run: Run) -> dict[str, Any]:
    """The readouts at the end, such values as "peak.torque.coriolis" and "final.state.theta", and the run's facts."""
    plots = [panel for slot in run.panels for panel in slot if isinstance(panel, Plot)]
    series = {f"{plot.name}.{curve.name}": curve.y for plot in plots for curve in plot.curves}
    series |= {f"state.{heading.partition(' (')[0]}": column for heading, column in run.columns.items()}
    found = {readout.name: np.ravel(readout.value)[-1] for readout in run.readouts}
    for name, values in series.items():
        y = np.asarray(values)
        if y.size:
            statistics = {"peak": np.abs(y).max(), "greatest": y.max(), "least": y.min(), "first": y[0], "final": y[-1]}
            found |= {f"{statistic}.{name}": value for statistic, value in statistics.items()}
    return found | dict(run.facts)
