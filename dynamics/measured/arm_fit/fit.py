"""What are a real arm's base parameters? Least squares on its log, checked on data that the fit never saw.

1. Resample the log evenly, smooth it lightly, and differentiate for what it lacks: accelerations, and perhaps speeds.
2. Pass every column of Y, and τ, through the same low-pass filter. A linear filter F keeps the equation true,
   F τ = (F Y) β, and removes the noise that differentiating has magnified.
3. Fit on alternate half-second blocks, and report the error on the others.

Cost: linear in the log's length, up to a limit beyond which evenly spread pieces of it stand for the whole.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

from dynamics.analysis.signals import averaged, low_pass, resample
from dynamics.checked_terms import checked_states
from dynamics.errors import InputError, positive
from dynamics.forces import element_force
from dynamics.identification.feasibility import could_be_real
from dynamics.identification.identifiability import BaseParameters, base_parameters, base_rows, sliding
from dynamics.identification.least_squares import Estimate, jackknife, least_squares
from dynamics.identification.locking import with_locked
from dynamics.measured.arm_fit.columns import ArmChoices, ArmLog, Columns, read_arm_log
from dynamics.measured.evidence import RIVAL, Reading, decide, question, those_that_work
from dynamics.measured.tables.reader import Column, DataTable, listed, read_table
from dynamics.measured.tables.sources import Progress, Source
from dynamics.measured.tables.timeline import Timeline
from dynamics.measured.tables.units import UNITS, Unit, in_si
from dynamics.model import Model, check_model
from dynamics.tracing import Array, Expr, numeric

CUTOFF = 5.0  # Hz
BLOCK = 0.5  # s
MAX_ENTRIES = 2.5e7  # of Y to compute and filter
MIN_TRAVEL = (np.radians(2), 1e-3)  # of a joint that turns, and of one that slides
_USUAL_UNITS: dict[str, Sequence[Unit]] = {"angle_unit": ("rad", "deg", "rev"), "length_unit": ("m", "cm", "mm")}
_RIVALS = (0.5, 0.85, 1.2)  # multiples of the unit that fits best
_COUNTS = sorted([*(2**bits for bits in range(8, 25)), 400, 1000, 2000, 2400, 3600, 4000, 10_000, 36_000])  # in a turn
_DRIVE_SIGNALS = r".*(curr|amp|volt|pwm|duty|raw|电流|电压).*|.*\d(m?a|v)|iq?\d*"  # which only stand for a torque
_HEAVIEST = 50  # times the model's own masses, beyond which a smaller unit of torque is as likely
_PIECE = 4000  # samples filtered at a time
_STRETCHES = 30
_OFF, _ANOTHER_SIGNAL = 0.02, 0.3  # by how much a logged speed may differ from its angle's rate
DOUBTFUL, _POOR = 0.25, 0.7  # the held-out error's share of the torque at which a fit is suspect, and says nothing


@dataclass(frozen=True, eq=False)
class Identification:
    """`estimates`, `uncertainties` (standard errors), `margins` (95%) and `units` are in the order of `names`."""

    names: list[str]
    estimates: Array
    uncertainties: Array
    margins: Array
    units: list[str]
    condition: float
    rms: float  # of the filtered torque's error on the held-out blocks, over all joints
    unexplained: float  # `rms` as a fraction of the torque's own spread
    possible: bool  # False if no real bodies and friction give these estimates
    columns: dict[str, list[str]]  # the angles, speeds and torques that were used
    distrusted: list[str]  # logged speeds that disagree with their angles, so that no logged speed was used
    assumed: dict[str, Unit]  # the units of position that the file does not state, and the physics showed
    clock: Timeline = field(repr=False)
    t: Array = field(repr=False)
    measured: Array = field(repr=False)  # filtered, a column for each joint
    predicted: Array = field(repr=False)
    held_out: NDArray[np.bool_] = field(repr=False)
    _model: Model = field(repr=False)
    _base: BaseParameters = field(repr=False)

    def predict(self, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> Array:
        """The torques for one state or rows of them, in the model's zeros and directions."""
        states = checked_states(self._model, q=q, qd=qd, qdd=qdd)
        known = numeric(_known_torque, self._model)(*states[:2])
        return base_rows(self._model, self._base, *states) @ self.estimates + known


def _known_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """Springs and outside forces are taken as the model gives them."""
    return -element_force(model, q, v, "spring") - element_force(model, q, v, "external")


