"""Flights whose truth is known in closed form, and the files that people would save them in."""

import struct

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.measured.flight_logs.record import FlightLog


def known_flight(drag=0.4, push=(0, 0, 0), size=2.0, seconds=16.0, rate=50, yaw=0.6, climb=0.3):
    """A Lissajous figure in NED/FRD, tilted exactly as a = g − (T/m) b₃ − k v + c demands."""
    t = np.arange(round(seconds * rate) + 1) / rate
    reach, w = np.array([size, size / 2, climb]), np.array([0.9, 1.7, 0.5])

    def attitude(t):
        v, a = reach * w * np.cos(w * t[:, None]), -reach * w**2 * np.sin(w * t[:, None])
        heading = yaw + 0.5 * yaw * np.sin(0.4 * t)
        x, y, z = Rotation.from_euler("z", -heading[:, None]).apply([0, 0, 9.81] - a - drag * v + push).T
        return Rotation.from_euler("ZYX", np.c_[heading, np.arctan2(x, z), np.arctan2(-y, np.hypot(x, z))])

    rates = (attitude(t - 1e-5).inv() * attitude(t + 1e-5)).as_rotvec() / 2e-5
    position, velocity = reach * np.sin(w * t[:, None]) - [0, 0, 2], reach * w * np.cos(w * t[:, None])
    motors = 0.5 + 0.1 * np.sin(t[:, None] + np.arange(4))
    return FlightLog(
        t, position, np.roll(attitude(t).as_quat(), 1, axis=1), rates, velocity, motors, np.ones(len(t), bool)
    )


def rotations(flight):
    return Rotation.from_quat(np.roll(flight.quaternion, -1, axis=1))


def as_table(header, *columns, separator=","):
    rows = (separator.join(f"{x:.13g}" for x in row) for row in np.column_stack(columns).tolist())
    return "\n".join([*([header] if header else []), *rows, ""]).encode()


def _message(kind, payload):
    return struct.pack("<HB", len(payload), ord(kind)) + payload


def as_ulog(topics, parameters=None):
    """A ULog file of {topic: (seconds, {field: values})}, with its messages in order of time.

    "topic#1" is a second instance of a topic.
    """
    parts, times, messages = [b"ULog\x01\x12\x35\x01" + bytes(8), _message("B", bytes(40))], [], []
    for topic, (_, fields) in topics.items():
        if "#" in topic:
            continue
        sizes = {name: f"[{np.shape(x)[1]}]" if np.ndim(x) > 1 else "" for name, x in fields.items()}
        declared = "".join(f"float{size} {name};" for name, size in sizes.items())
        parts.append(_message("F", f"{topic}:uint64_t timestamp;{declared}".encode()))
    for name, value in (parameters or {}).items():
        key = f"int32_t {name}".encode()
        parts.append(_message("P", bytes([len(key)]) + key + struct.pack("<i", value)))
    for number, (topic, (t, fields)) in enumerate(topics.items()):
        name, _, instance = topic.partition("#")
        parts.append(_message("A", struct.pack("<BH", int(instance or 0), number) + name.encode()))
        values = np.column_stack(list(fields.values())).astype("<f4")
        start = struct.pack("<HBH", 10 + 4 * values.shape[1], ord("D"), number)
        messages += [
            start + struct.pack("<Q", round(1e6 * (x + 50))) + row.tobytes() for x, row in zip(t, values, strict=True)
        ]
        times.append(t)
    return b"".join(parts + [messages[i] for i in np.argsort(np.concatenate(times), kind="stable")])


def px4_topics(flight, old=False):
    """The topics of PX4 1.14, or of 1.6."""
    t = flight.t
    local = dict(zip(("x", "y", "z", "vx", "vy", "vz"), np.c_[flight.position, flight.velocity][::5].T, strict=True))
    topics = {"vehicle_local_position": (t[::5], local), "vehicle_land_detected": (t[:1], {"landed": [0]})}
    if old:
        rates = dict(zip(("rollspeed", "pitchspeed", "yawspeed"), flight.rates.T, strict=True))
        outputs = np.c_[1000 + 1000 * flight.motors, np.full((len(t), 4), 900)]
        return topics | {
            "vehicle_attitude": (t, rates | {"q": flight.quaternion}),
            "actuator_outputs": (t, {"output": outputs}),
        }
    return topics | {
        "vehicle_attitude": (t, {"q": flight.quaternion}),
        "vehicle_angular_velocity": (t, {"xyz": flight.rates}),
        "actuator_motors": (t, {"control": np.c_[flight.motors, np.full((len(t), 8), np.nan)]}),
    }
