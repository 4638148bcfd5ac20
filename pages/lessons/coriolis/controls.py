"""The parameters: their URL keys, ranges, defaults and units."""

from pages.kit.controls import Parameters, choice, slider, toggle

_ARM = {"system": ("arm",)}
_TABLE = {"system": ("turntable",)}
_BEAD = {"system": ("bead",)}
_CARRIED = {"system": ("turntable", "bead")}
_RATES = (-20, 20)
_MASSES = (0.001, 1000)
_LENGTHS = (0.05, 5)
_ANGLES = (-360, 360)
_ON_TABLE = (-1.49, 1.49)
_MORE = {"main": False}


class Spinning(Parameters):
    system: str = choice("arm", "turntable", "bead", main=True, restarts=True)
    elbow: str = choice("driven", "free", main=True, when=_ARM, only="clip")
    qd1: float = slider(-5, 5, 2, 0.05, "rad/s", main=True, when=_ARM, live=_MORE, restarts=True, limits=_RATES)
    qd2: float = slider(-5, 5, 3, 0.05, "rad/s", main=True, when=_ARM, live=_MORE, restarts=True, limits=_RATES)
    q2: float = slider(-180, 180, 60, 1, "°", main=True, when=_ARM, live=_MORE, restarts=True, limits=_ANGLES)
    m2: float = slider(0.5, 5, 1.5, 0.05, "kg", main=True, when=_ARM, limits=_MASSES)
    l1: float = slider(0.2, 0.8, 0.5, 0.01, "m", comes_forward=True, when=_ARM, limits=_LENGTHS)
    l2: float = slider(0.2, 0.8, 0.4, 0.01, "m", main=True, when=_ARM, limits=_LENGTHS)
    b: float = slider(
        0, 0.3, 0, 0.01, "N·m·s", main=True, when=_ARM, only="live", live={"default": 0.02}, limits=(0, 10)
    )
    m1: float = slider(0.5, 5, 2, 0.05, "kg", when=_ARM, limits=_MASSES)
    q1: float = slider(-180, 180, 0, 1, "°", when=_ARM, restarts=True, limits=_ANGLES)
    Omega: float = slider(-3, 3, 0.35, 0.05, "rad/s", main=True, when=_CARRIED, limits=_RATES)
    throw: float = slider(0, 3, 0.7, 0.05, "m/s", main=True, when=_TABLE, limits=(0, 30))
    aim: float = slider(-180, 180, 90, 1, "°", main=True, when=_TABLE, limits=_ANGLES)
    x0: float = slider(-1, 1, 0, 0.05, "m", when=_TABLE, limits=_ON_TABLE)
    y0: float = slider(-1, 1, -1, 0.05, "m", when=_TABLE, limits=_ON_TABLE)
    r0: float = slider(0.02, 0.8, 0.1, 0.01, "m", main=True, when=_BEAD, limits=(0.001, 1.19))
    m: float = slider(0.05, 2, 0.5, 0.05, "kg", main=True, when=_CARRIED, limits=_MASSES)
    arrows: bool = toggle(True, main=True, when=_CARRIED)

    @property
    def on_table(self) -> bool:
        return self.system == "turntable"
