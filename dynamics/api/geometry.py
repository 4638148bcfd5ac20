"""Where is a link, how fast does it move, and what are its equations?"""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.checked_terms import at_once, checked, checked_states
from dynamics.errors import InputError, three_numbers
from dynamics.kinematics import geometric_jacobian, poses
from dynamics.model import WORLD, Frame, Model, check_model
from dynamics.tracing import Array, Expr, matrix

_ORIGIN = np.zeros(3)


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


def _transform(model: Model, body: int, R_BL: Expr, p_BL: Expr, q: Expr, point: Expr) -> Expr:
    """The link's frame L is fixed in the frame B of a body."""
    R_WB, p_WB = (ca.SX.eye(3), ca.SX(3, 1)) if body == WORLD else poses(model, q)[body]
    position = p_WB + R_WB @ (p_BL + R_BL @ point)
    return ca.vertcat(ca.horzcat(R_WB @ R_BL, position), ca.SX([[0, 0, 0, 1]]))


def _jacobian(model: Model, body: int, R_BL: Expr, p_BL: Expr, q: Expr, point: Expr) -> Expr:
    return matrix(ca.SX(6, model.nv) if body == WORLD else geometric_jacobian(model, body, p_BL + R_BL @ point, q))


def _of_a_point(
    function: Callable[..., Expr], model: Model, q: ArrayLike, link: int | str, point: ArrayLike, t: ArrayLike
) -> Array:
    key: Any = (function, link, type(link))  # 1.0 equals 1, but is no link
    found = at_once(model, key, t, q, point)
    if found is None:
        frame = frame_of(model, link)
        in_link = three_numbers("point", point)
        (position,) = checked_states(model, q=q)
        return checked(function, model, key, (frame.body, frame.R, frame.p), t, position, in_link)
    return found


def forward_kinematics(
    model: Model, q: ArrayLike, link: int | str = -1, point: ArrayLike = _ORIGIN, t: ArrayLike = 0
) -> Array:
    """The 4×4 transform in the world of a link's frame, moved to a `point` of that link.

    >>> import dynamics as dyn
    >>> dyn.forward_kinematics(dyn.two_link_arm(), [0, np.pi / 2], point=(0.4, 0, 0))[:3, 3].round(9)
    array([0.5, 0.4, 0. ])
    """
    return _of_a_point(_transform, model, q, link, point, t)


def jacobian(model: Model, q: ArrayLike, link: int | str = -1, point: ArrayLike = _ORIGIN, t: ArrayLike = 0) -> Array:
    """The 6×n matrix that gives that point's velocity and then the link's angular velocity, both in world axes."""
    return _of_a_point(_jacobian, model, q, link, point, t)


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
