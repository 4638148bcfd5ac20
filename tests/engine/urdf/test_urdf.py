"""The URDF reader, against Pinocchio's and against files that are wrong in one way each."""

import re
from dataclasses import replace
from math import inf

import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics.tracing import flatten
from dynamics.urdf.elements import MAX_BYTES
from dynamics.urdf.reader import MAX_FREEDOMS, read_urdf
from pages.kit.text import LANGUAGES, Text
from tests.engine.urdf.urdf_samples import chain, joint, link, robot
from tests.support import assert_close, real_file

LIMIT = '<limit lower="-1" upper="1" effort="1" velocity="1"/>'
A, B, C, J = link("a"), link("b"), link("c"), joint("j", "a", "b")


def assert_agrees(model, twin, rng):
    """Pinocchio writes a continuous joint as (cos, sin), puts w last, and puts linear velocity first."""
    q, (v, a) = rng.normal(size=model.nq), rng.normal(size=(2, model.nv))
    twin_q, order, at = np.zeros(twin.nq), [], 0
    for name in model.joint_names:
        other = twin.joints[twin.getJointId(name)]
        if other.nv == 6:
            q[at + 3 : at + 7] /= np.linalg.norm(q[at + 3 : at + 7])
            value, rows = q[at + np.array([0, 1, 2, 4, 5, 6, 3])], [3, 4, 5, 0, 1, 2]
        else:
            value, rows = [np.cos(q[at]), np.sin(q[at])] if other.nq == 2 else q[at], [0]
        twin_q[other.idx_q : other.idx_q + other.nq] = value
        order += [other.idx_v + row for row in rows]
        at += 7 if other.nv == 6 else 1
    assert sorted(order) == list(range(twin.nv))
    data, back = twin.createData(), np.argsort(order)
    assert_close(dyn.mass_matrix(model, q), pin.crba(twin, data, twin_q).reshape(twin.nv, -1)[order][:, order], 1e-9)
    tau = dyn.inverse_dynamics(replace(model, elements=()), q, v, a)
    assert_close(tau, pin.rnea(twin, data, twin_q, v[back], a[back])[order], 1e-9)


@pytest.mark.parametrize(
    "name",
    ["ur5", "panda", "kinova_jaco2", "baxter", "solo12", "double_pendulum_solidworks", "cartpole", "scara_icube"],
)
def test_real_files_agree_with_pinocchio(name):
    path = real_file(f"urdf/{name}.urdf")
    twin = pin.buildModelFromUrdf(str(path), mimic=True)
    assert_agrees(read_urdf(path.read_bytes()).model, twin, np.random.default_rng(0))


def test_the_other_real_files():
    acrobot = real_file("urdf/dfki_acrobot.urdf")
    declared = pin.buildModelFromXML(acrobot.read_text().replace("</robot>", '<link name="world"/></robot>'))
    assert_agrees(dyn.load_urdf(acrobot), declared, np.random.default_rng(0))
    drone = dyn.load_urdf(real_file("urdf/crazyflie_cf2x.urdf"))
    assert drone.joint_names == [] and drone.bodies[0].inertia.mass == 0.027
    with pytest.raises(dyn.InputError, match=r"line 55: .*xacro"):
        dyn.load_urdf(real_file("urdf/hummingbird.xacro"))


def random_elements(rng):
    def numbers():
        return " ".join(map(str, rng.normal(size=3)))

    elements = [link("l0")]
    for i, kind in enumerate(rng.permutation(["revolute", "continuous", "prismatic", "fixed", "fixed", "floating"]), 1):
        tensor = 'ixx="2" iyy="3" izz="4" ixy="0.2" ixz="-0.1" iyz="0.3"'
        place = [f'xyz="{numbers()}" rpy="{numbers()}"' for _ in range(2)]
        elements.append(link(f"l{i}", rng.uniform(1, 3), tensor, place[0]))
        elements.append(joint(f"j{i}", f"l{rng.integers(max(i - 2, 0), i)}", f"l{i}", kind, numbers(), place[1], LIMIT))
    return elements


