"""The pendulum."""

import numpy as np

from dynamics.equations import torque_terms
from dynamics.kinematics import frames
from dynamics.simulation import ConstantTorque, simulate
from dynamics.systems.pendulum import pendulum
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Slider, Values
from pages.kit.drawing import Arrow, Curve, Dot, Line, Plot, Readout, Run, Trail, View, through
from pages.kit.scene import Point, Scene
from pages.kit.text import Text

CONTROLS = (
    Slider("L", 0.1, 3, 1, 0.01, "m", main=True),
    Slider("m", 0.1, 5, 1, 0.05, "kg", main=True),
    Slider("theta0", -180, 180, 60, 1, "°", main=True),
    Slider("c", 0, 8, 0, 0.02, "1/s", main=True),
    Slider("g", 0.5, 25, 9.81, 0.01, "m/s²", main=True),
    Slider("omega0", -10, 10, 0, 0.05, "rad/s"),
    Slider("tau", -1, 1, 0, 0.05, "N·m"),
)


def run(v: Values, text: Text) -> Run:
    model = pendulum(v.m, v.L, v.c, v.g)
    motion = simulate(model, [np.radians(v.theta0)], [v.omega0], 10.0, ConstantTorque((v.tau,)))
    terms = numeric(torque_terms, model)(motion.q, motion.qd, motion.qdd)
    bob, theta = frames(model, motion.q)["com"][:, 0, :2], np.degrees(motion.q[:, 0])
    shapes = [
        Trail(bob, 0.6, colour="sky"),
        Line(through((0, 0), bob)),
        Arrow(bob, (0, -0.3 * v.L), colour="gravity", name="gravity"),
        Dot(bob, 26 * v.m ** (1 / 3), colour="blue", handle="bob"),
    ]
    phase = Curve("state", motion.qd[:, 0], x=panels.wrapped(theta), wrap=360)
    return Run(
        motion.t,
        [View(shapes, reach=1.35 * v.L)],
        [
            [panels.energy_plot(motion.balance)],
            [panels.mass_plot(terms["M"]), Plot("phase", "rad/s", [phase], x_label="θ (°)")],
            [panels.torque_plot("torque", terms, 0, ("inertial", "gravity", "friction"))],
        ],
        [panels.motion_equation(terms, motion.qdd, ("friction",))],
        readouts=[Readout("angle", theta, "°")],
        balance=motion.balance,
        facts={"final_angle": theta[-1]},
        columns={"theta (deg)": theta, "omega (rad/s)": motion.qd[:, 0]},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": np.degrees(np.arctan2(point[0], -point[1])), "omega0": 0}


SCENE = Scene("pendulum", CONTROLS, run, pose)
