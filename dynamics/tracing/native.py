"""A traced graph as machine code. Each operation is written as a line of LLVM's language, and LLVM does the rest.

The operations are the same, in the same order, and call the same C library as CasADi's interpreter. So the results
are the same too, and nobody can tell when a graph was compiled. Every graph becomes a function

    f(rows, input₁, input₂, …, output₁, output₂, …)

of addresses. Each moves on after a row, except that of the one `shared` input. There must be at least one row.
"""

import ctypes
import struct
import sys
from collections.abc import Callable
from itertools import count

import casadi as ca

from dynamics.tracing.opcodes import IMPORTS

_PIECE = 90  # operations in one function. LLVM makes slower code of longer ones, and takes longer over it
_LIBRARY = IMPORTS | {"sqrt": 1, "fabs": 1, "floor": 1, "ceil": 1, "fmin": 2, "fmax": 2, "copysign": 2}
_STACK_PROBE = ["__chkstk"] if sys.platform == "win32" else []


def _from_library(name: str) -> list[str]:
    operands = ["double {a}", "double {b}"][: _LIBRARY[name]]
    return [f"call double @{name}({', '.join(operands)})"]


_AS_NUMBER = "uitofp i1 {last} to double"  # CasADi's truth is a float
_A_IS_TRUE, _B_IS_TRUE = "fcmp une double {a}, 0.0", "fcmp une double {b}, 0.0"

# The steps of each operation on a and b. A step may use the results of the `first` step and of the `last` one so far.
_STEPS = {
    ca.OP_ASSIGN: ["bitcast double {a} to double"],
    ca.OP_ADD: ["fadd double {a}, {b}"],
    ca.OP_SUB: ["fsub double {a}, {b}"],
    ca.OP_MUL: ["fmul double {a}, {b}"],
    ca.OP_DIV: ["fdiv double {a}, {b}"],
    ca.OP_NEG: ["fneg double {a}"],
    ca.OP_SQ: ["fmul double {a}, {a}"],
    ca.OP_TWICE: ["fadd double {a}, {a}"],
    ca.OP_INV: ["fdiv double 1.0, {a}"],
    ca.OP_LT: ["fcmp olt double {a}, {b}", _AS_NUMBER],
    ca.OP_LE: ["fcmp ole double {a}, {b}", _AS_NUMBER],
    ca.OP_EQ: ["fcmp oeq double {a}, {b}", _AS_NUMBER],
    ca.OP_NE: ["fcmp une double {a}, {b}", _AS_NUMBER],
    ca.OP_NOT: ["fcmp oeq double {a}, 0.0", _AS_NUMBER],
    ca.OP_AND: [_A_IS_TRUE, _B_IS_TRUE, "and i1 {first}, {last}", _AS_NUMBER],
    ca.OP_OR: [_A_IS_TRUE, _B_IS_TRUE, "or i1 {first}, {last}", _AS_NUMBER],
    ca.OP_IF_ELSE_ZERO: [_A_IS_TRUE, "select i1 {last}, double {b}, double 0.0"],
    ca.OP_SIGN: [  # zero and NaN stay as they are
        "fcmp one double {a}, 0.0",
        "call double @copysign(double 1.0, double {a})",
        "select i1 {first}, double {last}, double {a}",
    ],
    ca.OP_CONSTPOW: _from_library("pow"),
    **{getattr(ca, f"OP_{name.upper()}"): _from_library(name) for name in _LIBRARY},
}


def _pointers(names: list[str]) -> str:
    return ", ".join(f"ptr {name}" for name in names)


