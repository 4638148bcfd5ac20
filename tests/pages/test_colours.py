"""One colour means one thing, shows in both themes, and is told from its neighbours with any colour vision."""

import tomllib
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from pages.kit.drawing import Plot, Term
from pages.kit.legend import colour_of
from pages.kit.palette import COLOURS, MEANINGS, NUMBERED
from pages.kit.scene import load_scene, scene_names
from tests.pages.first_runs import first_runs

# On linear RGB, at full severity. From Machado, Oliveira and Fernandes, IEEE TVCG 15(6), 2009.
VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction", "hand", "spring")
# The same force or energy under the names that pages give it
FAMILIES = {
    "inertial": "inertial kinetic inertial_force fixed_kinetic",
    "coriolis": "coriolis product gyroscopic",
    "centrifugal": "centrifugal first_squared second_squared centrifugal_energy",
    "gravity": "gravity potential weight body_weight downhill",
    "friction": "friction losses drag damping",
    "hand": "hand hand_work hand_on_puck external tip_force wind",
    "spring": "spring tension rod_force joint_force contact_force",
    "applied": "work motors motor_torque thrust",
    "compared": "small_angle twin desired goal ghost mark",
}


def linear(colour):
    channels = np.array([int(colour[i : i + 2], 16) for i in (1, 3, 5)]) / 255
    return np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(VISION[vision] @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def apart(one, other, vision):
    """ΔE in CIELAB, of which about 2 can just be seen."""
    return np.linalg.norm(lab(COLOURS[one], vision) - lab(COLOURS[other], vision))


def test_the_simulation_confuses_what_colour_blind_people_confuse():
    red, green = lab("#C05020", "deuteranopia"), lab("#708A10", "deuteranopia")
    assert np.linalg.norm(red - green) < 8 < 60 < np.linalg.norm(lab("#C05020", "typical") - lab("#708A10", "typical"))


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("together", [TERMS, NUMBERED, (*NUMBERED[:3], "compared", "guide")])
def test_colours_that_share_a_plot_are_told_apart(together, vision):
    for one, other in combinations(together, 2):
        assert apart(one, other, vision) > 12, (one, other)


def test_every_hue_has_its_own_meaning_and_shows_in_both_themes():
    config = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text("utf-8"))
    meanings = [meaning for each in MEANINGS.values() for meaning in each]
    assert len(set(meanings)) == len(meanings)
    hues = {each[0]: hue for hue, each in MEANINGS.items() if hue.startswith("#")}
    for one, other in combinations(hues, 2):
        assert apart(one, other, "typical") > 20, (one, other)
    for hue, colour in hues.items():
        for paper in ("#FFFFFF", config["theme"]["dark"]["backgroundColor"]):
            dark, light = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (colour, paper))
            assert light / dark >= 3, (hue, paper)


def coloured(run):
    """Everything in a run that has a colour, with that colour."""
    plots = [panel for slot in run.panels for panel in slot if isinstance(panel, Plot)]
    yield from ((curve, colour_of(curve, i)) for plot in plots for i, curve in enumerate(plot.curves))
    yield from ((shape, COLOURS[shape.colour]) for view in run.views for shape in view.shapes)
    terms = [part for equation in run.equations for part in equation.parts if isinstance(part, Term)]
    yield from ((term, COLOURS[term.colour]) for term in terms)


@pytest.mark.parametrize("name", scene_names())
def test_a_page_colours_by_meaning(name):
    family_of = {member: family for family, members in FAMILIES.items() for member in members.split()}
    if name == "quadrotor":
        del family_of["inertial"]  # there it is the inertial frame
    wrong = defaultdict(set)
    for run in first_runs(name):
        for item, colour in coloured(run):
            if item.name in family_of and colour != COLOURS[family_of[item.name]]:
                wrong["has another colour on other pages"].add((item.name, item.colour))
        for plot in (panel for slot in run.panels for panel in slot if isinstance(panel, Plot)):
            looks = {}
            for i, curve in enumerate(plot.curves):
                label = curve.label or curve.name
                if looks.setdefault((colour_of(curve, i), curve.dash, curve.markers), label) != label:
                    wrong["looks like another curve of its plot"].add((plot.name, curve.name))
    assert not wrong


def test_a_flight_log_gives_each_curve_of_a_plot_its_own_colour():
    plots = [panel for slot in load_scene("flight_log").play().panels for panel in slot if isinstance(panel, Plot)]
    assert {"position", "rates"} <= {plot.name for plot in plots}
    for plot in plots:
        assert len({colour_of(curve, i) for i, curve in enumerate(plot.curves)}) == len(plot.curves), plot.name
