"""What the tests of the two pendulums' tabs share."""

import re
from dataclasses import replace

import numpy as np
from streamlit.testing.v1 import AppTest

from dynamics.energy import potential_energy
from dynamics.tracing import numeric


def evaluated(expression, known):
    return np.array(expression.subs(known).evalf(), dtype=float).squeeze()


def above_rest(model, balance):
    """With V counted from the hanging pose."""
    return replace(balance, potential=balance.potential - numeric(potential_energy, model)(model.neutral()))


def run_script(source):
    """The variables that a script leaves behind."""
    variables = {}
    exec(source, variables)
    return variables


def _all_experiments(name, values):
    from pages.kit.context import Context
    from pages.kit.scene import load_scene
    from pages.kit.tabs import lesson_part
    from pages.kit.text import Text

    class Repeatable(Context):
        """The tab shows one experiment at a time, so theirs may be the same charts and buttons."""

        def figure(self, figure, key, height=340):
            assert all(len(trace.x) == len(trace.y) > 0 for trace in figure.data)

        def button(self, label, values, show=(), keep=False):
            assert not load_scene(name).settings(values).problems

    for experiment in lesson_part(name, "EXPERIMENTS").values():
        experiment(Repeatable(Text(name, "en"), load_scene(name).settings(values).values, 0.0))


def assert_experiments_run(name, values):
    app = AppTest.from_function(_all_experiments, args=(name, values), default_timeout=120).run()
    assert not app.exception
    assert not any(re.search(r"\b(nan|inf)\b", markdown.value) for markdown in app.markdown)
    return app