@pytest.mark.parametrize("seed", range(4))
def test_random_trees_agree_with_pinocchio_in_any_element_order(seed):
    rng = np.random.default_rng(seed)
    elements = random_elements(rng)
    model, shuffled = (read_urdf(robot(*order)).model for order in (elements, rng.permutation(elements)))
    assert_agrees(model, pin.buildModelFromXML(robot(*elements).decode()), rng)
    assert flatten((model,))[0] == flatten((shuffled,))[0]
    assert_close(flatten((model,))[1], flatten((shuffled,))[1], 0)


def test_a_rotated_inertial_frame_gives_a_known_product():
    turned = link("b", 1, 'ixx="1" iyy="2" izz="2.5"', f'rpy="0 0 {np.pi / 6}"')
    assert read_urdf(robot(A, turned, J)).model.bodies[0].inertia.tensor[0, 1] == pytest.approx(-0.433013, abs=1e-6)


def test_mimic_joints_follow_through_a_chain_of_leaders_beside_a_floating_base():
    def build(second, third):
        joints = (
            joint("f", "world", "a", "floating"),
            J,
            joint("k", "b", "c", more=second),
            joint("m", "c", "d", more=third),
        )
        return read_urdf(robot(A, B, C, link("d"), *joints)).model

    model = build('<mimic joint="m" multiplier="2" offset="0.1"/>', '<mimic joint="j" multiplier="-3" offset="0.5"/>')
    assert model.joint_names == ["f", "j"] and (model.nq, model.nv) == (8, 7)
    base, gains = [0.1, 0.2, 0.3, 0.5, 0.5, -0.5, 0.5], np.r_[np.eye(7), np.outer([-6, -3], np.eye(7)[6])]
    loose = dyn.mass_matrix(build("", ""), [*base, 0.4, 2 * -0.7 + 0.1, -0.7])
    assert_close(dyn.mass_matrix(model, [*base, 0.4]), gains.T @ loose @ gains)


def test_damping_and_friction_add_their_own_torques():
    lossy = read_urdf(robot(A, B, joint("j", "a", "b", more='<dynamics damping="0.5" friction="2"/>'))).model
    state = [0.3], [-4], [1]
    assert_close(
        dyn.inverse_dynamics(lossy, *state) - dyn.inverse_dynamics(read_urdf(robot(A, B, J)).model, *state), [-4]
    )


@pytest.mark.parametrize(
    ("kind", "limit", "expected"),
    [
        ("revolute", 'lower="-1" upper="2" effort="5"', (-1, 2, 5)),
        ("continuous", 'lower="-1" upper="2" effort="5"', (-inf, inf, 5)),
        ("revolute", 'lower="0" upper="0" effort="0"', (-inf, inf, inf)),
        ("prismatic", 'lower="-1e16" upper="2" effort="inf"', (-inf, 2, inf)),
    ],
)
def test_limits(kind, limit, expected):
    assert read_urdf(robot(A, B, joint("j", "a", "b", kind, more=f"<limit {limit}/>"))).limits == {"j": expected}


@pytest.mark.parametrize(
    ("mass", "tensor", "code"),
    [
        (1, 'ixx="1" iyy="1" izz="3"', "urdf_triangle"),
        (1, 'ixx="1" iyy="1" izz="1" ixy="2"', "urdf_negative_moment"),
        (0, 'ixx="1" iyy="1" izz="1"', "urdf_no_mass"),
    ],
)
def test_impossible_inertias_are_reported_by_link(tmp_path, mass, tensor, code):
    (path := tmp_path / "robot.urdf").write_bytes(robot(A, link("b", mass, tensor), J))
    assert [(doubt.code, doubt.details["link"]) for doubt in read_urdf(path.read_bytes()).warnings] == [(code, "b")]
    with pytest.warns(UserWarning, match="link 'b'"):
        assert dyn.load_urdf(path).nv == 1


