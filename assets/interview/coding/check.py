"""{{check}}"""

import sys
from functools import partial

import numpy as np

MESSAGES = {}


def torques(links, q, qd, qdd, g):
    """By virtual work, which is not the algorithm that you are asked for. Points are complex numbers."""
    length, mass, centre, inertia = links.T
    along = np.exp(1j * np.cumsum(q))
    arms = np.tril(np.tile(length, (len(q), 1)), -1) + np.diag(centre)  # of each link, on the way to each centre
    acceleration = arms @ (along * (1j * np.cumsum(qdd) - np.cumsum(qd) ** 2)) + 1j * g
    jacobian = (1j * arms * along) @ np.tri(len(q))
    return (jacobian.conj().T @ (mass * acceleration)).real + np.tri(len(q)).T @ (inertia * np.cumsum(qdd))


def product(a, b):
    return np.r_[a[0] * b[0] - a[1:] @ b[1:], a[0] * b[1:] + b[0] * a[1:] + np.cross(a[1:], b[1:])]


def turn(vector):
    angle = np.linalg.norm(vector)
    return np.r_[np.cos(angle / 2), vector / 2 * np.sinc(angle / (2 * np.pi))]


def cases(rng, n):
    """For each exercise: its arguments, and the result that is right or that each mistake gives."""
    links = rng.uniform(0.2, 1.5, (n, 4))
    q, qd, qdd, q_d, qd_d = rng.normal(size=(5, n))
    g, rest = 9.81, np.zeros(n)
    model = partial(torques, links)

    def relative(x):
        return np.diff(x, prepend=0)

    right = model(q, qd, qdd, g)
    about_joint = links - np.outer(links[:, 1] * links[:, 2] ** 2, [0, 0, 0, 1])
    results = {
        "right": right,
        "gravity_sign": model(q, qd, qdd, -g),
        "no_gravity": model(q, qd, qdd, 0),
        "no_velocity": model(q, rest, qdd, g),
        "velocity_sign": 2 * model(q, rest, qdd, g) - right,
        "no_inertia": torques(links * [1, 1, 1, 0], q, qd, qdd, g),
        "about_joint": torques(about_joint, q, qd, qdd, g),
        "absolute_angles": model(relative(q), qd, qdd, g),
        "absolute_rates": model(q, relative(qd), relative(qdd), g),
        "no_child_moment": right - np.append(right[1:], 0),
    }
    yield "newton_euler", (links, q, qd, qdd, g), results

    M = np.transpose([model(q, rest, unit, 0) for unit in np.eye(n)])
    with_gravity = M + model(q, rest, rest, g)[:, None]
    results = {"right": M, "gravity_in_m": with_gravity, "gravity_in_rows": with_gravity.T, "diagonal": M * np.eye(n)}
    yield "mass_matrix", (model, q), results

    def f(t, x):
        return np.sin(3 * x[::-1]) + np.cos(2 * t) * x

    def runge_kutta(times=(0.5, 0.5, 1), reaches=(0.5, 0.5, 1), weights=(1, 2, 2, 1)):
        slopes = [f(0.7, q)]
        for time, reach in zip(times, reaches, strict=True):
            slopes.append(f(0.7 + 0.3 * time, q + 0.3 * reach * slopes[-1]))
        return q + 0.3 * np.average(slopes, axis=0, weights=weights)

    results = {
        "right": runge_kutta(),
        "frozen_time": runge_kutta(times=(0, 0, 0)),
        "equal_weights": runge_kutta(weights=(1, 1, 1, 1)),
        "half_last": runge_kutta(reaches=(0.5, 0.5, 0.5)),
        "no_step": runge_kutta(reaches=(0.5 / 0.3, 0.5 / 0.3, 1 / 0.3)),
        "euler": runge_kutta(weights=(1, 0, 0, 0)),
    }
    yield "rk4_step", (f, 0.7, q, 0.3), results

    feedback = 30 * (q_d - q) + 8 * (qd_d - qd)
    results = {
        "right": model(q, qd, qdd + feedback, g),
        "outside_m": right + feedback,
        "on_the_path": model(q_d, qd_d, qdd + feedback, g),
        "error_sign": model(q, qd, qdd - feedback, g),
        "no_feedforward": model(q, qd, feedback, g),
    }
    yield "computed_torque", (model, q, qd, q_d, qd_d, qdd, 30.0, 8.0, g), results

    quat, omega = turn(rng.normal(size=3)), rng.normal(size=3) * (n > 1)
    stepped = quat + 0.2 * product(quat, np.r_[0, omega])
    results = {
        "right": product(quat, turn(0.4 * omega)),
        "world_axes": product(turn(0.4 * omega), quat),
        "whole_angle": product(quat, turn(0.8 * omega)),
        "not_unit": stepped,
        "first_order": stepped / np.linalg.norm(stepped),
    }
    yield "quaternion_step", (quat, omega, 0.4), results


def verdict(solutions, name, arguments, results):
    function = getattr(solutions, name, None)
    if function is None:
        return MESSAGES["not_written"]
    given = [x.copy() if isinstance(x, np.ndarray) else x for x in arguments]
    try:
        with np.errstate(all="ignore"):
            found = np.asarray(function(*given), dtype=float)
    except NotImplementedError:
        return MESSAGES["not_written"]
    except Exception as error:
        return f"{MESSAGES['raised']} {error!r}"
    if found.shape != results["right"].shape:
        return f"{MESSAGES['shape']} {results['right'].shape}"
    if not np.isfinite(found).all():
        return MESSAGES["not_finite"]
    if any(isinstance(x, np.ndarray) and not np.array_equal(x, y) for x, y in zip(arguments, given, strict=True)):
        return MESSAGES["changed_input"]
    if name == "quaternion_step" and found @ results["right"] < 0:
        found = -found  # the same attitude
    return MESSAGES[next((kind for kind, result in results.items() if np.allclose(found, result)), "wrong")]


def check(solutions):
    """The first thing that is wrong with each exercise, or else that it is right."""
    verdicts = {}
    for n in (3, 5, 2, 1):
        for name, arguments, results in cases(np.random.default_rng(n), n):
            if verdicts.get(name, MESSAGES["right"]) == MESSAGES["right"]:
                verdicts[name] = verdict(solutions, name, arguments, results)
    return verdicts


if __name__ == "__main__":
    import exercises

    found = check(exercises)
    for name, message in found.items():
        print(f"{name}: {message}")
    sys.exit(set(found.values()) != {MESSAGES["right"]})
