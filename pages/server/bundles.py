"""One variant of a scene, traced for the browser: a header with `blanks` in it, then a WebAssembly module."""

import gzip
from collections.abc import Mapping
from threading import Condition
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from dynamics import InputError
from dynamics.builder.worker import in_worker
from dynamics.tracing.program import Program
from dynamics.tracing.tape import record
from pages.kit.branching import Option
from pages.kit.controls import Choice, Control, Grid, Parameters
from pages.kit.scene import Scene, in_force, load_scene
from pages.kit.simulation import begin
from pages.kit.text import LANGUAGES, Text, error_texts
from pages.server import live_bundle, wire
from pages.server.placeholders import WithBlanks

_MOST_ROWS_HERE = 6
_POINTER = ("pointer x", "pointer y")  # where a handle has been dragged to
_FAILURES = ("diverged", "work_limit", "keeps_switching", "not_finite_run")
_WORDED = (*_FAILURES, "out_of_range", "not_an_option", "unknown_key")


def _traced_value(control: Control, program: Program) -> Any:
    number = program.given[control.name]
    return Option(number, control.options) if isinstance(control, Choice) else number


def _clip_header(scene: Scene, p: Parameters, packer: WithBlanks) -> dict[str, Any]:
    run = packer.run(scene.run(p, packer.text))
    refusals = packer.checks()
    x, y = (packer.program.given[axis] for axis in _POINTER)
    poses = {handle: scene.pose(p, handle, (x, y)) for handle in sorted(packer.handles) if scene.pose}
    return {"run": run, "refusals": refusals, "poses": packer.pack(poses)}


def _keys_of_both_modes(scene: Scene, variant: dict[str, str]) -> list[str]:
    """A link may hold those of the other mode."""
    modes = [scene, scene.hands_on()] if scene.has_hands_on else []
    return [*scene.retired, *(control.name for mode in modes for control in mode.settings(variant).controls)]


def trace(whole: Scene, text: Text, is_live: bool, variant: dict[str, str]) -> bytes:
    scene = whole.hands_on() if is_live else whole
    controls = scene.settings(variant).controls
    varying = [control for control in controls if control.name not in variant]
    names = [control.name for control in varying]

    def chosen(program: Program) -> Any:
        return scene.defaults().but(**{control.name: _traced_value(control, program) for control in varying}, **variant)

    form = None
    if scene.system and is_live:  # a first, short trace finds how many numbers the state has
        with record() as tape, np.errstate(all="ignore"):
            form = live_bundle.StateForm.of(begin(scene.system(in_force(chosen(Program(tape, names)), controls))))
    with record() as tape, np.errstate(all="ignore"):
        program = Program(tape, [*names, *(form.inputs if form else _POINTER)])
        p = in_force(chosen(program), controls)
        packer = WithBlanks(text, program)
        header = live_bundle.header(scene, p, controls, form, packer) if form else _clip_header(scene, p, packer)
        header["controls"], header["more_controls"] = packer.pack(scene.arranged(chosen(program)))
        description, module = program.finish()
    errors = {code: error_texts(text.lang)[code] for code in _WORDED}
    return wire.frame(
        header | {"program": description, "retired": _keys_of_both_modes(whole, variant), "errors": errors}, module
    )


def _variants(name: str, raw: Mapping[str, Any]) -> dict[str, tuple[bool, dict[str, str]]]:
    """By its key: whether each is live, and its choices."""
    scene = load_scene(name)
    modes = {} if scene.traced_for is None else {"variant": scene}
    if scene.has_hands_on:
        modes["live"] = scene.hands_on()
    return {
        ".".join([mode, *variant.values()]): (mode == "live", variant)
        for mode, controls in modes.items()
        for variant in controls.variants(raw)
    }


def keys(name: str, raw: Mapping[str, Any] = {}) -> list[str]:
    """Of a scene's variants, the default first. A scene that the server computes has none."""
    return list(_variants(name, raw))


def first_keys(name: str) -> list[str]:
    """Of each mode: the default variant, and the one that a bare address opens."""
    presets = Text(name, "en").get("presets", [])
    starts: list[dict[str, Any]] = [*(preset["values"] for preset in presets if "opens" in preset), {}]
    firsts: dict[tuple[int, bool], str] = {}
    for start, values in enumerate(starts):
        for key, (is_live, variant) in _variants(name, {}).items():
            if all(values.get(choice, option) == option for choice, option in variant.items()):
                firsts.setdefault((start, is_live), key)
    return list(dict.fromkeys(firsts.values()))


def _gzipped(name: str, lang: str, is_live: bool, variant: tuple[tuple[str, str], ...]) -> bytes:
    return gzip.compress(trace(load_scene(name), Text(name, lang), is_live, dict(variant)), 6, mtime=0)


@cached(LRUCache(60_000_000, len), condition=Condition())  # bytes. A class that asks at once waits for one trace.
def _packed(name: str, lang: str, is_live: bool, variant: tuple[tuple[str, str], ...]) -> bytes:
    """One thread traces at a time, so a long table is traced in another process, where it keeps nobody waiting."""
    grids = [control for control in load_scene(name).variant_choices if isinstance(control, Grid)]
    if any(grid.rows_in(dict(variant)[grid.name]) > _MOST_ROWS_HERE for grid in grids):
        return in_worker(_gzipped, name, lang, is_live, variant)
    return _gzipped(name, lang, is_live, variant)


def packed(name: str, lang: str, key: str, raw: Mapping[str, Any] = {}) -> bytes:
    """The bundle, gzipped. `raw` has the visitor's table, if the scene takes one."""
    variants = _variants(name, raw)
    if lang not in LANGUAGES or key not in variants:
        raise InputError("there is no such variant", code="bad_request")
    is_live, variant = variants[key]
    return _packed(name, lang, is_live, tuple(variant.items()))
