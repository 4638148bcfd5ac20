"""Which parameters can the torques reveal? As many as Y has independent columns.

A column of zeros belongs to a parameter that no torque depends on. A column that is a mix of others belongs to one
that only ever appears together with theirs. Keeping the independent columns Y_b, and writing every column as a mix of
them, Y = Y_b K, gives

    τ = Y π = Y_b (K π),

and the entries of K π are the base parameters. Nothing is lost: the torques are exactly the same.

Cost: Y at a few dozen random states, and one QR factorisation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dynamics.errors import InputError, finite
from dynamics.identification.regressor import moving, parameter_names, regressor, regressor_rows, standard_parameters
from dynamics.joints import Prismatic
from dynamics.model import GRAVITY, Model, check_model
from dynamics.tracing import Array, Expr, matrix, numeric

TOLERANCE = 3e-3  # a column this close to the others counts as dependent: files write π/2 as 1.57
MAX_JOINTS = 40
UNITS = dict.fromkeys(("XX", "XY", "XZ", "YY", "YZ", "ZZ", "IA"), "kg·m²") | dict.fromkeys(("MX", "MY", "MZ"), "kg·m")
UNITS |= {"M": "kg", "FV": "N·m·s", "FC": "N·m"}
_SLIDING_UNITS = {"IA": "kg", "FV": "N·s/m", "FC": "N"}


@dataclass(frozen=True, eq=False)
class BaseParameters:
    """The combinations of parameters that joint torques reveal. `len()` counts them, and iterating spells them out."""

    names: list[str]  # each as a sum, such as "ZZ1 + 0.25 M2"
    values: Array  # K π, for the masses that the model has
    units: list[str]
    standard: list[str] = field(repr=False)  # the name of every entry of π
    columns: NDArray[np.intp] = field(repr=False)  # the columns of Y that are kept
    combinations: Array = field(repr=False)  # K
    singular_values: Array = field(repr=False)  # of Y without units, as fractions of the largest
    scales: Array = field(repr=False)  # each kept column's RMS in a lively motion of this mechanism

    def __len__(self) -> int:
        return len(self.columns)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    @property
    def leading(self) -> list[str]:
        """The first term of each sum, which serves as its short name."""
        return [self.standard[column] for column in self.columns]

    @property
    def roles(self) -> list[str]:
        """For each entry of π, whether its column is "kept", "dependent" or "zero"."""
        used = np.count_nonzero(self.combinations, axis=0)
        return ["kept" if k in self.columns else "dependent" if used[k] else "zero" for k in range(len(used))]


def kind_and_number(name: str) -> tuple[str, int]:
    """Split a name such as "ZZ2"."""
    kind, number = re.findall(r"\D+|\d+", name)
    return kind, int(number)


def sliding(model: Model) -> list[bool]:
    """For each coordinate, whether it is a prismatic joint's."""
    slides = np.array([isinstance(body.joint, Prismatic) for body in model.bodies for _ in range(body.joint.nv)])
    return (slides[(model.coupling.A != 0).argmax(axis=0)] if model.coupling else slides).tolist()


def independent_columns(W: Array, tolerance: float) -> NDArray[np.intp]:
    """Gram-Schmidt from the left, so that a link's parameters fold into those of the links nearer the base."""
    basis, kept = np.zeros((len(W), 0)), []
    for k, column in enumerate(W.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)  # twice, against rounding
        if (length := np.linalg.norm(rest)) > tolerance:
            basis = np.column_stack([basis, rest / length])
            kept.append(k)
    return np.array(kept, dtype=np.intp)


def _lively(model: Model, friction: bool, rotor: bool) -> tuple[Array, Array]:
    """Y at random states, and its columns' units in terms of the mechanism's own size and swing time."""
    names = parameter_names(model, friction, rotor)
    offsets = [float(np.linalg.norm(body.origin)) for body in model.bodies[moving(model)[0] + 1 :]]
    size = float(np.mean([offset for offset in offsets if offset > 1e-6] or [1.0]))
    rate = np.sqrt((np.linalg.norm(model.gravity) or GRAVITY) / size)
    rng, rows = np.random.default_rng(0), 30 + 3 * len(names) // model.nv
    q, v, a = rng.uniform(-np.pi, np.pi, (rows, model.nq)), *rng.normal(size=(2, rows, model.nv))
    if model.nq == model.nv:  # a slide moves by about the mechanism's size, where a hinge turns by a radian
        q, v, a = np.where(sliding(model), size, 1) * [q, v, a]
    unit = {"M": size**2, "MX": size, "MY": size, "MZ": size, "FV": 1 / rate, "FC": rate**-2}
    units = np.array([unit.get(kind_and_number(name)[0], 1.0) for name in names]) * rate**2
    if model.placed:  # a formula may have a value only near zero, as the root of l² − q² has
        q = np.vstack([q, q / 10, q / 100])
        v, a = np.tile([v, a], (3, 1))
    Y = regressor_rows(model, q, rate * v, rate**2 * a, friction, rotor, rng.uniform(0, 3, len(q)))
    return Y[np.isfinite(Y).all(axis=(1, 2))].reshape(-1, len(names)), units


