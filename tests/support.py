"""What many tests need: the reference values, other people's files, and random mechanisms with their Pinocchio twin."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pinocchio as pin
import pytest
from scipy.spatial.transform import Rotation

from dynamics.inertia import Inertia
from dynamics.joints import Fixed, Free, Prismatic, Revolute, Spherical
from dynamics.model import WORLD, Body, Model

ROOT = Path(__file__).parent.parent
REFERENCE = json.loads((ROOT / "tests/reference.json").read_text())
RELEASED_PROGRESS = (ROOT / "tests/progress_v1.json").read_text()  # saved by the first release, with every task tried


def real_file(name):
    """A file of the shared data folder beside the checkout, such as "urdf/ur5.urdf"."""
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the folder of real files, ../shared/data, is absent")
    return folder / name


def run_async(coroutine):
    """In a thread of its own, since Playwright may have an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def assert_close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def random_tree(rng, size=7, kinds=(Revolute, Revolute, Prismatic, Fixed), chain=False):
    """A branching tree with skew axes, turned joint frames and full inertia tensors."""
    bodies = []
    for i in range(size):
        kind = kinds[rng.integers(len(kinds))] if i else kinds[0]
        joint = kind(tuple(rng.normal(size=3))) if "axis" in kind.__dataclass_fields__ else kind()
        cloud = rng.normal(size=(5, 3)) * 0.2
        inertia = Inertia(rng.uniform(0.5, 3), rng.normal(size=3) * 0.2, (cloud**2).sum() * np.eye(3) - cloud.T @ cloud)
        parent = i - 1 if chain or not i else int(rng.integers(max(i - 3, 0), i))
        rotation = Rotation.random(random_state=rng).as_matrix()
        bodies.append(Body(f"b{i}", parent, joint, inertia, rng.normal(size=3) * 0.4, rotation))
    return Model(tuple(bodies), rng.normal(size=3) * 6)


def to_pinocchio(model):
    """The same mechanism, and for each of our velocities its index there (Pinocchio wants depth-first order)."""
    twin, columns = pin.Model(), {}
    twin.gravity.linear = model.gravity
    makers = {
        Revolute: lambda joint: pin.JointModelRevoluteUnaligned(np.array(joint.axis)),
        Prismatic: lambda joint: pin.JointModelPrismaticUnaligned(np.array(joint.axis)),
        Spherical: lambda joint: pin.JointModelSpherical(),
        Free: lambda joint: pin.JointModelFreeFlyer(),
    }

    def add_children(parent, carrier, offset):
        for i, body in enumerate(model.bodies):
            if body.parent != parent:
                continue
            joint, placement = carrier, offset * pin.SE3(body.rotation, body.origin)
            if body.joint.nv:
                order = [3, 4, 5, 0, 1, 2] if isinstance(body.joint, Free) else range(body.joint.nv)
                columns[i] = [twin.nv + k for k in order]
                joint = twin.addJoint(carrier, makers[type(body.joint)](body.joint), placement, body.name)
                placement = pin.SE3.Identity()
            inertia = body.inertia
            twin.appendBodyToJoint(joint, pin.Inertia(inertia.mass, inertia.com, inertia.tensor), placement)
            add_children(i, joint, placement)

    add_children(WORLD, 0, pin.SE3.Identity())
    return twin, np.array([k for i in sorted(columns) for k in columns[i]])
