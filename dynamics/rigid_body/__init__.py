"""One rigid body: its inertia tensor, its attitude and its free spin.

Read `solids`, `validity`, `attitude`, `spinning`, then `frames`.

May import: the core.
"""
