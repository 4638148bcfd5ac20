"""Files that a rule of thumb would misread. Each gives its right value, or a question with the true answer in it."""

import numpy as np
import pytest
from pytest import approx

import dynamics as dyn
from dynamics.measured.flight_logs.record import to_angles, to_matrices
from tests.support import real_file

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def answered(read, name, answer):
    """Without an answer, nothing may be asked."""
    path = real_file(f"misread/{name}")
    if answer:
        with pytest.raises(dyn.InputError) as caught:
            read(path)
        assert answer in [each.keywords for each in caught.value.details["answers"]]
    return read(path, **answer)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("offset_in_mm.txt", {}),
        ("potentiometer_volts.csv", {}),
        ("encoder_counts.csv", {}),
        ("primed_constant.csv", {}),
        ("primed_errors.csv", {}),
        ("prefixed_headings.csv", {}),
        ("small_swing_in_degrees.csv", {}),
        ("frames_headed_t.csv", {"frame_rate": 50}),
    ],
)
def test_a_pendulum(name, answer):
    fit = answered(dyn.fit_pendulum, name, answer)
    assert (fit.length, fit.damping) == (approx(0.5, abs=1e-3), approx(0.05, abs=1e-3))
    assert abs(fit.length - 0.5) < 3 * fit.uncertainties["length"] + 1e-5


@pytest.mark.parametrize(
    ("name", "link", "answer", "estimate"),
    [
        ("joint_in_degrees.csv", dyn.link("R", mass=1, inertia=1), {"angle_unit": "deg"}, 0.2),
        ("slide_in_mm.csv", dyn.link("P", "x", mass=1), {"length_unit": "mm"}, 2),
    ],
)
def test_a_joint_without_gravity(name, link, answer, estimate):
    found = answered(lambda path, **told: dyn.identify(dyn.mechanism([link]), path, **told), name, answer)
    assert found.estimates[0] == approx(estimate, rel=0.005)


@pytest.mark.parametrize(
    "name", ["height_in_feet", "y_up", "centidegrees", "mavlink_integers", "lone_last_stamp", "compass_heading"]
)
def test_a_flight(name):
    flight = answered(dyn.read_flight_log, f"{name}.csv", {})
    assert sorted(np.ptp(flight.position, axis=0)) == approx([3, 4, 6], abs=0.02)
    assert flight.position[-1, 2] == approx(-3, abs=0.01)
    assert np.degrees(np.median(np.arccos(to_matrices(flight.quaternion)[:, 2, 2].clip(max=1)))) == approx(
        12.6, abs=0.1
    )


def test_gentle_flights():
    z = answered(dyn.read_flight_log, "from_a_table_top.csv", {"frame": "enu"}).position[:, 2]
    assert z[0] - z[-1] == approx(-0.75)
    path = real_file("misread/gentle_gps.csv")
    with pytest.warns(UserWarning, match="their own frame"):
        flights = [dyn.read_flight_log(path, frame="enu")]
    for flight in [*flights, dyn.read_flight_log(path)]:
        assert np.degrees(to_angles(to_matrices(flight.quaternion))[0, 2]) == approx(23, abs=0.1)
    assert not dyn.read_flight_log(real_file("misread/marker_glitches.csv"), frame="enu").warnings


def test_frames_are_read_at_their_rate():
    flight = dyn.read_flight_log(real_file("misread/frames_flight.csv"), frame_rate=20)
    found = dyn.identify(dyn.pendulum(), real_file("misread/frames_arm.csv"), frame_rate=20)
    assert flight.t[-1] == approx(19.95) and found.unexplained < 0.01


@pytest.mark.parametrize(
    ("read", "name", "cause"),
    [(dyn.fit_pendulum, "one_early_stamp.txt", "line 151"), (dyn.read_flight_log, "dataflash.bin", "ArduPilot.*XKF1")],
)
def test_a_refusal_names_its_cause(read, name, cause):
    with pytest.raises(dyn.InputError, match=cause):
        read(real_file(f"misread/{name}"))
