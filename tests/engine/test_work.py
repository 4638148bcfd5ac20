"""A run's work is counted, whichever method does it, and a run can be called off."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics import integrators
from dynamics.robots.motion import let_go
from dynamics.work import supervised


def chain(joints):
    """Links of 10 cm with dry friction in every joint, which makes the equations stiff."""
    inertial = """<inertial><mass value="1"/><origin xyz="0.05 0 0"/>
        <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>"""
    parts = ['<link name="0"/>']
    for i in range(1, joints + 1):
        parts.append(f"""<link name="{i}">{inertial}</link><joint name="j{i}" type="continuous">
            <parent link="{i - 1}"/><child link="{i}"/><origin xyz="0.1 0 0"/><axis xyz="0 1 0"/>
            <dynamics damping="0.1" friction="0.5"/></joint>""")
    return dyn.load_urdf(f'<robot name="chain">{"".join(parts)}</robot>'.encode())


def test_the_implicit_methods_work_counts_toward_the_limit(monkeypatch):
    counted = []
    advance = integrators._ImplicitSolver.advance

    def costly(*arguments):
        states, work = advance(*arguments)
        counted.append(work)
        return states, work + integrators.WORK_LIMIT

    monkeypatch.setattr(integrators._ImplicitSolver, "advance", costly)
    with pytest.raises(dyn.InputError) as refusal:
        let_go(chain(3), np.zeros(3), 5, 241)
    assert refusal.value.code == "work_limit"
    assert len(counted) == 1 and counted[0] > 0


def test_a_supervisor_can_call_off_a_stiff_run():
    visits = []

    def impatient():
        visits.append(None)
        if len(visits) > 5:
            raise TimeoutError

    with supervised(impatient), pytest.raises(TimeoutError):
        let_go(chain(3), np.zeros(3), 5, 241)
    assert len(visits) == 6
