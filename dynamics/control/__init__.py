"""Where should a mechanism be, and which torques take it there?

Read `trajectories`, then `laws`, then `stability`. `servo`, `contact` and `balancing` each stand on their own.

May import: the core, `linear`.
"""
