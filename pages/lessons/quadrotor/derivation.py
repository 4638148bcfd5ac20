"""The twelve equations and their loads in SymPy, with the numbers of the flight at the cursor."""

from functools import cache
from typing import NamedTuple

import numpy as np
import sympy as sp

from dynamics.analysis.symbolic_lagrange import Symbolic, coordinates, dot, parameters
from dynamics.flight.simulator import Flight, Flown
from dynamics.flight.trim import mixer
from dynamics.systems.quadrotor import AIR_DENSITY, GRAVITY, SPIN
from dynamics.tracing import Array
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.attitude import (
    ANGLES,
    MOMENT,
    NO_PRODUCTS,
    RATES,
    TENSOR,
    assign,
    euler_rows,
    gimbal_axes,
    rate_matrix,
    rotation,
)
from pages.kit.for_tabs.symbolic import aligned, latex, numbers, with_numbers
from pages.lessons.quadrotor.controls import Flying
from pages.lessons.quadrotor.model import flown_with
from pages.lessons.quadrotor.tuning import at_hover

m, g, rho, area = parameters(r"m g \rho {C_D}A")
THRUST, SPEED, DRAG_SIZE = coordinates("T V D")
VELOCITY, DRAG = sp.Matrix(coordinates("u v w")), sp.Matrix(coordinates("D_x D_y D_z"))
TRIM = {
    "D": rho * area * SPEED**2 / 2,
    r"\theta": -sp.atan(DRAG_SIZE / (m * g)),
    "T": sp.sqrt((m * g) ** 2 + DRAG_SIZE**2),
}


class FlightSample(NamedTuple):
    """The sample of a flight that is nearest to the cursor."""

    flight: Flight
    flown: Flown
    row: int

    def __call__(self, name: str) -> Array:
        return self.flown[name][self.row]

    @property
    def moment(self) -> Array:
        return self("differential") + self("reaction") + self("gyroscopic")

    @property
    def values(self) -> dict[Symbolic, float]:
        inertia = self.flight.vehicle.inertia
        given = [(ANGLES, self("angles")), (RATES, self("w")), (VELOCITY, self("v")), (DRAG, self("drag"))]
        given += [(MOMENT, self.moment), (TENSOR, inertia.tensor)]
        values = {symbol: x for symbols, row in given for symbol, x in assign(symbols, row).items()}
        return values | {m: inertia.mass, g: GRAVITY, THRUST: -self("thrust")[2]}


def instant(context: Context[Flying]) -> FlightSample:
    flight, flown = flown_with(context.values)
    return FlightSample(flight, flown, context.row_in(flown.t))


@cache
def twelve(products: bool) -> list[tuple[Symbolic, Symbolic]]:
    """Each equation's left and right side."""
    forces = DRAG - sp.Matrix([0, 0, THRUST]) + m * (rotation().T * sp.Matrix([0, 0, g]) - RATES.cross(VELOCITY))
    return [
        *zip(m * VELOCITY.applyfunc(dot), forces.expand(), strict=True),
        *euler_rows(TENSOR if products else TENSOR.xreplace(NO_PRODUCTS)),
        *zip(ANGLES.applyfunc(dot), rate_matrix() * RATES, strict=True),
        *zip(map(dot, coordinates("x_N x_E x_D")), rotation() * VELOCITY, strict=True),
    ]


def twelve_formulas(now: FlightSample) -> list[tuple[str, str, str]]:
    """Each equation's two sides, and its value."""
    tensor = now.flight.vehicle.inertia.tensor
    values = now.values
    rows = twelve(bool(np.triu(tensor, 1).any()))
    return [(latex(a), latex(b), numbers(float(with_numbers(b, values)), 1e-9)) for a, b in rows]


@cache
def mass_matrix() -> Symbolic:
    return gimbal_axes().T * TENSOR.xreplace(NO_PRODUCTS) * gimbal_axes()


