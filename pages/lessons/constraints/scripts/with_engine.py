"""The mechanism on the page, moved by Dynamics Lab's engine. SI units."""

import numpy as np

from dynamics.constraints.assembly import assemble
from dynamics.constraints.motion import simulate_constrained
from dynamics.simulation import Motion, simulate
from dynamics.systems import linkages
from dynamics.systems.carriage import Shaker, carriage
from dynamics.systems.delta import delta
from dynamics.systems.joint_gallery import gallery, kicked
from dynamics.systems.skate import skate, wheel
from dynamics.systems.stance import Leg, Sway, stand
from dynamics.tracing import numeric

# The values on the page.
mechanism, drive, middle, joints = "wheel", "speed", "parallel", ["revolute"]
crank, coupler, piston, load, speed, torque, damping = 0.1, 0.35, 0.5, 0.0, 5.0, 0.5, 0.1
L, density, g = 1.0, 2.0, 9.81
angle, release, slope = 60.0, 40.0, 10.0  # degrees
arm, forearm, radius, depth, lap_speed, payload = 0.25, 0.55, 0.15, 0.48, 4.0, 0.5
offset, push, spin, tether, kick = 0.0, 0.0, 1.2, 9.0, 0.6
sway, height, body_mass, mu = 0.06, 0.8, 30.0, 0.6
mass, k, b, friction, gap, impact_loss, x0, force = 1.0, 25.0, 1.0, 0.5, 0.2, 0.5, 0.0, 5.0
sway_rate, frequency = 1.3, 0.7  # Hz


def run() -> Motion:
    match mechanism:
        case "slider_crank":
            linkage = linkages.slider_crank(crank, coupler, piston=piston, load=load, density=density, g=g)
            guess = linkages.slider_crank_guess(crank, coupler, np.radians(angle))
            match drive:
                case "speed":
                    system = linkages.at_speed(linkage, guess[0], speed)
                    q, qd = assemble(system, guess, [speed, 0, 0], hold=[0])
                case "torque":
                    system = linkages.with_torque(linkage, torque, damping)
                    q, qd = assemble(system, guess, hold=[0])
            return simulate_constrained(system, q, qd, np.linspace(0, 4, 401))
        case "swing":
            system, q = linkages.swing(L, np.radians(release), middle, density=density, g=g)
            return simulate_constrained(system, q, np.zeros_like(q), np.linspace(0, 6, 361))
        case "delta":
            system, guess = delta(arm, forearm, radius, depth, lap_speed, payload, g)
            q, qd = assemble(system, guess)
            return simulate_constrained(system, q, qd, np.linspace(0, 2 * np.pi / lap_speed, 401))  # one lap
        case "skate":
            system = skate(np.radians(slope), offset, g=g)
            return simulate_constrained(system, [0, 0, -np.pi / 2], [0, -push, spin], np.linspace(0, 8, 481))
        case "wheel":
            system = wheel(np.radians(slope), 0.3, g=g)
            return simulate_constrained(system, [0, 0], [0, 0], np.linspace(0, 2.5, 201))
        case "foot":
            leg = Leg(Sway(sway, 2 * np.pi * sway_rate, height, duration=5.0), mass=body_mass, g=9.81)
            return stand(leg, friction=mu, rate=60 * max(sway_rate, 2))  # tau begins with the ground's force
        case "joints":
            model = gallery(joints, tether)
            qd = numeric(kicked, model, kick)(model.neutral())
            return simulate(model, model.neutral(), qd, 6.0, rate=40)
        case _:
            model = carriage(mass, k, b, friction, gap, impact_loss)
            return simulate(model, [x0], [0], 6.0, Shaker(force, frequency), rate=90)


motion = run()
for row in range(0, len(motion.t), max(len(motion.t) // 10, 1)):
    print(f"t = {motion.t[row]:.2f} s   q = {motion.q[row].round(4)}   tau = {motion.tau[row].round(3)}")
print(f"error of the energy balance, as a share of the energy: {motion.balance.error:.0e}")
