"""The stage's vocabulary: all that a scene can ask it to show.

N is the number of samples in the run, and d is 2 or 3. Space is right-handed, in metres, with y up in 2-D and z up in
3-D. An array with fewer than N samples ends early: a curve stops, and a shape holds its last pose. All numbers must be
finite. Colours are names from `palette.py`. A `name` is a stable key; its wording is `labels.<name>` in the text file
(`plots.<name>` for a panel), unless a `label` is given.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from dynamics.energy import Balance
from dynamics.tracing import Array, as_array
from dynamics.work import cached_property
from pages.kit.palette import AXIS_COLOURS

Dash = Literal["solid", "dash", "dot"]
Numbers = Annotated[ArrayLike, "sent to the stage as an array"]


@dataclass(kw_only=True)
class Shape:
    colour: str = "ink"
    opacity: float = 1.0
    name: str = ""  # lists the shape in the view's legend, where a click hides all shapes of that name
    label: str | None = None


@dataclass
class Line(Shape):
    """Points (k, d) that stay, or (N, k, d) that move. A rigid outline is sent once, with its `R` and `origin`."""

    points: Numbers
    width: float = 4  # pixels
    dash: Dash = "solid"
    fill: bool = False
    markers: float = 0  # a dot this many pixels wide at each point
    run: int = 0  # lift the pen after every `run` points: 2 draws separate segments
    R: Numbers | None = None  # (N, d, d)
    origin: Numbers | None = None  # (N, d)
    in_pixels: bool = False  # the points are pixels from the origin, as for a mount, which keeps its size


@dataclass
class Bar(Line):
    """A rigid link from each point to the next: outlined, with round ends, and `width` pixels thick."""


@dataclass
class Plate(Line):
    """A flat body: a closed outline, filled. With `run` it has several, and one that goes clockwise is a hole."""


@dataclass
class Solid(Shape):
    """Shaded prisms in 3-D, one from each point to the next. `points`, `run`, `R` and `origin` are as for a `Line`."""

    points: Numbers
    radius: float | tuple[float, float]  # to the middle of a side; or half of the level width, and of the height
    sides: int = 8  # an even number: 4 makes a box
    run: int = 0
    R: Numbers | None = None
    origin: Numbers | None = None
    spin: float = 0  # rad/s at which each prism is drawn turning about the z through its middle


@dataclass
class Axis(Shape):
    """A direction, as a short arrow in the corner of a 3-D view."""

    vector: Numbers
    text: str
    width: float = 2


@dataclass
class Dot(Shape):
    """A marker at (d,) or (N, d). With size 0 it is only its text. A `handle` can be dragged: see `Scene.pose`."""

    at: Numbers
    size: float = 12
    symbol: str = "circle"  # any Plotly marker symbol
    text: str = ""
    handle: str = ""
    hollow: bool = False


@dataclass
class Arrow(Shape):
    """From `at` along `vector`, each (d,) or (N, d), already scaled to metres."""

    at: Numbers
    vector: Numbers
    width: float = 2.5
    text: str = ""


@dataclass
class Trail(Shape):
    """Where a point (N, d) has been in the last `seconds`."""

    points: Numbers
    seconds: float = 2.0
    width: float = 1.5
    gap: float = 0  # m: the pen lifts at a longer step than this, as when the point is put back


@dataclass
class Floor(Shape):
    """A level grid without end, at the height z. The part within `reach` of a 3-D view's centre is drawn."""

    z: float
    spacing: float
    reach: float
    width: float = 1


@dataclass
class View:
    """Shapes to scale, later ones on top. A `camera` (azimuth from +x, elevation; degrees) makes it 3-D."""

    shapes: list[Shape]
    reach: float | tuple[float, float]  # half of the width and height that must be in sight
    centre: Numbers = (0.0, 0.0, 0.0)  # (d,), or (N, d) to follow something
    camera: tuple[float, float] | None = None
    title: str = ""
    ground: float | None = None  # the height at which solids cast their shadow
    # The corners (2, 2) of what this run needs, if `reach` leaves room for others. A small screen gives up some of it.
    needed: Numbers | None = None


@dataclass
class Curve:
    """y (N,) against time; or against its own `x`, in a plot that has an `x_label`."""

    name: str
    y: Numbers
    colour: str = ""
    dash: Dash = "solid"
    x: Numbers | None = None
    label: str | None = None
    wrap: float = 0  # the period of a wrapped angle in x or y: no line is drawn across the jump
    markers: bool = False  # dots, not a line
    cursor: bool = True  # False if the points are not the run's samples
    folds: bool = True  # it is left out while it is zero throughout


