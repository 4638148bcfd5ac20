"""The flight log's tabs."""

from dynamics.measured.flight_logs import checks, comparison, record
from pages.lessons.flight_log.derivation import derivation
from pages.lessons.flight_log.experiments import EXPERIMENTS
from pages.lessons.flight_log.script import script

SOURCE = (comparison, checks, record)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
