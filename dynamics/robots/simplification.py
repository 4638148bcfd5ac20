"""What can a SCARA's controller leave out of its model, and how much arithmetic does that save?

All four axes are vertical, so the arm is planar and the lift only raises a weight. With absolute link rates w and
accelerations α, and for each pair of links a < b at an angle φ to each other,

    P = lₐ (MX_b cos φ − MY_b sin φ)        Nₐ = ZZₐ αₐ + Σ (P α_b − Q w_b²)
    Q = lₐ (MX_b sin φ + MY_b cos φ)        N_b = ZZ_b α_b + Σ (P αₐ + Q wₐ²)

joint i supplies the sum of N from link i outward, and the lift M4 (q̈₄ + g). Only eight numbers of the forty appear.
"""

from dataclasses import dataclass, replace
from itertools import accumulate, combinations, combinations_with_replacement

import casadi as ca
import numpy as np

from dynamics.checked_terms import gravity_torque, mass_matrix
from dynamics.equations import inertial_torque, velocity_torque
from dynamics.inertia import Inertia
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.robots.robot import carrying
from dynamics.tracing import Array, Expr, count_operations

# The speed terms q̇ᵢ q̇ⱼ that each choice keeps, with joints counted from 0.
_PAIRS = tuple(combinations_with_replacement(range(3), 2))
KEPT = {
    "all": _PAIRS,
    "products": tuple((i, j) for i, j in _PAIRS if i != j),
    "squares": tuple((i, j) for i, j in _PAIRS if i == j),
    "q1q2": ((0, 1),),
    "none": (),
}


class TorqueLaw:
    """One way to compute the torques, as a frozen dataclass."""

    def torque(self, q: Expr, v: Expr, a: Expr) -> Expr:
        raise NotImplementedError

    def torque_without_speeds(self, q: Expr, v: Expr, a: Expr) -> Expr:
        return self.torque(q, ca.SX(*v.shape), a)

    def operations(self, speeds: bool = True) -> int:
        kind = type(self)
        return count_operations(kind.torque if speeds else kind.torque_without_speeds, (self,), (4, 4, 4))


@dataclass(frozen=True)
class Recursion(TorqueLaw):
    """Newton-Euler. With a `lift_mass`, the model is the three turning axes, and the lift is computed on its own."""

    model: Model
    lift_mass: float | None = None

    def torque(self, q: Expr, v: Expr, a: Expr) -> Expr:
        if self.lift_mass is None:
            return rnea(self.model, q, v, a)
        lift = self.lift_mass * (a[3] - self.model.gravity[2])
        return ca.vertcat(rnea(self.model, q[:3], v[:3], a[:3], gravity=False), lift)


@dataclass(frozen=True, eq=False)
class Minimal(TorqueLaw):
    """The equations at the top, in the eight base parameters. A zero among them costs nothing."""

    lengths: Array
    ZZ: Array  # of links 1 to 3
    MX: Array  # of links 2 and 3
    MY: Array
    M4: float
    g: float
    kept: str

    def torque(self, q: Expr, v: Expr, a: Expr) -> Expr:
        w, alpha = list(accumulate(v[i] for i in range(3))), list(accumulate(a[i] for i in range(3)))
        squared = [w[k] ** 2 if self.kept == "all" else self._kept_part(v, k) for k in range(3)]
        N = [self.ZZ[k] * alpha[k] for k in range(3)]
        for i, j in combinations(range(3), 2):
            phi, MX, MY = ca.sum1(q[i + 1 : j + 1]), self.MX[j - 1], self.MY[j - 1]
            P = self.lengths[i] * (MX * ca.cos(phi) - MY * ca.sin(phi))
            Q = self.lengths[i] * (MX * ca.sin(phi) + MY * ca.cos(phi))
            N[i] += P * alpha[j] - Q * squared[j]
            N[j] += P * alpha[i] + Q * squared[i]
        return ca.vertcat(N[0] + (N[1] + N[2]), N[1] + N[2], N[2], self.M4 * (a[3] + self.g))

    def _kept_part(self, v: Expr, k: int) -> Expr:
        """Of w_k² = (q̇₀ + … + q̇_k)²."""
        return sum(((1 + (i != j)) * v[i] * v[j] for i, j in KEPT[self.kept] if j <= k), ca.SX(0))


