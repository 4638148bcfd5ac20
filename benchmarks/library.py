"""Every other public function, small and large: its first call, which traces it, and a later one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial

import numpy as np

import dynamics as dyn
from benchmarks.engine import chain
from dynamics.identification import examples

_LINEARIZE = """
import time, numpy as np, dynamics as dyn
links = [dyn.link("R", np.cos([i, 2 * i, 3]), at=(0.1, 0.2, 0.3), rpy=(0.1, 0.2, 0.3), mass=1, com=(0.1, 0.1, 0.2),
                  inertia=[[2, 0.1, 0.2], [0.1, 2, 0.3], [0.2, 0.3, 2]]) for i in range(60)]
model, start = dyn.mechanism(links), time.process_time()
dyn.linearize(model, np.ones(60))
print(time.process_time() - start)
"""


def _afresh(program: str) -> tuple[float, float, str]:
    """The seconds and the peak megabytes of a new process, and what it printed."""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        printed = child.stdout.read()
        _, _, usage = os.wait4(child.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, printed


def _report(name: str, job: Callable[[], object]) -> None:
    start = time.process_time()
    job()
    first = time.process_time()
    job()
    print(f"  {name:44} {(first - start) * 1e3:7.1f} ms, then {(time.process_time() - first) * 1e3:7.1f} ms")


def _of_a_chain(links: int) -> None:
    model, q = chain(links), np.full(links, 0.3)
    run = cache(partial(dyn.simulate, model, q, 0 * q, 1))
    jobs: dict[str, Callable[[], object]] = {
        "mechanism": lambda: dyn.mechanism([dyn.link("R", "y", at=("l", 0, 0), mass=1) for _ in q], l=1),
        "from_dh": lambda: dyn.from_dh([{"a": "l", "alpha": "90°", "mass": 1} for _ in q], l=1),
        "coriolis_matrix": partial(dyn.coriolis_matrix, model, q, q),
        "simulate for 1 s": partial(dyn.simulate, model, q, 0 * q, 1),
        "simulate for 1 s under a controller": partial(dyn.simulate, model, q, q, 1, lambda t, q, qd: -q),
        "simulate for 1 s, sampled at 1 kHz": partial(dyn.simulate, model, q, q, 1, lambda t, q, qd: -q, 0.001),
        "linearize": partial(dyn.linearize, model, q),
        "base_parameters": partial(dyn.base_parameters, model),
    }
    jobs["animate"] = lambda: dyn.animate(model, run())
    print(f"{links} links:")
    for name, job in jobs.items():
        if name == "animate":
            run()
        _report(name, job)


def main() -> None:
    ours, _, _ = _afresh("import dynamics")
    theirs, _, _ = _afresh("import numpy, scipy.integrate, casadi")
    print(f"import dynamics: {ours:.2f} s; NumPy, SciPy's integrators and CasADi {theirs:.2f} s: {ours / theirs:.1f}x")
    _, megabytes, printed = _afresh(_LINEARIZE)
    print(f"linearize, 60 links, in a new process: {float(printed):.2f} s and {megabytes:.0f} MB")
    for links in (2, 30):
        _of_a_chain(links)
    print("others:")
    drone, rest = dyn.quadrotor(), np.zeros(6)
    hover = drone.hover
    _report("quadrotor", dyn.quadrotor)
    _report("its hover, 1,000 times", lambda: [drone.hover for _ in range(1000)])
    _report("its rotor_speeds, 1,000 times", lambda: [drone.rotor_speeds(20, (0, 0, 0.1)) for _ in range(1000)])
    _report("linearize it", partial(dyn.linearize, drone, rest))
    _report("fly it for 10 s under a controller", partial(dyn.simulate, drone, rest, rest, 10, lambda *_: hover))
    _report("the same, sampled at 1 kHz", partial(dyn.simulate, drone, rest, rest, 10, lambda *_: hover, 0.001))
    for links in (2, 6):
        _report(f"equilibria, {links} links", partial(dyn.equilibria, chain(links)))
    _report("identify", partial(dyn.identify, examples.ARM, examples.arm_csv()))
    _report("fit_pendulum", partial(dyn.fit_pendulum, examples.swing_csv()))
