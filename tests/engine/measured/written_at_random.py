"""A swing, an arm and a flight, simulated here and written as anybody might. Each case knows its true keywords."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import dynamics as dyn
from tests.flights import as_table, known_flight, rotations


class Case(NamedTuple):
    read: Callable  # takes keywords
    truth: dict  # the answer to any question
    is_right: Callable


def pick(rng, *options):
    return options[rng.integers(len(options))]


def headed(rng, name, unit):
    """Half of all headings state their unit."""
    return pick(rng, f"{name} ({unit})", name) if isinstance(unit, str) else name


def written(rng, t, rate, columns):
    """With a clock of some kind, and perhaps spare columns. Returns the file and the truth about its clock."""
    unit = pick(rng, "s", "s", "s", "s", "s", "ms", "ms", "ms", "us", "ns", "epoch", "frames")
    if unit == "frames":
        clock, truth = {pick(rng, "frame", "t"): np.round(t * rate)}, {"frame_rate": rate}
    elif unit == "epoch":
        clock, truth = {"timestamp": 1.7e9 + t}, {"time_unit": "s"}
    else:
        stamps = (t + rng.uniform(0, 50)) * {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[unit]
        clock, truth = {headed(rng, pick(rng, "t", "time"), unit): stamps}, {"time_unit": unit}
    spare = {"battery": 4.1 - t / 500 + rng.normal(0, 0.01, len(t)), "seq": np.arange(len(t)), "mode": 0 * t + 2}
    table = clock | columns | {name: column for name, column in spare.items() if rng.random() < 0.25}
    separator = pick(rng, ",", ";", "\t")
    return as_table(separator.join(table), *table.values(), separator=separator), truth


def swing(rng):
    L, c, amplitude = rng.uniform(0.2, 2), rng.uniform(0.005, 0.15), np.exp(rng.uniform(np.log(0.02), np.log(2.2)))
    rate = pick(rng, 25, 30, 60, 100)
    t, start = np.arange(0, rng.uniform(8, 20), 1 / rate), rng.uniform(0, 2)
    slope = lambda _, x: (x[1], -9.81 / L * np.sin(x[0]) - c * x[1])  # noqa: E731
    theta, omega = solve_ivp(slope, (0, 23), (amplitude, 0), "DOP853", t + start, rtol=1e-9, atol=1e-11).y
    signal = pick(rng, "angle", "angle", "angle", "rate", "position", "height", "tension", "arc")
    if amplitude > 1.4 and signal in ("position", "tension", "arc"):
        signal = "angle"
    names, units, values = {
        "angle": (("theta", "angle"), {"rad": 1, "deg": np.pi / 180}, theta),
        "rate": (("omega", "gyro"), {"rad/s": 1, "deg/s": np.pi / 180}, omega),
        "position": (("x",), {"m": 1, "mm": 1e-3}, L * np.sin(theta)),
        "height": (("height", "y"), {"m": 1, "cm": 0.01}, -L * np.cos(theta)),
        "tension": (("force",), {"N": 1}, 0.2 * (9.81 * np.cos(theta) + L * omega**2)),
        "arc": (("x",), {"m": 1, "cm": 0.01}, L * np.sin(theta)),
    }[signal]
    unit = pick(rng, *units, 10 ** rng.uniform(-3, 1))
    size, noise = units.get(unit, unit), values.std() * 10 ** rng.uniform(-3, -1.3)

    def recorded(values):
        return (pick(rng, 1, -1) * (values + rng.normal(0, noise, len(t))) + rng.normal() * values.std()) / size

    name = names[0] if signal == "arc" else pick(rng, *names, "reading")
    stated = name != "reading" and rng.random() < 0.5 and isinstance(unit, str)
    columns = {f"{name} ({unit})" if stated else name: recorded(values)}
    if signal == "arc":
        columns[f"y ({unit})" if stated else "y"] = recorded(-L * np.cos(theta))
    data, truth = written(rng, t, rate, columns)
    truth |= {"signal": "position" if signal == "arc" else signal, "columns": [name, "y"][: len(columns)]}

    def is_right(fit):
        errors = fit.uncertainties
        return (
            abs(fit.length - L) < 4.5 * errors["length"] + 1e-4 * L
            and abs(fit.damping - c) < 4.5 * errors["damping"] + 1e-4
        )

    return Case(lambda **keywords: dyn.fit_pendulum(data, **keywords), truth, is_right)


def arm(rng):
    mass, reach = rng.uniform(0.5, 3), rng.uniform(0.2, 0.6)
    rod = {"mass": mass, "com": (reach / 2, 0.02, 0), "inertia": 0.05, "damping": 0.1}
    upper, forearm = dyn.link("R", **rod), dyn.link("R", at=(reach, 0, 0), **rod)
    slide = dyn.link("P", "x", **rod)
    links = pick(rng, [upper], [upper, forearm], [upper, forearm], [upper, forearm], [upper, slide], [slide])
    model = dyn.mechanism(links, pick(rng, (0, -9.81, 0), (0, -9.81, 0), (0, 0, -9.81)))
    slides, rate = np.array([each is slide for each in links]), pick(rng, 60, 100, 120)
    t = np.arange(0, 12, 1 / rate)
    w, phase = rng.uniform(0.8, 5, (3, 1, len(links))), rng.uniform(0, 6, (3, 1, len(links)))
    sizes = rng.uniform(0.1, 0.7) * np.where(slides, 0.2, 1)
    q, qd, qdd = ((sizes * w**n * np.sin(w * t[:, None] + phase + n * np.pi / 2)).sum(axis=0) for n in range(3))
    tau = dyn.inverse_dynamics(model, q, qd, qdd)
    tau += rng.normal(size=tau.shape) * tau.std(axis=0) * 10 ** rng.uniform(-2.3, -1)

    # No file shows where a joint's zero is meant to be, or which way it is meant to count, so the user gives those.
    offsets, directions = rng.normal(0, 0.5, len(links)) * ~slides, rng.choice([1, -1], len(links))
    columns, stated, speeds = {}, rng.random() < 0.5, rng.random() < 0.3
    counts = "rad" if stated else "1/16384 rev"
    units = {"angle_unit": pick(rng, "rad", "rad", "deg", "deg", "rev", counts)}
    units |= {"length_unit": pick(rng, "m", "cm", "mm"), "torque_unit": pick(rng, *["N*m"] * 7, "mN*m")}
    in_si = {"rad": 1, "deg": np.pi / 180, "rev": 2 * np.pi, "1/16384 rev": 2 * np.pi / 16384}
    in_si |= {"m": 1, "cm": 0.01, "mm": 1e-3, "N*m": 1, "mN*m": 1e-3}
    if slides.any():
        units["torque_unit"] = "N*m"
    for j, way in enumerate(directions):
        unit = units["length_unit" if slides[j] else "angle_unit"]
        position = way * (q[:, j] - offsets[j]) / in_si[unit]
        columns[f"q{j + 1}" + f" ({unit})" * stated] = position.round() if "/" in unit else position
        columns |= {f"vel{j + 1}": way * qd[:, j] / in_si[unit]} if speeds else {}
        columns[f"tau{j + 1}"] = way * tau[:, j] / in_si[units["torque_unit"]]
    data, truth = written(rng, t, rate, columns)
    true = dyn.base_parameters(model, friction=True).values

    def is_right(found):
        return (np.abs(found.estimates - true) < 3 * found.margins + 0.005 * np.abs(true).max()).all()

    given = {"offsets": offsets, "directions": directions}
    return Case(lambda **keywords: dyn.identify(model, data, **given, **keywords), truth | units, is_right)


def flight(rng):
    rate, size = pick(rng, 25, 50, 100), pick(rng, 0.25, 0.6, 1.5, 2.5, 3.5)
    push, climb = (*rng.normal(0, 0.2, 2), 0), rng.choice([1, -1]) * rng.uniform(0.3, 1.5)
    true = known_flight(rng.uniform(0, 0.6), push, size, 10, rate, rng.uniform(-2, 2), climb)
    t, frame = true.t, pick(rng, "ned", "enu", "y_up", "geographic")
    wobble = np.sin(rng.uniform(1, 8, 3) * t[:, None]) * rng.uniform(0, 0.02) + rng.normal(0, 0.003, (len(t), 3))
    attitude = rotations(true) * Rotation.from_rotvec(wobble)
    position = true.position + rng.normal(0, 10 ** rng.uniform(-3.5, -2.3), (len(t), 3))
    world, body = {
        "enu": ([[0, 1, 0], [1, 0, 0], [0, 0, -1]], np.diag([1, -1, -1])),
        "y_up": ([[1, 0, 0], [0, 0, -1], [0, 1, 0]],) * 2,
    }.get(frame, (np.eye(3),) * 2)
    turned = Rotation.from_matrix(np.array(world) @ attitude.as_matrix() @ np.transpose(body))
    truth = {"frame": frame, "attitude_frame": "ned", "reverse": (), "mounting": (0.0, 0.0, 0.0)}

    unit = truth["length_unit"] = pick(rng, "m", "m", "m", "cm", "mm", "ft")
    metres = {"m": 1, "cm": 0.01, "mm": 1e-3, "ft": 0.3048}[unit]
    suffix = pick(rng, "", f" ({unit})")
    if frame == "geographic":
        columns = {"lat": 40 + position[:, 0] / 111035, "lon": 10 + position[:, 1] / 85394}
        if unit == "ft":  # a height without a unit is in metres, unless that is impossible or the file has feet
            columns["speed (ft/s)"] = np.linalg.norm(true.velocity, axis=1) / metres
        columns[f"alt{suffix}"] = (120 - position[:, 2]) / metres
    else:
        values = (position @ np.transpose(world) + rng.normal(0, 5, 3)) / metres
        columns = {f"{axis}{suffix}": column for axis, column in zip("xyz", values.T, strict=True)}
    if frame != "y_up" and (frame == "geographic" or rng.random() < 0.5):
        unit = truth["angle_unit"] = pick(rng, "rad", "deg", "deg", "0.01 deg")
        angles = turned.as_euler("xyz", degrees=unit != "rad")
        angles = np.round(100 * angles) if unit == "0.01 deg" else angles
        if frame == "enu" and size > 1 and rng.random() < 0.3:  # as a Crazyflie logs it
            angles, truth["reverse"] = angles * [1, -1, 1], ("pitch",)
        suffix = "" if unit == "0.01 deg" else pick(rng, "", f" ({unit})")
        columns |= {f"{name}{suffix}": column for name, column in zip(("roll", "pitch", "yaw"), angles.T, strict=True)}
    else:
        order = truth["order"] = pick(rng, "wxyz", "xyzw")
        values = turned.as_quat(scalar_first=order == "wxyz") * rng.choice([1, -1], (len(t), 1))
        columns |= {f"q{part}": column for part, column in zip(pick(rng, order, "0123"), values.T, strict=True)}
    data, clock = written(rng, t, rate, columns)

    def is_right(log):
        moved = (log.position - log.position[0]) - (position - position[0])
        turn = (rotations(log).inv() * attitude).magnitude()
        return np.abs(log.t - t).max() < 2e-3 and np.abs(moved).max() < 0.01 and turn.max() < 1e-3

    return Case(lambda **keywords: dyn.read_flight_log(data, **keywords), truth | clock, is_right)


def outcome(case):
    """Right; asked, if an offered answer is true and makes it right; refused, with the cause; or wrong."""
    given = {}
    for _ in range(3):
        try:
            found = case.read(**given)
        except dyn.InputError as error:
            answers = [answer.keywords for answer in error.details.get("answers", ())]
            true = [each for each in answers if all(case.truth.get(key, x) == x for key, x in each.items())]
            true = [each for each in true if each.keys() & case.truth.keys()]
            if not true:
                return f"refused: {error}"
            given |= true[0]
        else:
            return "wrong" if not case.is_right(found) else "asked" if given else "right"
    return "refused: asked again and again"
