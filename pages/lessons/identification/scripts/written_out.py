"""Identify a planar two-link arm from simulated, noisy torques. SI units."""

import numpy as np
from numpy import cos, sin

# The values on the page.
l1, g = 0.5, 9.81
names = ["ZZ1", "ZZ2", "MX2"]  # the base parameters
truth = [0.52, 0.068, 0.22]
noise = [1.0, 0.2]  # of each joint's torque sensor
samples, rate, seed = 250, 50.0, 5
period = 5.0  # of the trajectory, which is a Fourier series with a row for each joint
centre = [0.0, 0.0]
sines = [[1.0, 0.2], [0.3, 0.6]]
cosines = [[0.1, 0.3], [0.8, 0.2]]

t = np.arange(samples) / rate
a, b = np.array(sines), np.array(cosines)
w = 2 * np.pi / period * np.arange(1, a.shape[1] + 1)[:, None]
q1, q2 = np.array(centre)[:, None] + a @ sin(w * t) + b @ cos(w * t)
v1, v2 = a @ (w * cos(w * t)) - b @ (w * sin(w * t))
a1, a2 = -a @ (w**2 * sin(w * t)) - b @ (w**2 * cos(w * t))

# The base regressor: for each parameter, its share of the two torques.
c2, s2, c12, s12, zero = cos(q2), sin(q2), cos(q1 + q2), sin(q1 + q2), 0 * t
along, across = 2 * a1 + a2, v2 * (2 * v1 + v2)
columns = {
    "ZZ1": (a1, zero),
    "MX1": (g * cos(q1), zero),
    "MY1": (-g * sin(q1), zero),
    "ZZ2": (a1 + a2, a1 + a2),
    "MX2": (l1 * (c2 * along - s2 * across) + g * c12, l1 * (c2 * a1 + s2 * v1**2) + g * c12),
    "MY2": (-l1 * (s2 * along + c2 * across) - g * s12, l1 * (c2 * v1**2 - s2 * a1) - g * s12),
}
Y = np.array([columns[name] for name in names]).T  # (samples, joints, parameters)
sigma = np.array(noise)
tau = Y @ truth + sigma * np.random.default_rng(seed).normal(size=(samples, 2))

# Weighted least squares: divide each joint's rows by its noise.
W = (Y / sigma[:, None]).reshape(-1, len(names))
estimate = np.linalg.lstsq(W, (tau / sigma).ravel(), rcond=None)[0]
margin = 1.96 * np.sqrt(np.diag(np.linalg.inv(W.T @ W)))

for row in zip(names, truth, estimate, margin, strict=True):
    print("{}  true {:8.4f}  estimate {:8.4f} +/- {:.4f}".format(*row))
