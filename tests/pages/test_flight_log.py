"""The flight log page."""

CLAIMS = {
    "position": lambda f: f["position_error"] < 0.01 and f["tilt_error"] > 3,
    "drag": lambda f: 0.5 < f["tilt_error"] < f["before_tilt_error"] / 3,
    "drift": lambda f: 0.2 < f["position_error"] < 1 and f["before_tilt_error"] < 4,
    "slow": lambda f: not f["revealed"] and f["effect"] < 0.2 and f["tilt_error"] < 0.5,
    "faster": lambda f: (
        1.8 < f["fit"] / f["before_fit"] < 2.2 and f["fit"] - f["margin"] > f["before_fit"] + f["before_margin"]
    ),
    "wind": lambda f: f["tilt_error"] / f["before_tilt_error"] > 3 * f["rates_error"] / f["before_rates_error"],
    "frames": lambda f: f["upright"] > 0.5 and f["tilt_error"] > 20 and f["warnings"] > f["before_warnings"],
}
