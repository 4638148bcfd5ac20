"""The two-link arm's picture against the textbook's closed forms, from the state that the equation row shows."""

import numpy as np

from pages.kit.drawing import Arrow, Dot, Line, Table, Trail
from tests.pages.arm_support import (
    Textbook,
    assert_curves,
    assert_energies,
    assert_in_sight,
    assert_links,
    assert_mass,
    assert_near,
    assert_to_scale,
    cross,
    left_of,
    plots,
    shapes,
    terms_of,
    unit,
)
from tests.pages.picture_support import hand_force


def under_control(v):
    return v.motion not in ("manual", "state", "step", "reach") and v.control not in ("ideal", "off")


def textbook(v):
    """The payload is lumped with the forearm."""
    load = v.payload + v.extra_payload if v.live or under_control(v) else v.payload
    bare = v.l2 * v.com2 / 100
    m2 = v.m2 + load
    lc2 = (v.m2 * bare + load * v.l2) / m2
    I2 = v.I2 + v.m2 * (bare - lc2) ** 2 + load * (v.l2 - lc2) ** 2
    g = v.g if v.plane == "vertical" else 0
    rotor = v.gear**2 * v.rotor * 1e-7 if v.geared else 0
    return Textbook(v.m1, m2, v.l1, v.l2, v.l1 * v.com1 / 100, lc2, v.I1, I2, g, rotor)


def tip_force(v, t, external):
    """Under a controller it acts from 20% to 60% of the run, which is samples 60 to 180, give or take rounding."""
    acting = np.ones(len(t), dtype=bool)
    if under_control(v) or v.motion == "step":
        k = np.arange(len(t))
        acting = np.where((k == 60) | (k == 180), external.any(axis=1), (k > 60) & (k < 180))
    return np.outer(acting, v.force * unit(np.radians(v.force_angle)))


def assert_turns(line, joint, amount):
    """A curved arrow goes round its joint, counter-clockwise for a positive amount."""
    first, second = line.points[:, 0] - joint, line.points[:, 1] - joint
    visible = np.abs(amount) > 0.05 * np.abs(amount).max() + 1e-4
    drawn = first.any(axis=1)
    assert (np.sign(cross(first, second)) == np.sign(amount))[visible & drawn].all()


def check_loads(v, view, arm, q, tau, F):
    elbow, tip, c1, c2 = arm.points(q)
    assert_near(shapes(view, Trail)[0].points, tip)
    weights = shapes(view, Arrow, name="weight")
    assert len(weights) == (2 if arm.g else 0)
    if weights:
        assert_near([arrow.at for arrow in weights], [c1, c2])
        assert_to_scale([arrow.vector for arrow in weights], [(0, -arm.m1), (0, -arm.m2)])
    if v.force:
        (push,) = shapes(view, Arrow, name="tip_force")
        assert_near(push.at, tip)
        assert_to_scale([push.vector], [F])
    for line, joint, amount in zip(shapes(view, Line, name="motor_torque"), (0, elbow), tau.T, strict=True):
        assert_turns(line, joint, amount)
    if v.motion == "move":
        assert_near(shapes(view, Dot, handle="goal")[0].at, arm.points(np.radians([v.q1_goal, v.q2_goal]))[1])
    if v.ellipse:
        (ellipse,) = shapes(view, Line, name="inertia_ellipse")
        J = np.stack([left_of(tip), left_of(tip - elbow)], axis=-1)
        assert_near(ellipse.origin, tip)
        assert_to_scale([ellipse.R @ ellipse.R.swapaxes(1, 2)], [J @ np.linalg.solve(arm.M(q), J.swapaxes(1, 2))])


