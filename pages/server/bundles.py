"""One variant of a scene, traced for the browser: a header with `blanks` in it, then a WebAssembly module."""

import gzip
from threading import Condition
from typing import Any

import numpy as np
from cachetools import cached

from dynamics import InputError
from dynamics.tracing.program import Program
from dynamics.tracing.tape import record
from pages.kit.controls import Choice, Control, Values
from pages.kit.depending import Option
from pages.kit.scene import Scene, load_scene
from pages.kit.text import LANGUAGES, Text, error_texts
from pages.server import live_bundle, wire
from pages.server.blanks import WithBlanks

_POINTER = ("pointer x", "pointer y")  # where a handle has been dragged to
_WORDED = ("diverged", "work_limit", "not_finite_run", "out_of_range", "not_an_option", "unknown_key")


def _traced_value(control: Control, program: Program) -> Any:
    number = program.given[control.name]
    return Option(number, control.options) if isinstance(control, Choice) else number


def _recording_header(scene: Scene, values: Values, packer: WithBlanks) -> dict[str, Any]:
    run = packer.run(scene.run(values, packer.text))
    refusals = packer.checks()
    x, y = (packer.program.given[axis] for axis in _POINTER)
    poses = {handle: scene.pose(values, handle, (x, y)) for handle in sorted(packer.handles) if scene.pose}
    return {"run": run, "refusals": refusals, "poses": packer.pack(poses)}


def _keys_of_both_modes(scene: Scene) -> list[str]:
    """A link may hold those of the other mode."""
    modes = [scene, scene.hands_on()] if scene.live else []
    return [*scene.retired, *(control.name for mode in modes for control in mode.settings({}).controls)]


def trace(whole: Scene, text: Text, is_live: bool, variant: dict[str, str]) -> bytes:
    scene = whole.hands_on() if is_live else whole
    live = whole.live if is_live else None
    defaults, all_controls, _ = scene.settings(variant)
    controls = [control for control in all_controls if control.name not in variant]
    layout = live and live_bundle.state_layout(live, defaults)
    inputs = live_bundle.inputs(layout) if layout else _POINTER
    with record() as tape, np.errstate(all="ignore"):
        program = Program(tape, [*(control.name for control in controls), *inputs])
        values = Values({control.name: _traced_value(control, program) for control in controls} | variant)
        packer = WithBlanks(text, program)
        if live and layout:
            header = live_bundle.header(live, values, layout, packer)
        else:
            header = _recording_header(scene, values, packer)
        header["controls"] = packer.pack(list(scene.controls))
        header["more_controls"] = packer.pack(list(scene.more_controls(values)) if scene.more_controls else [])
        description, module = program.finish()
    errors = {code: error_texts(text.lang)[code] for code in _WORDED}
    return wire.frame(
        header | {"program": description, "retired": _keys_of_both_modes(whole), "errors": errors}, module
    )


def _variants(name: str) -> dict[str, tuple[bool, dict[str, str]]]:
    """By its key: whether each is live, and its choices."""
    scene = load_scene(name)
    modes = {} if scene.traced_for is None else {"variant": scene}
    if scene.live:
        modes["live"] = scene.hands_on()
    return {
        ".".join([mode, *variant.values()]): (mode == "live", variant)
        for mode, controls in modes.items()
        for variant in controls.variants()
    }


def keys(name: str) -> list[str]:
    """Of a scene's variants, the default first. A scene that the server computes has none."""
    return list(_variants(name))


def first_keys(name: str) -> list[str]:
    """Of the default variant of each mode."""
    firsts: dict[bool, str] = {}
    for key, (is_live, _) in _variants(name).items():
        firsts.setdefault(is_live, key)
    return list(firsts.values())


@cached({}, condition=Condition())  # there are about a hundred in all. A class that asks at once waits for one trace.
def packed(name: str, lang: str, key: str) -> bytes:
    """The bundle, gzipped."""
    if lang not in LANGUAGES or key not in keys(name):
        raise InputError("there is no such variant", code="bad_request")
    return gzip.compress(trace(load_scene(name), Text(name, lang), *_variants(name)[key]), mtime=0)
