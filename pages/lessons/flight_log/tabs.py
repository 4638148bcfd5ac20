"""The flight log's tabs."""

from dynamics.flight_logs import checks, comparison, record

SOURCE = (comparison, checks, record)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
