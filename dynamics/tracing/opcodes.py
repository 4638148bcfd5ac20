"""WebAssembly's instructions by name, and each of CasADi's operations written in them.

WebAssembly is a stack machine: an instruction takes its operands from the top of a stack, and leaves its result there.
The numbers are those of the WebAssembly Core Specification 1.0, section 5.4.
"""

import struct
from collections.abc import Callable
from functools import lru_cache

import casadi as ca

LOOP, END, BRANCH_IF, CALL, SELECT = b"\x03", b"\x0b", b"\x0d", b"\x10", b"\x1b"
LOCAL_GET, LOCAL_SET = b"\x20", b"\x21"
F64_LOAD, F64_STORE = b"\x2b", b"\x39"
I32_CONST, F64_CONST = b"\x41", b"\x44"
F64_EQ, F64_NE, F64_LT, F64_GT, F64_LE = b"\x61", b"\x62", b"\x63", b"\x64", b"\x65"
I32_ADD, I32_SUB, I32_AND, I32_OR = b"\x6a", b"\x6b", b"\x71", b"\x72"
F64_ABS, F64_NEG, F64_CEIL, F64_FLOOR, F64_SQRT = b"\x99", b"\x9a", b"\x9b", b"\x9c", b"\x9f"
F64_ADD, F64_SUB, F64_MUL, F64_DIV, F64_COPYSIGN = b"\xa0", b"\xa1", b"\xa2", b"\xa3", b"\xa6"
F64_FROM_I32 = b"\xb8"  # a comparison gives a whole number, and CasADi's truth is a float

# What WebAssembly lacks is imported from the browser, by these names.
_CIRCULAR = ("sin", "cos", "tan", "asin", "acos", "atan")
_EXPONENTIAL = ("exp", "expm1", "log", "log1p", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh")
_BINARY = ("atan2", "hypot", "pow", "fmod", "remainder")
IMPORTS = dict.fromkeys(_CIRCULAR + _EXPONENTIAL, 1) | dict.fromkeys(_BINARY, 2)  # how many operands each has


@lru_cache(4096)
def unsigned(n: int) -> bytes:
    """LEB128: seven bits a byte, lowest first. A byte's top bit says that more follow."""
    rest, low = divmod(n, 128)
    return bytes([low | 128]) + unsigned(rest) if rest else bytes([low])


def integer(n: int) -> bytes:
    """Push a whole number that is not negative. It is read with a sign, so bit 6 of its last byte must be clear."""
    digits = unsigned(n)
    if digits[-1] & 64:
        digits = digits[:-1] + bytes([digits[-1] | 128, 0])
    return I32_CONST + digits


def number(x: float) -> bytes:
    return F64_CONST + struct.pack("<d", x)


def _imported(name: str) -> Callable[..., bytes]:
    index = list(IMPORTS).index(name)
    return lambda *operands: b"".join(operands) + CALL + unsigned(index)


def _true(a: bytes) -> bytes:
    """As in C, anything but zero is true, NaN included."""
    return a + number(0) + F64_NE


def _choose(condition: bytes, chosen: bytes, otherwise: bytes) -> bytes:
    return chosen + otherwise + condition + SELECT


def _is_nan(a: bytes) -> bytes:
    return a + a + F64_NE


def _sign(a: bytes) -> bytes:
    """Zero and NaN stay as they are."""
    unless_positive = _choose(a + number(0) + F64_LT, number(-1), a)
    return _choose(a + number(0) + F64_GT, number(1), unless_positive)


# From the code that pushes the operands to the code that pushes the result.
OPERATIONS: dict[int, Callable[..., bytes]] = {
    ca.OP_ASSIGN: lambda a: a,
    ca.OP_ADD: lambda a, b: a + b + F64_ADD,
    ca.OP_SUB: lambda a, b: a + b + F64_SUB,
    ca.OP_MUL: lambda a, b: a + b + F64_MUL,
    ca.OP_DIV: lambda a, b: a + b + F64_DIV,
    ca.OP_NEG: lambda a: a + F64_NEG,
    ca.OP_SQ: lambda a: a + a + F64_MUL,
    ca.OP_TWICE: lambda a: a + a + F64_ADD,
    ca.OP_INV: lambda a: number(1) + a + F64_DIV,
    ca.OP_SQRT: lambda a: a + F64_SQRT,
    ca.OP_FABS: lambda a: a + F64_ABS,
    ca.OP_FLOOR: lambda a: a + F64_FLOOR,
    ca.OP_CEIL: lambda a: a + F64_CEIL,
    ca.OP_SIGN: _sign,
    ca.OP_COPYSIGN: lambda a, b: a + b + F64_COPYSIGN,
    ca.OP_LT: lambda a, b: a + b + F64_LT + F64_FROM_I32,
    ca.OP_LE: lambda a, b: a + b + F64_LE + F64_FROM_I32,
    ca.OP_EQ: lambda a, b: a + b + F64_EQ + F64_FROM_I32,
    ca.OP_NE: lambda a, b: a + b + F64_NE + F64_FROM_I32,
    ca.OP_NOT: lambda a: a + number(0) + F64_EQ + F64_FROM_I32,
    ca.OP_AND: lambda a, b: _true(a) + _true(b) + I32_AND + F64_FROM_I32,
    ca.OP_OR: lambda a, b: _true(a) + _true(b) + I32_OR + F64_FROM_I32,
    ca.OP_IF_ELSE_ZERO: lambda a, b: _choose(_true(a), b, number(0)),
    # C's fmin and fmax pass over a NaN, where WebAssembly's own would give it.
    ca.OP_FMIN: lambda a, b: _choose(a + b + F64_LT + _is_nan(b) + I32_OR, a, b),
    ca.OP_FMAX: lambda a, b: _choose(a + b + F64_GT + _is_nan(b) + I32_OR, a, b),
    ca.OP_CONSTPOW: _imported("pow"),
    **{getattr(ca, f"OP_{name.upper()}"): _imported(name) for name in IMPORTS},
}
