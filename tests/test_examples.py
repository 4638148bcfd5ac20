"""The example notebooks run, and their own assertions hold."""

import json

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("name", ["rp_arm", "cart_pole", "quadrotor", "waypoints_lqr", "spinning_hoop"])
def test_a_notebook_runs(name):
    cells = json.loads((ROOT / "examples" / f"{name}.ipynb").read_text(encoding="utf-8"))["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert "assert " in source
    exec(compile(source, name, "exec"), {})
