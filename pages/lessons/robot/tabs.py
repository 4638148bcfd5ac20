"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import crba, rnea
from dynamics.robots import dh, motion, redundancy
from dynamics.systems import six_axis
from dynamics.urdf import reader as urdf
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.robot.scene import SELF_MOTION, posed, samples

SOURCE = (redundancy, rnea, crba, motion, dh, six_axis, urdf)


def script(v: Values) -> str:
    robot, q = posed(v)
    source = "built_in"
    if v.robot == "upload":
        source = "file" if v.upload.model.nv else "free_body"
    held = v.motion == "fall" and not motion.can_fall(robot.model, q)
    own = {"source": source, "name": v.robot, "rotors": v.get("rotors", True), "pose": q}
    own |= {"motion": "hold" if held else v.motion, "samples": samples(robot.model)}
    return filled(__file__, "robot", v, **own, duration=SELF_MOTION if v.motion == "self" else v.get("duration"))
