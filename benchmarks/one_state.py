"""One state a call, as a controller asks, beside Pinocchio. The aim is six times its time, plus 3 µs."""

import time
from collections.abc import Callable

import numpy as np
import pinocchio as pin

import dynamics as dyn
from benchmarks.engine import chain, race
from tests.support import to_pinocchio

CALLS = 300


def _repeated(function: Callable[..., object], *arguments: object) -> Callable[[], None]:
    def run() -> None:
        for _ in range(CALLS):
            function(*arguments)

    return run


def compare(links: int) -> None:
    model = chain(links)
    twin, _ = to_pinocchio(model)
    tip = twin.addFrame(pin.Frame("tip", links, pin.SE3.Identity(), pin.FrameType.OP_FRAME))
    data = twin.createData()
    q, v, a = np.random.default_rng(0).normal(size=(3, links))
    pairs: list[tuple[Callable[..., object], tuple[object, ...], Callable[..., object], tuple[object, ...]]] = [
        (dyn.inverse_dynamics, (q, v, a), pin.rnea, (q, v, a)),
        (dyn.forward_dynamics, (q, v, a), pin.aba, (q, v, a)),
        (dyn.mass_matrix, (q,), pin.crba, (q,)),
        (dyn.gravity_torque, (q,), pin.computeGeneralizedGravity, (q,)),
        (dyn.forward_kinematics, (q,), pin.forwardKinematics, (q,)),
        (dyn.jacobian, (q,), pin.computeFrameJacobian, (q, tip, pin.LOCAL_WORLD_ALIGNED)),
    ]
    print(f"{links} links with skew axes and full tensors:")
    for function, states, theirs, their_states in pairs:
        ours = _repeated(function, model, *states)
        start = time.process_time()
        function(model, *states)
        traced = time.process_time()
        ours()
        compiled = time.process_time()
        mine, peer = (t / CALLS * 1e6 for t in race(ours, _repeated(theirs, twin, data, *their_states), rounds=9))
        print(
            f"  {function.__name__:18} {mine:5.1f} µs, Pinocchio {peer:5.2f}: {mine / peer:4.1f}x its time, "
            f"{mine / (6 * peer + 3):4.0%} of the aim. First call {traced - start:.2f} s, "
            f"the next {CALLS} {compiled - traced:.2f} s"
        )


def main() -> None:
    for links in (2, 6, 17, 60):
        compare(links)
