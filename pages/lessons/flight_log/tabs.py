"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics.measured.flight_logs import checks, comparison, record
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.flight_log.full import vehicle_of
from pages.lessons.flight_log.model import is_own

SOURCE = (comparison, checks, record)


def script(v: Values) -> str:
    vehicle = vehicle_of(v) if v.given == "motors" else {}
    return filled(__file__, "comparison", v, **vehicle, source="log" if is_own(v) else "example")
