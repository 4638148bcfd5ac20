"""Hands on without a browser: in Python, and in Node on the stage's own modules."""

import base64
import gzip
import json
import subprocess
from pathlib import Path

import numpy as np

from pages.kit.scene import load_scene, scene_names
from pages.kit.setup import stage_setup
from pages.kit.simulation import Hand, begin, step
from pages.kit.text import Text
from pages.server import bundles

LIVE = [name for name in scene_names() if load_scene(name).has_hands_on]


def play(name, values, script, challenge=None, also=()):
    """How a script ends. `visitor.js` has its verbs. `also` has values that select the other variants that it uses."""
    scene = load_scene(name).hands_on()
    packed = {}
    for raw in (values, *[values | other for other in also]):
        p = scene.settings(raw).values
        key = ".".join(["live", *[p[choice.name] for choice in scene.variant_choices]])
        packed[key] = base64.b64encode(gzip.decompress(bundles.packed(name, "en", key, raw))).decode()
    task = {"setup": stage_setup(Text(name, "en")), "bundles": packed, "values": values}
    task |= {"challenge": challenge, "script": script}
    visitor = Path(__file__).with_name("visitor.js")
    done = subprocess.run(["node", visitor], input=json.dumps(task), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def attempt(name, challenge_id, script, also=()):
    """The same, from the scene that a challenge sets."""
    challenge = next(each for each in Text(name, "en").get("challenges") if each["id"] == challenge_id)
    return play(name, challenge["values"], script, challenge, also)


def every_move(name):
    """Each handle pulled, each button pressed, and then nothing."""
    system = load_scene(name).system
    moves = [{"held": handle, "pointer": [0.3, -0.4, 0]} for handle in system.handles]
    moves += [{"pressed": button.name, "sticks": [1, -0.5, 0.3, 1]} for button in system.buttons]
    return [*moves, {}]


def steps(name, p, moves):
    """The system and the state after each of these moves of the hand, one sample each."""
    kind = load_scene(name).system
    state = begin(kind(p))
    for move in moves:
        system = kind(p, Hand(**{key: np.array(x, float) if isinstance(x, list) else x for key, x in move.items()}))
        state = step(system, state)
        yield system, state


def frames(name, p, moves):
    """The picture after each."""
    for system, state in steps(name, p, moves):
        yield load_scene(name).picture(p, Text(name, "en"), system.now(state))