def _pieces(t: Array, step: float, margin: int) -> Iterator[Array]:
    """Even grids of time that overlap by their margins, and never span a gap in the log."""
    gaps = np.flatnonzero(np.diff(t) > max(5 * step, margin * step / 2)) + 1
    for first, after in pairwise([0, *gaps, len(t)]):
        count = int((t[after - 1] - t[first]) / step) + 1
        for start in range(0, count - 3 * margin, _PIECE - 2 * margin):
            yield t[first] + step * np.arange(start, min(start + _PIECE, count))


def _too_short(seconds: float = 6 * BLOCK) -> InputError:
    return InputError(f"a log needs at least {seconds:g} s without gaps", code="log_short", limit=seconds)


def _check_motion(model: Model, log: ArmLog) -> None:
    travel = np.ptp(np.percentile(log.q, [0.2, 99.8], axis=0), axis=0)
    for name, moved, slides in zip(model.joint_names, travel, sliding(model), strict=True):
        if moved < MIN_TRAVEL[slides]:
            message = f"joint {name} hardly moves, so the torques cannot reveal its parameters: hold it with locked="
            raise InputError(message, code="log_still", name=name)


def _filtered(
    model: Model, base: BaseParameters, log: ArmLog, cutoff: float, entries: float, progress: Progress
) -> tuple[Array, Array, Array, list[str]]:
    """Times, Y and τ, filtered alike and thinned; and the logged speeds that are not quite their angles' rates."""
    t, rows, n = log.clock.t, np.hstack([log.q, log.tau, *([] if log.qd is None else [log.qd])]), model.nv
    if t[-1] < (needed := max(6 * BLOCK, 4 / cutoff)):
        raise _too_short(needed)
    if np.median(np.diff(t)) < 0.5 / (40 * cutoff):
        t, rows = averaged(t, rows, 1 / (40 * cutoff))
    step = float(np.median(np.diff(t)))
    margin, every = max(round(1 / (cutoff * step)), 3), max(int(1 / (5 * cutoff * step)), 1)
    pieces, parts, agreement = list(_pieces(t, step, margin)), [], np.zeros((3, n))
    pieces = pieces[:: int(sum(map(len, pieces)) * n * len(base) / entries) + 1]

    glitch = np.zeros(n)
    for done, grid in enumerate(pieces):
        near = slice(max(int(np.searchsorted(t, grid[0])) - 1, 0), int(np.searchsorted(t, grid[-1])) + 1)
        even = resample(grid, t[near], rows[near])
        smooth, inner = low_pass(even, 4 * cutoff, step), slice(margin, -margin, every)
        q, slope = smooth[:, :n], CubicSpline(grid, smooth[:, :n])(grid, 1)
        qd = slope if log.qd is None else smooth[:, 2 * n :]
        tau = even[:, n : 2 * n] - numeric(_known_torque, model)(q, qd)
        Y = base_rows(model, base, q, qd, CubicSpline(grid, qd)(grid, 1))
        parts.append((grid[inner], *(low_pass(x, cutoff, step)[inner].copy() for x in (Y, tau))))
        a, b = (low_pass(x, cutoff, step)[inner] for x in (slope, qd))
        agreement += [(a * a).sum(axis=0), (a * b).sum(axis=0), (b * b).sum(axis=0)]
        glitch = np.maximum(glitch, np.abs(a - b).max(axis=0) / (np.abs(a).max(axis=0) + 1e-12))
        progress((done + 1) / len(pieces))

    if not parts:
        raise _too_short()
    mismatch = np.sqrt(np.abs(agreement[0] - 2 * agreement[1] + agreement[2]) / (agreement[0] + 1e-300))
    for j in np.flatnonzero(mismatch > _ANOTHER_SIGNAL):
        name, angle = log.columns["speeds"][j], log.columns["angles"][j]
        message = f"{name} is not the rate of {angle}: check the columns and the units, or leave it out with speeds=[]"
        raise InputError(message, code="log_speeds", name=name, angle=angle)
    times, W, torques = (np.concatenate(part) for part in zip(*parts, strict=True))
    distrusted = [log.columns["speeds"][j] for j in np.flatnonzero((mismatch > _OFF) | (glitch > 3 * _OFF))]
    return times, W, torques, distrusted


