"""The parameters: their URL keys, ranges, defaults and units."""

from dynamics.model import GRAVITY
from pages.kit.controls import Parameters, choice, slider, toggle
from pages.kit.for_scenes.hanging import FULL_TURN

FIXED_STEP = ("rk4", "semi_implicit", "euler")
_FREE = {"control": ("none",)}
_DRIVEN = {"control": ("swing_up",)}
_STEPPED = _FREE | {"method": FIXED_STEP}
_WEIGHT = (0, 1_000_000)


class Params(Parameters):
    control: str = choice("none", "swing_up", comes_forward=True)
    body: str = choice("point", "rod", comes_forward=True)
    method: str = choice("adaptive", *FIXED_STEP, comes_forward=True, when=_FREE, only="clip")
    limit: float = slider(0.5, 15, 4, 0.1, "N·m", when=_DRIVEN, limits=(0.001, 10_000))
    Q_angle: float = slider(0, 400, 100, 1, when=_DRIVEN, limits=_WEIGHT)
    Q_velocity: float = slider(0, 50, 1, 0.5, when=_DRIVEN, limits=_WEIGHT)
    R: float = slider(0.05, 10, 1, 0.05, when=_DRIVEN, limits=(0.001, 1_000_000))
    L: float = slider(0.1, 3, 1, 0.01, "m", limits=(0.001, 1000))
    m: float = slider(0.1, 5, 1, 0.05, "kg", limits=(0.001, 10_000))
    theta0: float = slider(-180, 180, 60, 1, "°", restarts=True, limits=FULL_TURN)
    omega0: float = slider(-10, 10, 0, 0.05, "rad/s", comes_forward=True, restarts=True, limits=(-200, 200))
    c: float = slider(0, 12, 0, 0.02, "1/s", limits=(0, 1000))
    g: float = slider(0.5, 25, GRAVITY, 0.01, "m/s²", limits=(0.001, 1000))
    tau: float = slider(-10, 10, 0, 0.05, "N·m", comes_forward=True, when=_FREE, limits=(-10_000, 10_000))
    duration: float = slider(1, 20, 10, 0.5, "s", only="clip", limits=(0.1, 300))
    h: float = slider(1, 100, 10, 1, "ms", comes_forward=True, when=_STEPPED, only="clip", limits=(0.1, 1000))
    ghost: bool = toggle(True, when=_FREE, only="clip")

    def in_front(self) -> list[str]:
        tuned = ["limit", "Q_angle", "Q_velocity", "R"] if self.control == "swing_up" else ["L", "m", "c", "g"]
        return [*tuned, "control" if self.live else "theta0"]
