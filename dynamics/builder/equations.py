"""What are a mechanism's equations, in symbols? The engine's own M and V, read out of their graphs.

    M(q) q̈ + C(q, q̇) q̇ + G(q) + spring(q) + friction(q̇) = τ + applied + Φ_qᵀ λ

`crba` and `gravity_energy` are run on symbols, as always. Then T = ½ q̇ᵀ M q̇, G = ∂V/∂q, and C has Christoffel's form.

A prescribed motion makes T = ½ q̇ᵀ M q̇ + bᵀ q̇ + T₀. Lagrange's equations then add ∂M/∂t + ∂b/∂q − (∂b/∂q)ᵀ to C, and
∂b/∂t − ∂T₀/∂q to G.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import Any, TypeAlias

import casadi as ca
import sympy as sp

from dynamics.builder.attachments import Point
from dynamics.builder.cells import Cell
from dynamics.builder.links import Description
from dynamics.builder.polynomials import Algebra, Polynomial, too_long
from dynamics.builder.regression import parameters
from dynamics.builder.table import read_table
from dynamics.crba import crba
from dynamics.energy import gravity_energy, kinetic_energy, potential_energy
from dynamics.errors import InputError
from dynamics.forces import element_force, unknown_in, with_torques
from dynamics.formulas.names import typeset
from dynamics.identification.identifiability import base_parameters
from dynamics.identification.regressor import regressor
from dynamics.kinematics import geometric_jacobian, point_position
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.tracing import Expr, graph
from dynamics.tracing.graphs import in_expressions
from dynamics.tracing.numbers import Number
from dynamics.tracing.tape import record
from dynamics.work import cached_property

BUDGET = 2.5e7  # products of terms: some seconds
_BUDGET_OF_A_TABLE = 9e6  # enough for four joints in space with every length, mass and moment named
_MOST_JOINTS = 12
Reading: TypeAlias = Callable[..., list[Expr]]  # of the model, the tip, q, q̇ and q̈


@dataclass(frozen=True, repr=False)
class Equations:
    """SymPy expressions. Vectors are columns."""

    t: Any
    q: Any  # each is numbered as its row, so a joint with a position formula leaves a gap
    qd: Any
    qdd: Any
    T: Any
    V: Any  # of gravity and the springs
    M: Any
    C: Any
    G: Any
    spring: Any
    friction: Any
    applied: Any  # the typed torques and forces
    joints: Any  # the positions of all of them
    Phi: Any  # the pins' gaps in world axes, without the rows that are always zero
    Phi_q: Any
    centres: list[Any]  # each body's centre of mass, in the world
    J: Any  # of the tip, if one was asked for
    regression: Callable[[], tuple[Any, Any]]  # it is slow, so it waits until Y or a is asked for

    @cached_property
    def _regressed(self) -> tuple[Any, Any]:
        return self.regression()

    @property
    def Y(self) -> Any:
        """The regressor: M q̈ + C q̇ + G = Y a."""
        return self._regressed[0]

    @property
    def a(self) -> Any:
        """The base parameters."""
        return self._regressed[1]

    @property
    def parts(self) -> dict[str, Any]:
        """The results that this mechanism has, by the names under which they are printed."""
        more = {"tau_k": self.spring, "tau_f": self.friction, "Q": self.applied, "Phi": self.Phi, "Phi_q": self.Phi_q}
        return {name: getattr(self, name) for name in "TVMCG"} | {name: x for name, x in more.items() if any(x)}

    def latex(self) -> str:
        dots = {x: rf"\dot{{q}}_{{{x.name[2:]}}}" for x in self.qd}
        lines = [f"{typeset(name)} &= {sp.latex(part, symbol_names=dots)}" for name, part in self.parts.items()]
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {part}" for name, part in self.parts.items())


def _graph(
    source: Model | Description, n: int, names: Sequence[str], read: Reading, tip: Sequence[Cell] | None = None
) -> ca.Function:
    """From t, q, q̇, q̈ and the parameters to what is `read` out."""
    with record() as tape:
        inputs = ca.vertcat(*tape.add("given", 1 + 3 * n + len(names), False))
        t, q, v, a, named = ca.vertsplit(inputs, [0, 1, 1 + n, 1 + 2 * n, 1 + 3 * n, inputs.shape[0]])
        values = {name: Number(symbol) for name, symbol in zip(names, named.elements(), strict=True)}
        model = source.build(values) if isinstance(source, Description) else source
        point = Point(len(model.bodies) - 1, tuple(tip)).on_body(model.frames, values)[1] if tip else None
        model, at = in_expressions((model, point))
        return graph([inputs], read(model.after(t), at, q, v, a))


def _terms(model: Model, tip: Expr | None, q: Expr, v: Expr, a: Expr) -> list[Expr]:
    nothing = ca.SX(0, 1)
    speeds = model.split_rates(q, v)
    model = with_torques(model, [-each.level * ca.sign(speeds[each.body]) for each in unknown_in(model)])
    outputs = [crba(model, q), potential_energy(model, q), gravity_energy(model, q)]
    outputs += [-element_force(model, q, v, "spring"), -element_force(model, q, v, "friction")]
    outputs += [element_force(model, q, v, "external"), model.joints(q)]
    outputs.append(model.loops.gaps(model, q) if model.loops else nothing)
    T = kinetic_energy(model, q, v) if model.prescribed else ca.SX(0)
    outputs += ca.substitute([ca.gradient(T, v), T], [v], [ca.SX.zeros(model.nv)])
    if tip is None:
        return [*outputs, nothing, nothing]
    centres = [point_position(model, i, body.inertia.com, q) for i, body in enumerate(model.bodies)]
    return [*outputs, geometric_jacobian(model, len(model.bodies) - 1, tip, q), ca.horzcat(*centres)]


def _regressed(columns: list[int], rotor: bool, model: Model, _: None, q: Expr, v: Expr, a: Expr) -> list[Expr]:
    return [rnea(model, q, v, a), *ca.horzsplit(regressor(model, False, rotor, q, v, a)[:, columns])]


def _christoffel(M: list[list[Polynomial]], q: Sequence[Any], qd: list[Polynomial]) -> list[Polynomial]:
    """C_ij = Σ_k ½ (∂M_ij/∂q_k + ∂M_ik/∂q_j − ∂M_jk/∂q_i) q̇_k, row by row."""
    n = len(q)
    slope = {(i, j, k): M[i][j].derivative(q[k]) for i, j, k in product(range(n), repeat=3) if i <= j}
    slope |= {(j, i, k): found for (i, j, k), found in slope.items()}
    entries = []
    for i, j in product(range(n), repeat=2):
        terms = [(slope[i, j, k] + slope[i, k, j] - slope[j, k, i]).scaled(0.5) * qd[k] for k in range(n)]
        entries.append(sum(terms[1:], terms[0]))
    return entries


def _time_apart(entry: Any, t: Any) -> Any:
    """With sin ωt sin q in place of cos(ωt − q) and cos(ωt + q), if that is shorter."""
    mixed = [wave for wave in entry.atoms(sp.sin, sp.cos) if wave.has(t) and wave.args[0].is_Add]
    if not mixed or sp.count_ops(entry) > 100:
        return entry
    apart = sp.expand(entry.xreplace({wave: sp.expand_trig(wave) for wave in mixed}))
    return min(entry, apart, key=sp.count_ops)


class _Symbols:
    """Those of a mechanism, and the polynomials that they are as its graph's inputs."""

    def __init__(self, rows: Sequence[int], names: Sequence[str], budget: float) -> None:
        self.t = sp.Symbol("t")
        self.q, self.qd, self.qdd = ([sp.Symbol(f"{stem}{i + 1}") for i in rows] for stem in ("q", "qd", "qdd"))
        self.state = frozenset([*self.q, *self.qd, *self.qdd, *([] if "t" in names else [self.t])])
        self.algebra = Algebra(budget)
        for coordinate in self.q:  # these come first in an angle
            self.algebra.key(coordinate, turning=True)
        every = (self.t, *self.q, *self.qd, *self.qdd, *map(sp.Symbol, names))
        self.inputs = [self.algebra.symbol(symbol) for symbol in every]

    def matrix(self, entries: Sequence[Polynomial], columns: int = 1) -> Any:
        written = [entry.in_sympy(self.state) for entry in entries]
        return sp.Matrix(len(entries) // columns, columns, written)


def _regression(source: Model | Description, rows: Sequence[int], budget: float) -> tuple[Any, Any]:
    values = source.typical_values() if isinstance(source, Description) else {}
    model = source.build(values) if isinstance(source, Description) else source
    rotor = any(body.rotor for body in model.bodies)
    read = partial(_regressed, base_parameters(model, rotor=rotor).columns.tolist(), rotor)
    symbols = _Symbols(rows, list(values), budget)
    torques, *Y = symbols.algebra.play(_graph(source, len(rows), list(values), read), symbols.inputs)
    entries = [entry for column in Y for entry in column]
    symbols.algebra.afford_writing(4 * [*torques, *entries])
    a = parameters(Y, torques, symbols.state, {sp.Symbol(name): value for name, value in values.items()})
    return symbols.matrix(entries, len(rows)).T, a


def derive(source: Model | Description, tip: Sequence[Cell] | None = None, budget: float = BUDGET) -> Equations:
    """With a `tip`, a point in the last link's frame, also its Jacobian and the centres of mass."""
    if isinstance(source, Model) and source.description:
        source = source.description
    if isinstance(source, Description):
        rows, own = source.coordinates, source.names
    else:
        rows, own = list(range(source.nv if source.nq == source.nv else 0)), []
    if not rows:
        raise InputError("formulas need a free joint that turns or slides, and no floating one", code="no_formulas")
    n = len(rows)
    if n > _MOST_JOINTS:
        raise too_long()
    names = list(dict.fromkeys([*own, *(name for part in tip or () for name in part.names)]))
    symbols = _Symbols(rows, names, budget)
    algebra, matrix, t, q, qd = symbols.algebra, symbols.matrix, symbols.t, symbols.q, symbols.qd
    read = algebra.play(_graph(source, n, names, _terms, tip), symbols.inputs)
    M, (V,), (V_gravity,), spring, friction, applied, joints, gaps, b, (T_rest,), J, centres = read
    algebra.afford_writing([*M, V, *J, *centres])
    C = _christoffel([M[i * n : (i + 1) * n] for i in range(n)], q, [algebra.symbol(rate) for rate in qd])
    G = [(V_gravity - T_rest).derivative(coordinate) for coordinate in q]
    if t in symbols.state:
        for i, j in product(range(n), repeat=2):
            C[i * n + j] += M[i * n + j].derivative(t) + b[i].derivative(q[j]) - b[j].derivative(q[i])
        G = [G_i + b_i.derivative(t) for G_i, b_i in zip(G, b, strict=True)]
    Phi = [gap for gap in gaps if gap.terms]
    algebra.afford_writing([*M, V, *J, *centres, *C, *G, *spring, *friction, *applied])

    mass = matrix(M, n)
    pairs = [(i, j) for i in range(n) for j in range(i, n)]
    T = sp.Add(*[sp.Mul(sp.S.Half if i == j else 1, mass[i, j], qd[i] * qd[j]) for i, j in pairs])
    where = matrix(centres, 3)
    return Equations(
        t=t,
        q=sp.Matrix(q),
        qd=sp.Matrix(qd),
        qdd=sp.Matrix(symbols.qdd),
        T=T + matrix(b).dot(qd) + matrix([T_rest])[0],
        V=matrix([V])[0],
        M=mass,
        C=matrix(C, n),
        G=matrix(G).applyfunc(lambda entry: _time_apart(entry, t)),
        spring=matrix(spring),
        friction=matrix(friction),
        applied=matrix(applied),
        joints=matrix(joints),
        Phi=matrix(Phi),
        Phi_q=matrix([gap.derivative(coordinate) for gap in Phi for coordinate in q], n),
        centres=[where.row(i).T for i in range(where.rows)],
        J=matrix(J, 6).T,
        regression=partial(_regression, source, rows, budget),
    )


@lru_cache(32)
def equations_of(source: str) -> Equations:
    """Of the table with this text. They are the same whatever its names' values."""
    table = read_table(source)
    return derive(table.description, table.tip, _BUDGET_OF_A_TABLE)
