"""Files as people have them. Those in `ordinary/` come with their right values, and the rest are of the same kinds."""

import io
import warnings
import zipfile

import numpy as np
import openpyxl
import pytest
from pytest import approx

import dynamics as dyn
from dynamics.analysis.oscillation import exact_period
from dynamics.measured.flight_logs.record import to_matrices
from dynamics.measured.pendulum_fit.swing import DampedSwing
from dynamics.measured.tables.reader import read_table
from dynamics.urdf.reader import read_urdf
from tests.flights import as_table, known_flight, rotations
from tests.support import assert_close, real_file

ARM = dyn.two_link_arm(l1=0.3, l2=0.2)
SWING = dyn.simulate(dyn.pendulum(L=0.7, c=0.05), [1.1], [0], 12)


def ordinary(name):
    return real_file(f"ordinary/{name}")


def csv(header, *columns):
    rows = (",".join(f"{x:.6f}" for x in row) for row in np.column_stack(columns))
    return "\n".join([header, *rows, ""]).encode()


def quietly(read, *arguments, **keywords):
    with warnings.catch_warnings(action="ignore"):
        return read(*arguments, **keywords)


@pytest.mark.parametrize(
    "name",
    [
        "xy_is_time_and_angle.csv",
        "tracker_spaces.txt",
        "untitled_column.xlsx",
        "phone.xls",
        "phone.zip",
        "uncertainty_columns.txt",
        "error_bars.txt",
        "unknown_heading.csv",
        "arduino_monitor.txt",
    ],
)
def test_a_pendulum(name):
    fit = dyn.fit_pendulum(ordinary(name))
    assert (fit.length, fit.damping) == (approx(1 if name.startswith("xy") else 0.5, rel=1e-3), approx(0.05, abs=2e-3))


def test_frames_need_their_rate():
    data = csv("frame,x,y", np.arange(len(SWING.t)), np.sin(SWING.q), -np.cos(SWING.q))
    with pytest.raises(dyn.InputError, match="frame_rate"):
        dyn.fit_pendulum(data)
    assert dyn.fit_pendulum(data, frame_rate=50).length == approx(0.7, rel=1e-3)


@pytest.mark.parametrize(
    ("heading", "values", "signal"),
    [
        ("roll", np.degrees(SWING.q), "angle"),
        ("Position (m)", 0.7 * np.sin(SWING.q), "position"),
        ("Auslenkung", 140 * np.sin(SWING.q), "position"),
    ],
)
def test_the_fit_decides_what_an_unknown_heading_is(heading, values, signal):
    fit = dyn.fit_pendulum(csv(f"t,{heading}", SWING.t, values))
    assert (fit.length, fit.signal) == (approx(0.7, rel=2e-3), signal)


def test_interleaved_sources_are_told_apart_under_any_name():
    which = np.arange(len(SWING.t)) % 2
    data = csv("t,board,theta", SWING.t, which, SWING.q[:, 0] + 2 * which)
    assert read_table(data).layout.instances == (0, 1)
    assert dyn.fit_pendulum(data, instance=1).rest_angle == approx(2, abs=1e-3)


def test_a_column_without_a_heading_shifts_nothing():
    assert read_table(b"t,x\n0.0,5.5,9\n0.1,6.5,9\n0.2,7.5,9\n").column("x").tolist() == [5.5, 6.5, 7.5]
    assert read_table(b"t,x\n1,0.0,5.5\n2,0.1,6.5\n3,0.2,7.5\n").column("x").tolist() == [5.5, 6.5, 7.5]


def test_a_stray_cell_far_out_and_a_zip_bomb_are_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(far := io.BytesIO())
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("Raw Data.csv", bytes(201 * 2**20))
    for data, code in ((far, "workbook_bad"), (bomb, "file_too_large")):
        with pytest.raises(dyn.InputError) as caught:
            read_table(data.getvalue())
        assert caught.value.code == code


@pytest.mark.parametrize("name", ["speeds_off_scale.csv", "speed_spikes.csv"])
def test_speeds_that_disagree_with_good_angles_are_not_used(name):
    with pytest.warns(UserWarning, match="disagree"):
        found = dyn.identify(ARM, ordinary(name))
    assert_close(found.estimates, [0.11, 0.35, 0, 0.025, 0.11, 0, 0, 0, 0, 0], 4e-3)
    assert found.estimates[3] == approx(0.025, rel=0.01) and found.possible


def test_joint_states_are_ordered_by_their_names():
    found = dyn.identify(dyn.load_urdf(ordinary("arm.urdf")), ordinary("joint_states.csv"))
    assert_close(found.estimates[:5], [0.11, 0.35, 0, 0.025, 0.11], 1e-3)


def test_one_renamed_joint_does_not_disturb_the_order_of_the_others():
    renamed = ordinary("joint_states.csv").read_bytes().replace(b"elbow", b"forearm")
    assert b"forearm" in renamed
    found = dyn.identify(dyn.load_urdf(ordinary("arm.urdf")), renamed)
    assert_close(found.estimates[:5], [0.11, 0.35, 0, 0.025, 0.11], 1e-3)


