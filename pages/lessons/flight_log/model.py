"""From the controls' values to the mechanism and its motion."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from dynamics.measured.flight_logs.comparison import NO_PUSH, FlightStudy
from dynamics.measured.flight_logs.example import example_flight
from dynamics.measured.flight_logs.reader import checked
from dynamics.tracing import Array
from pages.kit.controls import Values


@lru_cache(32)
def example(speed: float, wind: float, mistake: str) -> FlightStudy:
    flight = example_flight(speed, wind)
    if mistake == "frame":  # logged in ENU/FLU, and taken for NED/FRD
        flight = flight.in_other_frames()
    if mistake == "order":  # logged with w last, and taken for w first
        flight = replace(flight, quaternion=np.roll(flight.quaternion, -1, axis=1))
    return FlightStudy.of(flight if mistake == "none" else checked(flight))


def is_own(v: Values) -> bool:
    return v.get("source") == "log"


def study_of(v: Values) -> FlightStudy:
    return v.upload if is_own(v) else example(v.speed, v.wind, v.mistake)


def model_of(v: Values) -> tuple[float, Array]:
    """The drag and the steady push."""
    if v.model == "fitted" and (fit := study_of(v).fit):
        return fit.drag, fit.push
    return (v.drag if v.model == "manual" else 0.0), np.array(NO_PUSH)
