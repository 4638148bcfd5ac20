"""One variant of a scene, traced for the browser: the header of `wire`, with blanks in it, then a WebAssembly module.

A place is a table of the program and a column. `assets/stage/blanks.js` fills in these:

    {"array": place, "shape": [...]}            {"number": place}
    {"if": place, "item": ...}                  {"phrase": template, "blanks": {...}}
    {"either": place, "chosen": ..., "otherwise": ...}
"""

import gzip
from threading import Condition
from typing import Any

import numpy as np
from cachetools import cached

from dynamics import InputError
from dynamics.tracing import as_array, is_traced
from dynamics.tracing.program import Program
from dynamics.tracing.tape import record
from pages.kit.controls import Choice, Control, Values
from pages.kit.depending import Either, Maybe, Option
from pages.kit.drawing import Dot
from pages.kit.scene import load_scene
from pages.kit.text import LANGUAGES, Phrase, Text, error_texts
from pages.server import wire

_POINTER = ("pointer x", "pointer y")  # where a handle has been dragged to
_WORDED = ("diverged", "work_limit", "not_finite_run", "out_of_range", "not_an_option", "unknown_key")


class _WithBlanks(wire.Packer):
    def __init__(self, text: Text, program: Program) -> None:
        super().__init__(text)
        self.program = program
        self.handles: set[str] = set()

    def place(self, number: Any) -> list[int]:
        place, series = self.program.locate(number)
        if series:
            raise TypeError("only an array may differ from sample to sample")
        return place

    def array(self, value: Any) -> dict[str, Any]:
        array = as_array(value)
        if not is_traced(array):
            return {"constant": [float(f"{x:.8g}") for x in array.flat], "shape": array.shape}
        place, series = self.program.locate(array)
        if series and array.shape[:1] != (1,):
            raise TypeError("the samples must run along an array's first axis")
        return {"array": place, "shape": array.shape}

    def pack(self, item: Any, index: int = 0) -> Any:
        match item:
            case Maybe(holds, part):
                return {"if": self.place(holds), "item": self.pack(part, index)}
            case Either(holds, chosen, otherwise):
                return {"either": self.place(holds), "chosen": self.pack(chosen), "otherwise": self.pack(otherwise)}
            case Phrase(template, blanks):
                return {"phrase": template, "blanks": self.pack(blanks)}
            case Control():
                return item.declare(self.text)
            case dict():
                return {key: self.pack(value) for key, value in item.items()}
            case Dot(handle=handle) if handle:
                self.handles.add(handle)
            case _ if not isinstance(item, list | tuple) and is_traced(item):
                return {"number": self.place(item)}
        return super().pack(item, index)


def _traced_value(control: Control, program: Program) -> Any:
    number = program.given[control.name]
    return Option(number, control.options) if isinstance(control, Choice) else number


def _trace(name: str, lang: str, variant: dict[str, str]) -> bytes:
    scene = load_scene(name)
    text = Text(name, lang)
    controls = [control for control in scene.settings(variant).controls if control.name not in variant]
    with record() as tape, np.errstate(all="ignore"):
        program = Program(tape, [*(control.name for control in controls), *_POINTER])
        values = Values({control.name: _traced_value(control, program) for control in controls} | variant)
        packer = _WithBlanks(text, program)

        header = {"run": packer.run(scene.run(values, text))}
        refusals = [Maybe(np.logical_not(holds), text.error(error)) for holds, error in tape.checks]
        header["refusals"] = packer.pack(refusals)
        header["controls"] = packer.pack(list(scene.controls))
        header["more_controls"] = packer.pack(list(scene.more_controls(values)) if scene.more_controls else [])
        x, y = (program.given[axis] for axis in _POINTER)
        poses = {handle: scene.pose(values, handle, (x, y)) for handle in sorted(packer.handles) if scene.pose}
        header["poses"] = packer.pack(poses)
        description, module = program.finish()
    errors = {code: error_texts(lang)[code] for code in _WORDED}
    return wire.frame(header | {"program": description, "retired": scene.retired, "errors": errors}, module)


def key_of(variant: dict[str, str]) -> str:
    return ".".join(["variant", *variant.values()])


def keys(name: str) -> list[str]:
    """Of a scene's variants, the default first. A scene that the server computes has none."""
    scene = load_scene(name)
    return [] if scene.traced_for is None else [key_of(variant) for variant in scene.variants()]


@cached({}, condition=Condition())  # there are about a hundred in all. A class that asks at once waits for one trace.
def packed(name: str, lang: str, key: str) -> bytes:
    """The bundle, gzipped."""
    if lang not in LANGUAGES or key not in keys(name):
        raise InputError("there is no such variant", code="bad_request")
    variant = load_scene(name).variants()[keys(name).index(key)]
    return gzip.compress(_trace(name, lang, variant), mtime=0)