def check_recursion(v, view, arm, q, qd, qdd, F):
    elbow, tip, c1, c2 = arm.points(q)
    g = arm.g
    if v.ne_step >= 6:  # G, C q̇ and the columns of M
        g = arm.g if v.ne_step == 6 else 0
        qd = qd if v.ne_step == 7 else 0 * qd
        qdd = np.zeros_like(qdd) + {8: (1, 0), 9: (0, 1)}.get(v.ne_step, 0)
        F = 0 * F
    omega, alpha = qd.cumsum(axis=1), qdd.cumsum(axis=1)

    def relative(i, r):
        return alpha[:, [i]] * left_of(r) - omega[:, [i]] ** 2 * r

    a1 = relative(0, c1) + np.array([0, g])
    a2 = relative(0, elbow) + relative(1, c2 - elbow) + np.array([0, g])
    if v.ne_step <= 2:
        i = v.ne_step - 1
        inherited, whole, *chain = shapes(view, Arrow)
        r = (c1, c2 - elbow)[i]
        carried = (a1, a2)[i] - relative(i, r)
        parts = [carried, alpha[:, [i]] * left_of(r), -(omega[:, [i]] ** 2) * r]
        assert_to_scale([arrow.vector for arrow in (inherited, whole, *chain)], [carried, (a1, a2)[i], *parts])
        assert_near([whole.at, chain[0].at], [(c1, c2)[i]] * 2)
        assert_near(chain[-1].at + chain[-1].vector, whole.at + whole.vector)
        assert_turns(shapes(view, Line, name="omega")[0], (0, elbow)[i], omega[:, i])
        assert_turns(shapes(view, Line, name="alpha")[0], (0, elbow)[i], alpha[:, i])
        return
    f2 = arm.m2 * a2 - F
    true = {"−m₁a_c1": (c1, -arm.m1 * a1), "−m₂a_c2": (c2, -arm.m2 * a2), "": (tip, F)}
    true |= {"f₁": (0 * elbow, arm.m1 * a1 + f2), "f₂": (elbow, f2), "−f₂": (elbow, -f2)}
    arrows = shapes(view, Arrow)
    assert_to_scale([arrow.vector for arrow in arrows], [true[arrow.text][1] for arrow in arrows])
    for arrow in arrows:
        assert_near(arrow.at + 0 * elbow, true[arrow.text][0])
        assert_in_sight(view, arrow.at + arrow.vector)
    n2 = arm.I2 * alpha[:, 1] + cross(c2 - elbow, arm.m2 * a2) - cross(tip - elbow, F)
    n1 = arm.I1 * alpha[:, 0] + cross(c1, arm.m1 * a1) + n2 + cross(elbow, f2)
    moments = {3: [(elbow, n2)], 4: [(0, n1)]}.get(v.ne_step, [(0, n1), (elbow, n2)])
    for line, (joint, amount) in zip(shapes(view, Line, name="joint_moment"), moments, strict=True):
        assert_turns(line, joint, amount)


def check_plots(v, run, arm, q, qd, terms):
    curves = plots(run)
    assert_energies(curves["energy"], *arm.energies(q, qd), run.balance.first_energy if v.live else None)
    assert_mass(curves["mass"], arm.M(q))
    assert_curves(curves["torque"], {name: term[:, 0] for name, term in terms.items()})
    assert_curves(curves["elbow_torque"], {name: term[:, 1] for name, term in terms.items()})
    if v.motion == "step":
        assert_near(np.c_[curves["response"]["q1"], curves["response"]["q2"]], np.degrees(q - q[0]))
        return
    if v.motion == "reach":
        assert_near(np.c_[curves["velocities"]["shoulder"], curves["velocities"]["elbow"]], qd)
        if v.ne_step:
            return
        other = shapes(run.views[0], Line, name="other_branch")[0].points
        assert_near(np.linalg.norm(np.diff(other, axis=1), axis=2), np.tile([v.l1, v.l2], (len(q), 1)))
        assert_near(
            other[:, 2], np.outer(np.linalg.norm(other[0, 2]) + v.tip_speed * run.t, unit(np.radians(v.bearing)))
        )
        assert (cross(other[:, 1], other[:, 2]) * q[:, 1] < 0).all()
        return
    if "observed" in curves:  # tests/engine/control holds the estimate to the true force
        assert {"Fx_estimated", "Fy_estimated"} <= curves["observed"].keys()
    angles = curves["angles"]
    assert_near(np.c_[angles["q1"], angles["q2"]], np.degrees(q))
    assert ("error" in curves) == (v.motion != "manual" and v.control != "ideal")
    wanted = np.radians(np.c_[angles["q1_desired"], angles["q2_desired"]]) if "error" in curves else q
    wanted_tip = arm.points(wanted)[1]
    if "error" in curves:
        assert_near(curves["error"]["tip_error"], 1000 * np.linalg.norm(arm.points(q)[1] - wanted_tip, axis=1), 1e-5)
        for line in shapes(run.views[0], Line, name="desired"):
            assert_near(line.points[:, 2], wanted_tip)
    if v.motion == "move" and len(run.t) == 301:
        assert_near(wanted_tip[149], arm.points(np.radians([v.q1_goal, v.q2_goal]))[1], 1e-4)


