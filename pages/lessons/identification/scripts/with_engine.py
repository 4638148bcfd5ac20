"""What a robot's torques reveal about its inertial parameters, by Dynamics Lab's engine. SI units."""

from dataclasses import replace

import numpy as np

import dynamics as dyn
from dynamics.identification.equivalent_mechanisms import twin
from dynamics.identification.excitation import PERIOD, Fourier
from dynamics.identification.experiment import as_built, torques, trial
from dynamics.systems.scara import scara
from dynamics.systems.six_axis import six_axis_arm

# The values on the page.
robot, view = "two_link", "twins"
sizes: dict = {"m1": 3.0, "m2": 1.0}
shift, hub = 80.0, 30.0  # %
axis_error = 0.0  # degrees
friction = [0.0, 0.0]  # of each joint
noise = [1.0, 0.2]  # of each joint's simulated torque sensor
fit_friction, rotors, weighted = False, False, True
samples, rate, seed = 250, 50.0, 5
centre = [0.0, 0.0]  # of the trajectory, which is a Fourier series with a column for each joint
coefficients = [[0.1, 0.2]] * 11

match robot:
    case "two_link":
        source = dyn.two_link_arm(**sizes)
    case "scara":
        source = scara(offset=0.05)
    case "six_axis":
        source = six_axis_arm()
    case "file":
        source = dyn.load_urdf("robot.urdf")
model = replace(source, bodies=tuple(replace(body, rotor=0.0) for body in source.bodies), elements=())  # rigid bodies
move = Fourier(np.array(centre), np.array(coefficients))

match view:
    case "twins":
        other = twin(model, shift / 100, hub / 100)  # other links, with the same base parameters
        t = np.linspace(0, PERIOD, 241)
        gap = np.abs(torques(model, move, t) - torques(other, move, t)).max()
        masses = [sum(body.inertia.mass for body in each.bodies) for each in (model, other)]
        print(f"masses of {masses[0]:.3g} and {masses[1]:.3g} kg, and torques that differ by {gap:.0e}")
    case "fit":
        drawn = replace(source, elements=()) if rotors else model
        real = as_built(drawn, np.radians(axis_error), friction=np.array(friction))
        base = dyn.base_parameters(model, friction=fit_friction, rotor=rotors)
        t = np.arange(samples) / rate
        found = trial(model, base, real, move, t, np.array(noise), seed=seed, weighted=weighted).estimate
        estimate, margin = found.values, found.margins
        for row in zip(base.names, estimate, margin, strict=True):
            print("{} = {:.4f} +/- {:.4f}".format(*row))
