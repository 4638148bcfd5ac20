"""Reading flights, and comparing them with the model: against closed forms, and on real logs."""

from dataclasses import replace

import numpy as np
import pytest
from pyulog import ULog
from scipy.integrate import solve_ivp

from dynamics import InputError, read_flight_log
from dynamics.measured.flight_logs.comparison import errors, fit_drag, follow_attitude, follow_path
from dynamics.measured.flight_logs.example import VEHICLE, as_csv, example_flight
from dynamics.measured.flight_logs.record import low_pass, resample, track
from dynamics.measured.tables import sources
from dynamics.systems.quadrotor import AIR_DENSITY
from tests.engine.measured.tables.test_tables import damaged
from tests.flights import as_table, as_ulog, known_flight, px4_topics, rotations
from tests.support import assert_close, real_file

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")

NED = known_flight(seconds=8)
ENU = NED.in_other_frames()
PLAIN = "t,x,y,z,qw,qx,qy,qz"


def w_last(flight):
    return np.roll(flight.quaternion, -1, axis=1)


def euler(flight):
    return rotations(flight).as_euler("ZYX")[:, ::-1]


def assert_is_ned(flight, tolerance=1e-6, rates=2e-3):
    assert not flight.warnings
    assert_close(flight.t, NED.t, 1e-5)
    assert_close(flight.position, NED.position, tolerance)
    assert (rotations(flight).inv() * rotations(NED)).magnitude().max() < 1e-6
    assert_close(flight.rates[1:-1], NED.rates[1:-1], rates)
    assert_close(flight.velocity[5:-5], NED.velocity[5:-5], 0.02)


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        read_flight_log(data, **options)
    return caught.value


def warned(data, **options):
    with pytest.warns(UserWarning):
        return [warning.code for warning in read_flight_log(data, **options).warnings]


FILES = {
    "ned": (PLAIN + ",p,q,r", NED.t, NED.position, NED.quaternion, NED.rates),
    "enu, w last, epoch": ("stamp,px,py,pz,qx,qy,qz,qw", 1.7e9 + NED.t, ENU.position, w_last(ENU)),
    "numbered, w first": ("t,x,y,z,q0,q1,q2,q3", NED.t, ENU.position, ENU.quaternion),
    "numbered, w last": ("t,x,y,z,q1,q2,q3,q4", NED.t, NED.position, w_last(NED)),
    "either sign": (PLAIN, NED.t, NED.position, NED.quaternion * (-1) ** np.arange(len(NED.t))[:, None]),
    "no header": ("", NED.t, ENU.position, w_last(ENU)),
    "radians": ("t,x,y,z,roll,pitch,yaw", NED.t, ENU.position, euler(ENU)),
    "degrees, mm, ms": (
        "time,x,y,z,phi,theta,psi,gyro_x,gyro_y,gyro_z",
        *(1e3 * NED.t, 1e3 * NED.position, np.degrees(euler(NED)), np.degrees(NED.rates)),
    ),
    "Chinese, mixed units": (
        "时间(s),北(m),东(m),地(cm),滚转角(°),俯仰角(°),偏航角(rad)",
        *(NED.t, NED.position * [1, 1, 100], euler(NED) * [180 / np.pi, 180 / np.pi, 1]),
    ),
    "ROS odometry, with the velocity in body axes": (
        "%time,"
        + ",".join(
            f"field.{part}.{axis}"
            for part, axes in [
                ("pose.position", "xyz"),
                ("pose.orientation", "xyzw"),
                ("twist.linear", "xyz"),
                ("twist.angular", "xyz"),
            ]
            for axis in axes
        ),
        *(1e9 * NED.t, ENU.position, w_last(ENU), rotations(ENU).inv().apply(ENU.velocity), ENU.rates),
    ),
    "setpoints first": (
        "t,x_sp,y_sp,z_sp,pos_x,pos_y,pos_z,q[0],q[1],q[2],q[3]",
        NED.t,
        ENU.position,
        NED.position,
        NED.quaternion,
    ),
}


