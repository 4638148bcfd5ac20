"""A run as a moving picture. This is the one place in the engine that uses Plotly."""

from typing import Any

import numpy as np

from dynamics.api.vehicle import Vehicle
from dynamics.checked_terms import checked_states
from dynamics.errors import InputError
from dynamics.kinematics import frames
from dynamics.model import WORLD, Model
from dynamics.rigid_body.frames import to_display
from dynamics.rotations import from_euler
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric

_MOST_FRAMES = 250
_FRAME_RATE = 25


def _skeleton(model: Model, q: Array) -> tuple[Array, Array]:
    """The ends of its segments (N, k, 2, 3), and its centres of mass (N, bodies, 3)."""
    found = frames(model, *checked_states(model, q=q))
    origins, centres = found["origin"], found["com"]
    segments = []
    for i, body in enumerate(model.bodies):
        segments.append(
            [np.zeros_like(origins[:, i]) if body.parent == WORLD else origins[:, body.parent], origins[:, i]]
        )
        segments.append([origins[:, i], centres[:, i]])
    for frame in model.frames:
        if frame.body != WORLD:
            segments.append([origins[:, frame.body], origins[:, frame.body] + found["R"][:, frame.body] @ frame.p])
    return np.transpose(segments, (2, 0, 1, 3)), centres


def _airframe(vehicle: Vehicle, q: Array) -> tuple[Array, Array]:
    """The same for a quadrotor, with its rotors as the dots. The picture's axes are north, west and up."""
    hubs = to_display(q[:, None, :3] + np.einsum("nij,kj->nki", numeric(from_euler)(q[:, 3:]), vehicle.hubs))
    return hubs.reshape(len(q), 2, 2, 3), hubs


def animate(model: Model | Vehicle, run: Motion) -> Any:
    """A Plotly figure with a Play button and a time slider. It is flat if the motion stays in a plane."""
    import plotly.graph_objects as go

    if not isinstance(run, Motion):
        raise InputError(f"run must be what simulate gives, not {type(run).__name__}", code="not_a_run")
    count = int(np.clip(run.t[-1] * _FRAME_RATE, 2, _MOST_FRAMES))
    rows = np.unique(np.linspace(0, len(run.t) - 1, count).round().astype(int))
    flying = isinstance(model, Vehicle)
    segments, dots = _airframe(model, run.q[rows]) if isinstance(model, Vehicle) else _skeleton(model, run.q[rows])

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
        return {
            "frame": {"duration": milliseconds, "redraw": not flat},
            "transition": {"duration": 0},
            "mode": "immediate",
        }

    names = [f"{t:.6g}" for t in run.t[rows]]
    play = {
        "label": "Play",
        "method": "animate",
        "args": [None, playing(1000 * run.t[-1] / len(rows)) | {"fromcurrent": True}],
    }
    pause = {"label": "Pause", "method": "animate", "args": [[None], playing(0)]}
    steps = [{"label": name, "method": "animate", "args": [[name], playing(0)]} for name in names]
    layout["updatemenus"] = [{"type": "buttons", "buttons": [play, pause]}]
    layout["sliders"] = [{"steps": steps, "currentvalue": {"prefix": "t (s) = "}}]
    path = trace(dots.mean(axis=1) if flying else dots[:, -1], mode="lines", line={"width": 1, "color": "#4AABE3"})
    pictures = [{"name": name, "data": traces(i), "traces": [0, 1]} for i, name in enumerate(names)]
    return go.Figure([*traces(0), path], layout | {"showlegend": False, "height": 560}, pictures)
