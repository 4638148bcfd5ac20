"""The Delta robot, taking its platform round a circle."""

import numpy as np

from dynamics.constraints.assembly import assemble, mobility
from dynamics.constraints.motion import simulate_constrained
from dynamics.integrators import sample_times
from dynamics.systems.delta import ARM_AXES, BASE, PLATFORM, delta
from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Dot, Line, Plot, Readout, Run, Shape, View, circle, through
from pages.kit.text import Text
from pages.lessons.constraints import parts

_COLOURS = ("first", "second", "third")
_PAIR = 0.04  # m: half the width of a parallelogram, as drawn


def run(v: Values, text: Text) -> Run:
    mechanism, guess = delta(v.arm, v.forearm, v.radius, v.depth, v.lap_speed, v.payload, v.g)
    lap = 2 * np.pi / v.lap_speed
    t = sample_times(lap * np.ceil(2 / lap), max(40, 7 * v.lap_speed))  # whole laps, so that the loop has no seam
    motion = simulate_constrained(mechanism, *assemble(mechanism, guess), t)
    count = mobility(mechanism, motion.q[0])
    centre = motion.q[:, 3:]
    tension = -motion.lam[:, :3]
    shapes: list[Shape] = [
        Line(circle(v.radius, (0, 0, -v.depth)), 1.5, "dot", colour="compared"),
        Line(circle(1.25 * BASE, (0, 0, 0), 25), 2, fill=True, colour="structure", opacity=0.35),
    ]
    pulls = []
    for i, (out, side, up) in enumerate(ARM_AXES.transpose(0, 2, 1)):
        theta = motion.q[:, i, None]
        elbow = BASE * out + v.arm * (np.cos(theta) * out - np.sin(theta) * up)
        wrist = centre + PLATFORM * out
        aside = _PAIR * side
        pair = through(elbow + aside, wrist + aside, wrist - aside, elbow - aside, elbow + aside)
        shapes += [Line(pair, 2, colour=_COLOURS[i]), Line(through(BASE * out, elbow), 7, colour=_COLOURS[i])]
        shapes.append(Dot(BASE * out, 15, colour=_COLOURS[i]))
        pulls.append((wrist, (elbow - wrist) * tension[:, i, None] / v.forearm))
    platform = centre[:, None] - circle(2 * PLATFORM, (0, 0, 0), 4)
    shapes += [
        Line(platform, 2, fill=True, colour="structure", opacity=0.6),
        *parts.force_arrows(0.25, pulls, "rod_force"),
    ]

    def each(values: Array) -> list[Curve]:
        return [Curve(f"arm{i + 1}", values[:, i], colour) for i, colour in enumerate(_COLOURS)]

    torques = Plot("motor_torque", "N·m", each(motion.tau))
    angles = Plot("motor_angle", "°", each(np.degrees(motion.q)))
    tensions = Plot("tension", "N", each(tension))
    energy = panels.energy_plot(motion.balance)
    reach = max(BASE + max(v.arm, 0.35), v.radius + 2 * PLATFORM), max(v.depth, 0.65) / 2 + 0.14
    view = View(shapes, reach, (0, 0, -v.depth / 2), camera=(-55, 14))
    equations = parts.equations(motion, count, "N·m", rows=3, name="motor_rows")
    run = parts.run_of(motion, count, view, [[torques, angles], [tensions], [energy]], equations)
    run.readouts.append(Readout("peak_torque", np.abs(motion.tau).max(), "N·m", 3))
    run.notes = [text("notes.delta_singular" if motion.dead_point else "notes.delta")]
    run.columns = {f"{axis} (m)": centre[:, i] for i, axis in enumerate("xyz")}
    return run
