"""The mechanism as a script that builds it with the library."""

from collections.abc import Sequence

from dynamics.builder.cells import Cell
from dynamics.builder.links import Link
from pages.kit.controls import Values
from pages.lessons.mechanism.controls import table_of, turning
from pages.lessons.mechanism.model import each_joint, start_of

_SCRIPT = '''"""Your mechanism: its equations, its terms in one state, and its motion once released."""

import dynamics as dyn

model = dyn.{builder}(
    [
{rows}
    ],
    gravity={gravity},{more}
)
q = {q}
qd = {qd}
qdd = {qdd}

print(model)
print("M =", dyn.mass_matrix(model, q))
print("G =", dyn.gravity_torque(model, q))
tau = dyn.inverse_dynamics(model, q, qd, qdd)
print("tau =", tau)
# print(dyn.equations_of_motion(model))
# dyn.animate(model, dyn.simulate(model, q, qd, 5)).show()
'''


def _written(cells: Cell | Sequence[Cell]) -> str:
    """A plain number as a number, and anything else as text."""
    if not isinstance(cells, Cell):
        return _written(cells[0]) if len(cells) == 1 else f"({', '.join(map(_written, cells))})"
    if cells.tree.kind == "number":
        return f"{float(cells.tree.text):.15g}"
    return "0" if cells.text == "0°" else repr(cells.text)


def _arguments(**cells: Cell | Sequence[Cell]) -> list[str]:
    written = {name: _written(given) for name, given in cells.items()}
    return [f"{name}={text}" for name, text in written.items() if text not in ("0", "(0, 0, 0)")]


def _row(form: str, link: Link, turns: bool) -> str:
    joint = "R" if turns else "P"
    axis = tuple(entry + 0.0 for entry in vars(link.joint)["axis"])
    body = _arguments(mass=link.mass, com=link.com, inertia=link.inertia, damping=link.damping)
    body += _arguments(stiffness=link.stiffness, rest=link.rest)
    if form in ("planar", "spatial"):
        parent = [] if link.parent is None else [f"parent={link.parent}"]
        placement = _arguments(at=link.at, rpy=link.rpy)
        return f"dyn.link({', '.join([repr(joint), f'axis={axis}', *placement, *body, *parent])})"
    theta, d, a, alpha = link.dh
    reverse = ["axis='-z'"] if axis[2] < 0 else []
    placement = _arguments(theta=theta, d=d, a=a, alpha=alpha)
    return f"dict({', '.join([f'joint={joint!r}', *reverse, *placement, *body])})"


def script(v: Values) -> str:
    table = table_of(v)
    links = table.description.links
    more = ["modified=True"] if table.form == "modified" else []
    more += [f"{name}={v[name]!r}" for name in table.description.names]
    return _SCRIPT.format(
        builder="mechanism" if table.form in ("planar", "spatial") else "from_dh",
        rows="\n".join(
            f"        {_row(table.form, link, turns)}," for link, turns in zip(links, turning(table), strict=True)
        ),
        gravity=_written(table.description.gravity),
        more="".join(f"\n    {argument}," for argument in more),
        q=start_of(v).tolist(),
        qd=each_joint(v, "qd{}").tolist(),
        qdd=each_joint(v, "qdd{}").tolist(),
    )