@pytest.mark.parametrize(("declaration", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("GB2312", "gbk")])
def test_the_declared_encoding_is_read(declaration, encoding):
    text = f'<?xml version="1.0" encoding="{declaration}"?>' + robot(A, B, joint("肩", "a", "b")).decode()
    assert read_urdf(text.encode(encoding)).model.joint_names == ["肩"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
@pytest.mark.parametrize("start", ["", "\r\n"])
def test_a_false_declaration_or_a_blank_first_line_does_no_harm(start, encoding):
    text = f'{start}<?xml version="1.0" encoding="UTF-8"?><!-- 90° -->' + robot(A, B, J).decode()
    assert read_urdf(text.encode(encoding)).model.joint_names == ["j"]


MASS = '<mass value="1"/><inertia ixx="1" iyy="1" izz="1" {}/>'


@pytest.mark.parametrize(
    ("name", "in_link", "in_joint", "in_robot"),
    [
        ("iyx", "<inertial>" + MASS.format('iyx="0.4"') + "</inertial>", "", ""),
        ("<intertial>", f"<intertial>{MASS.format('')}</intertial>", "", ""),
        ("<inertial>", f"<collision><inertial>{MASS.format('')}</inertial></collision>", "", ""),
        ("<orgin>", "", '<orgin xyz="1 0 0"/>', ""),
        ("<Origin>", "", '<Origin xyz="1 0 0"/>', ""),
        ("<dynamic>", "", '<dynamic damping="1"/>', ""),
        ("<box_inertia>", '<box_inertia m="1"/>', "", ""),
        ("<leg>", "", "", '<leg side="left"/>'),
        ("<joint>", "", "", '<gazebo><joint name="loop" type="revolute"/></gazebo>'),
    ],
)
def test_what_is_not_read_and_may_matter_is_named(name, in_link, in_joint, in_robot):
    hinge = f'<joint name="j" type="continuous"><parent link="a"/><child link="b"/>{in_joint}</joint>'
    (warning,) = read_urdf(robot(A, f'<link name="b">{in_link}</link>', hinge, in_robot)).warnings
    assert warning.details["name"] == name


def test_unknown_tags_and_an_unused_world_are_passed_over():
    extras = (
        '<gazebo><sensor:camera name="x"/></gazebo>',
        '<transmission><joint name="j"/></transmission>',
        link("world"),
    )
    assert read_urdf(b"<!DOCTYPE robot>" + robot(A, B, J, *extras)).model.joint_names == ["j"]


WRONG = [
    ("urdf_other_type", "not a URDF", b""),
    ("urdf_xml", "line 3", robot(A, "<link name=b/>")),
    ("urdf_xml", "line 2", robot(link("&name;"))),
    ("urdf_not_robot", "<sdf>", b"<sdf><link/></sdf>"),
    ("urdf_doctype", "DOCTYPE", b'<!DOCTYPE robot [<!ENTITY x "y">]>' + robot(link("&x;"))),
    ("urdf_doctype", "DOCTYPE", b'<!DOCTYPE robot SYSTEM "robot.dtd">' + robot(A)),
    ("urdf_xacro", "line 3", robot(A, '<xacro:include filename="arm.xacro"/>')),
    ("urdf_xacro", "${m}", robot(link("a", "${m}"))),
    ("urdf_joint_type", "'j'", robot(A, B, joint("j", "a", "b", "planar"))),
    ("urdf_no_link", "'b'", robot(A, J)),
    ("urdf_roots", "'c'", robot(A, B, C, J)),
    ("urdf_cycle", "'k'", robot(A, B, C, J, joint("i", "a", "c"), joint("k", "b", "c"))),
    ("urdf_cycle", "'k'", robot(A, B, J, joint("k", "b", "a"))),
    ("urdf_cycle", "'k'", robot(A, B, C, joint("k", "c", "c"), joint("i", "c", "b"))),
    ("urdf_duplicate", "line 3", robot(A, A)),
    ("urdf_repeated", "<origin>", robot(A, B, joint("j", "a", "b", more="<origin/>"))),
    ("urdf_missing", "<parent>", robot(A, '<joint name="j" type="fixed"/>')),
    ("urdf_missing", "izz", robot(link("a", 1, 'ixx="1" iyy="1"'))),
    ("urdf_axis", "'j'", robot(A, B, joint("j", "a", "b", axis="0 0 0"))),
    ("urdf_negative", "'b'", robot(A, link("b", -1), J)),
    ("urdf_mimic", "'j'", robot(A, B, joint("j", "a", "b", more='<mimic joint="j"/>'))),
    ("urdf_mimic", "'gone'", robot(A, B, joint("j", "a", "b", more='<mimic joint="gone"/>'))),
    *[("urdf_number", word, robot(link("a", word))) for word in ("1,5", "nan", "1e99", "2*3", "1_0", "1 2")],
    ("urdf_long", "200", robot(link("a" * 201))),
    ("urdf_elements", "50", robot("<a>" * 60)),
    ("urdf_elements", "50000", robot("<a/>" * 50_000)),
    ("urdf_links", "1000", robot(*[link(i, None) for i in range(1001)])),
    ("urdf_joints", str(MAX_FREEDOMS), chain(MAX_FREEDOMS + 1)),
    ("urdf_size", "5 MB", b" " * (MAX_BYTES + 1)),
]


@pytest.mark.parametrize(("code", "place", "data"), WRONG, ids=[f"{code}-{i}" for i, (code, _, _) in enumerate(WRONG)])
def test_a_wrong_file_is_told_what_and_where(code, place, data):
    with pytest.raises(dyn.InputError, match=re.escape(place)) as caught:
        read_urdf(data)
    assert caught.value.code == code
    assert len({Text("robot", lang).error(caught.value) for lang in LANGUAGES}) == 2


@pytest.mark.parametrize("path", ["no such file.urdf", ".", None, 3])
def test_a_path_that_is_no_file(path):
    with pytest.raises(dyn.InputError, match="cannot open"):
        dyn.load_urdf(path)


def test_a_hundred_joints_load():
    assert read_urdf(chain(100)).model.joint_names == [f"j{i}" for i in range(1, 101)]


def test_any_damage_gives_a_robot_or_an_input_error():
    rng, outcomes = np.random.default_rng(0), set()
    leader = joint("j8", "l0", "l8")
    follower = joint("j7", "l1", "l7", more='<mimic joint="j8" multiplier="2" offset="0"/><dynamics damping="1"/>')
    pieces = re.split(rb'("[^"]*")', robot(*random_elements(rng), link("l7"), link("l8"), leader, follower))
    odd = [b'""', b'"0"', b'"-1"', b'"1e12"', b'"1e-320"', b'"inf"', b'"0 0 0"', b'"1e12 1e12 1e12"', b'"world"']
    values = [i for i, piece in enumerate(pieces) if piece[:1] == b'"']
    for _ in range(300):
        damaged = list(pieces)
        for i in rng.choice(values, rng.integers(1, 3)):
            damaged[i] = odd[rng.integers(len(odd))] if rng.integers(2) else pieces[rng.choice(values)]
        data = b"".join(damaged)
        if not rng.integers(4):
            at = rng.integers(len(data))
            data = data[:at] + rng.bytes(rng.integers(3)) + data[at + rng.integers(60) :]
        try:
            assert np.isfinite(flatten((read_urdf(data).model,))[1]).all()
            outcomes.add("robot")
        except dyn.InputError as error:
            assert Text("robot", "zh").error(error) != str(error)
            outcomes.add(error.code)
    assert "robot" in outcomes and len(outcomes) > 8
