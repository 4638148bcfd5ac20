"""What the stage draws."""

import numpy as np

from dynamics.measured.flight_logs.comparison import FlightStudy, Prediction
from dynamics.measured.flight_logs.record import Track
from dynamics.rigid_body.frames import to_display
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Line, Shape, Trail, View
from pages.kit.for_scenes.aircraft import compass, floor, quadrotor_shapes
from pages.kit.text import Text
from pages.lessons.flight_log.model import is_own


def view(v: Values, study: FlightStudy, track: Track, model: Prediction, text: Text) -> View:
    """The aircraft is drawn at a size that suits the view, since a log does not give its own."""
    logged, extent = to_display(track.position), np.ptp(track.position, axis=0)
    if v.view == "follow":
        reach = max(0.8, 0.3 * float(np.linalg.norm(track.velocity, axis=1).max()))
        centre, arm = logged, 0.36 * reach
    else:
        reach = max(0.8, 0.6 * float(np.linalg.norm(extent)))
        centre, arm = (logged.max(axis=0) + logged.min(axis=0)) / 2, 0.16 * reach
    ground = max(track.position[:, 2].max(), study.track.position[0, 2]) if is_own(v) else 0.0
    shapes: list[Shape] = [
        floor(ground, reach / 2, 2 * reach),
        Line(logged[::2], 1, colour="faint"),
        Trail(logged, 2.0, colour="body", opacity=0.5),
    ]
    for name, colour, pose in (("model", "compared", model), ("logged", "structure", track)):
        shapes += quadrotor_shapes(pose.R, pose.position, arm, colour, 1.0 if pose is track else 0.55, name)
        up = to_display(-2.2 * arm * pose.R[:, :, 2])
        shapes.append(Arrow(to_display(pose.position), up, 3, colour=colour, name=name))
    return View([*shapes, *compass()], reach, centre, (215, 22), "" if is_own(v) else text("labels.simulated"), -ground)