@pytest.mark.parametrize("form", FILES)
def test_every_convention_gives_the_same_flight(form):
    assert_is_ned(read_flight_log(as_table(*FILES[form])))


def test_columns_may_be_any_sequence_and_the_form_may_be_told():
    data = as_table("t;x;y;z;a;b;c;d;u;v;w", NED.t, NED.position, NED.quaternion, NED.velocity, separator=";")
    columns = {"position": range(1, 4), "attitude": np.array(list("abcd")), "velocity": np.arange(8, 11)}
    assert_is_ned(read_flight_log(data, separator=";", encoding="utf-8", **columns))
    with pytest.raises(InputError):
        read_flight_log(data, separator="\t", **columns)


def test_what_was_assumed_can_be_passed_back():
    data = as_table(*FILES["degrees, mm, ms"])
    assumed = read_flight_log(data).assumed
    assert [assumed[key] for key in ("frame", "length_unit", "angle_unit", "rate_unit")] == [
        "ned",
        "mm",
        "deg",
        "deg/s",
    ]
    assert_is_ned(read_flight_log(data, **assumed))


def test_signals_logged_in_different_rows():
    position = np.where(np.arange(len(NED.t))[:, None] % 2, np.nan, NED.position)
    assert_is_ned(read_flight_log(as_table(PLAIN, NED.t, position, NED.quaternion).replace(b"nan", b"")), 1e-3)


def test_unknown_names_can_be_given():
    data = as_table("t,a,b,c,d,e,f,h", NED.t, NED.position, NED.quaternion)
    assert "position=" in str(refusal(data))
    assert "attitude=" in str(refusal(data, position=["a", "b", "c"]))
    assert_is_ned(read_flight_log(data, position=["a", "b", "c"], attitude=[4, 5, 6, 7]))
    assert refusal(data, position="abc").code == refusal(data, position=["a", "a", "b"]).code == "flight_column_count"
    assert refusal(data, position=[1, 2, 3], attitude=[0, 1, 2, 3]).code == "flight_not_quaternion"
    assert refusal(as_table(*FILES["ned"]), frame="up").code == "not_an_option"


def test_a_flight_that_does_not_lean_is_asked_about():
    level = known_flight(size=0, climb=1, yaw=0)
    data = as_table("t,x,y,z,q0,q1,q2,q3", level.t, level.position, w_last(level))
    assert "order=" in str(refusal(data))
    assert "frame=" in str(refusal(data, order="xyzw"))
    assert_close(read_flight_log(data, order="xyzw", frame="ned", length_unit="m").position, level.position)
    named = as_table("t,north (m),east (m),down (m),qw,qx,qy,qz", level.t, level.position, level.quaternion)
    assert read_flight_log(named).assumed["frame"] == "ned"


def test_what_is_not_plainly_degrees_and_metres_is_not_taken_for_them():
    latitude, longitude, height = (NED.position / [111035, 85394, -1] + [40, 116, 50]).T
    nmea = [100 * np.floor(angle) + 60 * (angle % 1) for angle in (latitude + 0.5, longitude + 0.5)]
    header = "t,lat,lon,alt,qw,qx,qy,qz"
    assert refusal(as_table(header, NED.t, *nmea, height, NED.quaternion)).code == "flight_latitude"
    in_steps = {
        steps: as_table(header, NED.t, *np.round(np.multiply(steps, [latitude, longitude])), height, NED.quaternion)
        for steps in (1e6, 1e7)
    }
    assert refusal(in_steps[1e6]).code == "flight_latitude_step"
    assert_close(read_flight_log(in_steps[1e7]).position, NED.position - NED.position[0], 0.02)
    in_feet = as_table(f"{header},speed (mph)", NED.t, latitude, longitude, height / 0.3048, NED.quaternion, NED.t)
    assert {"length_unit": "ft"} in [answer.keywords for answer in refusal(in_feet).details["answers"]]
    assert_close(read_flight_log(in_feet, length_unit="ft").position, NED.position - NED.position[0], 0.01)


