"""The pendulum: its three periods, its small-angle model, and what a fixed step does to it."""
