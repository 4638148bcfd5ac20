"""What are a mechanism's equations, in symbols? The engine's own M and V, read out of their graphs.

    M(q) q̈ + C(q, q̇) q̇ + G(q) + spring(q) + friction(q̇) = τ

`crba` and `gravity_energy` are run on symbols, as always. Then T = ½ q̇ᵀ M q̇, G = ∂V/∂q, and C has Christoffel's form.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import casadi as ca
import sympy as sp

from dynamics.builder.cells import Cell
from dynamics.builder.links import Description
from dynamics.builder.polynomials import Algebra, Polynomial, too_long
from dynamics.builder.table import read_table
from dynamics.crba import crba
from dynamics.energy import gravity_energy, potential_energy
from dynamics.errors import InputError
from dynamics.forces import element_force
from dynamics.kinematics import geometric_jacobian, point_position
from dynamics.model import Model
from dynamics.tracing import as_array, graph
from dynamics.tracing.graphs import in_expressions
from dynamics.tracing.numbers import Number
from dynamics.tracing.tape import record

BUDGET = 2.5e7  # products of terms: some seconds
_BUDGET_OF_A_TABLE = 9e6  # enough for four joints in space with every length, mass and moment named
_MOST_JOINTS = 12


@dataclass(frozen=True, repr=False)
class Equations:
    """SymPy expressions. Vectors are columns."""

    q: Any
    qd: Any
    qdd: Any
    T: Any
    V: Any  # of gravity and the springs
    M: Any
    C: Any
    G: Any
    spring: Any
    friction: Any
    centres: list[Any]  # each body's centre of mass, in the world
    J: Any  # of the tip, if one was asked for

    def _lines(self) -> dict[str, Any]:
        lines = {"T": self.T, "V": self.V, "M": self.M, "C": self.C, "G": self.G}
        return lines | {name: part for name in ("spring", "friction") if any(part := getattr(self, name))}

    def latex(self) -> str:
        dots = {x: rf"\dot{{q}}_{{{i}}}" for i, x in enumerate(self.qd, 1)}
        heads = {"spring": r"\tau_k", "friction": r"\tau_f"}
        lines = [
            f"{heads.get(name, name)} &= {sp.latex(part, symbol_names=dots)}" for name, part in self._lines().items()
        ]
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {part}" for name, part in self._lines().items())


def _graph(source: Model | Description, n: int, names: Sequence[str], tip: Sequence[Cell] | None) -> ca.Function:
    """From q, q̇ and the parameters to all that is read out."""
    with record() as tape:
        inputs = ca.vertcat(*tape.add("given", 2 * n + len(names), False))
        q, v, parameters = ca.vertsplit(inputs, [0, n, 2 * n, inputs.shape[0]])
        values = {name: Number(symbol) for name, symbol in zip(names, parameters.elements(), strict=True)}
        model = source.build(values) if isinstance(source, Description) else source
        point = as_array([0, 0, 0])
        if tip:
            point = model.frames[-1].p + model.frames[-1].R @ as_array([part.value(values) for part in tip])
        model, at = in_expressions((model, point))
        centres = [point_position(model, i, body.inertia.com, q) for i, body in enumerate(model.bodies)]
        outputs = [crba(model, q), potential_energy(model, q), gravity_energy(model, q)]
        outputs += [-element_force(model, q, v, "spring"), -element_force(model, q, v, "friction")]
        outputs.append(geometric_jacobian(model, len(model.bodies) - 1, at, q) if tip else ca.SX(0, 1))
        return graph([inputs], [*outputs, ca.horzcat(*centres) if tip else ca.SX(0, 1)])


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


def derive(source: Model | Description, tip: Sequence[Cell] | None = None, budget: float = BUDGET) -> Equations:
    """With a `tip`, a point in the last link's frame, also its Jacobian and the centres of mass."""
    if isinstance(source, Model) and source.description:
        source = source.description
    if isinstance(source, Description):
        n, own = len(source.links), source.names
    elif source.nq == source.nv > 0:
        n, own = source.nv, []
    else:
        raise InputError("formulas need joints that turn or slide, and no floating one", code="no_formulas")
    if n > _MOST_JOINTS:
        raise too_long()
    names = list(dict.fromkeys([*own, *(name for part in tip or () for name in part.names)]))
    q, qd, qdd = (sp.symbols(f"{stem}1:{n + 1}") for stem in ("q", "qd", "qdd"))
    algebra = Algebra(budget)
    for coordinate in q:  # these come first in an angle
        algebra.key(coordinate, turning=True)
    inputs = [algebra.symbol(symbol) for symbol in (*q, *qd, *map(sp.Symbol, names))]
    M, (V,), (V_gravity,), spring, friction, J, centres = algebra.play(_graph(source, n, names, tip), inputs)
    algebra.afford_writing([*M, V, *J, *centres])
    C = _christoffel([M[i * n : (i + 1) * n] for i in range(n)], q, inputs[n : 2 * n])
    G = [V_gravity.derivative(coordinate) for coordinate in q]
    algebra.afford_writing([*M, V, *J, *centres, *C, *G])

    def matrix(entries: list[Polynomial], columns: int = 1) -> Any:
        written = [entry.in_sympy(frozenset((*q, *qd))) for entry in entries]
        return sp.Matrix(len(entries) // columns, columns, written)

    mass = matrix(M, n)
    pairs = [(i, j) for i in range(n) for j in range(i, n)]
    T = sp.Add(*[sp.Mul(sp.S.Half if i == j else 1, mass[i, j], qd[i] * qd[j]) for i, j in pairs])
    where = matrix(centres, 3)
    return Equations(
        q=sp.Matrix(q),
        qd=sp.Matrix(qd),
        qdd=sp.Matrix(qdd),
        T=T,
        V=matrix([V])[0],
        M=mass,
        C=matrix(C, n),
        G=matrix(G),
        spring=matrix(spring),
        friction=matrix(friction),
        centres=[where.row(i).T for i in range(where.rows)],
        J=matrix(J, 6).T,
    )


@lru_cache(32)
def equations_of(source: str) -> Equations:
    """Of the table with this text. They are the same whatever its names' values."""
    table = read_table(source)
    return derive(table.description, table.tip, _BUDGET_OF_A_TABLE)
