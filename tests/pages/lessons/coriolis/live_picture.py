"""What a frame of Hands on must show. The state and the hand's force are read from it; closed forms give the rest."""

import numpy as np

from pages.kit.drawing import Arrow, Dot
from tests.pages.arm_support import (
    Textbook,
    assert_curves,
    assert_links,
    assert_mass,
    assert_near,
    assert_to_scale,
    cross,
    left_of,
    plots,
    shapes,
    terms_of,
)
from tests.pages.picture_support import hand_force


def _check_arm(p, run, readouts):
    arm = Textbook(p.m1, p.m2, p.l1, p.l2, p.l1 / 2, p.l2 / 2, p.m1 * p.l1**2 / 12, p.m2 * p.l2**2 / 12)
    q = np.radians(np.c_[run.columns["q1 (deg)"], run.columns["q2 (deg)"]])
    qd = np.c_[readouts["shoulder_rate"], run.columns["qd2 (rad/s)"]]
    (view,), curves = run.views, plots(run)
    elbow, tip, _, _ = arm.points(q)
    assert_links(view, arm, q)
    assert_near([shapes(view, Dot, handle=handle)[0].at for handle in ("elbow", "tip")], [elbow, tip])
    assert_near(np.radians(readouts["elbow_angle"]), q[:, 1])
    assert_near(curves["energy"]["kinetic"], arm.energies(q, qd)[0])
    assert_mass(curves["mass"], arm.M(q))

    at, F = shapes(view, Arrow, name="hand")[0].at, hand_force(run)
    assert not F.any() or np.allclose(at, elbow) or np.allclose(at, tip)
    torques = arm.velocity_terms(q, qd) | {"friction": p.b * qd}
    by_hand = np.c_[cross(at, F), cross(at - elbow, F)]
    torques |= {"inertial": by_hand - sum(torques.values()), "hand": by_hand, "motors": 0 * qd}
    for joint, name in enumerate(("torque", "elbow_torque")):
        assert_curves(curves[name], {term: torque[:, joint] for term, torque in torques.items()})


def _check_carrier(p, run, readouts):
    (fixed, riding), curves, shown = run.views, plots(run), terms_of(run.equations[0])
    r = np.c_[run.columns["x_rotating (m)"], run.columns["y_rotating (m)"]]
    Omega = readouts["Omega"]
    along = shapes(fixed, Dot, handle="carrier")[0].at / (1.5 if p.system == "turntable" else 1.2)

    def from_outside(vector):
        return vector[:, :1] * along + vector[:, 1:] * left_of(along)

    assert_near(shapes(riding, Dot, handle="puck")[0].at, r)
    assert_near(shapes(fixed, Dot, handle="puck_outside")[0].at, from_outside(r))
    assert_to_scale([shapes(fixed, Arrow, name="hand")[0].vector], [from_outside(shown["F"])])
    assert_near(curves["mass"]["turning_inertia"], 0.02 + p.m * np.sum(r**2))

    # The Coriolis force gives the velocity. The kinetic energy, which the engine finds in its own way, fixes its sign.
    forces = {"coriolis": shown["−2m Ω×v′"], "centrifugal": p.m * Omega**2 * r, "euler": shown["−m (dΩ/dt)×r"]}
    assert_near(shown["−m Ω×(Ω×r)"], forces["centrifugal"])
    if abs(Omega) > 1e-3:
        r_dot = left_of(forces["coriolis"]) / (2 * p.m * Omega)
        T = p.m * np.sum((r_dot + Omega * left_of(r)) ** 2) / 2
        assert_near(readouts["speed"], np.linalg.norm(r_dot))
        assert_near(curves["energy"]["kinetic"], T + 0.01 * Omega**2)
        assert_near(curves["frame_energy"]["fixed_kinetic"], T)
        assert_near(curves["torque"]["coriolis"], 2 * p.m * Omega * np.sum(r * r_dot))
    assert_curves(curves["forces"], {name: np.linalg.norm(force, axis=1) for name, force in forces.items()})
    drawn = [(arrow.vector, forces[arrow.name]) for arrow in shapes(riding, Arrow) if arrow.name]
    assert len(drawn) == (3 if p.arrows else 0)
    if p.system == "bead":
        assert_near(readouts["rod_force"], shown["N"][:, 1])
        drawn.append((shapes(fixed, Arrow, name="rod_force")[0].vector, from_outside(shown["N"])))
    if drawn:
        assert_to_scale(*zip(*drawn, strict=True))


def check_frame(p, run):
    readouts = {readout.name: readout.value for readout in run.readouts}
    (_check_arm if p.system == "arm" else _check_carrier)(p, run, readouts)
