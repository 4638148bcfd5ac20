"""Described mechanisms against Pinocchio, which is given the same description and none of our model."""

import numpy as np
import pinocchio as pin
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.builder.table import read_table
from dynamics.builder.urdf import write_urdf
from tests.support import assert_close

seeds = pytest.mark.parametrize("seed", range(5))


def random_body(rng):
    root = rng.normal(size=(3, 3))
    second_moments = 0.05 * root @ root.T
    tensor = np.trace(second_moments) * np.eye(3) - second_moments
    return {"mass": rng.uniform(0.3, 3), "com": rng.normal(size=3) * 0.3, "inertia": tensor}


def add_joint(peer, parent, kind, axis, placement):
    joint = pin.JointModelRevoluteUnaligned if kind == "R" else pin.JointModelPrismaticUnaligned
    return peer.addJoint(parent, joint(np.array(axis) / np.linalg.norm(axis)), placement, f"joint{peer.njoints}")


def assert_like(model, peer, rng, last=None):
    """`last` is the last link's frame in its joint's."""
    data = peer.createData()
    q, qd, qdd = rng.normal(size=(3, peer.nv))
    assert_close(dyn.inverse_dynamics(model, q, qd, qdd), pin.rnea(peer, data, q, qd, qdd))
    assert_close(dyn.forward_dynamics(model, q, qd, qdd), pin.aba(peer, data, q, qd, qdd), 1e-7)
    point = rng.normal(size=3)
    placement = (last or pin.SE3.Identity()) * pin.SE3(np.eye(3), point)
    frame = peer.addFrame(pin.Frame("point", peer.njoints - 1, placement, pin.FrameType.OP_FRAME))
    data = peer.createData()
    J = pin.computeFrameJacobian(peer, data, q, frame, pin.LOCAL_WORLD_ALIGNED)
    assert_close(dyn.jacobian(model, q, point=point), J)
    pin.framesForwardKinematics(peer, data, q)
    assert_close(dyn.forward_kinematics(model, q, point=point), data.oMf[frame].homogeneous)


@seeds
def test_random_trees_of_links(seed):
    rng = np.random.default_rng(seed)
    peer, links = pin.Model(), []
    peer.gravity.linear = gravity = rng.normal(size=3) * 5
    for i in range(8 - seed):
        kind, parent, body = rng.choice(["R", "R", "P"]), int(rng.integers(-1, i)), random_body(rng)
        axis, at, rpy = rng.normal(size=(3, 3))
        links.append(dyn.link(kind, axis, at, rpy, parent=parent, **body))
        joint = add_joint(peer, parent + 1, kind, axis, pin.SE3(pin.rpy.rpyToMatrix(rpy), at))
        peer.appendBodyToJoint(joint, pin.Inertia(*body.values()), pin.SE3.Identity())
    assert_like(dyn.mechanism(links, gravity), peer, rng)


@seeds
@pytest.mark.parametrize("modified", [False, True])
def test_random_dh_tables_and_their_urdf(seed, modified, tmp_path):
    rng = np.random.default_rng(seed)
    peer, rows, after = pin.Model(), [], pin.SE3.Identity()
    for i in range(2 + seed):
        kind, body = rng.choice(["R", "R", "P"]), random_body(rng)
        theta, d, a, alpha = rng.normal(size=4)
        rows.append({"joint": kind, "theta": theta, "d": d, "a": a, "alpha": alpha} | body)
        along_z = pin.SE3(pin.utils.rotate("z", theta), np.array([0, 0, d]))
        along_x = pin.SE3(pin.utils.rotate("x", alpha), np.array([a, 0, 0]))
        joint = add_joint(peer, i, kind, (0.0, 0.0, 1.0), (along_x if modified else after) * along_z)
        after = pin.SE3.Identity() if modified else along_x
        peer.appendBodyToJoint(joint, pin.Inertia(*body.values()), after)
    model = dyn.from_dh(rows, modified)
    assert_like(model, peer, rng, after)

    path = tmp_path / "exported.urdf"
    path.write_bytes(write_urdf(model, np.ones(3)))
    exported = pin.buildModelFromUrdf(str(path))
    q, qd, qdd = rng.normal(size=(3, model.nv))
    positions = pin.integrate(exported, pin.neutral(exported), q)
    expected = dyn.inverse_dynamics(model, q, qd, qdd)
    assert_close(pin.rnea(exported, exported.createData(), positions, qd, qdd), expected)
    assert_close(dyn.inverse_dynamics(dyn.load_urdf(path), q, qd, qdd), expected)