def _spelled(row: Array, first: int, names: list[str]) -> str:
    words = [names[first]]
    for k in np.flatnonzero(row):
        if k != first:
            size = f"{abs(row[k]):.4g}"
            words.append(f"{'+' if row[k] > 0 else '−'} {'' if size == '1' else size + ' '}{names[k]}")
    return " ".join(words)


def _unit(model: Model, name: str) -> str:
    kind, number = kind_and_number(name)
    slides = isinstance(model.bodies[moving(model)[number - 1]].joint, Prismatic)
    return _SLIDING_UNITS[kind] if slides and kind in _SLIDING_UNITS else UNITS[kind]


def base_parameters(
    model: Model, *, friction: bool = False, rotor: bool = False, tolerance: float = TOLERANCE
) -> BaseParameters:
    """The combinations of inertial parameters that joint torques can reveal, with friction and rotor inertia if asked.

    >>> import dynamics as dyn
    >>> list(base_parameters(dyn.two_link_arm(l1=0.5)))
    ['ZZ1 + 0.25 M2', 'MX1 + 0.5 M2', 'MY1', 'ZZ2', 'MX2', 'MY2']
    """
    check_model(model)
    if not 0 < finite("tolerance", tolerance) < 1:
        raise InputError("tolerance must lie between 0 and 1", code="bad_tolerance")
    if (count := len(moving(model))) > MAX_JOINTS:
        message = f"base parameters are found for up to {MAX_JOINTS} moving joints, and this mechanism has {count}"
        raise InputError(message, code="too_many_to_identify", limit=MAX_JOINTS, count=count)
    friction, rotor, nothing = bool(friction), bool(rotor), np.zeros(0)
    if not (count and model.nv):
        return BaseParameters([], nothing, [], [], np.zeros(0, np.intp), np.zeros((0, 0)), nothing, nothing)

    names, (Y, units) = parameter_names(model, friction, rotor), _lively(model, friction, rotor)
    W = np.linalg.qr(Y / units, mode="r") / np.sqrt(len(Y) / model.nv)  # the same columns, in fewer rows
    kept = independent_columns(W, tolerance)
    K = np.linalg.lstsq(W[:, kept], W, rcond=None)[0]
    slack = 1e-9 + 3 * np.linalg.norm(W - W[:, kept] @ K, axis=0).max()  # rounding, ours and the file's
    K[np.abs(K) * np.linalg.norm(W[:, kept], axis=0)[:, None] < min(slack, tolerance)] = 0
    K *= units / units[kept, None]
    singular = np.linalg.svd(W, compute_uv=False)
    return BaseParameters(
        names=[_spelled(row, first, names) for row, first in zip(K, kept, strict=True)],
        values=K @ standard_parameters(model, friction, rotor),
        units=[_unit(model, names[k]) for k in kept],
        standard=names,
        columns=kept,
        combinations=K,
        singular_values=singular / singular[0],
        scales=np.linalg.norm(W[:, kept], axis=0) * units[kept],
    )


def base_regressor(model: Model, columns: tuple[int, ...], rotor: bool, q: Expr, v: Expr, a: Expr) -> Expr:
    """Y_b. Friction's columns come last, so they cost nothing unless they are among `columns`."""
    return regressor(model, True, rotor, q, v, a)[:, list(columns)]


def _base_matrix(model: Model, columns: tuple[int, ...], rotor: bool, q: Expr, v: Expr, a: Expr) -> Expr:
    return matrix(base_regressor(model, columns, rotor, q, v, a))


def base_rows(model: Model, base: BaseParameters, q: Array, v: Array, a: Array) -> Array:
    """Y_b in numbers: (…, joints, base parameters)."""
    return numeric(_base_matrix, model, tuple(base.columns.tolist()), "IA1" in base.standard)(q, v, a)
