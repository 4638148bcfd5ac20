"""The parameters: their URL keys, ranges, defaults and units."""

from dynamics.model import GRAVITY
from pages.kit.controls import Parameters, choice, slider, toggle
from pages.kit.for_scenes.hanging import FULL_TURN


class Params(Parameters):
    theta1: float = slider(-180, 180, 120, 1, "°", comes_forward=True, restarts=True, limits=FULL_TURN)
    theta2: float = slider(-180, 180, -10, 1, "°", comes_forward=True, restarts=True, limits=FULL_TURN)
    m1: float = slider(0.1, 5, 1, 0.05, "kg", limits=(0.001, 1000))
    m2: float = slider(0.1, 5, 1, 0.05, "kg", limits=(0.001, 1000))
    L1: float = slider(0.2, 2, 1, 0.01, "m", limits=(0.01, 100))
    L2: float = slider(0.2, 2, 1, 0.01, "m", limits=(0.01, 100))
    angles: str = choice("absolute", "relative", comes_forward=True)
    body: str = choice("point", "rod", comes_forward=True)
    omega1: float = slider(-10, 10, 0, 0.05, "rad/s", restarts=True, limits=(-100, 100))
    omega2: float = slider(-10, 10, 0, 0.05, "rad/s", restarts=True, limits=(-100, 100))
    b: float = slider(0, 1, 0, 0.01, "N·m·s", comes_forward=True, limits=(0, 100))
    g: float = slider(0.5, 25, GRAVITY, 0.01, "m/s²", limits=(0.001, 1000))
    duration: float = slider(2, 30, 8, 1, "s", only="clip", limits=(0.1, 200))
    twin: bool = toggle(True)
    offset_power: float = slider(-6, 0, 0, 1, whole=True, when={"twin": (True,)}, limits=(-6, 1))
    forces: bool = toggle()

    def in_front(self) -> list[str]:
        return ["m1", "m2", "L1", "L2", *(["b", "twin"] if self.live else ["theta1", "theta2"])]

    @property
    def offset(self) -> float:
        """How many degrees from the pendulum its twin starts."""
        return 10.0**self.offset_power