def check_tables(run, arm, q, qd, terms):
    tables = {panel.name: panel.values for slot in run.panels for panel in slot if isinstance(panel, Table)}
    elbow, tip, _, _ = arm.points(q)
    if "matrix" in tables:
        assert_near(tables["matrix"], arm.M(q))
    if "jacobian" in tables:
        assert_near(tables["jacobian"], np.stack([left_of(tip), left_of(tip - elbow)], axis=-1))
    if "terms" in tables:
        h = arm.m2 * arm.l1 * arm.lc2 * np.sin(q[0, 1])
        assert_near(tables["christoffel"][0], h * np.array([[-qd[0, 1], -qd[0].sum()], [qd[0, 0], 0]]))
        assert_near(tables["terms"], np.stack(list(terms.values()), axis=-1))


def dry_friction(v, qd, qdd, shown):
    """Coulomb's law: full against a slip, and at rest whatever holds the joint, up to that."""
    held = np.where(np.abs(qdd) > 1e-3, v.dry * np.sign(qdd), np.clip(shown, -v.dry, v.dry))
    return np.select([np.abs(qd) > 1e-3, np.abs(qd) < 1e-9], [v.dry * np.sign(qd), held], np.clip(shown, -v.dry, v.dry))


def check_picture(v, run):
    arm, shown, (view,) = textbook(v), terms_of(run.equations[-1]), run.views
    q, qd, qdd = np.radians(shown["q (°)"]), shown["q̇ (rad/s)"], shown["q̈"]
    if v.motion != "circle" and not v.live:
        assert v.motion == "reach" or np.allclose(q[0], np.radians([v.q1, v.q2]))
    if v.motion == "state":
        assert_near([qd[0], qdd[0]], [[v.qd1, v.qd2], [v.qdd1, v.qdd2]])
    elbow, tip, c1, c2 = arm.points(q)
    F = hand_force(run) if v.live else tip_force(v, run.t, shown["−JᵀF"])
    split = arm.velocity_terms(q, qd)
    terms = {
        "inertial": np.einsum("nij,nj->ni", arm.M(q), qdd),
        "coriolis": split["product"],
        "centrifugal": split["first_squared"] + split["second_squared"],
        "gravity": arm.G(q),
        "friction": v.viscous * qd + dry_friction(v, qd, qdd, shown["τ_f"] - v.viscous * qd),
        "external": -np.c_[cross(tip, F), cross(tip - elbow, F)],
    }
    terms["total"] = tau = sum(terms.values())
    if v.live:  # the force on the tip is then the hand's, on the other side of the equation
        terms |= {"hand": -terms["external"], "external": 0 * tau, "motors": terms.pop("total")}
        assert_near(shown["JᵀF"], terms["hand"])
    row = {"M(q)": arm.M(q), "C(q,q̇) q̇": sum(split.values()), "G(q)": terms["gravity"], "τ_f": terms["friction"]}
    for symbol, value in (row | {"−JᵀF": terms["external"], "τ": tau}).items():
        assert_near(shown[symbol], value)
    if v.motion != "step":
        assert_near([readout.value for readout in run.readouts[:2]], tau.T)
    if v.motion == "manual":
        assert_near(tau, np.tile([v.tau1, v.tau2], (len(tau), 1)))

    assert_links(view, arm, q)
    assert_near([dot.at for dot in shapes(view, Dot, symbol="circle-cross-open")], [c1, c2])
    assert_near(shapes(view, Dot, handle="tip")[0].at, tip)
    assert_in_sight(view, (0, 0), elbow, *([] if v.live else [tip]))
    if v.ne_step:
        check_recursion(v, view, arm, q, qd, qdd, F)
    else:
        check_loads(v, view, arm, q, tau, F)
    check_tables(run, arm, q, qd, terms)
    if v.motion != "state":
        check_plots(v, run, arm, q, qd, terms)
