"""How does a traced graph run in a browser? Each of its operations is written out as WebAssembly, with no compiler.

Every graph becomes a function that works through rows of numbers in the module's memory:

    f(rows, output, input₁, stride₁, input₂, stride₂, …)

Addresses and strides are in bytes. A row's outputs lie side by side, and so do the rows. After each row an input moves
on by its stride, so a stride of 0 gives all rows the same input. There must be at least one row.
"""

from itertools import accumulate

import casadi as ca

from dynamics.tracing import opcodes as op
from dynamics.tracing.opcodes import IMPORTS, OPERATIONS, integer, number, unsigned

_MAGIC = b"\0asm\x01\0\0\0"
_TYPES, _IMPORTS, _FUNCTIONS, _MEMORY, _EXPORTS, _CODE = 1, 2, 3, 5, 7, 10  # the sections, in their order
_I32, _F64, _NO_RESULT, _FUNCTION_TYPE = b"\x7f", b"\x7c", b"\x40", b"\x60"
_A_FUNCTION, _A_MEMORY, _NO_MAXIMUM = b"\x00", b"\x02", b"\x00"
_DOUBLE = 8  # bytes
_ALIGNED = b"\x03"  # to 2³ bytes
_PAGE = 65_536  # bytes
_ROWS, _OUTPUT = 0, 1  # the first two arguments


def _sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def _vector(items: list[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def _get(local: int) -> bytes:
    return op.LOCAL_GET + unsigned(local)


def _set(local: int, value: bytes) -> bytes:
    return value + op.LOCAL_SET + unsigned(local)


def _load(address: bytes, entry: int) -> bytes:
    return address + op.F64_LOAD + _ALIGNED + unsigned(_DOUBLE * entry)


def _store(address: bytes, entry: int, value: bytes) -> bytes:
    return address + value + op.F64_STORE + _ALIGNED + unsigned(_DOUBLE * entry)


def _input(i: int) -> int:
    """The argument that holds this input's address. The next one holds its stride."""
    return 2 + 2 * i


def _starts(sizes: list[int]) -> list[int]:
    return list(accumulate(sizes, initial=0))


class Module:
    """Add graphs, then take the bytes. The function of a graph is exported under the number that `add` gave."""

    def __init__(self) -> None:
        self.reserved = 0  # bytes at the start of the memory, through which one function calls another
        self._functions: dict[tuple[int, bytes], int] = {}  # by how many inputs each has, and its code
        self._added: dict[int, tuple[int, ca.Function]] = {}

    def add(self, graph: ca.Function) -> int:
        """Graphs that come to the same code share it."""
        if id(graph) not in self._added:
            function = (graph.n_in(), self._code(graph))
            index = self._functions.setdefault(function, len(self._functions))
            self._added[id(graph)] = (index, graph)  # an id lasts as long as its graph
        return self._added[id(graph)][0]

    def _code(self, graph: ca.Function) -> bytes:
        """Each of CasADi's work variables becomes a local variable."""
        first_local = _input(graph.n_in())
        read = [_get(first_local + i) for i in range(graph.sz_w())]
        write = [op.LOCAL_SET + unsigned(first_local + i) for i in range(graph.sz_w())]
        outputs = _starts([graph.nnz_out(i) for i in range(graph.n_out())])
        callees = [(callee, self.add(callee), self._reserve(callee)) for callee in graph.find_functions(0)]

        row = []
        for k in range(graph.n_instructions()):
            kind = graph.instruction_id(k)
            sources = graph.instruction_input(k)
            targets = graph.instruction_output(k)
            if kind == ca.OP_OUTPUT:
                which, entry = targets
                row.append(_store(_get(_OUTPUT), outputs[which] + entry, read[sources[0]]))
                continue
            if kind == ca.OP_CALL:
                (callee,) = callees  # CasADi does not say which, so a graph may call only one other
                results = [first_local + i if i >= 0 else None for i in targets]
                row.append(_call(*callee, [read[i] for i in sources], results))
                continue
            if kind == ca.OP_INPUT:
                which, entry = sources
                value = _load(_get(_input(which)), entry)
            elif kind == ca.OP_CONST:
                value = number(graph.instruction_constant(k))
            else:
                value = OPERATIONS[kind](*[read[i] for i in sources])
            row += (value, write[targets[0]])

        variables = _vector([unsigned(graph.sz_w()) + _F64])
        return variables + _for_each_row(b"".join(row), graph.n_in(), outputs[-1]) + op.END

    def _reserve(self, callee: ca.Function) -> int:
        """The address of room for a function's inputs and outputs."""
        address = self.reserved
        self.reserved += _DOUBLE * (callee.nnz_in() + callee.nnz_out())
        return address

    def to_bytes(self) -> bytes:
        input_counts = sorted({inputs for inputs, _ in self._functions})
        imported_types = [_signature([_F64] * operands, [_F64]) for operands in (1, 2)]
        own_types = [_signature([_I32] * _input(inputs), []) for inputs in input_counts]

        imports = [_name("math") + _name(name) + _A_FUNCTION + unsigned(n - 1) for name, n in IMPORTS.items()]
        type_of_each = [unsigned(len(imported_types) + input_counts.index(inputs)) for inputs, _ in self._functions]
        exports = [_name(str(i)) + _A_FUNCTION + unsigned(len(IMPORTS) + i) for i in self._functions.values()]
        sections = {
            _TYPES: imported_types + own_types,
            _IMPORTS: imports,
            _FUNCTIONS: type_of_each,
            _MEMORY: [_NO_MAXIMUM + unsigned(self.reserved // _PAGE + 1)],
            _EXPORTS: [*exports, _name("memory") + _A_MEMORY + unsigned(0)],
            _CODE: [_sized(code) for _, code in self._functions],
        }
        return _MAGIC + b"".join(bytes([section]) + _sized(_vector(items)) for section, items in sections.items())


def _name(word: str) -> bytes:
    return _sized(word.encode())


def _signature(arguments: list[bytes], results: list[bytes]) -> bytes:
    return _FUNCTION_TYPE + _vector(arguments) + _vector(results)


def _for_each_row(row: bytes, inputs: int, width: int) -> bytes:
    code = [op.LOOP + _NO_RESULT, row]
    code.append(_set(_OUTPUT, _get(_OUTPUT) + integer(_DOUBLE * width) + op.I32_ADD))
    for address in map(_input, range(inputs)):
        code.append(_set(address, _get(address) + _get(address + 1) + op.I32_ADD))
    code.append(_set(_ROWS, _get(_ROWS) + integer(1) + op.I32_SUB))
    code.append(_get(_ROWS) + op.BRANCH_IF + unsigned(0))  # back to the loop's start, unless no rows are left
    return b"".join(code) + op.END


def _call(callee: ca.Function, index: int, room: int, arguments: list[bytes], results: list[int | None]) -> bytes:
    """Put the arguments in the callee's room, call it on that one row, and fetch the results that are used."""
    code = [_store(integer(room), entry, value) for entry, value in enumerate(arguments)]
    *inputs, output = (room + _DOUBLE * start for start in _starts([callee.nnz_in(i) for i in range(callee.n_in())]))
    code.append(integer(1) + integer(output))
    code += [integer(address) + integer(0) for address in inputs]
    code.append(op.CALL + unsigned(len(IMPORTS) + index))
    code += [_set(local, _load(integer(output), entry)) for entry, local in enumerate(results) if local is not None]
    return b"".join(code)
