"""Flying the quadrotor of `systems.quadrotor`.

Read `trim`, `manoeuvres`, `autopilot`, `simulator`, then `shortcuts`.

May import: the core, `control`, `rigid_body`, `systems`.
"""