class _Piece:
    """Some consecutive operations. They pass values on to later pieces through the array %work."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names = (f"%v{i}" for i in count())
        self._known: dict[int, str] = {}  # the value in each of CasADi's work variables
        self._changed: set[int] = set()

    def _value(self, instruction: str) -> str:
        name = next(self._names)
        self.lines.append(f"{name} = {instruction}")
        return name

    def _address(self, array: str, entry: int) -> str:
        return self._value(f"getelementptr double, ptr {array}, i64 {entry}")

    def _load(self, array: str, entry: int) -> str:
        return self._value(f"load double, ptr {self._address(array, entry)}")

    def _store(self, array: str, entry: int, value: str) -> None:
        self.lines.append(f"store double {value}, ptr {self._address(array, entry)}")

    def _read(self, variable: int) -> str:
        if variable not in self._known:
            self._known[variable] = self._load("%work", variable)
        return self._known[variable]

    def _write(self, variable: int, value: str) -> None:
        self._known[variable] = value
        self._changed.add(variable)

    def _operate(self, kind: int, operands: list[str]) -> str:
        first = last = ""
        for step in _STEPS[kind]:
            last = self._value(step.format(a=operands[0], b=operands[-1], first=first, last=last))
            first = first or last
        return last

    def _call(self, callee: ca.Function, sources: list[int], targets: list[int]) -> None:
        """Its inputs and then its outputs lie side by side in one array."""
        room = self._value(f"alloca double, i64 {len(sources) + len(targets)}")
        for entry, variable in enumerate(sources):
            self._store(room, entry, self._read(variable))
        sizes = _sizes(callee)
        addresses = [self._address(room, sum(sizes[:i])) for i in range(len(sizes))]
        self.lines.append(f"call void @callee(i32 1, {_pointers(addresses)})")
        for entry, variable in enumerate(targets, len(sources)):
            if variable >= 0:
                self._write(variable, self._load(room, entry))

    def add(self, graph: ca.Function, k: int) -> None:
        kind = graph.instruction_id(k)
        sources = graph.instruction_input(k)
        targets = graph.instruction_output(k)
        if kind == ca.OP_INPUT:
            self._write(targets[0], self._load(f"%x{sources[0]}", sources[1]))
        elif kind == ca.OP_OUTPUT:
            self._store(f"%x{graph.n_in() + targets[0]}", targets[1], self._read(sources[0]))
        elif kind == ca.OP_CONST:
            self._write(targets[0], "0x" + struct.pack(">d", graph.instruction_constant(k)).hex())
        elif kind == ca.OP_CALL:
            (callee,) = graph.find_functions(0)
            self._call(callee, sources, targets)
        else:
            self._write(targets[0], self._operate(kind, [self._read(variable) for variable in sources]))

    def finish(self) -> str:
        for variable in sorted(self._changed):
            self._store("%work", variable, self._known[variable])
        return "\n".join(self.lines)


def _sizes(graph: ca.Function) -> list[int]:
    return [graph.nnz_in(i) for i in range(graph.n_in())] + [graph.nnz_out(i) for i in range(graph.n_out())]


def _source(name: str, graph: ca.Function, shared: int) -> str:
    """The pieces, and a loop over the rows that calls them in turn."""
    strides = _sizes(graph)
    strides[shared] = 0
    arguments = _pointers(["%work", *(f"%x{i}" for i in range(len(strides)))])
    pieces, row = [], []
    for i, stride in enumerate(strides):
        row.append(f"%x{i} = getelementptr [{stride} x double], ptr %start{i}, i32 %row")
    for start in range(0, graph.n_instructions(), _PIECE):
        piece = _Piece()
        for k in range(start, min(start + _PIECE, graph.n_instructions())):
            piece.add(graph, k)
        pieces.append(f"define private void @{name}{start}({arguments}) nounwind {{\n{piece.finish()}\nret void\n}}")
        row.append(f"call void @{name}{start}({arguments})")
    loop = [
        f"define void @{name}(i32 %rows, {_pointers([f'%start{i}' for i in range(len(strides))])}) nounwind {{",
        f"begin: %work = alloca double, i64 {graph.sz_w()}",
        "br label %again",
        "again: %row = phi i32 [0, %begin], [%next, %again]",
        *row,
        "%next = add i32 %row, 1",
        "%more = icmp slt i32 %next, %rows",
        "br i1 %more, label %again, label %end",
        "end: ret void }",
    ]
    return "\n".join(pieces + loop)


def _program(graph: ca.Function, shared: int) -> str:
    parts = [f"declare double @{name}({', '.join(['double'] * operands)})" for name, operands in _LIBRARY.items()]
    parts += [_source("callee", callee, 0) for callee in graph.find_functions()]
    return "\n".join([*parts, _source("graph", graph, shared)])


def machine_code(graph: ca.Function, shared: int = 0) -> Callable[..., None] | None:
    """The function f, which keeps nothing between calls. None if this graph or this computer does not allow it."""
    if len(graph.find_functions()) > 1:  # CasADi does not say which function a call is to
        return None
    try:
        import llvmlite.binding as llvm  # only now, since most programs never come here

        llvm.check_jit_execution()
        features = llvm.get_host_cpu_features().flatten()
        program = _program(graph, shared)
    except (ImportError, OSError, RuntimeError, KeyError):  # the last is an operation that is not among the _STEPS
        return None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(features=features, opt=0, jit=True)  # optimising takes five times as long
    module = llvm.parse_assembly(program, llvm.create_context())
    engine = llvm.create_mcjit_compiler(module, machine)
    if not all(map(llvm.address_of_symbol, [*_LIBRARY, *_STACK_PROBE])):  # LLVM would end the process
        return None
    engine.finalize_object()
    engine.remove_module(module)  # it is many times the size of its code
    function = ctypes.CFUNCTYPE(None)(engine.get_function_address("graph"))
    function.engine = engine  # type: ignore[attr-defined]  # the code lives as long as its engine
    return function
