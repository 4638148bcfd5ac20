"""The benchmarks are run by hand, so this checks that their peer still draws what the scenes now use."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from pages.kit.controls import Slider
from pages.kit.scene import load_scene

PLAIN_PAGE = Path(__file__).parent.parent / "benchmarks" / "plain_page.py"


@pytest.mark.parametrize("name", ["pendulum", "double_pendulum", "two_link_arm", "coriolis", "quadrotor"])
def test_the_plain_page_draws_each_core_scene(name):
    slider = next(control for control in load_scene(name).settings({}).controls if isinstance(control, Slider))
    page = AppTest.from_file(PLAIN_PAGE, default_timeout=60)
    page.query_params.update(scene=name, slider=slider.name)
    page.run()
    assert not page.exception
    assert len(page.get("plotly_chart")) >= 2