def _estimate(base: BaseParameters, W: Array, tau: Array, blocks: Array) -> Estimate:
    """Least squares, with the jackknife's covariance: the errors of a filtered log are not independent."""
    whole = least_squares(base, W, tau)
    weights = (whole.noise.max() + 1e-150) / (whole.noise + 1e-4 * whole.noise.max() + 1e-150)
    starts = np.flatnonzero(np.diff(blocks)) + 1
    parts = np.split(np.arange(len(W)), starts[:: len(starts) // _STRETCHES + 1])
    misses = (tau - W @ whole.values) * weights
    stretches = (((W[rows] * weights[:, None]).reshape(-1, len(base)), misses[rows].ravel()) for rows in parts)
    return replace(whole, covariance=jackknife(stretches), dof=len(parts) - 1)


def _doubt(share: float) -> str:
    return f"the fit misses {share:.0%} of the held-out torque: check the lengths, units, offsets= and directions="


def _fit(
    model: Model, base: BaseParameters, log: ArmLog, cutoff: float, entries: float, progress: Progress = lambda _: None
) -> Identification:
    t, W, tau, distrusted = _filtered(model, base, log, cutoff, entries, progress)
    if distrusted:
        log = replace(log, qd=None, columns=log.columns | {"speeds": []})
        t, W, tau, _ = _filtered(model, base, log, cutoff, entries, progress)
    blocks = np.floor(t / BLOCK)
    held_out = blocks % 2 == 1
    if len(np.unique(blocks[~held_out])) < 3 or not held_out.any():
        raise _too_short()
    estimate = _estimate(base, W[~held_out], tau[~held_out], blocks[~held_out])
    predicted = W @ estimate.values
    rms = float(np.sqrt(np.mean((tau - predicted)[held_out] ** 2)))
    if (share := rms / (np.sqrt(tau.var(axis=0).mean()) + 1e-300)) > _POOR:
        raise InputError(_doubt(share), code="log_poor", share=share)
    return Identification(
        names=base.names,
        estimates=estimate.values,
        uncertainties=estimate.uncertainties,
        margins=estimate.margins,
        units=base.units,
        condition=estimate.condition,
        rms=rms,
        unexplained=float(share),
        possible=could_be_real(base, estimate),
        assumed={},
        clock=log.clock,
        columns=log.columns,
        distrusted=distrusted,
        t=t,
        measured=tau,
        predicted=predicted,
        held_out=held_out,
        _model=model,
        _base=base,
    )


def _figures(found: Identification, scale: float = 1.0) -> dict[str, tuple[float, str]]:
    """The first few estimates, by which a person can tell two readings apart."""
    figures = zip(found.names[:3], (scale * found.estimates).tolist(), found.units, strict=False)
    return {name: (value, unit) for name, value, unit in figures}


def _whole_numbers(table: DataTable, names: list[str]) -> bool:
    """As an encoder's counts are, and a drive's raw readings."""
    return bool(names) and not any((table.column(name) % 1 > 0).any() for name in names)


def _units(judge: Callable[[dict[str, Unit]], Identification], table: DataTable, log: ArmLog) -> dict[str, Unit]:
    """Gravity and the coupling between joints depend on the angles themselves, so they can show the unit."""
    joints, angles = log.q.shape[1], log.unstated.get("angle_unit", [])

    def reading(units: dict[str, Unit]) -> Reading:
        found = judge(units)
        shares = (found.measured - found.predicted)[found.held_out].std(axis=0) / (found.measured.std(axis=0) + 1e-300)
        return Reading(units, _figures(found), float(np.prod(shares.clip(0.002, 1)) ** (1 / joints)))

    tried = {key: list(usual) for key, usual in _USUAL_UNITS.items() if key in log.unstated}
    if _whole_numbers(table, angles):
        travel = max(np.ptp(table.column(name)[log.clock.rows]) for name in angles)
        tried["angle_unit"] += [f"1/{count} rev" for count in _COUNTS if 0.05 < travel / count < 2]
    readings = those_that_work(reading, [dict(zip(tried, units, strict=True)) for units in product(*tried.values())])
    best = min(readings, key=lambda each: each.misfit).keywords
    for key, factor in product(best, _RIVALS):
        with suppress(InputError):
            size = factor * in_si(best[key], key.removesuffix("_unit"))
            readings.append(reading(best | {key: size})._replace(standing=RIVAL))
    (taken,) = decide(readings, independent=30 * joints, floor=0.002 / joints)
    if any(unit not in _USUAL_UNITS[key] for key, unit in taken.keywords.items()):
        raise question([taken])  # counts are never taken unasked: behind a gear, a turn may have any number of them
    return taken.keywords


def _check_torque_unit(found: Identification, table: DataTable, bare: list[str]) -> None:
    """No physics shows it, since masses and torques scale together. It is SI, unless anything speaks against that."""
    base = found._base
    fitted, drawn = (np.linalg.norm((x * base.scales)[base.values != 0]) for x in (found.estimates, base.values))
    if _whole_numbers(table, bare) or set(bare) & set(table.find(_DRIVE_SIGNALS)) or fitted > _HEAVIEST * drawn:
        units: Sequence[Unit] = (1, 0.01, 0.001) if any(sliding(found._model)) else list(UNITS["torque"])
        raise question([Reading({"torque_unit": unit}, _figures(found, in_si(unit, "torque"))) for unit in units])


def identify_table(
    model: Model,
    table: DataTable,
    choices: ArmChoices,
    cutoff: float = CUTOFF,
    friction: bool = True,
    rotor: bool | None = None,
    progress: Progress = lambda _: None,
) -> Identification:
    """`identify`, for a table that has been read already."""
    log, free = read_arm_log(table, model, choices), with_locked(model, choices.locked)
    rotor = any(body.rotor for body in free.bodies) if rotor is None else rotor
    base, cutoff = base_parameters(free, friction=friction, rotor=rotor), positive("cutoff", cutoff)
    if not np.ptp(log.tau, axis=0).any():
        raise InputError("the torques never change, so they set no scale for the masses", code="log_no_torque")

    def read(units: dict[str, Any]) -> ArmLog:
        return read_arm_log(table, model, replace(choices, **units)) if units else log

    units: dict[str, Unit] = {}
    if log.unstated.keys() & _USUAL_UNITS.keys():
        _check_motion(free, log)  # a joint that stands still has no unit to find
        units = _units(lambda units: _fit(free, base, read(units), cutoff, MAX_ENTRIES / 30), table, log)
    _check_motion(free, log := read(units))
    found = replace(_fit(free, base, log, cutoff, MAX_ENTRIES, progress), assumed=units)
    if "torque_unit" in log.unstated:
        _check_torque_unit(found, table, log.unstated["torque_unit"])
    return found


def identify(
    model: Model,
    path: Source,
    *,
    offsets: ArrayLike | None = None,
    directions: ArrayLike | None = None,
    cutoff: float = CUTOFF,
    friction: bool = True,
    rotor: bool | None = None,
    angles: Columns = None,
    speeds: Columns = None,
    torques: Columns = None,
    angle_unit: Unit | None = None,
    length_unit: Unit | None = None,
    torque_unit: Unit | None = None,
    time: Column | None = None,
    time_unit: Unit | None = None,
    frame_rate: float | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    instance: int | None = None,
    locked: Mapping[str, float] | Sequence[str] = (),
) -> Identification:
    """Estimate the base parameters from a log of angles and torques. The model gives the geometry and gravity.

    The model's angle is direction × the file's + offset, in radians: for `two_link_arm` and a log whose zero is
    hanging, `offsets=[-np.pi / 2, 0]`. Rotor inertia is fitted if the model has any, unless `rotor` says otherwise.
    Where the file does not say, `angles`, `speeds` and `torques` list the columns in the order of the joints.
    A unit is a name or a factor to SI, and `frame_rate` turns frame numbers into time.
    `separator`, `decimal`, `encoding` and `sheet` describe the file, and `instance` chooses among its sources.
    `locked` names joints that stood still at zero, or gives their positions. All else is then for the other joints.
    """
    check_model(model)
    table = read_table(path, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet, instance=instance)
    held = dict(locked) if isinstance(locked, Mapping) else {str(name): 0.0 for name in listed(locked)}
    units = (angle_unit, length_unit, torque_unit)
    choices = ArmChoices(angles, speeds, torques, *units, offsets, directions, time, time_unit, frame_rate, held)
    found = identify_table(model, table, choices, cutoff, friction, rotor)
    if found.distrusted:
        names = ", ".join(found.distrusted)
        warnings.warn(f"{names} disagree with the angles, whose rates were used instead", stacklevel=2)
    if found.unexplained > DOUBTFUL:
        warnings.warn(_doubt(found.unexplained), stacklevel=2)
    return found