def _loads(now: FlightSample) -> list[Formula]:
    vehicle = now.flight.vehicle
    h = vehicle.rotor_inertia * now("rotors") @ SPIN
    arms = r"\textstyle\sum r \times F"
    return [
        Formula(
            r"T = k_T \sum \Omega_i^2, \qquad F_D = -\tfrac12 \rho\, C_DA\, |v_a|\, v_a",
            rf"k_T = {numbers(vehicle.kT)}, \quad k_Q = {numbers(vehicle.kQ)}"
            rf", \quad J = {numbers(vehicle.rotor_inertia)}"
            rf", \quad T = {numbers(-now('thrust')[2])}, \quad h = {numbers(h)}",
        ),
        Formula(
            rf"{arms} = k_T \sum \Omega_i^2 \begin{{bmatrix}} -y_i \\ x_i \\ 0 \end{{bmatrix}}, \qquad"
            r" M_Q = -\sum s_i \left(k_Q \Omega_i^2 + J \dot\Omega_i\right) \hat z",
            rf"\Omega = {numbers(now('rotors'))}, \quad {arms} = {numbers(now('differential'))}, \quad"
            rf" M_Q = {numbers(now('reaction'))}, \quad M_G = {numbers(now('gyroscopic'))}",
        ),
        Formula(r"M_G = -\omega \times h \hat z, \qquad h = J \sum s_i \Omega_i"),
        Formula(r"\dot\Omega_i = (\Omega_{i,\mathrm{cmd}} - \Omega_i) / \tau", rf"\tau = {numbers(vehicle.lag)}"),
    ]


def _trim(now: FlightSample, speed: float) -> list[Formula]:
    values = {m: now.values[m], g: GRAVITY, rho: AIR_DENSITY, area: now.flight.vehicle.CdA, SPEED: speed}
    values[DRAG_SIZE] = float(with_numbers(TRIM["D"], values))
    drag, pitch, thrust = (float(side.subs(values)) for side in TRIM.values())
    results = [
        rf"V = {numbers(speed)}\ \mathrm{{m/s}}, \qquad D = {numbers(drag)}\ \mathrm{{N}}",
        rf"\theta = {numbers(pitch)}\ \mathrm{{rad}} = {numbers(np.degrees(pitch))}^\circ",
        rf"T = {numbers(thrust)}\ \mathrm{{N}}",
    ]
    equations = [f"{name} = {sp.latex(side, inv_trig_style='full')}" for name, side in TRIM.items()]
    return [Formula(equation, result) for equation, result in zip(equations, results, strict=True)]


def derivation(context: Context[Flying]) -> dict[str, list[Formula]]:
    now = instant(context)
    rows = [Formula(f"{left} = {right}", f"{left} = {value}") for left, right, value in twelve_formulas(now)]
    alpha, beta = (numbers(angle, 1e-9) for angle in np.degrees(now("air_angles")))
    entries = [(i, j, [r"\phi", r"\theta", r"\psi"]) for i in range(3) for j in range(i, 3)]
    masses = [rf"M_{{{names[i]}{names[j]}}} &= {latex(mass_matrix()[i, j])}" for i, j, names in entries]

    def together(group: list[Formula]) -> list[Formula]:
        symbols = aligned(row.symbols.replace("=", "&=") for row in group)
        return [Formula(symbols, r", \qquad ".join(x.numbers for x in group))]

    return {
        "frames": [
            Formula(rf"R = R_z(\psi) R_y(\theta) R_x(\phi) = {latex(rotation())}", f"R = {numbers(now('R'))}"),
            Formula(
                r"v_a = v - R^T v_\mathrm{wind} = V \begin{bmatrix} \cos\alpha \cos\beta \\ \sin\beta \\"
                r" \sin\alpha \cos\beta \end{bmatrix}",
                rf"V = {numbers(now('airspeed'))}, \qquad \alpha = {alpha}^\circ, \qquad \beta = {beta}^\circ",
            ),
        ],
        "loads": _loads(now),
        "newton": together(rows[:3]),
        "euler": [
            Formula(
                r"I \dot\omega + \omega \times I \omega = M = \textstyle\sum r \times F + M_Q + M_G",
                rf"I = {numbers(now.flight.vehicle.inertia.tensor)}, \qquad \dot\omega = {numbers(now('dw'), 1e-9)}",
            ),
            Formula(together(rows[3:6])[0].symbols),
        ],
        "kinematics": together(rows[6:9]) + together(rows[9:]),
        "mass": [
            Formula(
                r"E_\mathrm{kin} = \tfrac12 m\, \dot x^T \dot x + \tfrac12 \dot\eta^T M(\eta)\, \dot\eta,"
                rf" \qquad M = W^T I W, \qquad W = {latex(gimbal_axes())}",
                rf"M(\eta) = {numbers(now('M'))}",
            ),
            Formula(aligned(masses)),
        ],
        "trim": _trim(now, context.values.speed),
        "hover": [
            Formula(f"{name} = {latex(sp.Matrix(np.round(matrix, 9)))}")
            for name, matrix in zip("AB", at_hover(now.flight.vehicle), strict=True)
        ],
        "allocation": [
            Formula(
                r"(F_1, F_2, F_3, F_4)^T = \Gamma^{-1} \begin{bmatrix} F_T \\ M \end{bmatrix}",
                rf"\Gamma^{{-1}} = {numbers(mixer(now.flight.vehicle))}",
            )
        ],
    }
