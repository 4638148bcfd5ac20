"""The stage's thinning, on the curves that the pages really draw."""

import json
import subprocess
from pathlib import Path

from pages.kit.scene import scene_names
from pages.server import answers


def test_every_pages_thinned_curves_stay_within_a_pixel_of_the_whole_ones(tmp_path):
    for name in scene_names():
        (tmp_path / name).write_bytes(answers.run(answers.Ask(name)))
    script = Path(__file__).resolve().with_name("thinning.js")
    errors = json.loads(subprocess.check_output(["node", script, *scene_names()], cwd=tmp_path))
    assert {curve.split()[0] for curve in errors} == set(scene_names())
    assert {curve: pixels for curve, pixels in errors.items() if not float(pixels) <= 1} == {}