def moved(model, free):
    """A log of the free joints, with the others at 0.02."""
    t = np.arange(0, 12, 0.01)[:, None]
    rates = 1.3 + 0.47 * np.arange(model.nv)
    waves = [(0.02 + free * np.sin(k * rates * t) / k, free * rates * np.cos(k * rates * t)) for k in (1, 2.3)]
    q, qd = (sum(parts) for parts in zip(*waves, strict=True))
    qdd = -free * rates**2 * (np.sin(rates * t) + 2.3 * np.sin(2.3 * rates * t))
    return t, q - 0.02, qd, qdd, dyn.inverse_dynamics(model, q - 0.02, qd, qdd)


@pytest.mark.parametrize("logged", [[0, 1, 2], [0, 2]])
def test_a_joint_that_stood_still_can_be_locked(logged):
    model = dyn.from_dh([{"a": 0.4, "mass": 1, "inertia": 0.02, "com": (-0.2, 0.03, 0)}] * 3, gravity=(0, -9.81, 0))
    t, q, qd, qdd, tau = moved(model, np.array([1, 0, 1]))
    data = csv(
        ",".join(["t", *(f"{stem}{i + 1}" for stem in ("q", "tau") for i in logged)]), t, q[:, logged], tau[:, logged]
    )
    with pytest.raises(dyn.InputError, match="locked="):
        dyn.identify(model, data)
    found = dyn.identify(model, data, locked={"q2": 0.02}, friction=False)
    assert_close(found.predict(q[:, ::2], qd[:, ::2], qdd[:, ::2]), tau[:, ::2], 0.02)


def test_a_hands_fingers_can_be_locked():
    model = quietly(dyn.load_urdf, real_file("urdf/panda.urdf"))
    t, q, _, _, tau = moved(model, 1.0 * (np.arange(model.nv) < 7))
    data = csv(",".join(["t", *(f"{stem}{i}" for stem in ("q", "tau") for i in range(1, 8))]), t, q[:, :7], tau[:, :7])
    assert dyn.identify(model, data, locked=model.joint_names[7:]).unexplained < 0.01


@pytest.mark.parametrize(
    ("name", "G"),
    [("quaternion_origin", (0, 0)), ("unused_property", (7.848, 1.962)), ("ruled_comment", (7.848, 1.962))],
)
def test_a_urdf(name, G):
    assert_close(dyn.gravity_torque(dyn.load_urdf(ordinary(f"{name}.urdf")), [0, 0]), G)


def test_what_a_urdf_says_and_is_not_read_is_named():
    data = b"""<robot><link name="a"><inertial><origin xzy="1 0 0"/><mass value="1"/></inertial></link></robot>"""
    assert [doubt.details["name"] for doubt in read_urdf(data).warnings] == ["xzy"]


@pytest.mark.parametrize(
    ("name", "notice"),
    [
        ("height_up.csv", "flight_reversed"),
        ("two_cores.csv", None),
        ("lat_lon.csv", None),
        ("sensor_on_its_side.csv", "flight_mounted"),
        ("pitch_negated.csv", "flight_reversed"),
        ("arrival_stamps.txt", None),
        ("arrival_stamps_control.txt", None),
    ],
)
def test_a_flight(name, notice):
    flight = quietly(dyn.read_flight_log, ordinary(name))
    tilt = np.degrees(np.median(np.arccos(to_matrices(flight.quaternion)[:, 2, 2].clip(max=1))))
    assert_close(
        [flight.position[-1, 2], tilt, np.linalg.norm(flight.velocity, axis=1).max()], [-2.16, 11.4, 2.64], 0.01
    )
    assert [warning.code for warning in flight.warnings] == ([notice] if notice else [])

    told = dyn.read_flight_log(ordinary(name), **flight.assumed)
    assert_close(told.position, flight.position)
    assert_close(told.quaternion, flight.quaternion)


def test_a_correction_can_be_undone():
    assert quietly(dyn.read_flight_log, ordinary("height_up.csv"), reverse=[]).position[-1, 2] > 2
    assert dyn.read_flight_log(ordinary("two_cores.csv"), instance=1).position[0, 0] == 0.25


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
def test_coordinates_as_fractions_of_a_picture_give_the_true_length(aspect):
    t = np.arange(0, 20, 1 / 30)
    theta = DampedSwing(1 / exact_period(np.sqrt(9.81 / 0.8), 0.5), 0.02, 0.5**2, 0).at(t).theta
    noise = np.random.default_rng(0).normal(0, 1e-4, (2, len(t)))
    x, y = 0.5 + 0.25 * np.sin(theta) + noise[0], 0.1 + 0.25 * aspect * np.cos(theta) + noise[1]
    assert dyn.fit_pendulum(as_table("t,x,y", t, x, y)).length == pytest.approx(0.8, abs=1e-3)


def test_a_column_named_height_counts_upwards():
    flight = known_flight(climb=0)
    angles = rotations(flight).as_euler("xyz")
    table = as_table("time,north,east,height,roll,pitch,yaw", flight.t, flight.position * [1, 1, -1], angles)
    with pytest.warns(UserWarning, match="z was reversed"):
        assert_close(dyn.read_flight_log(table).position, flight.position, 1e-6)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_archive_is_refused_however_it_was_packed(method):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        archive.writestr("Raw Data.csv", "".join(f"{i},{i**3}\n" for i in range(500)))
    data = packed.getvalue()
    with pytest.raises(dyn.InputError, match="damaged"):
        read_table(data[:60] + b"\xff" * 40 + data[100:])
