"""The engine beside MuJoCo and Pinocchio. Times are processor times, and medians of alternating runs."""

import time
from collections.abc import Callable

import mujoco
import numpy as np
import pinocchio as pin

import dynamics as dyn
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, Model
from dynamics.systems.six_axis import six_axis_arm
from tests.support import random_tree, to_pinocchio

BOB = '<inertial pos="0 0 -1" mass="1" diaginertia="1e-12 1e-12 1e-12"/><joint axis="0 -1 0"/>'
DOUBLE_PENDULUM = f"""<mujoco><option timestep="0.001" integrator="RK4"><flag constraint="disable"/></option>
<worldbody><body>{BOB}<body pos="0 0 -1">{BOB}</body></body></worldbody></mujoco>"""


def race(*runners: Callable[[], object], rounds: int = 15) -> list[float]:
    """The median seconds of each, after one round to warm up."""
    times = np.zeros((rounds + 1, len(runners)))
    for row in times:
        for i, runner in enumerate(runners):
            start = time.process_time()
            runner()
            row[i] = time.process_time() - start
    return np.median(times[1:], axis=0).tolist()


def chain(links: int) -> Model:
    """With skew axes and full tensors, so that no zero saves any work."""
    return random_tree(np.random.default_rng(0), links, (Revolute,), chain=True)


_MODEL = mujoco.MjModel.from_xml_string(DOUBLE_PENDULUM)
_DATA = mujoco.MjData(_MODEL)


def mujoco_double_pendulum(samples: int = 1) -> np.ndarray:
    """The energy at this many moments of 20 s."""
    mujoco.mj_resetData(_MODEL, _DATA)
    _DATA.qpos[:] = 2.0, 0.5
    energies = []
    for _ in range(samples):
        mujoco.mj_step(_MODEL, _DATA, nstep=20_000 // samples)
        mujoco.mj_forward(_MODEL, _DATA)
        mujoco.mj_energyPos(_MODEL, _DATA)
        mujoco.mj_energyVel(_MODEL, _DATA)
        energies.append(_DATA.energy.sum())
    return np.array(energies)


def double_pendulum() -> None:
    def ours() -> np.ndarray:
        return dyn.simulate(dyn.double_pendulum(), [2.0, 2.5], [0, 0], 20).energy

    mine, peer = race(ours, mujoco_double_pendulum)
    drifts = [np.abs(energy - ours()[0]).max() / (3 * GRAVITY) for energy in (ours(), mujoco_double_pendulum(1000))]
    print(f"20 s of double pendulum: {mine * 1e3:.1f} ms, MuJoCo {peer * 1e3:.0f} ms: {peer / mine:.1f}x faster")
    print(f"  energy drift / 3g: {drifts[0]:.0e}, MuJoCo {drifts[1]:.0e}")


def inverse_dynamics(model: Model, states: int) -> None:
    twin, _ = to_pinocchio(model)
    data = twin.createData()
    q, v, a = np.random.default_rng(0).normal(size=(3, states, model.nv))

    def theirs() -> list[np.ndarray]:
        return [pin.rnea(twin, data, *state) for state in zip(q, v, a, strict=True)]

    mine, peer = (t / states * 1e6 for t in race(lambda: dyn.inverse_dynamics(model, q, v, a), theirs, rounds=7))
    print(
        f"  {model.nv:2} links, {states} states: {mine:5.2f} µs a state ({mine / model.nv:.2f} a link), "
        f"Pinocchio {peer:5.2f}: {peer / mine:.2f}x as fast"
    )


def main() -> None:
    double_pendulum()
    print("inverse dynamics of the built-in six-axis arm:")
    inverse_dynamics(six_axis_arm(rotors=False, friction=False), 10_000)
    print("chains with skew axes and full tensors, where no zero saves any work:")
    for links in (6, 15, 30, 60):
        inverse_dynamics(chain(links), 10_000)
