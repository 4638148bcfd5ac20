"""The robot on the stage as a script, with its pose, payload and motion."""

from dynamics.robots.motion import can_fall
from pages.kit.controls import Values
from pages.lessons.robot.scene import SELF_MOTION, posed, samples

_OPENING = """\
{imports}

robot = with_payload({robot}, {payload!r})  # kg at the tool
model = robot.model
q = np.array({pose})  # the sliders, in rad and m
rest = np.zeros(model.nv)

np.set_printoptions(precision=3, suppress=True, linewidth=120)
print(model.joint_names)
print("M(q) =", dyn.mass_matrix(model, q), sep="\\n")
print("G(q) =", dyn.gravity_torque(model, q))
"""
_MOVE = """
move = out_and_back(robot, q, sweep=np.radians({sweep!r}), peak_speed={speed!r}, samples={samples})
gravity = dyn.gravity_torque(model, move.q)
terms = {{
    "inertial": dyn.inverse_dynamics(model, move.q, rest, move.qdd) - gravity,
    "velocities and friction": dyn.inverse_dynamics(model, move.q, move.qd, rest) - gravity,
    "gravity": gravity,
    "total": dyn.inverse_dynamics(model, move.q, move.qd, move.qdd),
}}
for name, torque in terms.items():
    print(f"peak of {{name:<24}}", np.abs(torque).max(axis=0))
"""
_FALL = """
fall = dyn.simulate(with_stops(robot, q), q, rest, {duration!r})  # motors off, with soft stops at the joints' limits
print("q at the end:", fall.q[-1])
print(f"change in energy: {{fall.energy[-1] - fall.energy[0]:.4f}} J")
"""
_SELF = """
tool = robot.tool
move = self_motion(model, tool.body, tool.grip, q, np.radians({sweep!r}), duration={duration!r}, samples={samples})
print("farthest configuration:", move.q[len(move.q) // 2])
"""


def script(v: Values) -> str:
    robot, q = posed(v)
    needed = []  # from `dynamics.robots.motion`
    ending = ""
    if v.motion == "move":
        needed.append("out_and_back")
        ending = _MOVE.format(sweep=v.sweep, speed=v.speed, samples=samples(robot.model))
    elif v.motion == "fall" and can_fall(robot.model, q):
        needed.append("with_stops")
        ending = _FALL.format(duration=v.duration)

    imports = ["import numpy as np", "", "import dynamics as dyn", "from dynamics.robots.robot import with_payload"]
    if v.robot == "upload":
        imports = ["from pathlib import Path", "", *imports, "from dynamics.urdf.reader import read_urdf"]
        source = 'read_urdf(Path("robot.urdf").read_bytes())'
        if not v.upload.model.nv:
            needed.append("released")
            source = f"released({source})"
    else:
        imports.append("from dynamics.systems.catalogue import built_in")
        source = f'built_in("{v.robot}", rotors={v.rotors})' if v.robot == "puma" else f'built_in("{v.robot}")'
    if v.motion == "self":
        imports.append("from dynamics.robots.redundancy import self_motion")
        ending = _SELF.format(sweep=v.sweep, duration=SELF_MOTION, samples=samples(robot.model))
    if needed:
        imports.append(f"from dynamics.robots.motion import {', '.join(needed)}")
    pose = q.round(12).tolist()
    return _OPENING.format(imports="\n".join(imports), robot=source, payload=v.payload, pose=pose) + ending
