"""The quadrotor page."""

CLAIMS = {}
