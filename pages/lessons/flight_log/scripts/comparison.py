"""A multirotor's log against a model, in SI units. Usage: python flight_log_example.py [your log]"""

import sys

import numpy as np

import dynamics as dyn
from dynamics.measured.flight_logs import comparison, full_model
from dynamics.measured.flight_logs.example import example_flight

# The values on the page.
source, mistake, given, model = "example", "none", "path", "manual"
speed, wind = 3.0, 0.0  # of the simulated flight
start, span = 0.0, 10.0  # the part of the log to compare
drag = 0.0  # 1/s
horizon, window = 2.0, 0.4  # the model restarts from the log this often
mass, arm, Ixx, Iyy, Izz = 0.5, 0.17, 0.00365, 0.00368, 0.00703

match source:
    case "log":
        flight = dyn.read_flight_log(sys.argv[1])
        study = comparison.FlightStudy.of(flight)  # smooths the log, and fits the drag to all of it
        first, last = np.searchsorted(study.track.t, [start - 1e-6, start + span + 1e-6])
        track = study.track.part(slice(first, last))
    case "example":
        if len(sys.argv) > 1:
            flight = dyn.read_flight_log(sys.argv[1])
        else:
            flight = example_flight(speed, wind)  # simulated
            match mistake:
                case "frame":
                    flight = flight.in_other_frames()  # ENU/FLU, taken for NED/FRD
                case "order":
                    flight.quaternion[:] = np.roll(flight.quaternion, -1, axis=1)  # w last, taken for w first
        study = comparison.FlightStudy.of(flight)  # smooths the log, and fits the drag to all of it
        track = study.track

match given:
    case "motors":
        fitted = full_model.fit_full_model(flight, track, mass=mass, arm=arm, moments=(Ixx, Iyy, Izz))
        gap = full_model.follow_motors(track, fitted, window=window).rates - track.rates
        missed = np.degrees(np.sqrt(np.mean(gap[fitted.unseen] ** 2, axis=0)))
        print("RMS errors of p, q and r on the half that was not fitted (deg/s):", missed)
    case _:
        k, push = drag, np.zeros(3)  # the drag, and a steady acceleration such as the wind's
        match model:
            case "fitted":
                if study.fit:
                    k, push = study.fit.drag, study.fit.push
        match given:
            case "path":
                flown = comparison.follow_path(track, k, push)
            case "attitude":
                flown = comparison.follow_attitude(track, k, push, horizon=horizon)
        position, tilt, rates = comparison.errors(track, flown).rms(track.used)
        print(f"position error: {100 * position:.2g} cm RMS")
        print(f"tilt error: {np.degrees(tilt):.2g} deg RMS")
        print(f"rate error: {np.degrees(rates):.2g} deg/s RMS")
