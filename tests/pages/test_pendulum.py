"""The pendulum page."""

CLAIMS = {"mass": lambda facts: abs(facts["final_angle"] - facts["before_final_angle"]) < 1e-6}
