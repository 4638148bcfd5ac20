"""A mechanism that runs without end, while somebody pulls at it and changes its parts.

Read `hand`, then `stepping`, then `energy_balance`.

May import: the core.
"""
