"""The scene: from the controls' values to all that the stage shows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dynamics.identification.equivalent_mechanisms import twin
from dynamics.identification.excitation import PERIOD
from dynamics.identification.experiment import torques
from dynamics.identification.feasibility import distance_from_real, negative_losses
from dynamics.identification.identifiability import BaseParameters, base_rows
from dynamics.identification.regressor import lumped, standard_parameters
from dynamics.tracing import Array
from pages.kit.controls import Choice, Control, Values
from pages.kit.drawing import Curve, Equation, Line, Plot, Readout, Run, Table, Term
from pages.kit.panels import SUBSCRIPTS
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.identification.controls import CONTROLS
from pages.lessons.identification.model import Study, study
from pages.lessons.identification.subjects import ROBOTS, Subject, chosen
from pages.lessons.identification.view import Figure

PLANAR = 4  # of a body's ten: M, MX, MY and ZZ
_PLOTTED = 6  # joints, or columns of a table beside the twins
_TABULATED = 8  # parameters
_DOTS = 300


def robot_choice(v: Values) -> Sequence[Control]:
    return [Choice("robot", ("file", *ROBOTS) if v.upload else ROBOTS, main=True)]


def short_names(base: BaseParameters) -> list[str]:
    """A star marks a parameter that has others folded into it."""
    pairs = zip(base.leading, base.names, strict=True)
    return [first.translate(SUBSCRIPTS) + ("" if first == whole else "*") for first, whole in pairs]


def singular_plot(base: BaseParameters, text: Text) -> Plot:
    values, rank = np.maximum(base.singular_values, 1e-17), len(base)
    number = np.arange(1, len(values) + 1)
    parts = {"revealed": (slice(rank), "first"), "hidden": (slice(rank, None), "guide")}
    curves = [Curve(name, values[k], hue, x=number[k], markers=True, cursor=False) for name, (k, hue) in parts.items()]
    return Plot("singular", "", [curve for curve in curves if np.size(curve.y)], text("labels.rank_axis"), log_y=True)


def error_plot(found: Study, text: Text) -> Plot:
    """A box for each interval and a dot for each error, both in units of the torque that they stand for."""
    size, number = 100 * found.base.scales / np.linalg.norm(found.truth * found.base.scales), np.arange(len(found.base))
    x = number[:, None] + 1 + 0.3 * np.array([-1, -1, 1, 1, -1, -1])
    boxes = np.outer(found.trial.estimate.margins * size, [0, 1, 1, -1, -1, 0])
    curves = [Curve("interval", boxes.ravel(), "body", x=x.ravel(), cursor=False)]
    curves.append(Curve("error", found.errors * size, "error", x=number + 1, markers=True, cursor=False))
    return Plot("errors", "%", curves, text("labels.parameter_axis"))


def _by_joint(name: str, subject: Subject, text: Text, curves: list[list[Curve]]) -> list[Plot | Table]:
    return [
        Plot(
            f"{name}{j + 1}" if j else name, unit, own, label=text(f"plots.{name}", j=str(j + 1).translate(SUBSCRIPTS))
        )
        for j, (unit, own) in enumerate(zip(subject.units, curves, strict=False))
    ]


def _equation(subject: Subject, Y: Array, beta: Array, symbol: str) -> list[Equation]:
    """τ = Y β in numbers. A large Y is shown by its corner."""
    whole = Y.shape[1] <= 4 and Y.shape[2] <= _TABULATED
    cut = [] if whole else ["⋯"]
    parts: list[Term | str] = [Term("Y_b(q, q̇, q̈)", Y[:, :4, :_TABULATED], "inertial")]
    parts += cut
    parts += ["·", Term(symbol, np.broadcast_to(beta[:_TABULATED], (len(Y), 1, min(len(beta), _TABULATED))))]
    return [Equation("regression", [*parts, *cut, "=", Term("τ", (Y @ beta)[:, :4])])]


def _measurements(found: Study) -> dict[str, ArrayLike]:
    """For the CSV: every sample that the fit was given, at its own times."""
    columns: dict[str, ArrayLike] = {"measured.t (s)": found.t}
    q = found.move.sample(found.t)[0]
    for j, unit in enumerate(found.subject.units):
        columns[f"measured.q{j + 1} ({'m' if unit == 'N' else 'rad'})"] = q[:, j]
        columns[f"measured.tau{j + 1} ({unit})"] = found.trial.measured[:, j]
    return columns


def _fit(v: Values, text: Text) -> Run:
    found, t = study(v), np.linspace(0, v.duration, int(min(60 * v.duration, 300)) + 1)
    subject, base, estimate, test = found.subject, found.base, found.trial.estimate, found.subject.move("test")
    states, joints = found.move.sample(t), range(min(subject.model.nv, _PLOTTED))
    Y, true, predicted = (
        base_rows(subject.model, base, *states),
        torques(found.robot, test, t),
        found.predicted(test, t),
    )
    some, fitted = slice(None, None, -(-len(found.t) // _DOTS)), Y @ estimate.values
    seen, when = found.trial.measured[some], found.t[some]
    dots = [Curve("measured", seen[:, j], "guide", x=when, markers=True, cursor=False) for j in joints]
    fits = [[dots[j], Curve("fitted", fitted[:, j], "compared")] for j in joints]
    tests = [
        [Curve("true", true[:, j], "ink"), Curve("predicted", predicted[:, j], "compared", "dash")] for j in joints
    ]

    parameters: list[Plot | Table] = [error_plot(found, text), singular_plot(base, text)]
    if len(base) <= _TABULATED:
        rows = [text(f"labels.{row}") for row in ("true", "estimate", "margin")]
        numbers = [found.truth, estimate.values, estimate.margins]
        parameters.insert(0, Table("estimates", "SI", np.array(numbers), rows, short_names(base)))

    figure = Figure(subject, states[0])
    path = Line(figure.tip[t <= PERIOD], 1.5, colour="body", opacity=0.5, name="path")
    ghost = Figure(subject, test.sample(t)[0]).sticks("compared", 3, 0.45, "test_move")
    distance, negative = distance_from_real(base, estimate), negative_losses(base, estimate)
    notes = [text("notes.impossible")] if distance > 0 else []
    notes += [text("notes.negative", name=name) for name in negative[:1]]
    if not notes and len(base) <= _TABULATED:
        notes.append(text("notes.key") + (text("notes.key_rotor") if v.rotors else ""))
    facts = {
        "count": len(base),
        "width": found.width,
        "margin": estimate.margins[0],
        "last_margin": estimate.margins[len(subject.base()) - 1],
        "worst": np.abs(found.errors / estimate.margins).max(),
        "fit_miss": found.miss(found.move),
        "distance": distance,
    }
    return Run(
        t,
        [figure.view([path, ghost, figure.sticks("body")], text("labels.simulated"))],
        [_by_joint("torque", subject, text, fits), parameters, _by_joint("test", subject, text, tests)],
        _equation(subject, Y, estimate.values, "β̂"),
        [
            Readout("condition", estimate.condition, digits=3),
            Readout("covered", int(found.covered.sum()), f"/ {len(base)}", digits=1),
            Readout("test_miss", found.miss(test), "%", 3),
        ],
        notes,
        facts=facts,
        columns=_measurements(found),
    )


def _twins(v: Values, text: Text) -> Run:
    subject, t = chosen(v), np.linspace(0, PERIOD, 241)
    base, move = subject.base(), subject.move(v.move).scaled(0.8)
    pair = {"A": subject.model, "B": twin(subject.model, v.shift / 100, v.hub / 100)}
    states, (first, second) = move.sample(t), (torques(model, move, t) for model in pair.values())
    curves = [
        [Curve("robot_a", first[:, j], "first"), Curve("robot_b", second[:, j], "second", "dash")]
        for j in range(min(subject.model.nv, _PLOTTED))
    ]
    links = [lumped(model) for model in pair.values()]
    masses = np.array([[link.mass for link in own] for own in links])
    numbers, names = masses[:, :_PLOTTED], [f"m{n + 1}" for n in range(min(masses.shape[1], _PLOTTED))]
    if subject.planar:
        rest = [[link.com[0] for link in own] + [link.tensor[2, 2] for link in own] for own in links]
        numbers, names = np.hstack([masses, rest]), [*names, "c1", "c2", "I1", "I2"]
    betas = np.array([base.combinations @ standard_parameters(model) for model in pair.values()]).round(10)
    same: Plot | Table = Table("base", "SI", betas, list(pair), short_names(base))
    if len(base) > _PLOTTED:
        number = np.arange(1, len(base) + 1)
        line = Curve("robot_a", betas[0], "first", x=number, cursor=False)
        dots = Curve("robot_b", betas[1], "second", x=number, markers=True, cursor=False)
        same = Plot("base", "SI", [line, dots], text("labels.parameter_axis"))

    figure, heaviest = Figure(subject, states[0]), masses.max() or 1.0
    views = [
        figure.view([*figure.masses(model, heaviest), figure.sticks(width=2.5)], text("labels.twin", name=k, mass=m))
        for (k, model), m in zip(pair.items(), masses.sum(axis=1), strict=True)
    ]
    counts = {"standard": len(base.standard), "planar": PLANAR * masses.shape[1], "count": len(base)}
    facts = counts | {"gap": np.abs(first - second).max(), "mass_a": masses[0].sum(), "mass_b": masses[1].sum()}
    return Run(
        t,
        views,
        [
            _by_joint("torque", subject, text, curves),
            [Table("links", "SI", numbers, list(pair), [name.translate(SUBSCRIPTS) for name in names])],
            [same, singular_plot(base, text)],
        ],
        _equation(subject, base_rows(subject.model, base, *states), betas[0], "β"),
        [Readout(name, count) for name, count in counts.items() if subject.planar or name != "planar"],
        facts=facts | {"last_a": masses[0, -1], "last_b": masses[1, -1]},
    )


def run(v: Values, text: Text) -> Run:
    return _twins(v, text) if v.view == "twins" else _fit(v, text)


SCENE = Scene("identification", CONTROLS, run, more_controls=robot_choice)