def test_a_start_from_rest_does_not_show_which_way_is_up():
    level = known_flight(size=0, yaw=0)
    data = as_table(PLAIN, level.t, np.clip(level.t - 2, 0, 3)[:, None] * [0, 0, 0.5], level.quaternion)
    answers = refusal(data, length_unit="m").details["answers"]
    climbs = {
        answer.keywords["frame"]: answer.gives["climb"][0] for answer in answers if not answer.keywords.get("reverse")
    }
    assert (climbs["ned"], climbs["enu"]) == (-1.5, 1.5)
    for frame in ("ned", "enu"):
        flight = read_flight_log(data, frame=frame, length_unit="m")
        assert flight.position[-1, 2] == -climbs[frame] and not flight.airborne[0] and not flight.warnings


def test_a_unit_that_is_none_of_the_usual_is_asked_for_and_may_be_a_factor():
    data = as_table(PLAIN, NED.t, NED.position / 0.0254, NED.quaternion)
    assert "length_unit=" in str(refusal(data))
    for unit in (0.0254, "in", "2.54 cm"):
        assert_is_ned(read_flight_log(data, length_unit=unit))


def test_a_motion_capture_export_with_y_up():
    def y_up(vectors):
        return vectors[:, [0, 2, 1]] * [1, -1, 1]

    above = b"Format Version,1.23,Rotation Type,Quaternion\n\n,Name" + b",drone" * 7
    above += b"\n," + b",Rotation" * 4 + b",Position" * 3 + b"\n"
    columns = np.arange(len(NED.t)), NED.t, y_up(NED.quaternion[:, 1:]), NED.quaternion[:, 0], 1000 * y_up(NED.position)
    assert_is_ned(read_flight_log(above + as_table("Frame,Time (Seconds),X,Y,Z,W,X,Y,Z", *columns)))


def test_data_that_contradict_the_reading_are_warned_of():
    data = as_table(*FILES["ned"])
    assert warned(data, frame="enu") == ["flight_frame"]
    assert warned(data, frame="ned", order="xyzw")
    assert warned(data, rate_unit="deg/s") == ["flight_rates"]
    assert warned(as_table(PLAIN + ",p,q,r", NED.t, NED.position, NED.quaternion, ENU.rates)) == ["flight_rates"]
    flu_in_ned = (rotations(NED) * rotations(NED).from_euler("x", np.pi)).as_quat()
    data = as_table("t,x,y,z,qx,qy,qz,qw", NED.t, NED.position, flu_in_ned)
    assert warned(data, frame="ned") == ["flight_mounted"]
    assert warned(data, frame="ned", mounting=(0, 0, 0), length_unit="m") == ["flight_upside_down"]


@pytest.mark.parametrize("old", [False, True])
def test_ulog_with_new_and_old_topics(old):
    shares = []
    flight = read_flight_log(as_ulog(px4_topics(NED, old)), progress=shares.append)
    assert_is_ned(flight, 5e-3, 1e-6)
    assert_close(flight.motors, 1000 + 1000 * NED.motors if old else NED.motors, 1e-6)
    assert shares == sorted(shares) and len(shares) > 3 and shares[-1] == 1


def test_ulog_leaves_out_estimator_resets_and_invalid_positions():
    topics = px4_topics(NED)
    t, local = topics["vehicle_local_position"]
    local |= {"vx": local["vx"] + 2 * (t > 4), "vxy_reset_counter": t > 4, "xy_valid": t > 1}
    smooth = track(read_flight_log(as_ulog(topics)))
    assert not smooth.used[(smooth.t < 1) | (np.abs(smooth.t - 4.05) < 0.2)].any() and smooth.used.mean() > 0.6
    local["xy_valid"] = 0 * t
    assert warned(as_ulog(topics)) == ["flight_position_invalid"]