@dataclass(frozen=True, eq=False)
class Independent(TorqueLaw):
    """Each motor drives a constant inertia and a constant weight, and knows nothing of the others."""

    inertia: Array
    weight: Array

    def torque(self, q: Expr, v: Expr, a: Expr) -> Expr:
        return self.inertia * a + self.weight


def without_products(model: Model) -> Model:
    """The model with each link's inertia tensor cut down to its diagonal."""
    inertias = [Inertia(b.inertia.mass, b.inertia.com, b.inertia.tensor.diagonal()) for b in model.bodies]
    return replace(model, bodies=tuple(replace(b, inertia=I) for b, I in zip(model.bodies, inertias, strict=True)))


def diagonal_counts(model: Model) -> tuple[int, int]:
    """Newton-Euler's operations with the model's tensors, and with their diagonals."""
    full, diagonal = (count_operations(rnea, (m,), (model.nv,) * 3) for m in (model, without_products(model)))
    return full, diagonal


def _turning_axes(model: Model) -> Model:
    """The quill slides along the wrist's axis, so for the turning joints it may as well be welded there."""
    quill = model.bodies[3]
    return carrying(replace(model, bodies=model.bodies[:3]), 2, quill.inertia.moved(quill.rotation, quill.origin))


def minimal(model: Model, kept: str = "all") -> Minimal:
    """Each link takes the mass of all beyond it, as a point at its far joint."""
    bodies = _turning_axes(model).bodies
    lumped = [body.inertia for body in bodies]
    for i in (2, 1):
        lumped[i - 1] += Inertia(lumped[i].mass, bodies[i].origin)
    ZZ = np.array([inertia.tensor_about(np.zeros(3))[2, 2] for inertia in lumped])
    MX, MY, _ = np.array([inertia.mass * inertia.com for inertia in lumped[1:]]).T
    lengths = np.array([body.origin[0] for body in bodies[1:]])
    return Minimal(lengths, ZZ, MX, MY, model.bodies[3].inertia.mass, float(-model.gravity[2]), kept)


@dataclass(frozen=True)
class Switches:
    """What to leave out. Picking among the speed terms needs them written out, so it implies the minimal form."""

    diagonal: bool = False
    lift: bool = False
    minimal: bool = False
    independent: bool = False
    terms: str = "all"
    threshold: float = 0.0  # rad/s: no speed terms while every turning joint is slower than this

    def law(self, model: Model, usual_pose: Array) -> TorqueLaw:
        model = without_products(model) if self.diagonal else model
        if self.independent:
            return Independent(mass_matrix(model, usual_pose).diagonal(), gravity_torque(model, usual_pose))
        if self.minimal or self.terms != "all":
            return minimal(model, self.terms)
        if self.lift:
            return Recursion(_turning_axes(model), model.bodies[3].inertia.mass)
        return Recursion(model)


def single_terms(model: Model, q: Expr, v: Expr, a: Expr) -> dict[str, Expr]:
    """The torques of each acceleration ("a1") and each pair of speeds ("v12") of the turning joints, on its own."""
    unit = [ca.SX.eye(4)[:, i] for i in range(3)]
    terms = {f"a{i + 1}": inertial_torque(model, q, unit[i] * a[i]) for i in range(3)}
    alone = [velocity_torque(model, q, unit[i] * v[i]) for i in range(3)]
    for i, j in _PAIRS:
        both = velocity_torque(model, q, unit[i] * v[i] + unit[j] * v[j])
        terms[f"v{i + 1}{j + 1}"] = alone[i] if i == j else both - alone[i] - alone[j]
    return terms
