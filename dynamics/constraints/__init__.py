"""Closed chains and rolling contact: a tree of bodies, with constraints added.

Read `mechanism`, `multipliers`, `assembly`, then `motion`.

May import: the core.
"""
