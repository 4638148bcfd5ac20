"""Small motions: where a mechanism can rest, whether it stays there, and how it vibrates. All of it runs in a browser.

Read `equilibria`, `vibration` and `soft_modes`, which `listing` puts together. `matrices` has the linear algebra, which
a browser has no library for.

May import: the core.
"""
