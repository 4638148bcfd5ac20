"""The pendulum page."""

from pytest import approx

CLAIMS = {
    "mass": lambda f: f["period"] == approx(f["before_period"]) and f["inertia"] == approx(3 * f["before_inertia"]),
    "length": lambda f: f["period"] == approx(2 * f["before_period"]),
    "amplitude": lambda f: f["period"] == approx(f["exact_period"]) and f["excess"] == approx(0.18034, abs=1e-5),
    "tension": lambda f: f["most_tension"] == approx(3 * f["weight"], rel=1e-3),
    "damping": lambda f: f["second_peak"] / f["theta0"] == approx(f["kept"], rel=0.01) and f["kept"] < 0.7,
    "table": lambda f: 28 < abs(f["final_angle"]) < 29 and f["last_peak"] == approx(30) and f["drift"] < 1e-12,
    "euler": lambda f: f["highest"] > 1.3 * f["theta0"] and f["energy_gain"] > 1,
    "rk4": lambda f: 1e-7 < f["drift"] < 1e-6 and f["before_drift"] < 1e-12,
}
