"""A robot's inertia matrix and torques, from Dynamics Lab's engine. SI units."""

from pathlib import Path

import numpy as np

import dynamics as dyn
from dynamics.robots.motion import out_and_back, released, with_stops
from dynamics.robots.redundancy import self_motion
from dynamics.robots.robot import with_payload
from dynamics.systems.catalogue import built_in
from dynamics.urdf.reader import read_urdf

# The values on the page.
source, motion = "built_in", "move"
name, rotors = "cart_pole", True
payload = 0.0  # at the tool
pose = [0.0, 0.2]
sweep = 30.0  # degrees
speed, duration, samples = 1.5, 2.0, 241

match source:
    case "built_in":
        robot = with_payload(built_in(name, rotors), payload)
    case "file":
        robot = with_payload(read_urdf(Path("robot.urdf").read_bytes()), payload)
    case "free_body":
        robot = with_payload(released(read_urdf(Path("robot.urdf").read_bytes())), payload)
model = robot.model
q = np.array(pose)
rest = np.zeros(model.nv)

np.set_printoptions(precision=3, suppress=True, linewidth=120)
print(model.joint_names)
print("M(q) =", dyn.mass_matrix(model, q), sep="\n")
print("G(q) =", dyn.gravity_torque(model, q))

match motion:
    case "move":
        move = out_and_back(robot, q, sweep=np.radians(sweep), peak_speed=speed, samples=samples)
        gravity = dyn.gravity_torque(model, move.q)
        terms = {
            "inertial": dyn.inverse_dynamics(model, move.q, rest, move.qdd) - gravity,
            "velocities and friction": dyn.inverse_dynamics(model, move.q, move.qd, rest) - gravity,
            "gravity": gravity,
            "total": dyn.inverse_dynamics(model, move.q, move.qd, move.qdd),
        }
        for term, torque in terms.items():
            print(f"peak of {term:<24}", np.abs(torque).max(axis=0))
    case "fall":
        fall = dyn.simulate(with_stops(robot, q), q, rest, duration)  # motors off, with soft stops at the limits
        print("q at the end:", fall.q[-1])
        print(f"change in energy: {fall.energy[-1] - fall.energy[0]:.4f} J")
    case "self":
        swivel = self_motion(model, robot.tool.body, robot.tool.grip, q, np.radians(sweep), duration, samples)
        print("farthest configuration:", swivel.q[samples // 2])
