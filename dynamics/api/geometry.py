"""Where is a link, how fast does it move, and what are its equations?"""

from numbers import Integral
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.checked_terms import checked_result, checked_states, checked_times
from dynamics.errors import InputError, three_numbers
from dynamics.kinematics import geometric_jacobian, poses
from dynamics.model import WORLD, Frame, Model, check_model
from dynamics.tracing import Array, Expr, matrix, numeric


def frame_of(model: Model, link: int | str) -> Frame:
    """A number counts the moving links from 0, or from −1 backward. A name may be of any link or joint."""
    check_model(model)
    named = {frame.name: frame for frame in model.frames}
    moving = [named.get(body.name, Frame(body.name, i, np.eye(3), np.zeros(3))) for i, body in enumerate(model.bodies)]
    joints = {body.joint_name or body.name: frame for body, frame in zip(model.bodies, moving, strict=True)}
    named = joints | {frame.name: frame for frame in moving} | named
    if isinstance(link, str) and link in named:
        return named[link]
    if isinstance(link, Integral) and -len(moving) <= int(link) < len(moving):
        return moving[int(link)]
    message = f"link must be from {-len(moving)} to {len(moving) - 1}, or one of {', '.join(named)}; not {link!r}"
    raise InputError(message, code="no_such_link")


def _transform(model: Model, body: int, q: Expr, t: Expr) -> Expr:
    if body == WORLD:
        return ca.SX.eye(4)
    R, p = poses(model.after(t), q)[body]
    return ca.vertcat(ca.horzcat(R, p), ca.SX([[0, 0, 0, 1]]))


def _jacobian(model: Model, body: int, point: Expr, q: Expr, t: Expr) -> Expr:
    return matrix(ca.SX(6, model.nv) if body == WORLD else geometric_jacobian(model.after(t), body, point, q))


def forward_kinematics(
    model: Model, q: ArrayLike, link: int | str = -1, point: ArrayLike = (0, 0, 0), t: ArrayLike = 0
) -> Array:
    """The 4×4 transform in the world of a link's frame, moved to a `point` of that link.

    >>> import dynamics as dyn
    >>> dyn.forward_kinematics(dyn.two_link_arm(), [0, np.pi / 2], point=(0.4, 0, 0))[:3, 3].round(9)
    array([0.5, 0.4, 0. ])
    """
    frame = frame_of(model, link)
    offset = np.eye(4)
    offset[:3, :3] = frame.R
    offset[:3, 3] = frame.p + frame.R @ three_numbers("point", point)
    (position,) = checked_states(model, q=q)
    return checked_result(model, numeric(_transform, model, frame.body)(position, checked_times(t, position))) @ offset


def jacobian(model: Model, q: ArrayLike, link: int | str = -1, point: ArrayLike = (0, 0, 0), t: ArrayLike = 0) -> Array:
    """The 6×n matrix that gives that point's velocity and then the link's angular velocity, both in world axes."""
    frame = frame_of(model, link)
    in_body = frame.p + frame.R @ three_numbers("point", point)
    (position,) = checked_states(model, q=q)
    return checked_result(model, numeric(_jacobian, model, frame.body, in_body)(position, checked_times(t, position)))


def equations_of_motion(model: Model) -> Any:
    """SymPy's `.M`, `.C`, `.G`, `.T` and `.V` in the symbols `.q` and `.qd`, and in the model's names if it has any.

    It also has the `.applied` forces, the loops' `.Phi` and `.Phi_q`, and the regressor `.Y` with its parameters `.a`.

    >>> import dynamics as dyn
    >>> dyn.equations_of_motion(dyn.mechanism([dyn.link("R", "y", mass="m", com=(0, 0, "-l"))], m=1, l=2)).G[0]
    9.81*l*m*sin(q1)
    """
    from dynamics.builder.equations import derive  # only now, since SymPy is slow to load

    check_model(model)
    return derive(model)
