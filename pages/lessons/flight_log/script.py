"""The script of the Code tab."""

from pages.kit.controls import Values
from pages.lessons.flight_log.full import vehicle_of
from pages.lessons.flight_log.model import is_own

_OPENING = '''"""A multirotor's log against a model. Usage: python flight_log_example.py [your log]"""

import sys

import numpy as np

import dynamics as dyn
from dynamics.measured.flight_logs import comparison
'''

_EXAMPLE = """from dynamics.measured.flight_logs.example import example_flight

if len(sys.argv) > 1:
    flight = dyn.read_flight_log(sys.argv[1])
else:
    flight = example_flight(speed={speed}, wind={wind})  # simulated
"""

_MISTAKES = {
    "none": "",
    "frame": "    flight = flight.in_other_frames()  # ENU/FLU, taken for NED/FRD\n",
    "order": "    flight.quaternion[:] = np.roll(flight.quaternion, -1, axis=1)  # w last, taken for w first\n",
}

_STUDY = """study = comparison.Study.of(flight)  # smooths the log, and fits the drag to all of it
track = study.track
"""

_WINDOW = "track = track.part((track.t > {start} - 1e-6) & (track.t < {start} + {span} + 1e-6))\n"

_FITTED = "drag, push = (study.fit.drag, study.fit.push) if study.fit else (0.0, comparison.NO_PUSH)\n"

_ERRORS = """
position, tilt, rates = comparison.errors(track, model).rms(track.used)
print(f"position error: {100 * position:.2g} cm RMS")
print(f"tilt error: {np.degrees(tilt):.2g} deg RMS")
print(f"rate error: {np.degrees(rates):.2g} deg/s RMS")
"""
_FULL = """
fitted = full_model.fit_full_model(flight, track, mass={mass!r}, arm={arm!r}, moments=({Ixx!r}, {Iyy!r}, {Izz!r}))
model = full_model.follow_motors(track, fitted, window={window!r})
missed = np.degrees(np.sqrt(np.mean((model.rates - track.rates)[fitted.unseen] ** 2, axis=0)))
print("RMS errors of p, q and r on the half that was not fitted (deg/s):", missed)
"""


def script(v: Values) -> str:
    lines = [
        _OPENING.replace("import comparison", "import comparison, full_model") if v.given == "motors" else _OPENING
    ]
    if is_own(v):
        lines += ["\nflight = dyn.read_flight_log(sys.argv[1])\n", _STUDY, _WINDOW.format_map(v)]
    else:
        lines += [_EXAMPLE.format_map(v), _MISTAKES[v.mistake], _STUDY]
    if v.given == "motors":
        return "".join([*lines, _FULL.format_map(v | vehicle_of(v))])
    lines.append(_FITTED if v.model == "fitted" else f"drag, push = {v.drag}, comparison.NO_PUSH  # 1/s, m/s^2\n")
    if v.given == "path":
        lines.append("model = comparison.follow_path(track, drag, push)\n")
    else:
        lines.append(f"model = comparison.follow_attitude(track, drag, push, horizon={v.horizon})\n")
    return "".join([*lines, _ERRORS])
