"""Closed chains and rolling contact: a tree of bodies, with constraints added.

Read `mechanism`, `multipliers`, `assembly`, then `motion`. `loops` puts pins into a model itself.

May import: the core.
"""
