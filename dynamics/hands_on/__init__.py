"""A mechanism that runs without end, while somebody pulls at it and changes its parts.

Read `hand`, then `handled`, then `books`.

May import: the core.
"""
