"""A run as a moving picture. This is the one place in the engine that uses Plotly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dynamics.api.vehicle import Vehicle
from dynamics.checked_terms import checked_states
from dynamics.errors import InputError, finite
from dynamics.kinematics import frames
from dynamics.model import WORLD, Model
from dynamics.rigid_body.frames import to_display
from dynamics.rotations import from_euler
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric

_MOST_FRAMES = 750
_FRAME_RATE = 25
_LONGEST_HOP = 0.1  # of a coordinate's range, or of a turn, from one frame of a time-lapse to the next


def _skeleton(model: Model, q: Array, t: Array) -> tuple[Array, Array]:
    """The ends of its segments (N, k, 2, 3), and its centres of mass (N, bodies, 3)."""
    found = frames(model, checked_states(model, q=q)[0], t)
    origins, centres = found["origin"], found["com"]
    segments = []
    for i, body in enumerate(model.bodies):
        seat = 0 * origins[:, i] if body.parent == WORLD else origins[:, body.parent]
        segments += [[seat, origins[:, i]], [origins[:, i], centres[:, i]]]
    for frame in model.frames:
        if frame.body != WORLD:
            segments.append([origins[:, frame.body], origins[:, frame.body] + found["R"][:, frame.body] @ frame.p])
    return np.transpose(segments, (2, 0, 1, 3)), centres


def _airframe(vehicle: Vehicle, q: Array) -> tuple[Array, Array]:
    """The same for a quadrotor, with its rotors as the dots. The picture's axes are north, west and up."""
    hubs = to_display(q[:, None, :3] + np.einsum("nij,kj->nki", numeric(from_euler)(q[:, 3:]), vehicle.hubs))
    return hubs.reshape(len(q), 2, 2, 3), hubs


def _frames(run: Motion, start: float) -> tuple[NDArray[np.intp], int]:
    """The rows to show, and how many times faster than life they play.

    A long run is sped up only as far as the eye can follow: frames further apart would show a motion that never was.
    """
    spacing = run.t[1]
    first = min(round(start / spacing), len(run.t) - 2)
    q = run.q[first:]
    lifelike = max(round(1 / (_FRAME_RATE * spacing)), 1)  # samples from one frame to the next
    needed = np.ceil((len(q) - 1) / (lifelike * _MOST_FRAMES))
    hop = lifelike * np.abs(np.diff(q, axis=0)) / np.ptp(q, axis=0).clip(1e-3, 2 * np.pi)
    speed = int(needed) if needed * hop.max(initial=0) <= _LONGEST_HOP else 1
    rows = first + speed * lifelike * np.arange(_MOST_FRAMES + 1)
    return np.unique(rows.clip(max=len(run.t) - 1)), speed


def _title(run: Motion, shown: Array, speed: int) -> str:
    words = [f"{speed} times as fast as life."] if speed > 1 else []
    if shown[-1] < run.t[-1]:
        words.append(f"From {shown[0]:.6g} s to {shown[-1]:.6g} s of {run.t[-1]:.6g} s. For a later part, give start=.")
    return " ".join(words)


def animate(model: Model | Vehicle, run: Motion, start: float = 0) -> Any:
    """A Plotly figure with a Play button and a time slider. It is flat if the motion stays in a plane.

    It plays for up to 30 s, from the time `start`. A longer run is sped up if it is slow enough, and otherwise cut.
    """
    import plotly.graph_objects as go

    if not isinstance(run, Motion):
        raise InputError(f"run must be what simulate gives, not {type(run).__name__}", code="not_a_run")
    if not 0 <= finite("start", start) < run.t[-1]:
        raise InputError(f"start must be a time within the run's {run.t[-1]:g} s", code="bad_start")
    rows, speed = _frames(run, start)
    flying = isinstance(model, Vehicle)
    q, t = run.q[rows], run.t[rows]
    segments, dots = _airframe(model, q) if isinstance(model, Vehicle) else _skeleton(model, q, t)

    cloud = segments.reshape(-1, 3)
    extent = np.ptp(cloud, axis=0)
    flat = not flying and extent.min() <= 1e-9 * extent.max()
    level = 2 - extent[::-1].argmin()  # z, if there is a choice
    axes = dict(zip("xyz", [k for k in range(3) if not (flat and k == level)], strict=False))
    middle, half = (cloud.max(axis=0) + cloud.min(axis=0)) / 2, 0.58 * max(extent.max(), 1e-3)
    titles = ("north", "west", "up") if flying else "xyz"
    layout: dict[str, Any] = {
        f"{shown}axis": {"range": [middle[k] - half, middle[k] + half], "title": f"{titles[k]} (m)"}
        for shown, k in axes.items()
    }
    if flat:
        layout["yaxis"]["scaleanchor"] = "x"
    else:
        layout = {"scene": layout | {"aspectmode": "cube"}}

    def trace(points: Array, **style: Any) -> dict[str, Any]:
        coordinates = {shown: [None if np.isnan(x) else x for x in points[:, k].tolist()] for shown, k in axes.items()}
        return {"type": "scatter" if flat else "scatter3d", **coordinates, **style}

    def traces(i: int) -> list[dict[str, Any]]:
        strokes = np.pad(segments[i], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)  # NaN lifts the pen
        links = trace(strokes.reshape(-1, 3), mode="lines", line={"width": 7, "color": "#8A8F98"})
        return [links, trace(dots[i], mode="markers", marker={"size": 14 if flat else 5, "color": "#2380C8"})]

    def playing(milliseconds: float) -> dict[str, Any]:
        frame = {"duration": milliseconds, "redraw": not flat}
        return {"frame": frame, "transition": {"duration": 0}, "mode": "immediate"}

    names = [f"{now:.6g}" for now in t]
    onward = playing(1000 * (t[1] - t[0]) / speed) | {"fromcurrent": True}
    play = {"label": "Play", "method": "animate", "args": [None, onward]}
    pause = {"label": "Pause", "method": "animate", "args": [[None], playing(0)]}
    steps = [{"label": name, "method": "animate", "args": [[name], playing(0)]} for name in names]
    layout["title"] = _title(run, t, speed)
    layout["updatemenus"] = [{"type": "buttons", "buttons": [play, pause]}]
    layout["sliders"] = [{"steps": steps, "currentvalue": {"prefix": "t (s) = "}}]
    path = trace(dots.mean(axis=1) if flying else dots[:, -1], mode="lines", line={"width": 1, "color": "#4AABE3"})
    pictures = [{"name": name, "data": traces(i), "traces": [0, 1]} for i, name in enumerate(names)]
    return go.Figure([*traces(0), path], layout | {"showlegend": False, "height": 560}, pictures)
