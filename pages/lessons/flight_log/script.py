"""The script of the Code tab."""

from dynamics.flight_logs import record
from dynamics.flight_logs.comparison import G
from pages.kit.controls import Values
from pages.lessons.flight_log.model import model_of


def script(values: Values) -> str:
    return f'''"""Predict a multirotor's tilt from its path. Usage: python flight_log_example.py [your log]"""

import sys

import numpy as np
from scipy.signal import butter, sosfiltfilt

import dynamics as dyn

g, k, step = {G}, {model_of(values)[0]:.3g}, {record.STEP}  # m/s^2; drag per unit mass, 1/s; s
log = dyn.read_flight_log(sys.argv[1] if len(sys.argv) > 1 else "simulated_flight.csv")  # in NED/FRD

t = np.arange(0, log.t[-1], step)


def evenly(signal):
    return np.column_stack([np.interp(t, log.t, column) for column in signal.T])


v = sosfiltfilt(butter(4, {record.CUTOFF:g}, fs=1 / step, output="sos"), evenly(log.velocity), axis=0)
a = np.gradient(v, step, axis=0)
predicted = [0, 0, g] - a - k * v  # the body's z axis lies along this

w, x, y, z = evenly(log.quaternion).T
logged = np.c_[2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z]

error = np.arctan2(np.linalg.norm(np.cross(predicted, logged), axis=1), (predicted * logged).sum(axis=1))
flying = np.interp(t, log.t, log.airborne) == 1
print(f"tilt error: {{np.degrees(np.sqrt(np.mean(error[flying] ** 2))):.2f}} deg RMS")
'''
