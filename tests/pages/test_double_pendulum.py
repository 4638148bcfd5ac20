"""The double pendulum page."""

from pytest import approx

CLAIMS = {
    "freedoms": lambda f: f["freedoms"] == 2,
    "coupling": lambda f: f["upper_kick"] < 0 and f["lower_kick"] == approx(-f["coupling"] * f["upper_kick"]),
    "modes": lambda f: (f["period"], f["before_period"]) == approx((f["fast_period"], f["slow_period"]), rel=0.03),
    "beats": lambda f: f["upper_at_half_beat"] < 0.4 * f["theta1"] and f["upper_late"] > 0.95 * f["theta1"],
    "twin": lambda f: f["parted"] < 10 and f["widest_gap"] > 100 and f["before_widest_gap"] < 1,
    "horizon": lambda f: 3 < f["parted"] - f["before_parted"] < 15,
    "coordinates": lambda f: (
        f["final_angles"] == approx(f["before_final_angles"])
        and f["coriolis"] > 1
        and max(f["coriolis_lower"], f["before_coriolis"]) < 1e-9
    ),
}