def test_logs_that_cannot_be_used_say_why(tmp_path):
    topics = px4_topics(NED)
    whole = as_ulog(topics)
    assert warned(whole[: len(whole) // 2]) == ["ulog_cut"]
    assert warned(as_ulog(topics, {"MAV_TYPE": 1})) == ["flight_not_multirotor"]
    assert refusal(whole[:300]).code == refusal(whole[:9]).code == "ulog_damaged"
    assert refusal(whole, frame="enu").code == "ulog_choices"
    assert refusal(as_ulog(topics | {"vehicle_land_detected": ([0], {"landed": [1]})})).code == "flight_never_flies"
    assert refusal(as_ulog({"vehicle_attitude": topics["vehicle_attitude"]})).code == "ulog_topic"
    assert refusal(as_table(PLAIN, NED.t, 0.01 * NED.position, NED.quaternion)).code == "flight_never_moves"
    assert refusal(as_table(PLAIN, 1e4 * NED.t, NED.position, NED.quaternion), time_unit="s").code == "flight_too_long"
    (path := tmp_path / "flight.ulg").write_text("<html>Not found</html>")
    assert refusal(path).code == "ulog_not"
    with path.open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    assert refusal(path).code == "file_too_large"


def test_any_damage_gives_a_finite_flight_or_an_input_error():
    short, rng, read = known_flight(seconds=4, rate=15), np.random.default_rng(0), 0
    files = [as_ulog(px4_topics(short)), as_ulog(px4_topics(short, old=True)), as_csv(short)]
    files += [as_table("t,x,y,z,roll,pitch,yaw", short.t, short.position, euler(short))]
    for i in range(60):
        try:
            flight = read_flight_log(damaged(files[i % len(files)], rng))
        except InputError as error:
            assert error.code
            continue
        read += 1
        assert all(np.isfinite(x).all() for x in (flight.position, flight.rates, flight.velocity, flight.motors))
        assert_close(np.linalg.norm(flight.quaternion, axis=1), 1)
        assert flight.t[0] == 0 and (np.diff(flight.t) > 0).all()
    assert read > 10


def test_the_fit_recovers_drag_and_push_and_then_everything_matches():
    smooth = track(known_flight(0.37, (0.3, -0.2, 0), rate=400))
    fit = fit_drag(smooth)
    assert fit.revealed
    assert_close([fit.drag, *fit.push], [0.37, 0.3, -0.2, 0], 1e-3)
    for model in (follow_path, follow_attitude):
        assert max(errors(smooth, model(smooth, fit.drag, fit.push)).rms(smooth.used)) < 3e-3
    position, tilt, rates = errors(smooth, follow_path(smooth, 0)).rms(smooth.used)
    assert position < 1e-3 and tilt > 0.06 and rates > 0.06


def test_the_drift_is_that_of_a_simulation_with_the_logged_attitude():
    smooth, drag = track(NED), 0.1

    def rate(t, x):
        row = np.c_[smooth.R[:, :, 2], smooth.acceleration[:, 2], smooth.velocity[:, 2]]
        *down, a, v = resample(np.array([t]), smooth.t, row)[0]
        return [*x[2:], *(-(9.81 - a - drag * v) / down[2] * np.array(down[:2]) - drag * x[2:])]

    end = solve_ivp(rate, (2, 3.98), [*NED.position[100, :2], *NED.velocity[100, :2]], rtol=1e-5).y[:2, -1]
    assert np.linalg.norm(end - NED.position[199, :2]) > 0.5
    assert np.linalg.norm(end - follow_attitude(smooth, drag).position[199, :2]) < 0.015


def test_the_interval_for_drag_covers_the_truth_despite_correlated_errors():
    flight, rng, covered = known_flight(seconds=20), np.random.default_rng(0), []
    smooth = track(flight)
    for _ in range(150):
        fit = fit_drag(replace(smooth, acceleration=smooth.acceleration + low_pass(rng.normal(size=(1001, 3)), 1.5)))
        covered.append(abs(fit.estimate - 0.4) < fit.margin)
    assert 0.89 < np.mean(covered) < 0.995


def test_a_slow_or_short_flight_does_not_reveal_drag():
    fit = fit_drag(track(known_flight(size=0.2)))
    assert not fit.revealed and fit.drag == 0
    with pytest.raises(InputError, match="less than 2 s"):
        fit_drag(track(known_flight(seconds=2)))


def test_the_example_reads_back_and_its_fit_is_the_best_line_through_its_quadratic_drag():
    flight = read_flight_log(as_csv(example_flight(4.0)))
    assert_close(flight.position, example_flight(4.0).position, 1e-6)
    smooth = track(flight)
    v = smooth.velocity[smooth.used]
    speed = np.linalg.norm(v, axis=1)
    best = AIR_DENSITY / 2 * VEHICLE.CdA / VEHICLE.inertia.mass * (speed**3).sum() / (speed**2).sum()
    assert fit_drag(smooth).drag == pytest.approx(best, rel=0.05)


def test_the_real_crazyflie_flight_reveals_its_drag():
    path = real_file("flight/crazyflie_figure8_flu.csv")
    flight = read_flight_log(path)
    assert (flight.assumed["frame"], flight.assumed["order"], flight.motors.shape[1]) == ("enu", "xyzw", 4)
    assert not flight.warnings and -1.3 < flight.position[:, 2].min() < -1
    smooth = track(flight)
    fit = fit_drag(smooth)
    assert fit.drag == pytest.approx(0.45, abs=0.01)
    models = [(0,), (fit.drag,), (fit.drag, fit.push)]
    tilt = np.degrees([errors(smooth, follow_path(smooth, *model)).rms(smooth.used).tilt for model in models])
    assert 2.9 < tilt[0] < 3.1 and tilt[1] < 1.6 and tilt[2] < 1.3
    assert warned(path, frame="ned") == ["flight_frame"]


def test_the_real_px4_hover_is_the_same_in_both_files_and_too_slow_for_drag():
    path = real_file("flight/px4_real_hover.ulg")
    log, table = read_flight_log(path), read_flight_log(real_file("flight/px4_real_hover_ned.csv"))
    theirs = ULog(str(path), ["vehicle_attitude"]).data_list[0].data
    assert_close(log.quaternion, np.column_stack([theirs[f"q[{i}]"] for i in range(4)]), 1e-6)
    assert_close(log.position, table.position, 0.005)
    assert_close(log.rates, table.rates, 0.03)
    assert np.ptp(log.t[log.airborne]) == pytest.approx(68, abs=1)
    assert not any(flight.warnings or fit_drag(track(flight)).revealed for flight in (log, table))
    assert warned(path.read_bytes()[:1_500_000]) == ["ulog_cut"]
    assert refusal(path.read_bytes()[:100_000]).code == "ulog_damaged"


def test_the_other_real_px4_logs():
    hop = read_flight_log(real_file("flight/px4_simulated_hop.ulg"))
    assert np.ptp(hop.t[hop.airborne]) == pytest.approx(11, abs=1) and hop.position[:, 2].min() < -2
    assert not hop.warnings
    assert refusal(real_file("flight/px4_never_flies.ulg")).code == "flight_never_flies"


def test_a_ulogs_attitude_reset_is_left_out_and_its_warnings_ask_for_nothing():
    topics = px4_topics(NED, old=True)
    t, attitude = topics["vehicle_attitude"]
    attitude["quat_reset_counter"] = t > 4
    smooth = track(read_flight_log(as_ulog(topics)))
    assert not smooth.used[np.abs(smooth.t - 4) < 0.2].any()
    attitude["rollspeed"] = -attitude["rollspeed"]
    assert warned(as_ulog(topics)) == ["ulog_disagrees"]


def test_a_ulogs_motors_may_be_on_another_set_of_outputs():
    topics = px4_topics(NED, old=True)
    t, outputs = topics["actuator_outputs"]
    topics["actuator_outputs"] = t, {name: 0 * column + 900 for name, column in outputs.items()}
    data = as_ulog(topics | {"actuator_outputs#1": (t, outputs)})
    flight = read_flight_log(data)
    assert flight.assumed["instance"] == 1
    assert_close(flight.motors, 1000 + 1000 * NED.motors, 1e-6)
    assert not read_flight_log(data, instance=0).motors.size