@seeds
def test_the_formulas_of_random_tables_give_the_engines_numbers(seed):
    rng = np.random.default_rng(seed)
    rows = []
    for i in range(3):
        theta, alpha = rng.choice(["0", "90", "-90", "30", "b"], 2)
        joint = rng.choice(["R", "-R", "P"])
        rows.append(f"{joint}|{theta}|d{i}|0.3|{alpha}|m{i}|a/2, 0, 0.1|I, 2 I, m{i} a^2/12|c|k|0.2")
    table = read_table(";".join(["standard", "0, 0, -g", "", *rows]))
    values = {name: rng.uniform(0.5, 2) for name in table.names}
    model = table.description.build(values)
    eq = dyn.equations_of_motion(model)
    q, qd, qdd = rng.normal(size=(3, 3))
    known = {sp.Symbol(name): x for name, x in values.items()} | dict(zip([*eq.q, *eq.qd], [*q, *qd], strict=True))
    M, C, rest = (np.array(part.xreplace(known), float) for part in (eq.M, eq.C, eq.G + eq.spring + eq.friction))
    assert_close(C, dyn.coriolis_matrix(model, q, qd))
    assert_close(M @ qdd + C @ qd + rest.ravel(), dyn.inverse_dynamics(model, q, qd, qdd))


def test_a_built_in_model_has_formulas_with_the_angles_collected():
    eq = dyn.equations_of_motion(dyn.two_link_arm(m2=2, l2=1, g=10))
    assert eq.G[1] == 10 * sp.cos(eq.q[0] + eq.q[1])
    assert r"\dot{q}_{1}" in eq.latex()


@pytest.mark.parametrize(
    ("table", "code"),
    [
        ("planar;;;R||l|__import__('os').getcwd()", "bad_cell"),
        ("planar;;;R||l|9^9^9^9", "bad_cell"),
        ("planar;;;R||l|" + "(" * 900 + "1" + ")" * 900, "bad_cell"),
        ("planar;;;R||0,5|1", "bad_cell"),
        ("planar;;;R||q1|1", "bad_cell"),
        ("planar;;;X", "bad_cell"),
        ("planar;0, -g;;R", "bad_setting"),
        ("spatial;;;R|0, 0, 0", "bad_cell"),
        ("spatial;;;R||||||||||1", "bad_cell"),
        ("planar;;" + ";R" * 9, "too_many_joints"),
        ("planar;;;R" + " " * 3000, "mechanism_too_long"),
        ("round;;;R", "bad_table"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused(table, code):
    with pytest.raises(dyn.InputError) as caught:
        read_table(table).description.build({"l": 1})
    assert caught.value.code == code


@pytest.mark.parametrize(
    "power", ["(1.5 l)^9^9", "(2 l)^9999", "((2 l)^40)^40", "(1/(2 l + 2 l^2))^9999", "(2 l)^(l + 9^9) / (2 l)^l"]
)
def test_a_huge_power_is_refused_before_sympy_works_it_out(power):
    model = dyn.mechanism([dyn.link("R", mass=1, com=(power, 0, 0))], gravity=(0, -9.81, 0), l=0.5)
    with pytest.raises(dyn.InputError) as refusal:
        dyn.equations_of_motion(model)
    assert refusal.value.code == "formulas_too_long"
