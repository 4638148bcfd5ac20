"""Robot arms: how one is described, what loads its motors, and what its controller may leave out.

Read `dh`, `robot` and `motion`; then `simplification` and `flexibility`, which `scara_cycle` puts to work.

May import: the core, `control`.
"""
