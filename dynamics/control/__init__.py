"""Where should a mechanism be, and which torques take it there?

Read `trajectories`, then `laws`, then `stability`.

May import: the core.
"""
