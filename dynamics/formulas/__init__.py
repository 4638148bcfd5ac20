"""Formulas as people type them. They are parsed and walked, and never run as code. There is no physics in this package.

Read `names` and `tokens`, then `expression`, then `latex` and `marking`.

May import: `errors`.
"""
