"""The script of the Code tab."""

import numpy as np

from pages.kit.controls import Values
from pages.lessons.robot.scene import posed

_SCRIPT = '''from pathlib import Path

import numpy as np

import dynamics as dyn

CART_POLE = """<robot name="cart_pole">
  <link name="rail"/>
  <link name="cart"><inertial><mass value="1"/></inertial></link>
  <link name="pole"><inertial>
    <origin xyz="0 0 0.4"/> <mass value="0.3"/> <inertia ixx="0.016" iyy="0.016" izz="0" ixy="0" ixz="0" iyz="0"/>
  </inertial></link>
  <joint name="x" type="prismatic"><parent link="rail"/><child link="cart"/><axis xyz="1 0 0"/></joint>
  <joint name="theta" type="continuous"><parent link="cart"/><child link="pole"/><axis xyz="0 1 0"/></joint>
</robot>"""

path = Path("robot.urdf")
if not path.exists():
    path.write_text(CART_POLE)
model = dyn.load_urdf(path)

pose = {pose}  # the sliders, in rad and m
q = np.array(pose) if len(pose) == model.nq else model.neutral() + 0.2
rest, qd, qdd = np.zeros(model.nv), np.full(model.nv, {speed:g}), np.ones(model.nv)

terms = {{
    "inertial": dyn.mass_matrix(model, q) @ qdd,
    "gravity": dyn.gravity_torque(model, q),
    "speeds and friction": dyn.inverse_dynamics(model, q, qd, rest) - dyn.gravity_torque(model, q),
    "total": dyn.inverse_dynamics(model, q, qd, qdd),
}}
print(model.joint_names)
for name, torque in terms.items():
    print(f"{{name:>20}}", torque.round(3))

fall = dyn.simulate(model, q, rest, 1.0)  # motors off, and no joint limits
print("after 1 s:", fall.q[-1].round(3), "change in energy:", round(fall.energy[-1] - fall.energy[0], 6), "J")
'''


def script(v: Values) -> str:
    return _SCRIPT.format(pose=np.round(posed(v)[1], 6).tolist(), speed=v.speed)
