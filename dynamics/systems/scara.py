"""A four-axis SCARA. Its dimensions are illustrative: plausible for a 650 mm machine, and taken from none.

     q1      q2      q3        z up. q1 from +x; q2 and q3 relative; all counter-clockwise seen from above.
     o───────o───────╥         q3 turns the quill and q4 lifts it, from the height of the pick.
     ║  L1      L2   ║ q4      The payload's centre lies `offset` from the quill's axis, along the gripper's x.
   ══╩══             ■

The links have products of inertia and centres of mass off their centre lines, as castings with motors on top do. The
motors' rotors and friction are left out.
"""

from dynamics.errors import finite, non_negative
from dynamics.inertia import Inertia
from dynamics.model import Model
from dynamics.robots.dh import Row, chain

L1, L2 = 0.35, 0.30
HEIGHT, DROP = 0.36, 0.28  # of the arm above the table, and of the gripper below the arm at q4 = 0
PAYLOAD_SIDE = 0.09  # the payload is a uniform cube

TABLE = (
    Row(0.0, HEIGHT, L1, 0.0),
    Row(0.0, 0.0, L2, 0.0),
    Row(0.0, 0.0, 0.0, 0.0),
    Row(0.0, -DROP, 0.0, 0.0, slides=True),
)
_UPPER_ARM = Inertia(6.0, (-0.19, 0, -0.02), [[0.015, 0.002, -0.006], [0.002, 0.090, 0.001], [-0.006, 0.001, 0.095]])
_FOREARM = Inertia(5.0, (-0.18, 0.006, 0.06), [[0.025, 0.003, 0.009], [0.003, 0.065, -0.002], [0.009, -0.002, 0.055]])
_SPLINE_NUT = Inertia(0.4, (0, 0, 0), (0.002, 0.002, 0.003))
_QUILL = Inertia(0.8, (0, 0, 0.18), (0.012, 0.012, 0.0006))


def scara(payload: float = 2.0, offset: float = 0.0) -> Model:
    """The last body's origin is the gripper."""
    m = non_negative("payload", payload)
    load = Inertia(m, (finite("offset", offset), 0, 0), [m * PAYLOAD_SIDE**2 / 6] * 3)
    return Model(chain(TABLE, (_UPPER_ARM, _FOREARM, _SPLINE_NUT, _QUILL + load), (0.0,) * 4))