@dataclass
class Plot:
    """Curves under the shared time cursor. With an `x_label` (unit included), a dot on each curve marks the moment."""

    name: str
    unit: str
    curves: list[Curve]
    x_label: str = ""
    log_y: bool = False
    log_x: bool = False
    label: str | None = None
    holds: bool = False  # the legend keeps the last value of a curve that has ended, as the shapes keep their pose


@dataclass
class Table:
    """Numbers (N, rows, columns) at the cursor, or fixed (rows, columns). It takes a plot's place."""

    name: str
    unit: str
    values: Numbers
    rows: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    heat: bool = False
    label: str | None = None


@dataclass
class Term:
    """A symbol over its value at the cursor: a number (N,), a column (N, rows) or a matrix (N, rows, columns)."""

    symbol: str
    value: Numbers
    colour: str = "ink"
    name: str = ""  # pointing at the term shows `terms.<name>`, and lights the curves and shapes of this name
    lights: tuple[str, ...] = ()  # and of these
    folds: bool = True  # after a plus sign, it is left out while it is zero throughout


@dataclass
class Equation:
    """Terms and operators, left to right. Plain Unicode; up to four rows of numbers fit."""

    name: str
    parts: list[Term | str]
    unit: str = ""
    label: str | None = None


@dataclass
class Readout:
    """A number, or one for each sample, in the corner of the motion."""

    name: str
    value: Numbers
    unit: str = ""
    digits: int = 4
    label: str | None = None


@dataclass
class ClosedForm(Readout):
    """What a formula gives for a measure, such as "period" or "peak.torque.coriolis". A sweep draws it alongside."""

    measure: str = field(kw_only=True)


class Facts(Mapping[str, Any]):
    """The numbers that a walkthrough quotes: `work_out(*inputs)`, called when the first of them is read."""

    def __init__(self, work_out: Callable[..., Mapping[str, Any]], *inputs: Any) -> None:
        self._work_out = work_out
        self._inputs = inputs

    @cached_property
    def _found(self) -> Mapping[str, Any]:
        return self._work_out(*self._inputs)

    def __getitem__(self, name: str) -> Any:
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


@dataclass
class Run:
    """Everything on the stage for one set of values."""

    t: Array  # increasing, from 0
    views: list[View]  # one, or two side by side
    panels: list[list[Plot | Table]]  # three or four slots; a slot shows one of its panels, the first by default
    equations: list[Equation]  # one is shown at a time
    readouts: list[Readout] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # a line on what is going on, such as saturation
    balance: Balance | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)  # for walkthrough steps and tests: see `Facts`
    columns: dict[str, ArrayLike] = field(default_factory=dict)  # CSV columns beyond the curves: {"theta (deg)": ...}
    closed_forms: list[ClosedForm] = field(default_factory=list)
    stopped: list[str] = field(default_factory=list)  # why it broke off, as when it diverges. A sweep then has a gap.


@dataclass
class Summary:
    """What only a whole clip can tell, such as an overshoot. It is added to the clip's picture."""

    readouts: list[Readout] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    facts: Mapping[str, Any] = field(default_factory=dict)
    closed_forms: list[ClosedForm] = field(default_factory=list)
    stopped: list[str] = field(default_factory=list)


def through(*points: ArrayLike) -> Array:
    """The (N, k, d) of a line through these points, each moving (N, d) or fixed (d,)."""
    return np.stack(np.broadcast_arrays(*[as_array(point) for point in points]), axis=-2)


def circle(radius: float, centre: ArrayLike = (0.0, 0.0), points: int = 49) -> Array:
    """A closed outline in the x-y plane, with as many coordinates as its centre."""
    angle = np.linspace(0, 2 * np.pi, points)
    middle = as_array(centre)
    unit_circle = np.c_[np.cos(angle), np.sin(angle), np.zeros(points)]
    return middle + radius * unit_circle[:, : middle.size]


def floor_grid(half: float, spacing: float, z: float = 0.0) -> Line:
    """A square grid that gives a 3-D view its depth."""
    ticks = np.arange(-half, half + spacing / 2, spacing)
    ends = [point for s in ticks for point in ((s, -half, z), (s, half, z), (-half, s, z), (half, s, z))]
    return Line(np.array(ends), width=1, run=2, colour="faint", opacity=0.5)


def corner_axes(letters: str = "xyz", directions: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))) -> list[Shape]:
    """The triad that tells which way a 3-D view is turned."""
    axes = zip(as_array(directions), letters, AXIS_COLOURS, strict=True)
    return [Axis(direction, letter, colour=colour) for direction, letter, colour in axes]
